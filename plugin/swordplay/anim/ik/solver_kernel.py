"""The constraints on a blended pose, in order: the feet, the look, then the hands (RIG-05, RIG-06).

Poses are queued until they fill a block (see `block`). Each character's fades and held feet are moved on by
the time since its last pose, and then applied. If no time has passed, what it remembers is applied as it is,
so one pose can be solved again, as when nodes that are not drawn are asked for.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from swordplay.anim.ik import block, feet_kernel, hands_kernel, limb_kernel, look_kernel

if not cython.compiled:
    from math import cos, fabs, pi, sin, sqrt

    from swordplay.anim.compile.tables import prefetch
    from swordplay.anim.ik.block import (
        AT_POINT,
        AT_TARGET,
        LANES,
        BodyRef,
        Pair,
        Vector,
        X,
        Y,
        Z,
        body_at,
        load_lane,
        numbers_at,
        pair_at,
        save_lane,
        set_pair,
        set_vector,
        towards,
        turned_back,
        vector_at,
    )
    from swordplay.anim.ik.look_kernel import follow_gaze
    from swordplay.anim.ik.memory import BODY_NUMBERS, FOOT_NUMBERS
    from swordplay.anim.runtime.state_machine_kernel import StateMachine

    HEADING = 3  # the last column of `places`

FADE = cython.declare(cython.double, 0.2)  # seconds
STALE = cython.declare(cython.double, 0.25)  # seconds; after a longer gap, IK starts afresh
TELEPORT = cython.declare(cython.double, 40)  # m/s; and after a faster move
AGES = cython.declare(cython.double, 1e9)  # seconds; to start afresh is to have stood still for this long
EYES = cython.declare(cython.double, 0.85)  # of a body's height


class IkSolver:
    def __init__(self, chains: Any, machine: StateMachine, stance: int, two_handed: float) -> None:
        self.machine = machine
        self.limbs = limb_kernel.Limbs(chains)
        self.feet = feet_kernel.Feet(chains, self.limbs)
        self.look = look_kernel.Look(chains, self.limbs)
        self.hands = hands_kernel.Hands(chains, self.limbs)
        self.body = block.blocks(block.Body, 1)
        self.times = np.zeros(LANES)  # of each lane's pose
        self.stance = stance  # the parameter that tells the kind of weapon, or -1
        self.two_handed = two_handed if chains.grip_node >= 0 else np.nan  # which no stance equals

    def attach(self, arrays: Any, matrices: Any, goals: Any, surroundings: Any) -> None:
        self.memory = arrays.ik
        self.limbs.attach(matrices)
        self.feet.attach(surroundings.floors)
        self.foot_ik, self.looks_at, self.look_points = goals.foot_ik, goals.look, goals.look_points
        self.places, self.heights, self.alive = surroundings.places, surroundings.height, surroundings.alive
        self.grounded, self.targets = surroundings.grounded, surroundings.targets

    def prefetch_row(self, row: cython.int) -> None:
        prefetch(cython.address(self.memory[row, 0]), self.memory.shape[1])

    def add(self, row: cython.int, time: cython.double, every_node: cython.bint) -> None:
        """Queue a row whose matrices are ready. They are corrected by the next `flush` at the latest."""
        slot: cython.int = self.machine.slots[row]
        if slot >= self.places.shape[0]:
            return
        prefetch(cython.address(self.places[slot, 0]), 1)
        lane: cython.Py_ssize_t = self.limbs.count
        self.times[lane] = time
        body_at(self.body, 0).standing[lane] = self.machine.crossfades.foot_ik(row, time)
        self.limbs.add(row, every_node)
        if self.limbs.count == LANES:
            self.flush()

    def flush(self) -> None:
        if self.limbs.count:
            self.update(body_at(self.body, 0))
            self.apply(body_at(self.body, 0))
            self.limbs.count = 0

    def update(self, body: BodyRef) -> None:
        lane: cython.Py_ssize_t
        for lane in range(self.limbs.count):
            self.recall(lane)
        for lane in range(self.limbs.count):
            self.move_on(body, lane, self.machine.slots[self.limbs.rows[lane]], self.times[lane])
        for lane in range(self.limbs.count):
            slot: cython.int = self.machine.slots[self.limbs.rows[lane]]
            self.fade(body, lane, slot)
            set_vector(body.gaze, lane, self.gaze(body, lane, slot))
        if self.feet.legs.shape[0]:
            self.feet.update(body)
        follow_gaze(body, self.limbs.count)
        for lane in range(self.limbs.count):
            if body.seconds[lane] > 0:
                self.remember(lane)
            else:
                self.recall(lane)

    def apply(self, body: BodyRef) -> None:
        lane: cython.Py_ssize_t
        looking: cython.bint = False
        gripping: cython.bint = False
        for lane in range(self.limbs.count):
            looking |= body.yaw[lane] != 0 or body.pitch[lane] != 0
            gripping |= body.grip[lane] > 0
        if self.feet.legs.shape[0]:
            self.feet.apply(body)
        if looking:
            self.look.apply(body)
        if gripping:
            self.hands.hold_grip(body)
        if self.hands.fingers.shape[0]:
            self.hands.close_fingers(body)

    def recall(self, lane: cython.Py_ssize_t) -> None:
        leg: cython.Py_ssize_t
        row: cython.Py_ssize_t = self.limbs.rows[lane]
        load_lane(self.body, 0, lane, numbers_at(self.memory, row, 0), BODY_NUMBERS)
        for leg in range(self.feet.legs.shape[0]):
            numbers = numbers_at(self.memory, row, BODY_NUMBERS + leg * FOOT_NUMBERS)
            load_lane(self.feet.feet, leg, lane, numbers, FOOT_NUMBERS)

    def remember(self, lane: cython.Py_ssize_t) -> None:
        leg: cython.Py_ssize_t
        row: cython.Py_ssize_t = self.limbs.rows[lane]
        save_lane(self.body, 0, lane, numbers_at(self.memory, row, 0), BODY_NUMBERS)
        for leg in range(self.feet.legs.shape[0]):
            numbers = numbers_at(self.memory, row, BODY_NUMBERS + leg * FOOT_NUMBERS)
            save_lane(self.feet.feet, leg, lane, numbers, FOOT_NUMBERS)

    def move_on(self, body: BodyRef, lane: cython.Py_ssize_t, slot: cython.int, time: cython.double) -> None:
        """Find how the body has moved since its last pose."""
        angle: cython.double = self.places[slot, HEADING] * (pi / 180)
        heading: Pair = (cos(angle), sin(angle))
        last_heading: Pair = pair_at(body.heading, lane)
        x, y, z = self.places[slot, X], self.places[slot, Y], self.places[slot, Z]
        last_x, last_y, last_z = vector_at(body.place, lane)
        step: Pair = turned_back((x - last_x, y - last_y), heading)
        moved: cython.double = sqrt(step[0] * step[0] + step[1] * step[1])
        seconds: cython.double = time - body.time[lane]
        unposed: cython.bint = last_heading[0] == 0 and last_heading[1] == 0
        if unposed or fabs(seconds) > STALE or moved + fabs(z - last_z) > TELEPORT * fabs(seconds):
            step, moved, seconds, body.walking[lane] = (0, 0), 0, AGES, 0
            set_pair(body.mismatch, lane, (0, 0))
        body.time[lane], body.seconds[lane], body.moved[lane] = time, max(seconds, 0), moved
        body.height[lane] = self.heights[slot]
        set_vector(body.place, lane, (x, y, z))
        set_pair(body.heading, lane, heading)
        set_pair(body.step, lane, step)
        set_pair(body.turn, lane, turned_back(last_heading, heading))

    def fade(self, body: BodyRef, lane: cython.Py_ssize_t, slot: cython.int) -> None:
        row: cython.int = self.limbs.rows[lane]
        most: cython.double = body.seconds[lane] * (1 / FADE)
        wanted: cython.double = body.standing[lane] if self.foot_ik[slot] and self.grounded[slot] else 0
        body.feet[lane] = towards(body.feet[lane], wanted, most)
        body.stance[lane] = self.machine.calculator.value(row, self.stance) if self.stance >= 0 else 0
        holds: cython.bint = body.stance[lane] == self.two_handed
        body.grip[lane] = towards(body.grip[lane], holds and self.alive[slot], most)

    def gaze(self, body: BodyRef, lane: cython.Py_ssize_t, slot: cython.int) -> Vector:
        other: cython.int = self.looks_at[slot]
        if other == AT_TARGET and slot < self.targets.shape[0]:
            other = self.targets[slot]
        if not (self.alive[slot] and self.look.shares.shape[0]):
            return 0, 0, 0
        if self.looks_at[slot] == AT_POINT:
            x, y, z = self.look_points[slot, X], self.look_points[slot, Y], self.look_points[slot, Z]
        elif 0 <= other < self.places.shape[0]:
            x, y = self.places[other, X], self.places[other, Y]
            z = self.places[other, Z] + EYES * self.heights[other] * self.alive[other]
        else:
            return 0, 0, 0
        place: Vector = vector_at(body.place, lane)
        return x - place[0], y - place[1], z - place[2] - EYES * body.height[lane]
