"""The constraints on a blended pose, in order: the feet, the look, then the free hand (RIG-05, RIG-06).

`update` moves a character's fades and held feet on by the time since its last pose. `apply` only reads
them, so one pose can be solved again, as when nodes that are not drawn are asked for.
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.compile import tables
from swordplay.anim.ik import feet_kernel, limb_kernel

if not cython.compiled:
    from math import atan2, cos, fabs, inf, pi, sin, sqrt

    from swordplay.anim.compile.tables import (
        AT_POINT,
        AT_TARGET,
        BodyFrame,
        Rotation,
        Vector,
        foot_at,
        ik_state_at,
        prefetch,
    )
    from swordplay.anim.ik.feet_kernel import towards
    from swordplay.anim.ik.limb_kernel import minus, norm, part_of_arc, plus, rotated
    from swordplay.anim.runtime.state_machine_kernel import StateMachine

    X, Y, Z, HEADING = range(4)  # the columns of `places`
    GRIP_AXIS, GRIP_POINT, PALM_AXIS, PALM_POINT = range(4)  # the rows of `grip`
    JOINT = 0

FADE = cython.declare(cython.double, 0.2)  # seconds
STALE = cython.declare(cython.double, 0.25)  # seconds; after a longer gap, IK starts afresh
TELEPORT = cython.declare(cython.double, 40)  # m/s
MOST_YAW = cython.declare(cython.double, 1.4)  # radians: 80 degrees
MOST_PITCH = cython.declare(cython.double, 0.8)  # radians: 46 degrees
LOOK_RATE = cython.declare(cython.double, 6)  # radians a second
EYES = cython.declare(cython.double, 0.85)  # of a body's height


class IkSolver:
    def __init__(self, chains: Any, machine: StateMachine, stance: int, two_handed: float) -> None:
        self.machine = machine
        self.limbs = limb_kernel.Limbs(chains)
        self.feet = feet_kernel.Feet(chains, self.limbs)
        self.look_joints = chains.look_joints
        self.grip = chains.grip
        self.weapon_arm, self.free_arm, self.grip_node = chains.weapon_arm, chains.free_arm, chains.grip_node
        self.stance = stance if chains.grip_node >= 0 else -1  # the parameter that tells the kind of weapon
        self.two_handed = two_handed

    def attach(self, arrays: Any, matrices: Any, goals: Any, surroundings: Any) -> None:
        self.states = tables.records(arrays.ik_states)
        self.limbs.attach(matrices)
        self.feet.attach(arrays, surroundings.floors)
        self.foot_ik, self.look, self.look_points = goals.foot_ik, goals.look, goals.look_points
        self.places, self.heights, self.alive, self.grounded, self.targets = surroundings[:5]

    def prefetch_row(self, row: cython.int) -> None:
        prefetch(ik_state_at(self.states, row), 1)
        if self.feet.legs.shape[0]:
            prefetch(foot_at(self.feet.feet, row, 0), self.feet.legs.shape[0])

    def add(self, row: cython.int, time: cython.double, every_node: cython.bint) -> None:
        self.solve(row, time, every_node)

    def flush(self) -> None:
        """Solve the rows that are still queued."""

    def solve(self, row: cython.int, time: cython.double, every_node: cython.bint) -> None:
        slot: cython.int = self.machine.slots[row]
        if slot >= self.places.shape[0]:
            return
        state = ik_state_at(self.states, row)
        heading: cython.double = self.places[slot, HEADING] * pi / 180
        x, y, z = self.places[slot, X], self.places[slot, Y], self.places[slot, Z]
        step_x, step_y, seconds = x - state.x, y - state.y, time - state.time
        moved: cython.double = sqrt(step_x * step_x + step_y * step_y)
        jumped: cython.bint = moved + fabs(z - state.z) > TELEPORT * fabs(seconds)
        fresh: cython.bint = not state.started or jumped or fabs(seconds) > STALE
        body = BodyFrame(
            x=x, y=y, z=z, cosine=cos(heading), sine=sin(heading), height=self.heights[slot],
            step_x=step_x, step_y=step_y, moved=moved, seconds=seconds, fresh=fresh,
        )  # fmt: skip
        self.limbs.choose(row, every_node)
        if fresh or seconds > 0:
            state.x, state.y, state.z, state.time, state.started = x, y, z, time, True
            self.update(row, slot, body)
        if state.feet > 0:
            self.feet.apply(row, body, state.hips, state.feet)
        if fabs(state.yaw) + fabs(state.pitch) > 0.01:
            self.turn_head(state.yaw, state.pitch)
        if state.grip > 0:
            self.hold_grip(state.grip)

    def update(self, row: cython.int, slot: cython.int, body: BodyFrame) -> None:
        state = ik_state_at(self.states, row)
        most: cython.double = inf if body.fresh else body.seconds / FADE
        standing: cython.double = self.machine.crossfades.foot_ik(row, state.time)
        wants_feet: cython.bint = self.foot_ik[slot] and self.grounded[slot] and self.feet.legs.shape[0] > 0
        holds: cython.bint = (
            self.stance >= 0 and self.machine.calculator.value(row, self.stance) == self.two_handed
        )
        yaw, pitch = self.look_angles(slot, body)
        state.grip = towards(state.grip, holds and self.alive[slot], most)
        state.yaw = towards(state.yaw, standing * yaw, LOOK_RATE * FADE * most)
        state.pitch = towards(state.pitch, standing * pitch, LOOK_RATE * FADE * most)
        body.fresh = body.fresh or state.feet == 0
        state.feet = towards(state.feet, standing * wants_feet, most)
        if state.feet > 0:
            state.hips = self.feet.update(row, body, state.hips)

    def look_angles(self, slot: cython.int, body: BodyFrame) -> tuple[cython.double, cython.double]:
        """Radians left and up from straight ahead, within the limits."""
        other: cython.int = self.targets[slot] if self.look[slot] == AT_TARGET else self.look[slot]
        if not (self.alive[slot] and self.look_joints.shape[0]):
            return 0, 0
        if self.look[slot] == AT_POINT:
            x, y, z = self.look_points[slot, X], self.look_points[slot, Y], self.look_points[slot, Z]
        elif 0 <= other < self.places.shape[0]:
            x, y = self.places[other, X], self.places[other, Y]
            z = self.places[other, Z] + EYES * self.heights[other] * self.alive[other]
        else:
            return 0, 0
        x, y, z = x - body.x, y - body.y, z - body.z - EYES * body.height
        yaw: cython.double = atan2(-body.cosine * x - body.sine * y, body.cosine * y - body.sine * x)
        return towards(0, yaw, MOST_YAW), towards(0, atan2(z, sqrt(x * x + y * y)), MOST_PITCH)

    def turn_head(self, yaw: cython.double, pitch: cython.double) -> None:
        """It is shared along the spine and added to the clip, so that a flinch or a swing still shows."""
        index: cython.int
        share: cython.double = 0
        start: Vector = self.limbs.joint(self.look_joints[0].group)
        end: Vector = start
        rotation: Rotation = (0, 0, 0, 1)
        for index in range(self.look_joints.shape[0]):
            joint: Vector = self.limbs.joint(self.look_joints[index].group)
            start, end = joint, plus(end, rotated(minus(joint, start), rotation), 1)
            share += self.look_joints[index].share
            left, level = sin(share * yaw / 2), cos(share * yaw / 2)
            up, ahead = sin(share * pitch / 2), cos(share * pitch / 2)
            rotation = (level * up, left * up, left * ahead, level * ahead)
            self.limbs.move(self.look_joints[index].group, rotation, start, end)

    def hold_grip(self, weight: cython.double) -> None:
        """The free hand goes to the grip. If that is out of its reach, the other hand brings it nearer."""
        hand: cython.int = self.limbs.groups[self.free_arm + 2, JOINT]
        axis: Vector = self.local(self.grip_node, GRIP_AXIS)
        turn: Rotation = part_of_arc(self.local(hand, PALM_AXIS), axis, weight)
        goal: Vector = plus(self.limbs.position(self.grip_node), self.local(self.grip_node, GRIP_POINT), 1)
        goal = minus(goal, rotated(self.local(hand, PALM_POINT), turn))
        way: Vector = minus(goal, self.limbs.joint(self.free_arm))
        beyond: cython.double = 1 - self.limbs.length(self.free_arm) / max(norm(way), 1e-9)
        if beyond > 0:
            before: Vector = self.limbs.joint(self.weapon_arm + 2)
            self.limbs.reach(self.weapon_arm, plus(before, way, -beyond * weight), (0, 0, 0, 1), (0, 0, -1))
            goal = plus(goal, minus(self.limbs.joint(self.weapon_arm + 2), before), 1)
        wrist: Vector = self.limbs.position(hand)
        self.limbs.reach(self.free_arm, plus(wrist, minus(goal, wrist), weight), turn, (0, 0, -1))

    def local(self, node: cython.int, which: cython.int) -> Vector:
        return self.limbs.direction(node, (self.grip[which, X], self.grip[which, Y], self.grip[which, Z]))
