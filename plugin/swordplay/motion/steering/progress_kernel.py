"""Noticing that a walker gets nowhere, and evading whatever holds it (NAV-19 to NAV-21)."""

import cython

if not cython.compiled:
    from math import sqrt

    from swordplay.motion.steering.velocity_kernel import heading_of
    from swordplay.motion.walker import TRAVEL, Walker

STUCK_AFTER = cython.declare(cython.double, 1.5)  # seconds
EVASION = cython.declare(cython.double, 1.0)  # seconds
WORTHWHILE = cython.declare(cython.double, 0.5)  # metres that an evasion must win
QUEUE_PATIENCE = cython.declare(cython.double, 1.0)  # seconds that a queue counts as advancing after it moved
PATIENCE = cython.declare(cython.double, 3.0)  # futile evasions before it starts to squeeze
SQUEEZE_STEP = cython.declare(cython.double, 0.3)  # of the radii, for each one after that
RELAXING = cython.declare(cython.double, 0.02)  # of the radii, for each radius of new ground
MOST_LOST = cython.declare(cython.double, 10.0)  # metres


def reset_progress(walker: Walker) -> None:
    walker.progress.stalled = walker.progress.net = walker.progress.evading = 0.0
    walker.progress.lost = walker.progress.delay = walker.progress.futile = walker.squeeze = 0.0
    walker.progress.shortest, walker.progress.attempt = 1e9, 0


def is_stuck(walker: Walker, progress: cython.double, now: cython.double, dt: cython.double) -> cython.bint:
    """Count one tick, in which it came `progress` metres nearer to its waypoint."""
    threshold = 0.5 * sqrt(walker.intent.speed**2 + walker.intent.rise**2) * dt
    good: cython.bint = progress >= threshold
    walker.progress.delay = min(max(walker.progress.delay + (-0.5 * dt if good else dt), 0.0), 2.0)
    # Only new ground tells those behind that the queue moves. Milling about would excuse them for ever.
    walker.progress.lost = min(max(walker.progress.lost - progress, 0.0), MOST_LOST)
    walker.progress.advanced_at = max(walker.progress.advanced_at, walker.progress.queued_at)
    if good and walker.progress.lost == 0:
        walker.progress.advanced_at = now
        walker.squeeze = max(walker.squeeze - RELAXING * progress / walker.radius, 0.0)
    walker.progress.net = walker.progress.net + progress if walker.progress.stalled > 0 else progress
    queueing: cython.bint = now - walker.progress.queued_at < QUEUE_PATIENCE
    if walker.progress.evading > 0 or queueing or (good and walker.progress.net >= threshold):
        walker.progress.stalled = 0.0
    else:
        walker.progress.stalled += dt
    return walker.progress.stalled >= STUCK_AFTER - 1e-9


def start_evasion(walker: Walker, left: cython.double) -> None:
    """Choose the next evasion in the cycle that the body can animate. Its route has `left` metres to go."""
    if left < walker.progress.shortest:  # in proportion, or creeping through a crowd could last for minutes
        forgiven = (walker.progress.shortest - left) / WORTHWHILE
        walker.progress.shortest, walker.progress.futile = left, max(walker.progress.futile - forgiven, 0.0)
    in_traffic: cython.bint = walker.lane.right_of_way + walker.lane.pressure > 0
    walker.progress.futile += 0.5 if in_traffic else 1.0  # a jam deserves more patience than an obstacle
    walker.progress.stalled, walker.progress.evading = 0.0, EVASION
    attempt: cython.int = walker.progress.attempt
    while True:
        attempt = attempt % 7 + 1
        right = 0.0 if attempt == 4 else 1.0 if attempt < 4 else -1.0
        forward = -1.0 if 3 <= attempt <= 5 else 0.0 if attempt % 2 == 0 else 1.0
        if forward > 0 or (walker.traits.backs if forward < 0 else walker.traits.sidesteps):
            break
    length = sqrt(right**2 + forward**2)
    walker.progress.attempt = attempt
    walker.progress.evasion_right, walker.progress.evasion_forward = right / length, forward / length


def squeeze_harder(walker: Walker) -> None:
    """The last resort in a jam: each further evasion lets it overlap others more, until it gets by."""
    if walker.nearby.close > 0 and walker.order.kind == TRAVEL:
        walker.squeeze = min(max(walker.squeeze, (walker.progress.futile - PATIENCE) * SQUEEZE_STEP), 1.0)


def evade(walker: Walker, speed: cython.double, dt: cython.double) -> None:
    """Swap the intended direction for the evasion's."""
    walker.progress.evading = walker.progress.evading - dt if walker.progress.evading > dt + 1e-9 else 0.0
    if walker.progress.evading == 0 and walker.plan.obstructed:
        walker.plan.wants_path = True
    if not walker.progress.steering or walker.lane.pressure > 0:
        return
    east, north = walker.intent.x, walker.intent.y
    right, forward = walker.progress.evasion_right, walker.progress.evasion_forward
    walker.intent.x, walker.intent.y = forward * east + right * north, forward * north - right * east
    walker.intent.speed, walker.intent.avoids = speed, False
    if walker.traits.sidesteps or forward < 0:
        walker.intent.faces, walker.intent.facing = True, heading_of(east, north)
