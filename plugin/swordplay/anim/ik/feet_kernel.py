"""Rests feet on the level's real surface (RIG-05), where `planting_kernel` has put them.

A clip is made for flat ground at the body's height. Each foot is raised or lowered by the height of the
ground beneath it, and the hips follow the lowest.
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.ik import block

if not cython.compiled:
    from math import fabs, inf, sqrt

    from swordplay.anim.ik.block import (
        END,
        LINKS,
        TOP,
        BodyRef,
        ChainRef,
        FootRef,
        Leg,
        Pair,
        Rotation,
        Vector,
        X,
        Y,
        Z,
        chain_at,
        clamp,
        foot_at,
        pair_at,
        set_pair,
        set_rotation,
        set_vector,
        towards,
        turned,
        turned_back,
        vector_at,
    )
    from swordplay.anim.ik.limb_kernel import Limbs, measure, reach
    from swordplay.anim.ik.planting_kernel import begin_planting, end_planting, note_support, plant
    from swordplay.anim.ik.vectors import arc, dot, minus
    from swordplay.anim.pose.soa_layout import Vectorised

HIGHEST_STEP = cython.declare(cython.double, 0.75)  # of the leg's length, from the body's ground
SEARCH = cython.declare(cython.double, 0.3)  # of the body's height, above and below it
STEEPEST = cython.declare(cython.double, 1)  # slope; an ankle bends no further
# How fast a foot and the hips follow the ground, in heights of the body a second. Its speed adds to these.
FOOT_RATE = cython.declare(cython.double, 1.5)
HIPS_RATE = cython.declare(cython.double, 0.8)
TILT_RATE = cython.declare(cython.double, 6)  # of slope a second
NEGLIGIBLE = cython.declare(cython.double, 1e-4)  # metres


def find_spots(foot: FootRef, body: BodyRef, count: cython.Py_ssize_t) -> Vectorised:
    lane: cython.Py_ssize_t
    for lane in range(count):
        ankle: Pair = pair_at(foot.clip_ankle, lane)
        shift: Pair = pair_at(foot.shift, lane)
        x, y = turned((ankle[0] + shift[0], ankle[1] + shift[1]), pair_at(body.heading, lane))
        x, y = x + body.place[X][lane], y + body.place[Y][lane]
        toes: Pair = turned(pair_at(foot.toes, lane), pair_at(body.heading, lane))
        set_pair(foot.heel_spot, lane, (x, y))
        set_pair(foot.toes_spot, lane, (x + toes[0], y + toes[1]))
    return 0


def follow_surface(foot: FootRef, body: BodyRef, count: cython.Py_ssize_t) -> Vectorised:
    """A foot goes to its surface at a limited speed. Across the edge of a step, it takes the higher side."""
    lane: cython.Py_ssize_t
    for lane in range(count):
        height, slope_x, slope_y = vector_at(foot.heel_surface, lane)
        slope_x, slope_y = clamp(slope_x, -STEEPEST, STEEPEST), clamp(slope_y, -STEEPEST, STEEPEST)
        heel: Pair = pair_at(foot.heel_spot, lane)
        toes: Pair = pair_at(foot.toes_spot, lane)
        rise: cython.double = slope_x * (toes[0] - heel[0]) + slope_y * (toes[1] - heel[1])
        height = max(height, foot.toes_surface[0][lane] - rise)
        most: cython.double = FOOT_RATE * body.height[lane] * body.seconds[lane] + 2 * body.moved[lane]
        height = towards(foot.ground[lane], height, most)
        z: cython.double = body.place[Z][lane]
        foot.ground[lane] = height if body.feet[lane] > 0 else z
        most = TILT_RATE * body.seconds[lane]
        x, y = pair_at(foot.slope, lane)
        set_pair(foot.slope, lane, (towards(x, slope_x, most), towards(y, slope_y, most)))
    return 0


def aim_foot(limb: ChainRef, foot: FootRef, body: BodyRef, leg: Leg, count: cython.Py_ssize_t) -> Vectorised:
    """Set a leg's goal and its foot's turn, and move its joints with the hips."""
    lane: cython.Py_ssize_t
    link: cython.Py_ssize_t
    for lane in range(count):
        weight: cython.double = body.feet[lane]
        hips: cython.double = weight * (body.hips[lane] - body.crouch[lane])
        ankle: Vector = vector_at(limb.joints[END], lane)
        ground: cython.double = foot.ground[lane] - body.place[Z][lane]
        x, y, z = vector_at(foot.shift, lane)
        # On stairs, a short leg's step would carry its foot past its hip, and the knee would flip.
        highest: cython.double = body.hips[lane] + max(limb.joints[TOP][Z][lane] - leg.tightest - ankle[2], z)
        highest = max(highest, ground + min(leg.ankle_height - ankle[2], 0))
        x, y, z = weight * x, weight * y, weight * min(z + ground, highest)
        set_vector(limb.goal, lane, (ankle[0] + x, ankle[1] + y, ankle[2] + z))
        for link in range(LINKS):
            limb.joints[link][Z][lane] += hips
        right, ahead = turned_back(pair_at(foot.slope, lane), pair_at(body.heading, lane))
        turn: Rotation = foot_turn(
            vector_at(foot.new_toes, lane), vector_at(foot.toes, lane), (weight * right, weight * ahead)
        )
        set_rotation(limb.turns[END], lane, turn)
        turning: cython.double = (fabs(turn[0]) + fabs(turn[1]) + fabs(turn[2])) / fabs(turn[3])
        limb.active[lane] = weight if fabs(x) + fabs(y) + fabs(z - hips) + turning > NEGLIGIBLE else 0
    return 0


def foot_turn(start: Vector, end: Vector, slope: Pair) -> Rotation:
    """The shortest rotation from `start` to `end`, which are equally long, and then onto a slope."""
    x, y, z, w = arc(start, end, dot(start, start))
    tilt_x, tilt_y = slope[1], -slope[0]
    tilt_w: cython.double = 1 + sqrt(1 + tilt_x * tilt_x + tilt_y * tilt_y)
    return (
        tilt_w * x + tilt_x * w + tilt_y * z,
        tilt_w * y + tilt_y * w - tilt_x * z,
        tilt_w * z + tilt_x * y - tilt_y * x,
        tilt_w * w - tilt_x * x - tilt_y * y,
    )


class Feet:
    def __init__(self, chains: Any, limbs: Limbs) -> None:
        self.legs = chains.legs
        self.limbs = limbs
        self.feet = block.blocks(block.Foot, len(chains.legs))
        self.chains = block.blocks(block.Chain, len(chains.legs))

    def attach(self, floors: Any) -> None:
        self.floors = floors

    def update(self, body: BodyRef) -> None:
        """Move each foot's corrections on, and then the hips'."""
        index: cython.Py_ssize_t
        lane: cython.Py_ssize_t
        count: cython.Py_ssize_t = self.limbs.count
        begin_planting(body, count)
        for index in range(self.legs.shape[0]):
            note_support(foot_at(self.feet, index), body, self.legs[index], count)
        for index in range(self.legs.shape[0]):
            foot, limb = foot_at(self.feet, index), chain_at(self.chains, index)
            self.read_leg(foot, limb, self.legs[index])
            plant(foot, limb, body, self.legs[index], count)
            self.find_surfaces(foot, body, self.legs[index])
            follow_surface(foot, body, count)
        end_planting(body, count)
        for lane in range(count):
            self.follow_ground(body, lane)

    def read_leg(self, foot: FootRef, limb: ChainRef, leg: Leg) -> None:
        lane: cython.Py_ssize_t
        self.limbs.read_chain(limb, leg.group, LINKS)
        measure(limb, self.limbs.count)
        for lane in range(self.limbs.count):
            ankle: Vector = vector_at(limb.joints[END], lane)
            toes: Vector = self.limbs.position(lane, leg.toes) if leg.toes >= 0 else ankle
            set_vector(foot.new_toes, lane, minus(toes, ankle))

    def find_surfaces(self, foot: FootRef, body: BodyRef, leg: Leg) -> None:
        lane: cython.Py_ssize_t
        find_spots(foot, body, self.limbs.count)
        for lane in range(self.limbs.count):
            heel: Vector = self.surface_at(body, pair_at(foot.heel_spot, lane), lane)
            toes: Vector = heel
            if leg.toes >= 0:
                toes = self.surface_at(body, pair_at(foot.toes_spot, lane), lane)
            height: cython.double = max(heel[0], toes[0])
            if fabs(height - body.place[Z][lane]) > HIGHEST_STEP * leg.length:
                heel = toes = self.nearer_surface(body, height, HIGHEST_STEP * leg.length, lane)
            set_vector(foot.heel_surface, lane, heel)
            set_vector(foot.toes_surface, lane, toes)

    def surface_at(self, body: BodyRef, spot: Pair, lane: cython.Py_ssize_t) -> Vector:
        z, search = body.place[Z][lane], SEARCH * body.height[lane]
        if self.floors is None or body.feet[lane] == 0:
            return z, 0, 0
        height, slope_x, slope_y = self.floors.surface_below(spot[0], spot[1], z + search, z - search)
        return height, slope_x, slope_y

    def nearer_surface(
        self, body: BodyRef, height: cython.double, most: cython.double, lane: cython.Py_ssize_t
    ) -> Vector:
        """For a foot over a ledge, or where the navmesh is far from the ground."""
        centre: cython.double = self.surface_at(body, pair_at(body.place, lane), lane)[0]
        centre = body.place[Z][lane] if centre == -inf else centre
        return centre if height == -inf else towards(centre, height, most), 0, 0

    def follow_ground(self, body: BodyRef, lane: cython.Py_ssize_t) -> None:
        """The hips go with the lowest foot, as far as the highest allows."""
        index: cython.Py_ssize_t
        lowest: cython.double = inf
        least: cython.double = -inf
        for index in range(self.legs.shape[0]):
            ground: cython.double = foot_at(self.feet, index).ground[lane] - body.place[Z][lane]
            lowest, least = min(lowest, ground), max(least, ground - HIGHEST_STEP * self.legs[index].length)
        most: cython.double = HIPS_RATE * body.height[lane] * body.seconds[lane] + 0.5 * body.moved[lane]
        body.hips[lane] = towards(body.hips[lane], max(lowest, least + body.crouch[lane]), most)

    def apply(self, body: BodyRef) -> None:
        index: cython.Py_ssize_t
        lane: cython.Py_ssize_t
        for lane in range(self.limbs.count):
            self.limbs.raise_body(lane, body.feet[lane] * (body.hips[lane] - body.crouch[lane]))
        for index in range(self.legs.shape[0]):
            limb = chain_at(self.chains, index)
            aim_foot(limb, foot_at(self.feet, index), body, self.legs[index], self.limbs.count)
            reach(limb, (self.legs[index].bend_x, self.legs[index].bend_y, 0), self.limbs.count)
            self.limbs.move_chain(limb, self.legs[index].group, LINKS)
