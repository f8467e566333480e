"""Keeping bodies out of each other, in three layers from far to near.

1. Ten times a second a walker lists its nearest neighbours and picks a swerve by sampling
   reciprocal velocity obstacles (van den Berg, Lin and Manocha, 2008). Only the direction is
   sampled, so nobody creeps towards a distant crowd.
2. Each tick it gives way: the speed at which it may close on a neighbour shrinks with the gap.
   Those behind never lean on those ahead, so no pressure builds up and no arch blocks a door.
3. What overlap remains is projected out of the positions, Gauss-Seidel fashion. A heap of bodies on one
   spot goes to `scatter_kernel` first.

Where streams meet between walls, `lanes_kernel` picks the swerve instead.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import cos, fabs, floor, sin, sqrt

    from swordplay.core.arrays import Bytes2
    from swordplay.core.grid_kernel import ANY_TEAM, Grid
    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.modes.move_kernel import shift
    from swordplay.motion.steering.lanes_kernel import choose_lane, shares_destination
    from swordplay.motion.steering.scatter_kernel import break_up, fan_angle
    from swordplay.motion.walker import DRIVEN, MOST_NEIGHBOURS, Walker, walker_at, walkers_in

    EAST, NORTH, DRIFT_EAST, DRIFT_NORTH, EFFORT, CLEAR, WEIGHT, THREAT_COLUMNS = range(8)

LOOK_EVERY = cython.declare(cython.double, 0.1)  # seconds
FARTHEST = cython.declare(cython.double, 12.0)  # metres of gap that a look covers
BRAKING = cython.declare(cython.double, 0.1)  # seconds in which a gap may be closed
SHOULDER = cython.declare(cython.double, 0.3)  # of its speed at which a walker nudges others aside
HARDEST_NUDGE = cython.declare(cython.double, 6.0)  # m/s; a faster walker nudges no harder
PRESS = cython.declare(cython.double, 0.06)  # of the smaller radius: the overlap at which it stops nudging
TOUCHING = cython.declare(cython.double, 0.002)  # metres of overlap that are left alone
HEAP = cython.declare(cython.double, 3.0)  # over the squared radius: more bodies than fit in a grid cell
PARTING = cython.declare(cython.double, 4.0)  # m/s at which one pass may part two bodies


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def level_with(walker: Walker, other: Walker) -> cython.bint:
    return other.solid and other.z < walker.z + walker.height and walker.z < other.z + other.height


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def may_shoulder(walker: Walker, other: Walker) -> cython.bint:
    if other.immovable or other.slot in (walker.opponent, walker.target):
        return False
    if walker.post.arrived:  # only to pass on a request for room
        return walker.post.stepping > 0 and other.post.arrived
    return not other.post.lined_up


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def give(walker: Walker, other: Walker) -> cython.double:
    """Metres by which two bodies may overlap, because one of them is squeezing out of a jam."""
    if walker.immovable or other.immovable:
        return 0.0
    return max(walker.squeeze, other.squeeze) * (walker.radius + other.radius)


class Avoidance:
    def __init__(self, rows: Bytes2, colliders: list, margin: cython.double) -> None:  # type: ignore[type-arg]
        self.rows, self.walkers = rows, walkers_in(rows)
        self.colliders = colliders  # by slot
        self.margin = margin  # metres at which bodies aim to pass
        self.largest_radius = 0.0
        self.found = np.zeros(rows.shape[0], np.int32)  # slots near the walker in hand
        self.gaps = np.zeros(MOST_NEIGHBOURS)  # metres, for the walker in hand
        self.threats = np.zeros((MOST_NEIGHBOURS, THREAT_COLUMNS))  # likewise; see `list_threats`
        self.threat_count = 0
        self.oncoming = 0.0  # how many of the threats come the other way

    def look(self, walker: Walker, grid: Grid, now: cython.double) -> None:
        """Refresh the neighbours and the swerve of a walker that moves, when it is time to."""
        if now < walker.nearby.look_at and walker.nearby.drift < 1.0:
            return
        # Small groups look together, which keeps their efforts equal; a large crowd takes turns.
        phase = (walker.slot // 64 % 6) / 6.0
        walker.nearby.look_at = (floor(now / LOOK_EVERY - phase + 1e-3) + 1 + phase - 1e-4) * LOOK_EVERY
        walker.nearby.drift = 0.0
        self.gather(walker, grid, now)
        if not walker.intent.uses_lanes:
            walker.lane.right_of_way = walker.lane.pressure = 0.0
        elif choose_lane(walker, self.walkers, self.colliders, now):
            return
        if walker.intent.avoids:
            self.list_threats(walker)
            walker.nearby.swerve_goal = (
                0.0
                if self.threat_count == 0
                else self.choose_swerve(walker, cython.cast(Collider, self.colliders[walker.slot]))
            )

    def gather(self, walker: Walker, grid: Grid, now: cython.double) -> None:
        """Keep the nearest bodies by insertion sort. The search shrinks to fit a dense crowd."""
        near = 0.5 + 2 * LOOK_EVERY * max(walker.intent.speed, 3.0)  # might touch before the next look
        reach = (
            min(walker.nearby.look_reach, 2 * walker.intent.speed * walker.intent.horizon, FARTHEST)
            if walker.intent.avoids
            else 0.0
        )
        reach = 0.0 if walker.nearby.scattering else max(reach, near)
        most: cython.int = cython.cast(cython.int, max(HEAP / walker.radius**2, 32.0))
        seed: cython.int = walker.slot * 7 + cython.cast(cython.int, now % 1000 / LOOK_EVERY) * 31
        around = reach + walker.radius + self.largest_radius
        found: cython.int = grid.sample(walker.x, walker.y, around, self.found, most, seed, ANY_TEAM)
        walker.nearby.sampled = grid.sampled
        count: cython.int = 0
        index: cython.int
        for index in range(found):
            other = walker_at(self.walkers, self.found[index])
            if other.slot == walker.slot or not level_with(walker, other):
                continue
            gap = sqrt((other.x - walker.x) ** 2 + (other.y - walker.y) ** 2) - walker.radius - other.radius
            if gap > reach or (count == MOST_NEIGHBOURS and gap >= self.gaps[count - 1]):
                continue
            count += count < MOST_NEIGHBOURS
            place: cython.int = count - 1
            while place > 0 and self.gaps[place - 1] > gap:
                self.gaps[place] = self.gaps[place - 1]
                walker.nearby.slots[place] = walker.nearby.slots[place - 1]
                place -= 1
            self.gaps[place], walker.nearby.slots[place] = gap, other.slot
        walker.nearby.count = count
        if walker.nearby.scattering and count < 3:  # it has nearly enough room, and needs its neighbours
            walker.nearby.scattering, walker.nearby.look_at = False, 0.0
        heaped: cython.bint = (
            grid.sampled and count == MOST_NEIGHBOURS and self.gaps[count - 1] < -walker.radius
        )
        walker.nearby.look_reach = (
            self.gaps[count - 1] + 0.3 if count == MOST_NEIGHBOURS else 1.5 * reach + 1.0
        )
        while count > 0 and self.gaps[count - 1] > near:
            count -= 1
        walker.nearby.close = count
        if heaped and walker.nearby.scattered == 0 and walker.mode != DRIVEN:
            break_up(walker, self.walkers, grid, self.found, now)

    def list_threats(self, walker: Walker) -> None:
        """One row for each neighbour worth avoiding.

        It stands at EAST, NORTH and should pass CLEAR metres off. If the walker takes velocity v,
        the two close at EFFORT * v - DRIFT, where EFFORT is 2 if the other will match the change.
        """
        index: cython.int
        row: cython.int = 0
        self.oncoming = 0.0
        for index in range(walker.nearby.count):
            other = walker_at(self.walkers, walker.nearby.slots[index])
            if other.slot in (walker.opponent, walker.target) or shares_destination(walker, other):
                continue
            east, north = other.x - walker.x, other.y - walker.y
            ahead = east * walker.intent.x + north * walker.intent.y
            clear = walker.radius + other.radius + self.margin - give(walker, other)
            if ahead < -clear:
                continue
            self.threats[row, EAST], self.threats[row, NORTH] = east, north
            self.threats[row, CLEAR] = clear
            # The longer a walker is held up, the less it minds those whom it could shoulder aside.
            yields: cython.bint = (other.post.arrived or other.intent.speed == 0) and may_shoulder(
                walker, other
            )
            self.threats[row, WEIGHT] = 1.0 / (1.0 + (4 * walker.progress.delay) ** 2) if yields else 1.0
            if other.intent.avoids and not other.post.arrived and other.opponent != walker.slot:
                self.threats[row, EFFORT] = 2.0
                self.threats[row, DRIFT_EAST] = other.wanted.shared_x + walker.wanted.shared_x
                self.threats[row, DRIFT_NORTH] = other.wanted.shared_y + walker.wanted.shared_y
            else:
                self.threats[row, EFFORT] = 1.0
                self.threats[row, DRIFT_EAST] = other.velocity_x if other.intent.speed > 0 else 0.0
                self.threats[row, DRIFT_NORTH] = other.velocity_y if other.intent.speed > 0 else 0.0
            if ahead > 0 and other.intent.x * walker.intent.x + other.intent.y * walker.intent.y < -0.5:
                self.oncoming += 1.0
            row += 1
        self.threat_count = row

    def danger(self, walker: Walker, east: cython.double, north: cython.double) -> cython.double:
        """How soon and how squarely a velocity runs into the threats."""
        total = 0.0
        row: cython.int
        for row in range(self.threat_count):
            closing_x = self.threats[row, EFFORT] * east - self.threats[row, DRIFT_EAST]
            closing_y = self.threats[row, EFFORT] * north - self.threats[row, DRIFT_NORTH]
            along = self.threats[row, EAST] * closing_x + self.threats[row, NORTH] * closing_y
            aside = self.threats[row, EAST] * closing_y - self.threats[row, NORTH] * closing_x
            speed_squared = closing_x * closing_x + closing_y * closing_y
            room = self.threats[row, CLEAR] ** 2 * speed_squared
            if (along <= 0) | (aside * aside >= room):
                continue
            time = max(along - sqrt(room - aside * aside), 0.0) / speed_squared
            if time < walker.intent.horizon:
                depth = 1.0 - aside * aside / room
                violence = min(along / (self.threats[row, CLEAR] * walker.intent.speed), 1.0)
                total += self.threats[row, WEIGHT] * violence * (0.3 + 0.7 * depth) * 0.4 / (time + 0.3)
        return total

    def cost(
        self, walker: Walker, collider: Collider, swerve: cython.double, to_beat: cython.double
    ) -> cython.double:
        """How bad a swerve is. The sum stops early once it passes `to_beat`."""
        sine = 2 * swerve / (1 + swerve * swerve)
        cosine = 1 - swerve * sine
        total = 1.0 - cosine + 0.45 * (swerve - walker.nearby.swerve) ** 2
        total += 0.1 * min(max(self.oncoming - 1.0, 0.0), 5.0) * sine  # against a stream, keep right
        if total >= to_beat:
            return total
        east, north = (
            walker.intent.x * cosine - walker.intent.y * sine,
            walker.intent.x * sine + walker.intent.y * cosine,
        )
        total += self.danger(walker, east * walker.intent.speed, north * walker.intent.speed)
        if total >= to_beat or swerve == 0:
            return total
        stride = min(0.3 * walker.intent.speed + walker.radius, walker.intent.corner_distance)
        free = collider.clearance(
            walker, walker.x + east * stride, walker.y + north * stride, collider.barred
        )
        return total + (1.0 - free) * 1.5 * fabs(sine)

    def choose_swerve(self, walker: Walker, collider: Collider) -> cython.double:
        """Try a fan of directions, the right-hand ones first, then close in on the best."""
        if (
            self.oncoming < 2
            and self.danger(
                walker, walker.intent.x * walker.intent.speed, walker.intent.y * walker.intent.speed
            )
            == 0
        ):
            return 0.0
        best = 0.0
        least = self.cost(walker, collider, best, 1e9)
        step = 0.2  # five of them make a right angle
        index: cython.int
        for index in range(11):
            swerve = (
                walker.nearby.swerve_goal if index == 0 else (index + 1) // 2 * (-step if index % 2 else step)
            )
            cost = self.cost(walker, collider, swerve, least)
            if cost < least - 1e-9:
                best, least = swerve, cost
        middle = best
        for index in range(8):
            if index % 2 == 0:
                step, middle = 0.5 * step, best
            swerve = middle + (step if index % 2 else -step)
            cost = self.cost(walker, collider, swerve, least)
            if cost < least - 1e-9:
                best, least = swerve, cost
        return best

    def give_way(self, walker: Walker) -> None:
        """Take out of `wanted` what would run into a close neighbour, so that it slides round or waits."""
        sweep: cython.int
        index: cython.int
        reach = walker.radius + max(sqrt(walker.wanted.x**2 + walker.wanted.y**2) * BRAKING, walker.radius)
        for sweep in range(3):
            held: cython.bint = False
            for index in range(walker.nearby.close):
                other = walker_at(self.walkers, walker.nearby.slots[index])
                east, north = other.x - walker.x, other.y - walker.y
                closing = walker.wanted.x * east + walker.wanted.y * north
                squared = east * east + north * north
                if (closing <= 0) | (squared > (reach + other.radius) ** 2) or not level_with(walker, other):
                    continue
                distance = sqrt(squared)
                east, north, closing = east / distance, north / distance, closing / distance
                gap = distance - walker.radius - other.radius + give(walker, other)
                if other.intent.x * walker.intent.x + other.intent.y * walker.intent.y > 0:
                    walker.progress.queued_at = max(walker.progress.queued_at, other.progress.advanced_at)
                allowed = self.leeway(walker, other, east, north, gap)
                if closing <= allowed + 1e-6:
                    continue
                held = walker.nearby.held = True
                if (
                    walker.nearby.blocker < 0
                    and gap < 0.14
                    and (other.intent.speed == 0 or other.post.arrived)
                ):
                    walker.nearby.blocker = other.slot
                if sweep < 2:
                    walker.wanted.x -= (closing - allowed) * east
                    walker.wanted.y -= (closing - allowed) * north
                else:  # wedged between several: slow down instead
                    walker.wanted.x *= allowed / closing
                    walker.wanted.y *= allowed / closing
            if not held:
                return

    def leeway(
        self, walker: Walker, other: Walker, east: cython.double, north: cython.double, gap: cython.double
    ) -> cython.double:
        """How fast a walker may close on a neighbour in the unit direction (east, north)."""
        allowed: cython.double = max(gap, 0.0) / BRAKING
        if other.intent.speed > 0 and not other.post.arrived:
            allowed += 0.8 * max(other.velocity_x * east + other.velocity_y * north, 0.0)
            both_x, both_y = walker.intent.x + other.intent.x, walker.intent.y + other.intent.y
            leads: cython.bint = both_x * east + both_y * north < 0
        else:
            leads = True
        if leads and may_shoulder(walker, other):
            press = PRESS * min(walker.radius, other.radius)
            allowed += (
                SHOULDER * min(walker.intent.speed, HARDEST_NUDGE) * min(max(1.0 + gap / press, 0.0), 1.0)
            )
        return allowed

    def push_apart(self, walker: Walker, dt: cython.double) -> cython.bint:
        """Part a walker from those that it overlaps, the lighter body moving more. True if any moved."""
        pushed: cython.bint = False
        index: cython.int
        walker.may_overlap = walker.nearby.sampled
        for index in range(walker.nearby.close):
            other = walker_at(self.walkers, walker.nearby.slots[index])
            east, north = other.x - walker.x, other.y - walker.y
            squared = east * east + north * north
            touching = walker.radius + other.radius - give(walker, other)
            if squared >= (touching - TOUCHING) ** 2 or not level_with(walker, other):
                continue
            distance = sqrt(squared)
            push = min(touching - distance, PARTING * dt)
            if distance < 0.01 * walker.radius:  # on one spot: fan out by the golden angle
                angle = fan_angle(walker.slot + 2 * other.slot)
                east, north, distance = cos(angle), sin(angle), 1.0
            east, north = east * push / distance, north * push / distance
            share = other.radius**2 / (walker.radius**2 + other.radius**2)
            if DRIVEN in (walker.mode, other.mode):
                share = 0.0 if walker.mode == DRIVEN else 1.0
            shift(walker, cython.cast(Collider, self.colliders[walker.slot]), -share * east, -share * north)
            shift(
                other,
                cython.cast(Collider, self.colliders[other.slot]),
                (1 - share) * east,
                (1 - share) * north,
            )
            pushed = True
        return pushed
