"""What a fighter can tell about the others: how far they are, and which is the best enemy."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import atan2, fabs, sqrt

    from swordplay.core.arrays import Bytes2, Ints
    from swordplay.core.grid_kernel import Grid

DEGREES = cython.declare(cython.double, 57.29577951308232)  # in a radian
EYES = cython.declare(cython.double, 0.85)  # of a body's height
FIRST_LOOK = cython.declare(cython.double, 4.0)  # metres; the search doubles from here
CROWDING = cython.declare(cython.double, 1.5)  # metres farther that each other attacker makes an enemy seem
LOYALTY = cython.declare(cython.double, 1.5)  # metres nearer that the present target seems
CLEARANCE = cython.declare(cython.double, 0.2)  # metres by which a shot must miss a friend


class Senses:
    def __init__(self, bodies: Any, hostile: Bytes2, attackers: Ints) -> None:
        self.position = bodies.position
        self.heading = bodies.heading
        self.radius = bodies.radius
        self.height = bodies.height
        self.team = bodies.team
        self.invisible = bodies.invisible
        self.hostile = hostile  # (teams, teams)
        self.attackers = attackers  # (slots,) how many are fighting each
        self.found = np.zeros(bodies.capacity, np.int32)

    def distance(self, slot: cython.int, other: cython.int) -> cython.double:
        east: cython.double = self.position[other, 0] - self.position[slot, 0]
        north: cython.double = self.position[other, 1] - self.position[slot, 1]
        up: cython.double = self.position[other, 2] - self.position[slot, 2]
        return sqrt(east * east + north * north + up * up)

    def gap(self, slot: cython.int, other: cython.int) -> cython.double:
        """The reach that it takes to hit: the gap between the bodies, or their difference in height."""
        east: cython.double = self.position[other, 0] - self.position[slot, 0]
        north: cython.double = self.position[other, 1] - self.position[slot, 1]
        across: cython.double = sqrt(east * east + north * north) - self.radius[slot] - self.radius[other]
        return max(across, fabs(self.position[other, 2] - self.position[slot, 2]))

    def direction(self, slot: cython.int, other: cython.int) -> cython.double:
        """The heading that leads from one to the other."""
        west: cython.double = self.position[slot, 0] - self.position[other, 0]
        return DEGREES * atan2(west, self.position[other, 1] - self.position[slot, 1])

    def elevation(self, slot: cython.int, other: cython.int) -> cython.double:
        """The pitch from one's eyes to the other's centre."""
        east: cython.double = self.position[other, 0] - self.position[slot, 0]
        north: cython.double = self.position[other, 1] - self.position[slot, 1]
        up: cython.double = self.position[other, 2] - self.position[slot, 2]
        up += 0.5 * self.height[other] - EYES * self.height[slot]
        return DEGREES * atan2(up, sqrt(east * east + north * north))

    def off_heading(self, slot: cython.int, heading: cython.double) -> cython.double:
        """How many degrees it must turn, either way, to face `heading`."""
        turn: cython.double = fabs(heading - self.heading[slot]) % 360.0
        return min(turn, 360.0 - turn)

    def is_enemy(self, slot: cython.int, other: cython.int) -> cython.bint:
        if slot == other or self.team[slot] < 0 or self.team[other] < 0:
            return False
        return bool(self.hostile[self.team[slot], self.team[other]] != 0)

    def best_enemy(
        self, grid: Grid, slot: cython.int, sight: cython.double, target: cython.int, shunned: Any
    ) -> cython.int:
        """The nearest visible enemy within `sight`, counting a mobbed one as farther, or -1."""
        index: cython.int
        best: cython.int = -1
        best_score: cython.double = 1e300
        look: cython.double = min(FIRST_LOOK, sight)
        picky: cython.bint = len(shunned) > 0
        while True:
            for index in range(grid.gather(self.position[slot, 0], self.position[slot, 1], look, self.found)):
                other: cython.int = self.found[index]
                if not self.is_enemy(slot, other) or self.invisible[other]:
                    continue
                distance: cython.double = self.distance(slot, other)
                score: cython.double = distance + CROWDING * self.attackers[other]
                if other == target:
                    score -= CROWDING + LOYALTY
                if distance <= sight and score < best_score and not (picky and other in shunned):
                    best, best_score = other, score
            if best_score <= look or look >= sight:
                return best
            look = min(best_score if best >= 0 else look * (2 if look < 64 else 64), sight)

    def friend_in_line(self, grid: Grid, slot: cython.int, target: cython.int) -> cython.bint:
        """Whether anyone but an enemy stands on the line from `slot` to `target`."""
        index: cython.int
        x: cython.double = self.position[slot, 0]
        y: cython.double = self.position[slot, 1]
        east: cython.double = self.position[target, 0] - x
        north: cython.double = self.position[target, 1] - y
        length: cython.double = max(sqrt(east * east + north * north), 1e-9)
        start: cython.double = self.position[slot, 2] + 0.75 * self.height[slot]
        climb: cython.double = self.position[target, 2] + 0.5 * self.height[target] - start
        for index in range(grid.gather(x + east / 2, y + north / 2, length / 2, self.found)):
            other: cython.int = self.found[index]
            if other == slot or other == target or self.is_enemy(slot, other):  # noqa: SIM109
                continue
            to_x: cython.double = self.position[other, 0] - x
            to_y: cython.double = self.position[other, 1] - y
            along: cython.double = (to_x * east + to_y * north) / (length * length)
            aside: cython.double = fabs(to_x * north - to_y * east) / length
            above: cython.double = start + along * climb - self.position[other, 2]
            if aside < self.radius[other] + CLEARANCE and 0 < above < self.height[other] + CLEARANCE:
                return True
        return False
