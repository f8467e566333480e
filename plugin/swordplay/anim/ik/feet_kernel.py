"""Rests feet on the level's real surface, and holds a planted foot where it came down (RIG-05).

A clip is made for flat ground at the body's height. Each foot is raised or lowered by the height of the
ground beneath it, and the hips follow the lowest. Lengths in the constants are shares of the leg's.
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.compile import tables

if not cython.compiled:
    from math import fabs, inf, sqrt

    from swordplay.anim.compile.tables import BodyFrame, Leg, Vector, foot_at
    from swordplay.anim.ik.limb_kernel import Limbs, part_of_arc

PLANTED = cython.declare(cython.double, 0.07)  # a foot that is lifted less than this bears weight
LIFTED = cython.declare(cython.double, 0.12)  # and one that is lifted more is free
ROLL = cython.declare(
    cython.double, 0.03
)  # the heel or the toes bear it all if they are about this much lower
FARTHEST = cython.declare(cython.double, 0.4)  # from where its clip has it, before a held foot is dragged
HIGHEST_STEP = cython.declare(cython.double, 0.75)  # between a foot and the ground under the body
DEEPEST_CROUCH = cython.declare(cython.double, 0.12)  # of the hips, to keep a held foot within reach
SEARCH = cython.declare(cython.double, 0.3)  # of the body's height, above and below it
STILL = cython.declare(cython.double, 0.15)  # m/s; the feet of a slower body settle into its stance


def towards(value: cython.double, goal: cython.double, most: cython.double) -> cython.double:
    return min(max(goal, value - most), value + most)


class Feet:
    def __init__(self, chains: Any, limbs: Limbs) -> None:
        self.legs = chains.legs
        self.limbs = limbs

    def attach(self, arrays: Any, floors: Any) -> None:
        self.feet = tables.records(arrays.feet)
        self.floors = floors

    def update(self, row: cython.int, body: BodyFrame, hips: cython.double) -> cython.double:
        """Move each foot's corrections on. Returns how far to raise the hips, which were raised by `hips`."""
        index: cython.int
        goal: cython.double = inf
        for index in range(self.legs.shape[0]):
            self.hold(row, index, body)
            self.find_ground(row, index, body)
            goal = min(goal, self.feet[row, index].ground - body.z - self.shortfall(row, index, body))
        for index in range(self.legs.shape[0]):
            goal = max(goal, self.feet[row, index].ground - body.z - HIGHEST_STEP * self.legs[index].length)
        return (
            goal if body.fresh else towards(hips, goal, 0.8 * body.height * body.seconds + 0.5 * body.moved)
        )

    def hold(self, row: cython.int, index: cython.int, body: BodyFrame) -> None:
        """A planted foot keeps still the point that it rolls on. A free one rejoins its clip."""
        leg: Leg = self.legs[index]
        foot = foot_at(self.feet, row, index)
        ankle: Vector = self.limbs.joint(leg.limb + 2)
        toes: Vector = self.raise_toes(row, index, body, ankle)
        ankle_x, ankle_y = (
            body.cosine * ankle[0] - body.sine * ankle[1],
            body.sine * ankle[0] + body.cosine * ankle[1],
        )
        toes_x, toes_y = (
            body.cosine * toes[0] - body.sine * toes[1],
            body.sine * toes[0] + body.cosine * toes[1],
        )
        heel_lift: cython.double = (ankle[2] - leg.ankle_height) / leg.length
        toes_lift: cython.double = (toes[2] - leg.toes_height) / leg.length
        foot.contact = min(max((LIFTED - min(heel_lift, toes_lift)) / (LIFTED - PLANTED), 0), 1)
        on_toes: cython.double = min(max(0.5 + (max(heel_lift, 0) - max(toes_lift, 0)) / ROLL, 0), 1)
        step_x: cython.double = on_toes * (toes_x - foot.toes_x) + (1 - on_toes) * (ankle_x - foot.ankle_x)
        step_y: cython.double = on_toes * (toes_y - foot.toes_y) + (1 - on_toes) * (ankle_y - foot.ankle_y)
        foot.ankle_x, foot.ankle_y, foot.toes_x, foot.toes_y = ankle_x, ankle_y, toes_x, toes_y
        if body.fresh:
            foot.x = foot.y = 0
            return
        # A foot that skims the ground on its way forward is not planted.
        swings: cython.bint = step_x * body.step_x + step_y * body.step_y > 0.3 * body.moved * body.moved
        held: cython.double = 0 if swings or body.moved < STILL * body.seconds else foot.contact
        away: cython.double = sqrt(foot.x * foot.x + foot.y * foot.y)
        closed: cython.double = min((body.moved + 0.5 * leg.length * body.seconds) / max(away, 1e-9), 1)
        foot.x -= held * (step_x + body.step_x) + (1 - held) * closed * foot.x
        foot.y -= held * (step_y + body.step_y) + (1 - held) * closed * foot.y
        away = sqrt(foot.x * foot.x + foot.y * foot.y) / (FARTHEST * leg.length)
        if away > 1:
            foot.x, foot.y = foot.x / away, foot.y / away

    def raise_toes(self, row: cython.int, index: cython.int, body: BodyFrame, ankle: Vector) -> Vector:
        """Tip up a moving foot whose clip has its toes in the ground. Returns where they then are."""
        foot = foot_at(self.feet, row, index)
        toes: Vector = self.limbs.position(self.legs[index].toes)
        x: cython.double = toes[0] - ankle[0]
        y: cython.double = toes[1] - ankle[1]
        z: cython.double = toes[2] - ankle[2]
        level: cython.double = sqrt(x * x + y * y)
        sunk: cython.double = min(self.legs[index].toes_height, ankle[2]) - toes[2]
        foot.tilt_right = foot.tilt_ahead = 0
        if body.fresh or body.moved < STILL * body.seconds or sunk <= 0 or level < 0.3 * fabs(z):
            return toes
        new_level: cython.double = sqrt(level * level + z * z - (z + sunk) * (z + sunk))
        tangent: cython.double = (level * (z + sunk) - z * new_level) / (level * new_level + z * (z + sunk))
        foot.tilt_right, foot.tilt_ahead = tangent * x / level, tangent * y / level
        return ankle[0] + x * new_level / level, ankle[1] + y * new_level / level, toes[2] + sunk

    def find_ground(self, row: cython.int, index: cython.int, body: BodyFrame) -> None:
        """A foot across the edge of a step stands on the higher side."""
        leg: Leg = self.legs[index]
        foot = foot_at(self.feet, row, index)
        x, y = body.x + foot.x, body.y + foot.y
        height, slope_x, slope_y = self.ground_at(body, x + foot.ankle_x, y + foot.ankle_y)
        rise: cython.double = slope_x * (foot.toes_x - foot.ankle_x) + slope_y * (foot.toes_y - foot.ankle_y)
        if foot.toes_x != foot.ankle_x or foot.toes_y != foot.ankle_y:
            height = max(height, self.ground_at(body, x + foot.toes_x, y + foot.toes_y)[0] - rise)
        if (
            fabs(height - body.z) > HIGHEST_STEP * leg.length
        ):  # a ledge, or a navmesh that is far from the ground
            centre: cython.double = self.ground_at(body, body.x, body.y)[0]
            centre = body.z if centre == -inf else centre
            height = centre if height == -inf else towards(centre, height, HIGHEST_STEP * leg.length)
        most: cython.double = inf if body.fresh else 1.5 * body.height * body.seconds + 2 * body.moved
        foot.ground = towards(foot.ground, height, most)
        most = inf if body.fresh else 6 * body.seconds
        foot.slope_x, foot.slope_y = (
            towards(foot.slope_x, slope_x, most),
            towards(foot.slope_y, slope_y, most),
        )

    def ground_at(self, body: BodyFrame, x: cython.double, y: cython.double) -> Vector:
        """Its height, which is -inf over a drop, and how fast that rises along X and Y."""
        if self.floors is None:
            return body.z, 0, 0
        search: cython.double = SEARCH * body.height
        height, normal_x, normal_y, normal_z = self.floors.ground_below(
            x, y, body.z + search, body.z - search
        )
        normal_z = max(normal_z, 0.7)  # an ankle bends no further
        return height, -normal_x / normal_z, -normal_y / normal_z

    def shortfall(self, row: cython.int, index: cython.int, body: BodyFrame) -> cython.double:
        """How far the hips must sink for a held foot to reach its place."""
        foot = foot_at(self.feet, row, index)
        if foot.contact == 0 or (foot.x == 0 and foot.y == 0):
            return 0
        leg: Leg = self.legs[index]
        hip: Vector = self.limbs.joint(leg.limb)
        ankle: Vector = self.limbs.joint(leg.limb + 2)
        right: cython.double = ankle[0] - hip[0] + body.cosine * foot.x + body.sine * foot.y
        ahead: cython.double = ankle[1] - hip[1] + body.cosine * foot.y - body.sine * foot.x
        length: cython.double = self.limbs.length(leg.limb)
        gap: cython.double = hip[2] - ankle[2] - sqrt(max(length * length - right * right - ahead * ahead, 0))
        return foot.contact * min(max(gap, 0), DEEPEST_CROUCH * leg.length)

    def apply(self, row: cython.int, body: BodyFrame, hips: cython.double, weight: cython.double) -> None:
        index: cython.int
        if hips != 0:
            self.limbs.raise_body(weight * hips)
        for index in range(self.legs.shape[0]):
            foot = foot_at(self.feet, row, index)
            up: cython.double = foot.ground - body.z - hips
            right: cython.double = foot.tilt_right + body.cosine * foot.slope_x + body.sine * foot.slope_y
            ahead: cython.double = foot.tilt_ahead + body.cosine * foot.slope_y - body.sine * foot.slope_x
            if fabs(up) + fabs(foot.x) + fabs(foot.y) + fabs(right) + fabs(ahead) < 1e-4:
                continue
            ankle: Vector = self.limbs.joint(self.legs[index].limb + 2)
            goal: Vector = (
                ankle[0] + weight * (body.cosine * foot.x + body.sine * foot.y),
                ankle[1] + weight * (body.cosine * foot.y - body.sine * foot.x),
                ankle[2] + weight * up,
            )
            normal: Vector = (-weight * right, -weight * ahead, 1)
            self.limbs.reach(self.legs[index].limb, goal, part_of_arc((0, 0, 1), normal, 1), (0, 1, 0))
