"""From states and weights to matrices, in two stages.

The writer walks a character's active blocks and writes a recipe: a short list of steps that leaves
out whatever has no weight. The cook follows it for the nodes that are drawn. The recipe is kept, so
that the other nodes can be posed later, and only if somebody asks for them.
"""

from __future__ import annotations

from typing import Any

import cython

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
        MIX,
        NORMALISE,
        SAMPLE,
        SHOTS,
        TURN,
        VOICES,
        WHOLE_BODY,
        Joint,
        Node,
        Step,
    )
    from swordplay.anim.pose.soa_layout import part
    from swordplay.anim.runtime.state_machine_kernel import Machine
    from swordplay.core.arrays import Bytes

REST_REEL = cython.declare(cython.int, 0)
NO_CHANGE_REEL = cython.declare(cython.int, 1)
FAINT = cython.declare(cython.double, 1e-6)  # a weight that changes nothing
STRONGEST = cython.declare(cython.double, 10)  # the most that a delta is scaled by


class PosePlanner:
    def __init__(self, program: Any, machine: Machine) -> None:
        self.dials = machine.dials
        self.clocks = machine.clocks
        self.playback = machine.playback
        self.fader = machine.fader
        self.nodes = program.nodes
        self.inlets = program.inlets
        self.leaves = program.leaves
        self.chains = program.chains

    def attach(self, memory: Any) -> None:
        self.recipes = memory.recipes
        self.lengths = memory.lengths

    def write(self, row: cython.int, time: cython.double) -> cython.int:
        """Returns the recipe's length. If that is more than there is room for, the row has none."""
        layer: cython.int
        self.row, self.time, self.length = row, time, 0
        self.panel = self.dials.as_of(row, time)
        self.main_branch()
        for layer in range(1, self.fader.layers.shape[0]):
            self.side_branch(layer)
        self.lengths[row] = self.length if self.length <= self.recipes.shape[1] else 0
        return self.length

    def main_branch(self) -> None:
        voice: cython.int = 0
        total: cython.double = 0
        while self.fader.branches[self.row, 0].voices >> voice:
            weight: cython.double = self.fader.weight(self.row, 0, voice, self.time)
            if weight > FAINT:
                self.block(self.node_of(voice), voice, 1 if total > 0 else 0)
                total = self.gather(0, weight, total)
            voice += 1
        self.step(NORMALISE, 0, 0, 0, 0)

    def side_branch(self, layer: cython.int) -> None:
        """Each voice covers the pose beneath in its own way, and the results are mixed."""
        voice: cython.int = 0
        voices: cython.int = 0
        count: cython.int = 0
        covered: cython.double = 0
        total: cython.double = 0
        while self.fader.branches[self.row, layer].voices >> voices:
            weight: cython.double = self.showing(layer, voices)
            covered += weight
            count += weight > 0
            voices += 1
        presence: cython.double = self.fader.presence(self.row, layer, self.time) if count else 0
        if presence <= 0:
            return
        if count > 1:
            self.step(COPY, 2, 0, 0, 0)
        for voice in range(voices):
            weight = self.showing(layer, voice)
            if weight == 0:
                continue
            index: cython.int = self.node_of(layer * VOICES + voice)
            pose: cython.int = 0 if count == 1 else 3
            if count > 1:
                self.step(COPY, pose, 2, 0, 0)
            if self.nodes[index].kind == MASKED:
                self.overlay(
                    index, layer * VOICES + voice, pose, covered * presence, 0 if count == 1 else self.length
                )
            else:
                self.add(index, layer * VOICES + voice, pose, covered * presence)
            if count > 1:
                total += weight
                self.step(COPY if total == weight else MIX, 0, pose, WHOLE_BODY, weight / total)
        self.step(NORMALISE, 0, 0, 0, 0)

    def showing(self, layer: cython.int, voice: cython.int) -> cython.double:
        weight: cython.double = self.fader.weight(self.row, layer, voice, self.time)
        return weight if weight > FAINT and self.node_of(layer * VOICES + voice) >= 0 else 0

    def node_of(self, voice: cython.int) -> cython.int:
        node: cython.int = self.leaves[self.fader.voices[self.row, voice].leaf].node
        return node

    def block(self, index: cython.int, voice: cython.int, pose: cython.int) -> None:
        """Leave a block's result in `pose`, using only higher ones to work in."""
        node: Node = self.nodes[index]
        since: cython.int = self.length
        if node.kind == CLIP:
            self.step(SAMPLE, pose, node.reel, 0, self.playback.clip_time(self.row, voice, index, self.time))
        elif node.kind == CLOCK:
            self.clock(node.player, pose)
        elif node.kind == BLEND:
            self.blend(index, voice, pose)
        else:
            self.block(self.inlets[node.first].node, voice, pose)
        if node.kind == MASKED:
            self.overlay(index, voice, pose, 1, since)
        elif node.kind == ADDITIVE:
            self.add(index, voice, pose, 1)
        elif node.kind == AIM and not -FAINT < self.dial(self.inlets[node.first].weight) < FAINT:
            degrees: cython.double = min(max(self.dial(self.inlets[node.first].weight), -180), 180)
            self.step(TURN, pose, node.axis, node.mask, degrees * pi / 180)

    def clock(self, clock: cython.int, pose: cython.int) -> None:
        age: cython.int
        total: cython.double = 0
        if not self.clocks.screens[self.row, clock].shots:
            self.step(SAMPLE, pose, REST_REEL, 0, 0)
        for age in range(self.clocks.screens[self.row, clock].shots):
            weight: cython.double = (1 - total) * self.clocks.weight(self.row, clock, age, self.time)
            if weight > FAINT:
                shot: cython.int = clock * SHOTS + age
                time: cython.double = self.clocks.time(self.row, shot, self.time)
                self.step(SAMPLE, pose + (total > 0), self.clocks.shots[self.row, shot].reel, 0, time)
                total = self.gather(pose, weight, total)
        self.step(NORMALISE, pose, 0, 0, 0)

    def blend(self, index: cython.int, voice: cython.int, pose: cython.int) -> None:
        inlet: cython.int
        total: cython.double = 0
        for inlet in range(self.nodes[index].first, self.nodes[index].end):
            weight: cython.double = self.dial(self.inlets[inlet].weight)
            if weight > FAINT * total:
                self.block(self.inlets[inlet].node, voice, pose + (total > 0))
                total = self.gather(pose, weight, total)
        if total == 0:
            self.step(SAMPLE, pose, self.nodes[index].reel, 0, 0)
        self.step(NORMALISE, pose, 0, 0, 0)

    def overlay(
        self, index: cython.int, voice: cython.int, pose: cython.int, amount: cython.double, since: cython.int
    ) -> None:
        """Blend a block over `pose`. If it hides that wholly, drop the steps written `since`."""
        node: Node = self.nodes[index]
        top: cython.int = self.inlets[node.first + 1].node
        amount *= min(self.dial(self.inlets[node.first + 1].weight), 1)
        everywhere: cython.double = amount * min(max(self.dial(node.outside), 0), 1)
        if everywhere > 1 - FAINT:
            self.length = since
            self.block(top, voice, pose)
        elif amount > FAINT:
            self.block(top, voice, pose + 1)
            if everywhere > FAINT:
                self.step(MIX, pose, pose + 1, WHOLE_BODY, everywhere)
                amount = (amount - everywhere) / (1 - everywhere)
            if amount > FAINT and self.chains[node.mask].first < self.chains[node.mask].end:
                self.step(NORMALISE, pose, 0, 0, 0)
                self.step(FACE, pose, pose + 1, node.mask, amount)
            if amount > FAINT:
                self.step(MIX, pose, pose + 1, node.mask, amount)
            self.step(NORMALISE, pose, 0, 0, 0)

    def add(self, index: cython.int, voice: cython.int, pose: cython.int, amount: cython.double) -> None:
        node: Node = self.nodes[index]
        amount *= min(self.dial(self.inlets[node.first + 1].weight), STRONGEST)
        if amount <= FAINT:
            return
        scaled: cython.bint = amount != 1 or node.mask != WHOLE_BODY
        self.block(self.inlets[node.first + 1].node, voice, pose + 1 + scaled)
        if scaled:
            self.step(SAMPLE, pose + 1, NO_CHANGE_REEL, 0, 0)
            self.step(MIX, pose + 1, pose + 2, node.mask, amount)
            self.step(NORMALISE, pose + 1, 0, 0, 0)
        self.step(ADD, pose, pose + 1, 0, 0)

    def gather(self, pose: cython.int, weight: cython.double, total: cython.double) -> cython.double:
        """Bring the next pose into the weighted mean that `pose` holds."""
        if total > 0:
            self.step(MIX, pose, pose + 1, WHOLE_BODY, weight / (total + weight))
        return total + weight

    def dial(self, dial: cython.int) -> cython.double:
        value: cython.double = self.dials.values[self.panel, dial]
        return value

    def step(
        self, code: cython.int, pose: cython.int, other: cython.int, mask: cython.int, amount: cython.double
    ) -> None:
        """Only a mix needs normalising, so that step is left out after any other."""
        room: cython.int = self.recipes.shape[1]
        if (
            code == NORMALISE
            and 0 < self.length <= room
            and self.recipes[self.row, self.length - 1].code != MIX
        ):
            return
        if self.length < room:
            self.recipes[self.row, self.length].code = code
            self.recipes[self.row, self.length].pose = pose
            self.recipes[self.row, self.length].other = other
            self.recipes[self.row, self.length].mask = mask
            self.recipes[self.row, self.length].amount = amount
        self.length += 1


class PoseEvaluator:
    def __init__(self, program: Any, writer: PosePlanner, poser: Any) -> None:
        self.writer = writer
        self.poser = poser
        self.masks = program.masks  # (masks, packs, PACK) laid out as poses
        self.chains = program.chains  # (masks,) the joints that each turns in mesh space
        self.joints = program.joints
        self.axes = program.axes  # (3, 1, 3) of pitch, roll and yaw, in the scene's space

    def attach(self, memory: Any) -> None:
        self.slots = memory.slots
        self.matrices = memory.matrices

    def pose_all(self, time: cython.double, wanted: Bytes, choosy: cython.bint) -> cython.int:
        """Pose every row, or those whose slots are `wanted`. Returns the length of the longest recipe."""
        row: cython.int
        longest: cython.int = 0
        for row in range(self.slots.shape[0]):
            slot: cython.int = self.slots[row]
            if slot >= 0 and (not choosy or (slot < wanted.shape[0] and wanted[slot])):
                longest = max(longest, self.writer.write(row, time))
                self.cook(row, False)
        return longest

    def cook(self, row: cython.int, everything: cython.bint) -> None:
        index: cython.int
        self.poser.choose_nodes(everything)
        for index in range(self.writer.lengths[row]):
            step: Step = self.writer.recipes[row, index]
            if step.code == SAMPLE:
                self.poser.sample(step.pose, step.other, step.amount)
            elif step.code == MIX:
                self.poser.mix(step.pose, step.other, self.masks, step.mask, step.amount)
            elif step.code == NORMALISE:
                self.poser.normalise(step.pose)
            elif step.code == ADD:
                self.poser.add(step.pose, step.other)
            elif step.code == COPY:
                self.poser.copy(step.pose, step.other)
            else:
                self.turn_joints(step)
        if self.writer.lengths[row]:
            self.poser.finish(0, self.matrices, row)

    def turn_joints(self, step: Step) -> None:
        index: cython.int
        for index in range(self.chains[step.mask].first, self.chains[step.mask].end):
            joint: Joint = self.joints[index]
            if step.code == FACE:
                self.poser.keep_facing(
                    step.pose, step.other, joint.lane, joint.parent, joint.share * step.amount
                )
            else:
                axis = part(self.axes, step.other, 0)
                self.poser.turn(step.pose, joint.lane, joint.parent, axis, joint.share * step.amount)
