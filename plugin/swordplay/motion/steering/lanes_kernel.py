"""The rule of the road, for streams that meet between walls, where dodging alone ends in a jam.

Walkers keep to their right half of a passage. Of two that block each other, the one with less right
of way backs off, and so does whoever stands behind it, which is priority inheritance.
Right of way comes from where a walker stands, so all agree on it.
"""

import cython

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Ints2
    from swordplay.motion.walker_kernel import Walker

MEMORY = cython.declare(cython.double, 1.5)  # seconds for which word of a stream holds
WIDEST = cython.declare(cython.double, 6.0)  # metres to the farther wall of a passage
IN_A_PASSAGE = cython.declare(cython.double, 10.0)  # right of way over those in the open, who have 0
IN_SINGLE_FILE = cython.declare(cython.double, 20.0)
STEP = cython.declare(cython.double, 0.12)  # seconds of stepping aside for each request
WARINESS = cython.declare(cython.double, 0.25)  # seconds before stepping back
BACK_RIGHT = cython.declare(cython.double, -2.4)  # the swerve of 135°


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def wall_beside(walker: Walker, guide: Walker, side: cython.double) -> cython.double:
    """Metres from a walker to the wall on the right (1) or left (-1) of the course of `guide`."""
    east, north = side * WIDEST * guide.course_y, -side * WIDEST * guide.course_x
    return WIDEST * walker.clearance(walker.x + east, walker.y + north, walker.barred)


class Traffic:
    def __init__(self, walkers: list, neighbours: Ints2) -> None:  # type: ignore[type-arg]
        self.walkers, self.neighbours = walkers, neighbours  # as in Avoidance

    def direct(self, walker: Walker, now: cython.double) -> cython.bint:
        """Choose the swerve of a walker that meets a stream. False if it is free to choose its own."""
        self.listen(walker, now)
        if walker.impatience > 0:
            self.ask_for_room(walker)
        walker.right_of_way = walker.pressure = 0.0
        if now - walker.stream_at > MEMORY:
            return False
        astray = self.find_lane(walker)
        side = self.feel_pressure(walker)
        if walker.pressure > 0:
            walker.swerve_goal = BACK_RIGHT * side
        elif walker.right_of_way > 0:
            walker.swerve_goal = -min(max(astray, 0.0), 0.6)
        return walker.pressure > 0 or walker.right_of_way > 0

    def ask_for_room(self, walker: Walker) -> None:
        """Have those who have arrived in a walker's way step aside, and keep aside while it is near."""
        index: cython.int
        for index in range(walker.close):
            other = cython.cast(Walker, self.walkers[self.neighbours[walker.slot, index]])
            if not other.arrived or walker.shares_destination(other):
                continue
            east, north, touching = other.x - walker.x, other.y - walker.y, walker.radius + other.radius
            ahead = east * walker.course_x + north * walker.course_y
            aside = east * walker.course_y - north * walker.course_x
            if -touching < ahead and fabs(aside) < touching + 0.3:
                other.wary = WARINESS
            if 0 < ahead < touching + 0.6 and fabs(aside) < touching and other.stepping < STEP - 0.09:
                side = self.roomier_side(other, walker, aside)
                other.course_x, other.course_y = side * walker.course_y, -side * walker.course_x
                other.stepping = STEP

    def roomier_side(self, stander: Walker, passer: Walker, aside: cython.double) -> cython.double:
        """1 for the passer's right, -1 for its left. In a passage, standers line the nearer wall."""
        right, left = wall_beside(stander, passer, 1.0), wall_beside(stander, passer, -1.0)
        stander.lined_up = min(left, right) < 0.15 and left + right > 4 * passer.radius
        if max(left, right) < WIDEST:
            return 1.0 if right < left else -1.0
        return 1.0 if aside > 0 else -1.0

    def listen(self, walker: Walker, now: cython.double) -> None:
        """Notice a stream that comes the other way, or hear of one from those ahead."""
        oncoming: cython.int = 0
        index: cython.int
        for index in range(walker.neighbours):
            other = cython.cast(Walker, self.walkers[self.neighbours[walker.slot, index]])
            if not other.commutes:
                continue
            ahead = (other.x - walker.x) * walker.course_x + (other.y - walker.y) * walker.course_y
            agreement = walker.course_x * other.course_x + walker.course_y * other.course_y
            if agreement < -0.5 and ahead > 0:
                oncoming += 1
                if walker.pressure == 0 and walker.impatience > 0:  # it waits for them as in a queue
                    walker.queued_at = max(walker.queued_at, other.advanced_at)
            elif agreement > 0.5 and ahead > 0:
                walker.stream_at = max(walker.stream_at, other.stream_at)
        if oncoming >= 3 or (oncoming > 0 and (walker.impatience > 0.2 or now - walker.stream_at < MEMORY)):
            walker.stream_at = now

    def find_lane(self, walker: Walker) -> cython.double:
        """Set its right of way from the walls beside it. Returns the metres to its lane on the right."""
        right, left = wall_beside(walker, walker, 1.0), wall_beside(walker, walker, -1.0)
        if max(left, right) >= WIDEST:
            return 0.0
        if left + right < 2 * walker.radius:  # any rule will do that opposite directions agree on
            walker.right_of_way = IN_SINGLE_FILE + 0.9 * walker.course_x + 0.4 * walker.course_y
            return 0.0
        off_middle = 0.5 * (left - right)
        walker.right_of_way = IN_A_PASSAGE + min(max(off_middle / walker.radius, -9.0), 1.0)
        return min(walker.radius + 0.3 - off_middle, right + 0.1)

    def feel_pressure(self, walker: Walker) -> cython.double:
        """Take on the strongest claim to its place that beats its own. Returns the side to leave by."""
        side = 1.0  # right
        index: cython.int
        for index in range(walker.close):
            other = cython.cast(Walker, self.walkers[self.neighbours[walker.slot, index]])
            east, north, touching = other.x - walker.x, other.y - walker.y, walker.radius + other.radius
            ahead = east * walker.course_x + north * walker.course_y
            aside = east * walker.course_y - north * walker.course_x
            if not other.commutes or ahead <= 0 or fabs(aside) >= touching:
                continue
            if sqrt(east * east + north * north) > touching + 0.4:
                continue
            if walker.course_x * other.course_x + walker.course_y * other.course_y > 0:
                claim = other.pressure
            else:
                claim = 0.0 if other.pressure > 0 else other.right_of_way
            if claim > max(walker.right_of_way, walker.pressure):
                walker.pressure = claim
                side = -1.0 if walker.right_of_way == 0 and aside > 0.5 * touching else 1.0
        return side
