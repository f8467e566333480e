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
BACK_RIGHT = cython.declare(cython.double, -2.4)  # the swerve of 135°


class Traffic:
    def __init__(self, walkers: list, neighbours: Ints2) -> None:  # type: ignore[type-arg]
        self.walkers, self.neighbours = walkers, neighbours  # as in Avoidance

    def direct(self, walker: Walker, now: cython.double) -> cython.bint:
        """Choose the swerve of a walker that meets a stream. False if it is free to choose its own."""
        self.listen(walker, now)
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
        east, north = WIDEST * walker.course_y, -WIDEST * walker.course_x
        right = WIDEST * walker.clearance(walker.x + east, walker.y + north, walker.barred)
        left = WIDEST * walker.clearance(walker.x - east, walker.y - north, walker.barred)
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
            if not other.commutes or ahead <= 0 or fabs(aside) > 0.9 * touching:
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
