"""Keeps both hands on a two-handed grip (RIG-06), and closes the fingers of a hand that holds something."""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.ik import block

if not cython.compiled:
    from math import sqrt

    from swordplay.anim.ik.block import (
        END,
        LINKS,
        TOP,
        BodyRef,
        ChainRef,
        Finger,
        GripRef,
        Rotation,
        Vector,
        X,
        Y,
        Z,
        chain_at,
        grip_at,
        set_rotation,
        set_vector,
        vector_at,
    )
    from swordplay.anim.ik.limb_kernel import JOINT, Limbs, measure, reach
    from swordplay.anim.ik.vectors import arc, dot, minus, norm, plus, rotated
    from swordplay.anim.pose.soa_layout import Vectorised, part

    GRIP_AXIS, GRIP_POINT, PALM_AXIS, PALM_POINT = range(4)  # the rows of `grip`


def part_of_arc(start: Vector, end: Vector, share: cython.double) -> Rotation:
    x, y, z, w = arc(start, end, sqrt(dot(start, start) * dot(end, end)))
    return share * x, share * y, share * z, share * w + (1 - share) * sqrt(x * x + y * y + z * z + w * w)


def aim_hands(
    holding: ChainRef, free: ChainRef, grip: GripRef, body: BodyRef, count: cython.Py_ssize_t
) -> Vectorised:
    lane: cython.Py_ssize_t
    for lane in range(count):
        weight: cython.double = body.grip[lane]
        turn: Rotation = part_of_arc(vector_at(grip.palm_axis, lane), vector_at(grip.axis, lane), weight)
        goal: Vector = plus(vector_at(grip.origin, lane), vector_at(grip.point, lane), 1)
        goal = minus(goal, rotated(vector_at(grip.palm_point, lane), turn))
        wrist: Vector = vector_at(free.joints[END], lane)
        set_vector(free.goal, lane, plus(wrist, minus(goal, wrist), weight))
        set_rotation(free.turns[END], lane, turn)
        way: Vector = minus(goal, vector_at(free.joints[TOP], lane))
        beyond: cython.double = weight * max(1 - free.reach[lane] / max(norm(way), 1e-9), 0)
        set_vector(holding.goal, lane, plus(vector_at(holding.joints[END], lane), way, -beyond))
        set_rotation(holding.turns[END], lane, (0, 0, 0, 1))
        free.active[lane], holding.active[lane] = weight, beyond
    return 0


class Hands:
    def __init__(self, chains: Any, limbs: Limbs) -> None:
        self.limbs = limbs
        self.grip = chains.grip
        self.weapon_arm, self.free_arm, self.grip_node = chains.weapon_arm, chains.free_arm, chains.grip_node
        self.fingers, self.closed = chains.fingers, chains.closed
        self.arms = block.blocks(block.Chain, 2)
        self.grips = block.blocks(block.Grip, 1)

    def hold_grip(self, body: BodyRef) -> None:
        """The free hand goes to the grip. If that is out of its reach, the other hand brings it nearer."""
        lane: cython.Py_ssize_t
        holding, free = chain_at(self.arms, 0), chain_at(self.arms, 1)
        self.limbs.read_chain(holding, self.weapon_arm, LINKS)
        self.limbs.read_chain(free, self.free_arm, LINKS)
        measure(holding, self.limbs.count)
        measure(free, self.limbs.count)
        self.read_grip(grip_at(self.grips, 0))
        aim_hands(holding, free, grip_at(self.grips, 0), body, self.limbs.count)
        self.move_arm(holding, self.weapon_arm)
        hand: cython.int = self.limbs.groups[self.weapon_arm + END, JOINT]
        for lane in range(self.limbs.count):
            brought: Vector = minus(self.limbs.position(lane, hand), vector_at(holding.joints[END], lane))
            set_vector(free.goal, lane, plus(vector_at(free.goal, lane), brought, body.grip[lane]))
        self.move_arm(free, self.free_arm)

    def read_grip(self, grip: GripRef) -> None:
        hand: cython.int = self.limbs.groups[self.free_arm + END, JOINT]
        self.limbs.read(grip.origin, self.grip_node)
        self.limbs.read_direction(grip.axis, self.grip_node, self.local(GRIP_AXIS))
        self.limbs.read_direction(grip.point, self.grip_node, self.local(GRIP_POINT))
        self.limbs.read_direction(grip.palm_axis, hand, self.local(PALM_AXIS))
        self.limbs.read_direction(grip.palm_point, hand, self.local(PALM_POINT))

    def move_arm(self, arm: ChainRef, group: cython.int) -> None:
        reach(arm, (0, 0, -1), self.limbs.count)
        self.limbs.move_chain(arm, group, LINKS)

    def close_fingers(self, body: BodyRef) -> None:
        lane: cython.Py_ssize_t
        index: cython.Py_ssize_t
        for lane in range(self.limbs.count):
            stance: cython.int = (
                cython.cast(cython.int, body.stance[lane]) if 0 < body.stance[lane] < 30 else 0
            )
            for index in range(self.fingers.shape[0]):
                finger: Finger = self.fingers[index]
                if (finger.stances >> stance) & 1:
                    self.limbs.fasten(lane, finger.node, part(self.closed, 0, index), finger.hand)

    def local(self, which: cython.int) -> Vector:
        return self.grip[which, X], self.grip[which, Y], self.grip[which, Z]
