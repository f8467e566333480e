"""Walks a character's active blocks and writes a plan: a short list of operations on whole poses.

A plan leaves out whatever has no weight. It is kept, so that the nodes that are not drawn can be
posed later, and only if somebody asks for them.
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.compile import tables

if not cython.compiled:
    from math import pi

    from swordplay.anim.compile.tables import (
        ADD,
        ADDITIVE,
        AIM,
        BLEND,
        CLIP,
        CLOCK,
        COPY,
        FACE,
        MASKED,
        MAX_ACTIVE,
        MAX_SEGMENTS,
        MIX,
        SAMPLE,
        TURN,
        WHOLE_BODY,
        Node,
        branch_state_at,
        op_at,
        value_at,
    )
    from swordplay.anim.pose.selection_kernel import PoseSelection
    from swordplay.anim.runtime.state_machine_kernel import StateMachine

REST_CLIP = cython.declare(cython.int, 0)
NEGLIGIBLE = cython.declare(cython.double, 1e-6)  # a weight that changes nothing
STRONGEST = cython.declare(cython.double, 10)  # the most that a delta is scaled by


class PosePlanner:
    def __init__(self, compiled: Any, machine: StateMachine, selection: PoseSelection) -> None:
        self.calculator = machine.calculator
        self.selection = selection
        self.clocks = machine.clocks
        self.playback = machine.playback
        self.crossfades = machine.crossfades
        self.nodes = compiled.nodes
        self.inputs = compiled.inputs
        self.leaves = compiled.leaves
        self.chains = compiled.chains

    def attach(self, plans: Any, plan_lengths: Any) -> None:
        self.plans = tables.records(plans)
        self.plan_lengths = plan_lengths

    def plan(self, row: cython.int, time: cython.double) -> cython.int:
        """Returns the plan's length. If that is more than there is room for, the row has none."""
        branch: cython.int
        self.row, self.time, self.length = row, time, 0
        self.uses_earlier = self.selection.to_come[row] > 0
        self.main_branch()
        for branch in range(1, self.crossfades.branches.shape[0]):
            self.side_branch(branch)
        self.plan_lengths[row] = self.length if self.length <= self.plans.shape[1] else 0
        return self.length

    def main_branch(self) -> None:
        state: cython.int = 0
        total: cython.double = 0
        while self.crossfades.branch_states[self.row, 0].in_use >> state:
            weight: cython.double = self.crossfades.weight(self.row, 0, state, self.time)
            if weight > NEGLIGIBLE:
                self.block(self.node_of(state), state, 1 if total > 0 else 0)
                total = self.gather(0, weight, total)
            state += 1
        self.end_blend()

    def side_branch(self, branch: cython.int) -> None:
        """Each state covers the pose beneath in its own way, and the results are mixed."""
        state: cython.int = 0
        active_states: cython.int = 0
        count: cython.int = 0
        covered: cython.double = 0
        total: cython.double = 0
        branch_state = branch_state_at(self.crossfades.branch_states, self.row, branch)
        if branch_state.fade == 0 and self.leaves[branch_state.leaf].node < 0:
            return
        while branch_state.in_use >> active_states:
            weight: cython.double = self.showing(branch, active_states)
            covered += weight
            count += weight > 0
            active_states += 1
        presence: cython.double = self.crossfades.presence(self.row, branch, self.time) if count else 0
        if presence <= 0:
            return
        if count > 1:
            self.emit(COPY, 2, 0, 0, 0)
        for state in range(active_states):
            weight = self.showing(branch, state)
            if weight == 0:
                continue
            index: cython.int = self.node_of(branch * MAX_ACTIVE + state)
            pose: cython.int = 0 if count == 1 else 3
            if count > 1:
                self.emit(COPY, pose, 2, 0, 0)
            if self.nodes[index].kind == MASKED:
                self.overlay(
                    index,
                    branch * MAX_ACTIVE + state,
                    pose,
                    covered * presence,
                    0 if count == 1 else self.length,
                )
            else:
                self.add(index, branch * MAX_ACTIVE + state, pose, covered * presence)
            if count > 1:
                total += weight
                self.emit(COPY if total == weight else MIX, 0, pose, WHOLE_BODY, weight / total)
        self.end_blend()

    def showing(self, branch: cython.int, state: cython.int) -> cython.double:
        weight: cython.double = self.crossfades.weight(self.row, branch, state, self.time)
        return weight if weight > NEGLIGIBLE and self.node_of(branch * MAX_ACTIVE + state) >= 0 else 0

    def node_of(self, state: cython.int) -> cython.int:
        node: cython.int = self.leaves[self.crossfades.active_states[state, self.row].leaf].node
        return node

    def block(self, index: cython.int, state: cython.int, pose: cython.int) -> None:
        """Leave a block's result in `pose`, using only higher ones to work in."""
        node: Node = self.nodes[index]
        since: cython.int = self.length
        if node.kind == CLIP:
            self.emit(
                SAMPLE, pose, node.clip_id, 0, self.playback.clip_time(self.row, state, index, self.time)
            )
        elif node.kind == CLOCK:
            self.clock(node.player, pose)
        elif node.kind == BLEND:
            self.blend(index, state, pose)
        else:
            self.block(self.inputs[node.first].node, state, pose)
        if node.kind == MASKED:
            self.overlay(index, state, pose, 1, since)
        elif node.kind == ADDITIVE:
            self.add(index, state, pose, 1)
        elif node.kind == AIM and not -NEGLIGIBLE < self.value(self.inputs[node.first].weight) < NEGLIGIBLE:
            degrees: cython.double = min(max(self.value(self.inputs[node.first].weight), -180), 180)
            self.emit(TURN, pose, node.axis, node.mask, degrees * pi / 180)

    def clock(self, clock: cython.int, pose: cython.int) -> None:
        age: cython.int
        total: cython.double = 0
        if not self.clocks.external_clocks[self.row, clock].segments:
            self.emit(SAMPLE, pose, REST_CLIP, 0, 0)
        for age in range(self.clocks.external_clocks[self.row, clock].segments):
            weight: cython.double = (1 - total) * self.clocks.weight(self.row, clock, age, self.time)
            if weight > NEGLIGIBLE:
                segment: cython.int = clock * MAX_SEGMENTS + age
                time: cython.double = self.clocks.time(self.row, segment, self.time)
                self.emit(
                    SAMPLE, pose + (total > 0), self.clocks.segments[segment, self.row].clip_id, 0, time
                )
                total = self.gather(pose, weight, total)
        self.end_blend()

    def blend(self, index: cython.int, state: cython.int, pose: cython.int) -> None:
        node_input: cython.int
        total: cython.double = 0
        for node_input in range(self.nodes[index].first, self.nodes[index].end):
            weight: cython.double = self.value(self.inputs[node_input].weight)
            if weight > NEGLIGIBLE * total:
                self.block(self.inputs[node_input].node, state, pose + (total > 0))
                total = self.gather(pose, weight, total)
        if total == 0:
            self.emit(SAMPLE, pose, self.nodes[index].clip_id, 0, 0)
        self.end_blend()

    def overlay(
        self, index: cython.int, state: cython.int, pose: cython.int, amount: cython.double, since: cython.int
    ) -> None:
        """Blend a block over `pose`. If it hides that wholly, drop the operations written `since`."""
        node: Node = self.nodes[index]
        top: cython.int = self.inputs[node.first + 1].node
        amount *= min(self.value(self.inputs[node.first + 1].weight), 1)
        everywhere: cython.double = amount * min(max(self.value(node.outside), 0), 1)
        if everywhere > 1 - NEGLIGIBLE:
            self.length = since
            self.block(top, state, pose)
        elif amount > NEGLIGIBLE:
            self.block(top, state, pose + 1)
            if everywhere > NEGLIGIBLE:
                self.emit(MIX, pose, pose + 1, WHOLE_BODY, everywhere)
                amount = (amount - everywhere) / (1 - everywhere)
            if amount > NEGLIGIBLE and self.chains[node.mask].first < self.chains[node.mask].end:
                self.end_blend()
                self.emit(FACE, pose, pose + 1, node.mask, amount)
            if amount > NEGLIGIBLE:
                self.emit(MIX, pose, pose + 1, node.mask, amount)
            self.end_blend()

    def add(self, index: cython.int, state: cython.int, pose: cython.int, amount: cython.double) -> None:
        node: Node = self.nodes[index]
        amount *= min(self.value(self.inputs[node.first + 1].weight), STRONGEST)
        if amount <= NEGLIGIBLE:
            return
        self.block(self.inputs[node.first + 1].node, state, pose + 1)
        self.emit(ADD, pose, pose + 1, node.mask, amount)

    def gather(self, pose: cython.int, weight: cython.double, total: cython.double) -> cython.double:
        """Bring the next pose into the weighted mean that `pose` holds."""
        if total > 0:
            self.emit(MIX, pose, pose + 1, WHOLE_BODY, weight / (total + weight))
        return total + weight

    def value(self, value_id: cython.int) -> cython.double:
        if self.uses_earlier:
            return value_at(self.selection.earlier.values, self.row, value_id)
        return value_at(self.calculator.values, self.row, value_id)

    def end_blend(self) -> None:
        """A mean of rotations is normalised only once, by the last of its mixes."""
        if 0 < self.length <= self.plans.shape[1]:
            self.plans[self.row, self.length - 1].normalises = True

    def emit(
        self, code: cython.int, pose: cython.int, other: cython.int, mask: cython.int, amount: cython.double
    ) -> None:
        if self.length < self.plans.shape[1]:
            op = op_at(self.plans, self.row, self.length)
            op.code, op.pose, op.other, op.mask, op.amount, op.normalises = code, pose, other, mask, amount, 0
        self.length += 1
