"""Cross-fades. A branch's pose is a mix of voices: the newest fades in, and the rest fade out together.

A fade that interrupts another starts from the weights that it finds, so the pose never jumps (GRAPH-17).
"""

from __future__ import annotations

from typing import Any

import cython

if not cython.compiled:
    from swordplay.anim.compile.tables import VOICES, branch_at, voice_at
    from swordplay.anim.runtime.clock_kernel import Clocks
    from swordplay.anim.runtime.playback_kernel import Playback


class Fader:
    def __init__(self, program: Any, playback: Playback, clocks: Clocks) -> None:
        self.playback = playback
        self.clocks = clocks
        self.layers = program.layers
        self.leaves = program.leaves

    def attach(self, memory: Any) -> None:
        self.branches = memory.branches
        self.voices = memory.voices

    def enter(
        self, row: cython.int, layer: cython.int, leaf: cython.int, fade: cython.double, now: cython.double
    ) -> None:
        branch = branch_at(self.branches, row, layer)
        voice: cython.int = self.free_voice(row, layer, now) if fade > 0 else 0
        branch.voices = (branch.voices if fade > 0 else 0) | 1 << voice
        branch.voice, branch.leaf, branch.began, branch.fade = voice, leaf, now, fade
        entry = voice_at(self.voices, row, layer * VOICES + voice)
        entry.leaf, entry.entered = leaf, now
        entry.first_cell = self.layers[layer].first_cell + voice * self.layers[layer].cells
        self.playback.begin(row, layer * VOICES + voice, now)
        self.clocks.enter(row, self.leaves[leaf].clocks)

    def free_voice(self, row: cython.int, layer: cython.int, now: cython.double) -> cython.int:
        """Fix each voice's weight as it is now. If all are in use, the faintest gives way."""
        voice: cython.int
        branch = branch_at(self.branches, row, layer)
        faintest: cython.int = 0
        least: cython.double = 1
        for voice in range(VOICES):
            weight: cython.double = self.weight(row, layer, voice, now)
            if weight > 0:
                self.voices[row, layer * VOICES + voice].weight = weight
            else:
                branch.voices &= ~(1 << voice)
            if weight < least:
                faintest, least = voice, weight
        if least > 0:
            for voice in range(VOICES):
                self.voices[row, layer * VOICES + voice].weight /= 1 - least
        return faintest

    def settle(self, row: cython.int, layer: cython.int) -> None:
        branch = branch_at(self.branches, row, layer)
        branch.voices, branch.fade = 1 << branch.voice, 0

    def weight(
        self, row: cython.int, layer: cython.int, voice: cython.int, time: cython.double
    ) -> cython.double:
        """Within its branch."""
        branch = branch_at(self.branches, row, layer)
        if not (branch.voices >> voice) & 1:
            return 0
        progress: cython.double = (
            min(max((time - branch.began) / branch.fade, 0), 1) if branch.fade > 0 else 1
        )
        if voice == branch.voice:
            return progress
        at_first: cython.double = self.voices[row, layer * VOICES + voice].weight
        return at_first * (1 - progress)

    def presence(self, row: cython.int, layer: cython.int, time: cython.double) -> cython.double:
        """How far a branch shows. A side branch fades in and out with its parent."""
        voice: cython.int
        host: cython.int = self.layers[layer].host
        if host < 0:
            return 1
        total: cython.double = self.branches[row, layer].active
        if self.branches[row, host].fade > 0 or not total:
            total = 0
            for voice in range(VOICES):
                weight: cython.double = self.weight(row, host, voice, time)
                if (
                    weight > 0
                    and (self.leaves[self.voices[row, host * VOICES + voice].leaf].guests >> layer) & 1
                ):
                    total += weight
        return total * self.presence(row, host, time) if total > 0 else 0

    def shows(self, row: cython.int, clock: cython.int, now: cython.double) -> cython.bint:
        """Whether an outside clock was already part of the pose."""
        layer: cython.int
        voice: cython.int
        for layer in range(self.layers.shape[0]):
            for voice in range(VOICES):
                if self.weight(row, layer, voice, now) > 0:
                    entry = voice_at(self.voices, row, layer * VOICES + voice)
                    if entry.entered < now and (self.leaves[entry.leaf].clocks >> clock) & 1:
                        return True
        return False

    def weights(self, row: cython.int, time: cython.double) -> list[tuple[int, float]]:
        """Each leaf that is playing or fading out, with its weight."""
        layer: cython.int
        voice: cython.int
        found = []
        for layer in range(self.layers.shape[0]):
            branch = branch_at(self.branches, row, layer)
            presence: cython.double = self.presence(row, layer, time)
            for voice in range(VOICES):
                weight: cython.double = presence * self.weight(row, layer, voice, time)
                if weight > 0 or (branch.active and voice == branch.voice):
                    found.append((int(self.voices[row, layer * VOICES + voice].leaf), float(weight)))
        return found
