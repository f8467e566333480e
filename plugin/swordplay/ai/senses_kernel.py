"""What a fighter can tell about the others: how far they are, whom it sees and who hears it."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import atan2, cos, fabs, sin, sqrt

    from swordplay.core.arrays import Bytes2, Doubles, Ints
    from swordplay.core.grid_kernel import ANY_TEAM, Grid, team_bit
    from swordplay.nav.query.sight_kernel import Rays

DEGREES = cython.declare(cython.double, 57.29577951308232)  # in a radian
FIRST_LOOK = cython.declare(cython.double, 4.0)  # metres; the search doubles from here
MARGIN = cython.declare(cython.double, 0.01)  # metres, so that rounding never leaves the present target out
CROWDING = cython.declare(cython.double, 1.5)  # metres farther that each other attacker makes an enemy seem
LOYALTY = cython.declare(cython.double, 1.5)  # metres nearer that the present target seems
CLEARANCE = cython.declare(cython.double, 0.2)  # metres by which a shot must miss a friend


class Senses:
    def __init__(self, bodies: Any, hostile: Bytes2, attackers: Ints, earshot: Doubles) -> None:
        self.position = bodies.position
        self.velocity = bodies.velocity
        self.heading = bodies.heading
        self.radius = bodies.radius
        self.height = bodies.height
        self.team = bodies.team
        self.alive = bodies.alive
        self.invisible = bodies.invisible
        self.hostile = hostile  # (teams, teams)
        self.attackers = attackers  # (slots,) how many are fighting each
        self.earshot = earshot  # (slots,) metres within which each listens now
        self.eye_height = 0.0  # as a share of the body's height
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
        up += 0.5 * self.height[other] - self.eye_height * self.height[slot]
        return DEGREES * atan2(up, sqrt(east * east + north * north))

    def off_heading(self, slot: cython.int, heading: cython.double) -> cython.double:
        """How many degrees it must turn, either way, to face `heading`."""
        turn: cython.double = fabs(heading - self.heading[slot]) % 360.0
        return min(turn, 360.0 - turn)

    def off_target(self, slot: cython.int, other: cython.int) -> cython.double:
        return self.off_heading(slot, self.direction(slot, other))

    def is_enemy(self, slot: cython.int, other: cython.int) -> cython.bint:
        if slot == other or self.team[slot] < 0 or self.team[other] < 0:
            return False
        return bool(self.hostile[self.team[slot], self.team[other]] != 0)

    def enemy_teams(self, slot: cython.int) -> cython.int:
        """As bits for `Grid.gather_teams`, so that a look passes over whole cells of friends."""
        teams: cython.int = 0
        team: cython.int
        for team in range(self.hostile.shape[0] if self.team[slot] >= 0 else 0):
            if self.hostile[self.team[slot], team]:
                teams |= team_bit(team)
            if teams == ANY_TEAM:
                break
        return teams

    def in_view(self, slot: cython.int, other: cython.int, fov: cython.double) -> cython.bint:
        """Whether the other is within a field of view of `fov` degrees, seen from above."""
        if fov >= 360:
            return True
        east: cython.double = self.position[other, 0] - self.position[slot, 0]
        north: cython.double = self.position[other, 1] - self.position[slot, 1]
        angle: cython.double = self.heading[slot] / DEGREES
        ahead: cython.double = north * cos(angle) - east * sin(angle)
        return ahead >= sqrt(east * east + north * north) * cos(fov / 2 / DEGREES)

    def line_is_clear(self, rays: Rays | None, slot: cython.int, other: cython.int) -> cython.bint:
        """Whether the level leaves a line between their eyes. No `rays` is flat ground."""
        x: cython.double = self.position[slot, 0]
        y: cython.double = self.position[slot, 1]
        z: cython.double = self.position[slot, 2] + self.eye_height * self.height[slot]
        to_x: cython.double = self.position[other, 0]
        to_y: cython.double = self.position[other, 1]
        to_z: cython.double = self.position[other, 2] + self.eye_height * self.height[other]
        return min(z, to_z) >= 0 if rays is None else rays.is_clear(x, y, z, to_x, to_y, to_z)

    def sees(
        self, rays: Rays | None, slot: cython.int, other: cython.int, sight: cython.double, fov: cython.double
    ) -> cython.bint:
        """`rays` is the level that may hide the other, or None where nothing does."""
        if self.invisible[other] or self.distance(slot, other) > sight or not self.in_view(slot, other, fov):
            return False
        return rays is None or self.line_is_clear(rays, slot, other)

    def best_enemy(
        self,
        grid: Grid,
        rays: Rays | None,
        slot: cython.int,
        sight: cython.double,
        fov: cython.double,
        target: cython.int,
        shunned: Any,
    ) -> cython.int:
        """The nearest enemy that it sees, counting a mobbed one as farther, or -1.

        The present `target` is known to be seen. The search widens until nobody beyond it could be better.
        """
        index: cython.int
        best: cython.int = -1
        best_score: cython.double = 1e300
        searched: cython.double = -1.0
        look: cython.double = min(FIRST_LOOK, sight)
        if target >= 0:  # nobody farther than its score can be better
            away: cython.double = self.distance(slot, target) + MARGIN
            look = min(look, away + max(0.0, CROWDING * (self.attackers[target] - 1) - LOYALTY))
        picky: cython.bint = len(shunned) > 0
        x, y = self.position[slot, 0], self.position[slot, 1]
        enemies: cython.int = self.enemy_teams(slot)
        while True:
            for index in range(grid.gather_teams(x, y, look, self.found, enemies)):
                other: cython.int = self.found[index]
                if not self.is_enemy(slot, other) or self.invisible[other]:
                    continue
                distance: cython.double = self.distance(slot, other)
                score: cython.double = distance + CROWDING * self.attackers[other]
                if other == target:
                    score -= CROWDING + LOYALTY
                if (
                    distance < searched
                    or distance > sight
                    or score >= best_score
                    or (picky and other in shunned)
                ):
                    continue
                if other == target or self.sees(rays, slot, other, sight, fov):
                    best, best_score = other, score
            if best_score <= look or look >= sight:
                return best
            searched = look
            look = min(best_score if best >= 0 else look * (2 if look < 64 else 64), sight)

    def running_strangers(
        self, grid: Grid, slot: cython.int, reach: cython.double, running_speed: Doubles
    ) -> list[tuple[float, int]]:
        """The distance and slot of each enemy or neutral within `reach` that is running."""
        index: cython.int
        running = []
        for index in range(grid.gather(self.position[slot, 0], self.position[slot, 1], reach, self.found)):
            other: cython.int = self.found[index]
            speed: cython.double = sqrt(self.velocity[other, 0] ** 2 + self.velocity[other, 1] ** 2)
            is_stranger: cython.bint = self.is_enemy(slot, other) or (self.team[other] < 0 and other != slot)
            if speed > running_speed[other] and is_stranger and self.distance(slot, other) <= reach:
                running.append((float(self.distance(slot, other)), int(other)))
        return running

    def place_of(self, slot: cython.int) -> tuple[float, float, float]:
        return float(self.position[slot, 0]), float(self.position[slot, 1]), float(self.position[slot, 2])

    def listeners(
        self, x: cython.double, y: cython.double, z: cython.double, radius: cython.double
    ) -> list[int]:
        """The slots of those who hear a noise that carries for `radius` metres.

        It covers hundreds of the grid's cells, and few listen in a fight, so trying every slot is quicker.
        """
        slot: cython.int
        heard = []
        for slot in range(self.earshot.shape[0]):
            if self.earshot[slot] > 0 and self.alive[slot]:
                east: cython.double = self.position[slot, 0] - x
                north: cython.double = self.position[slot, 1] - y
                up: cython.double = self.position[slot, 2] - z
                if sqrt(east * east + north * north + up * up) <= min(radius, self.earshot[slot]):
                    heard.append(int(slot))
        return heard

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
