"""Cross-fades. A branch's pose is a mix of states: the newest fades in, and the rest fade out together.

A fade that interrupts another starts from the weights that it finds, so the pose never jumps (GRAPH-17).
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.compile import tables

if not cython.compiled:
    from swordplay.anim.compile.tables import (
        MAX_ACTIVE,
        active_state_at,
        branch_state_at,
        player_state_at,
        prefetch,
        prefetch_ahead,
    )
    from swordplay.anim.runtime.clock_kernel import Clocks
    from swordplay.anim.runtime.playback_kernel import Playback


class Crossfades:
    def __init__(self, compiled: Any, playback: Playback, clocks: Clocks) -> None:
        self.playback = playback
        self.clocks = clocks
        self.branches = compiled.branches
        self.leaves = compiled.leaves

    def attach(self, arrays: Any) -> None:
        self.branch_states = tables.records(arrays.branch_states)
        self.active_states = tables.records(arrays.active_states)

    def prefetch_states(self, row: cython.int) -> None:
        """Start loading the states that a row has in use, and the branches of the rows after it."""
        branch: cython.int
        for branch in range(self.branches.shape[0]):
            branch_state = branch_state_at(self.branch_states, row, branch)
            prefetch_ahead(branch_state, 4 * self.branches.shape[0])
            if branch_state.fade == 0 and self.leaves[branch_state.leaf].node < 0:
                continue
            state: cython.int = 0 if branch_state.fade > 0 else branch_state.newest
            while branch_state.in_use >> state:
                prefetch(active_state_at(self.active_states, row, branch * MAX_ACTIVE + state), 1)
                if self.branches[branch].player_states:
                    at: cython.int = (
                        self.branches[branch].first_player_state + state * self.branches[branch].player_states
                    )
                    prefetch(player_state_at(self.playback.player_states, row, at), 1)
                state += 1

    def enter(
        self, row: cython.int, branch: cython.int, leaf: cython.int, fade: cython.double, now: cython.double
    ) -> None:
        branch_state = branch_state_at(self.branch_states, row, branch)
        state: cython.int = self.free_state(row, branch, now) if fade > 0 else 0
        branch_state.in_use = (branch_state.in_use if fade > 0 else 0) | 1 << state
        branch_state.newest, branch_state.leaf, branch_state.began, branch_state.fade = state, leaf, now, fade
        active = active_state_at(self.active_states, row, branch * MAX_ACTIVE + state)
        active.leaf, active.entered = leaf, now
        active.first_player_state = (
            self.branches[branch].first_player_state + state * self.branches[branch].player_states
        )
        self.playback.begin(row, branch * MAX_ACTIVE + state, now)
        self.clocks.enter(row, self.leaves[leaf].clocks)

    def free_state(self, row: cython.int, branch: cython.int, now: cython.double) -> cython.int:
        """Fix each state's weight as it is now. If all are in use, the lightest gives way."""
        state: cython.int
        branch_state = branch_state_at(self.branch_states, row, branch)
        lightest: cython.int = 0
        least: cython.double = 1
        for state in range(MAX_ACTIVE):
            weight: cython.double = self.weight(row, branch, state, now)
            if weight > 0:
                self.active_states[branch * MAX_ACTIVE + state, row].weight = weight
            else:
                branch_state.in_use &= ~(1 << state)
            if weight < least:
                lightest, least = state, weight
        if least > 0:
            for state in range(MAX_ACTIVE):
                self.active_states[branch * MAX_ACTIVE + state, row].weight /= 1 - least
        return lightest

    def settle(self, row: cython.int, branch: cython.int) -> None:
        branch_state = branch_state_at(self.branch_states, row, branch)
        branch_state.in_use, branch_state.fade = 1 << branch_state.newest, 0

    def weight(
        self, row: cython.int, branch: cython.int, state: cython.int, time: cython.double
    ) -> cython.double:
        """Within its branch."""
        branch_state = branch_state_at(self.branch_states, row, branch)
        if not (branch_state.in_use >> state) & 1:
            return 0
        progress: cython.double = (
            min(max((time - branch_state.began) / branch_state.fade, 0), 1) if branch_state.fade > 0 else 1
        )
        if state == branch_state.newest:
            return progress
        at_first: cython.double = self.active_states[branch * MAX_ACTIVE + state, row].weight
        return at_first * (1 - progress)

    def presence(self, row: cython.int, branch: cython.int, time: cython.double) -> cython.double:
        """How far a branch shows. A side branch fades in and out with its parent."""
        state: cython.int
        parent: cython.int = self.branches[branch].parent
        if parent < 0:
            return 1
        total: cython.double = self.branch_states[row, branch].active
        if self.branch_states[row, parent].fade > 0 or not total:
            total = 0
            for state in range(MAX_ACTIVE):
                weight: cython.double = self.weight(row, parent, state, time)
                if (
                    weight > 0
                    and (
                        self.leaves[self.active_states[parent * MAX_ACTIVE + state, row].leaf].side_branches
                        >> branch
                    )
                    & 1
                ):
                    total += weight
        return total * self.presence(row, parent, time) if total > 0 else 0

    def foot_ik(self, row: cython.int, time: cython.double) -> cython.double:
        """The weight of the main branch's states that have their feet on the ground."""
        state: cython.int = 0
        total: cython.double = 0
        main = branch_state_at(self.branch_states, row, 0)
        if main.fade == 0:
            return 1 if self.leaves[main.leaf].foot_ik else 0
        while main.in_use >> state:
            total += (
                self.weight(row, 0, state, time) * self.leaves[self.active_states[state, row].leaf].foot_ik
            )
            state += 1
        return total

    def shows(self, row: cython.int, clock: cython.int, now: cython.double) -> cython.bint:
        """Whether an external clock was already part of the pose."""
        branch: cython.int
        for branch in range(self.branches.shape[0]):
            state: cython.int = 0
            while self.branch_states[row, branch].in_use >> state:
                if self.weight(row, branch, state, now) > 0:
                    active = active_state_at(self.active_states, row, branch * MAX_ACTIVE + state)
                    if active.entered < now and (self.leaves[active.leaf].clocks >> clock) & 1:
                        return True
                state += 1
        return False

    def weights(self, row: cython.int, time: cython.double) -> list[tuple[int, float]]:
        """Each leaf that is playing or fading out, with its weight."""
        branch: cython.int
        state: cython.int
        found = []
        for branch in range(self.branches.shape[0]):
            branch_state = branch_state_at(self.branch_states, row, branch)
            presence: cython.double = self.presence(row, branch, time)
            for state in range(MAX_ACTIVE):
                weight: cython.double = presence * self.weight(row, branch, state, time)
                if weight > 0 or (branch_state.active and state == branch_state.newest):
                    found.append(
                        (int(self.active_states[branch * MAX_ACTIVE + state, row].leaf), float(weight))
                    )
        return found
