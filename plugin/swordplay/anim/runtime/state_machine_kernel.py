"""Moves every character through its states: routes, automatic transitions and side branches.

An update is cut at each moment when something can change, such as the end of a fade or of a clip,
so a route takes the same time at any step size. Finding routes is left to Python.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.runtime import clock_kernel, crossfade_kernel, parameter_kernel, playback_kernel

if not cython.compiled:
    from math import fabs, inf

    from swordplay.anim.compile.tables import (
        ABANDONED,
        FINISHED,
        INTERRUPTED,
        MAX_ACTIVE,
        MAX_SEGMENTS,
        STARTED,
        ClockSegment,
        branch_state_at,
        value_at,
    )

ROUNDING = cython.declare(cython.double, 1e-9)  # seconds
LATEST = cython.declare(cython.double, 1e15)  # seconds
ROWS_AHEAD = cython.declare(cython.int, 4)  # whose states are being loaded into the processor's cache


class StateMachine:
    def __init__(self, compiled: Any, queued: list[tuple[float, int, int]]) -> None:
        self.now = 0.0
        self.replan: Any = None  # a function from a row, its goal and the time to a new route
        self.calculator = parameter_kernel.Calculator(compiled, compiled.calculations)
        self.travel = clock_kernel.TravelCollector(compiled)
        self.clocks = clock_kernel.Clocks(compiled, self.travel)
        self.playback = playback_kernel.Playback(compiled, self.calculator, self.travel, queued)
        self.crossfades = crossfade_kernel.Crossfades(compiled, self.playback, self.clocks)
        self.branches = compiled.branches
        self.leaves = compiled.leaves
        self.edges = compiled.edges
        self.automatic = np.array(compiled.automatic, np.int32)
        # A bit for each branch of the row being updated that has done this, as it may only once.
        self.fired = self.replanned = 0

    def attach(self, arrays: Any) -> None:
        self.calculator.attach(arrays.values, arrays.statuses, arrays.slots)
        for part in (self.travel, self.clocks, self.playback, self.crossfades):
            part.attach(arrays)
        self.slots = arrays.slots
        self.branch_states = tables.records(arrays.branch_states)
        self.routes = arrays.routes
        self.locks = arrays.locks

    def reset(self, row: cython.int) -> None:
        branch: cython.int
        self.calculator.reset(row)
        self.clocks.reset(row)
        for branch in range(self.branches.shape[0]):
            branch_state = branch_state_at(self.branch_states, row, branch)
            branch_state.active = branch == 0
            branch_state.in_use = branch_state.step = branch_state.steps = 0
            branch_state.fade, branch_state.transition = 0, -1
        self.crossfades.enter(row, 0, self.branches[0].default, 0, self.now)
        self.update_side_branches(row, 0, 0, self.now)

    def leaf(self, row: cython.int, branch: cython.int) -> cython.int:
        """Where a branch is, or -1 if it is not running."""
        return self.branch_states[row, branch].leaf if self.branch_states[row, branch].active else -1

    def goal(self, row: cython.int, branch: cython.int) -> cython.int:
        """The last transition of the branch's route, or -1 if that has started."""
        branch_state = branch_state_at(self.branch_states, row, branch)
        if branch_state.step >= branch_state.steps:
            return -1
        return int(self.routes[row, self.branches[branch].first_step + branch_state.steps - 1])

    def phases(self, row: cython.int, branch: cython.int) -> list[float]:
        """Of each player of the branch's leaf."""
        state: cython.int = branch * MAX_ACTIVE + self.branch_states[row, branch].newest
        players: cython.int = self.leaves[self.branch_states[row, branch].leaf].players
        return [float(self.playback.phase_of(row, state, index, self.now)) for index in range(players)]

    def jump_to(self, row: cython.int, branch: cython.int, leaf: cython.int, phases: list[float]) -> None:
        """Be in a leaf at once, with no transition, if its branch is running."""
        index: cython.int
        branch_state = branch_state_at(self.branch_states, row, branch)
        if not branch_state.active:
            return
        self.calculator.settle(row)
        branch_state.step = branch_state.steps = 0
        branch_state.transition, branch_state.routed = -1, False
        self.crossfades.enter(row, branch, leaf, 0, self.now)
        self.update_side_branches(row, branch, 0, self.now)
        for index in range(min(len(phases), self.leaves[leaf].players)):
            self.playback.jump_to(row, branch * MAX_ACTIVE, index, phases[index], self.now)

    def is_open(
        self, row: cython.int, branch: cython.int, edge: cython.int, now: cython.double
    ) -> cython.bint:
        """Whether a route may count on a transition: its condition holds, or will when a clip ends."""
        self.calculator.refresh(row)
        self.retime(row, now)
        return value_at(self.calculator.values, row, self.edges[edge].ended) != 0 or self.holds(
            row, branch, edge, now
        )

    def follow(self, row: cython.int, branch: cython.int, route: tuple) -> cython.int:  # type: ignore[type-arg]
        """Replace a branch's route, unless one of the new one's transitions is closed."""
        for edge in route:
            if not self.is_open(row, branch, edge, self.now):
                return False
        self.set_route(row, branch, route)
        branch_state = branch_state_at(self.branch_states, row, branch)
        if not self.is_locked(row, branch):
            if self.holds(row, branch, route[0], self.now):
                branch_state.step = 1
                self.start(row, branch, route[0], True, self.now)
            else:
                branch_state.routed = False  # so that the first step waits for its clip alone
        return True

    def show(
        self,
        row: cython.int,
        clock: cython.int,
        clip_id: cython.int,
        path: cython.int,
        time: cython.double,
        at: cython.double,
        rate: cython.double,
        until: cython.double,
    ) -> bool:
        """False, having done nothing, unless the numbers are finite."""
        if not fabs(time) + fabs(at) + fabs(rate) + fabs(until) < LATEST:
            return False
        self.clocks.prefetch_segments(row)
        self.crossfades.prefetch_states(row)
        segment = ClockSegment(
            time=time, at=at, rate=rate, until=until, earlier_rate=0, began=at, clip_id=clip_id, path=path
        )
        self.clocks.show(row, clock, segment, self.crossfades.shows(row, clock, self.now))
        return True

    def playing(self, row: cython.int) -> list[tuple[int, float, float]]:
        """The clip id, time and weight of each clip that an active state plays."""
        branch: cython.int
        index: cython.int
        found = []
        for branch in range(self.branches.shape[0]):
            branch_state = branch_state_at(self.branch_states, row, branch)
            if not branch_state.active:
                continue
            state: cython.int = branch * MAX_ACTIVE + branch_state.newest
            weight: cython.double = self.crossfades.weight(row, branch, branch_state.newest, self.now)
            for clip_id, clip_time, share in self.playback.playing(row, state, self.now):
                found.append((clip_id, clip_time, weight * share))
            for index in range(self.clocks.fades.shape[0]):
                if (self.leaves[branch_state.leaf].clocks >> index) & 1 and self.clocks.external_clocks[
                    row, index
                ].segments:
                    time: cython.double = self.clocks.time(row, index * MAX_SEGMENTS, self.now)
                    found.append((self.clocks.segments[index * MAX_SEGMENTS, row].clip_id, time, weight))
        return found

    def update_locks(self) -> list[int]:
        """Gather what each row's active states lock. Returns the rows for which that has changed."""
        row: cython.int
        branch: cython.int
        changed = []
        for row in range(self.slots.shape[0]):
            locks: cython.int = 0
            for branch in range(self.branches.shape[0]):
                if self.branch_states[row, branch].active:
                    locks |= self.leaves[self.branch_states[row, branch].leaf].locks
            if self.slots[row] >= 0 and locks != self.locks[row]:
                self.locks[row] = locks
                changed.append(row)
        return changed

    def advance(self, until: cython.double) -> None:
        row: cython.int
        clock: cython.int
        self.calculator.update(0, self.slots.shape[0], self.now, until)
        for row in range(self.slots.shape[0]):
            if self.slots[row] >= 0:
                self.crossfades.prefetch_states(min(row + ROWS_AHEAD, self.slots.shape[0] - 1))
                self.run(row, until)
                for clock in range(self.clocks.fades.shape[0]):
                    self.clocks.collect(row, clock, until)
        self.now = until

    def run(self, row: cython.int, until: cython.double) -> cython.int:
        branch: cython.int
        now: cython.double = self.now
        self.fired = self.replanned = 0
        while True:
            self.retime(row, now)
            for branch in range(self.branches.shape[0]):
                self.decide(row, branch, now)
            moment: cython.double = self.calculator.next_ease_time(row, now, until)
            for branch in range(self.branches.shape[0]):
                moment = min(moment, self.next_moment(row, branch, now))
            for branch in range(self.branches.shape[0]):
                branch_state = branch_state_at(self.branch_states, row, branch)
                if self.is_watched(row, branch):
                    self.playback.play(
                        row, branch * MAX_ACTIVE + branch_state.newest, now, min(moment, until), branch == 0
                    )
            if moment > until + ROUNDING:
                return 0
            now = min(moment, until)
            self.calculator.update(row, row + 1, now, until)

    def retime(self, row: cython.int, now: cython.double) -> None:
        """Have the players follow the values, if those are new."""
        branch: cython.int
        for branch in range(self.branches.shape[0] if self.calculator.was_recalculated(row) else 0):
            branch_state = branch_state_at(self.branch_states, row, branch)
            if self.is_watched(row, branch):
                self.playback.retime(row, branch * MAX_ACTIVE + branch_state.newest, now)

    def decide(self, row: cython.int, branch: cython.int, now: cython.double) -> cython.int:
        """Start whatever is due in one branch."""
        branch_state = branch_state_at(self.branch_states, row, branch)
        while True:
            if branch_state.fade > 0 and branch_state.began + branch_state.fade <= now + ROUNDING:
                self.crossfades.settle(row, branch)
                self.end_transition(row, branch, FINISHED, now)
            if (
                not branch_state.active
                or (branch_state.fade > 0 and branch_state.routed)
                or self.is_locked(row, branch)
            ):
                return 0
            if not (
                self.take_step(row, branch, now)
                if branch_state.step < branch_state.steps
                else self.fire(row, branch, now)
            ):
                return 0

    def take_step(self, row: cython.int, branch: cython.int, now: cython.double) -> cython.int:
        """Go on with the route, or find another (GRAPH-15). False if it has to wait."""
        branch_state = branch_state_at(self.branch_states, row, branch)
        first: cython.int = self.branches[branch].first_step
        edge: cython.int = self.routes[row, first + branch_state.step]
        if self.holds(row, branch, edge, now):
            branch_state.step += 1
            self.playback.play(row, branch * MAX_ACTIVE + branch_state.newest, now, now, False)
            self.start(row, branch, edge, True, now)
            return True
        if self.is_open(row, branch, edge, now) or (self.replanned >> branch) & 1:
            return False
        goal: cython.int = self.routes[row, first + branch_state.steps - 1]
        self.replanned |= 1 << branch
        if not self.set_route(row, branch, self.replan(row, goal, now)):
            self.report(row, goal, ABANDONED, now)
        return True

    def fire(self, row: cython.int, branch: cython.int, now: cython.double) -> cython.bint:
        """Start the first automatic transition whose condition holds (GRAPH-11)."""
        index: cython.int
        branch_state = branch_state_at(self.branch_states, row, branch)
        for index in range(self.leaves[branch_state.leaf].first, self.leaves[branch_state.leaf].end):
            if not (self.fired >> branch) & 1 and self.holds(row, branch, self.automatic[index], now):
                self.fired |= 1 << branch
                self.playback.play(row, branch * MAX_ACTIVE + branch_state.newest, now, now, False)
                self.start(row, branch, self.automatic[index], False, now)
                return True
        return False

    def next_moment(self, row: cython.int, branch: cython.int, now: cython.double) -> cython.double:
        branch_state = branch_state_at(self.branch_states, row, branch)
        moment: cython.double = branch_state.began + branch_state.fade if branch_state.fade > 0 else inf
        if branch_state.active and (
            branch_state.step < branch_state.steps
            or self.leaves[branch_state.leaf].first < self.leaves[branch_state.leaf].end
        ):
            end: cython.double = self.playback.end_time(row, branch * MAX_ACTIVE + branch_state.newest)
            if end > now + ROUNDING:
                moment = min(moment, end)
        return moment

    def holds(self, row: cython.int, branch: cython.int, edge: cython.int, now: cython.double) -> cython.bint:
        value_id: cython.int = self.edges[edge].playing
        if value_id != self.edges[edge].ended:
            state: cython.int = branch * MAX_ACTIVE + self.branch_states[row, branch].newest
            if self.playback.end_time(row, state) <= now + ROUNDING:
                value_id = self.edges[edge].ended
        return value_at(self.calculator.values, row, value_id) != 0

    def is_watched(self, row: cython.int, branch: cython.int) -> cython.bint:
        """Whether it is running, in a state that has a watched player."""
        leaf: cython.int = self.branch_states[row, branch].leaf
        watches: cython.bint = self.leaves[leaf].first_watched < self.leaves[leaf].end_watched
        return watches and self.branch_states[row, branch].active != 0

    def is_locked(self, row: cython.int, branch: cython.int) -> cython.bint:
        edge: cython.int = self.branch_states[row, branch].transition
        return edge >= 0 and self.edges[edge].uninterruptible != 0

    def set_route(self, row: cython.int, branch: cython.int, route: tuple) -> cython.int:  # type: ignore[type-arg]
        index: cython.int
        branch_state = branch_state_at(self.branch_states, row, branch)
        branch_state.step, branch_state.steps = 0, len(route)
        for index in range(branch_state.steps):
            self.routes[row, self.branches[branch].first_step + index] = route[index]
        return branch_state.steps

    def start(
        self, row: cython.int, branch: cython.int, edge: cython.int, routed: cython.bint, now: cython.double
    ) -> None:
        branch_state = branch_state_at(self.branch_states, row, branch)
        self.end_transition(row, branch, INTERRUPTED, now)
        self.report(row, edge, STARTED, now)
        branch_state.transition, branch_state.routed = edge, routed
        self.crossfades.enter(row, branch, self.edges[edge].leaf, self.edges[edge].fade, now)
        self.update_side_branches(row, branch, branch_state.fade, now)
        if branch_state.fade == 0:
            self.end_transition(row, branch, FINISHED, now)

    def end_transition(
        self, row: cython.int, branch: cython.int, how: cython.int, now: cython.double
    ) -> None:
        branch_state = branch_state_at(self.branch_states, row, branch)
        if branch_state.transition >= 0:
            self.report(row, branch_state.transition, how, now)
        branch_state.transition, branch_state.routed = -1, False

    def report(self, row: cython.int, edge: cython.int, what: cython.int, now: cython.double) -> None:
        if self.edges[edge].event_id >= 0:
            self.playback.queue_event(row, self.edges[edge].event_id + what, now)

    def update_side_branches(
        self, row: cython.int, parent: cython.int, fade: cython.double, now: cython.double
    ) -> None:
        """Start the side branches whose parents have become active, and stop the others (GRAPH-09)."""
        branch: cython.int
        side_branches: cython.int = (
            self.leaves[self.branch_states[row, parent].leaf].side_branches
            if self.branch_states[row, parent].active
            else 0
        )
        for branch in range(1, self.branches.shape[0]):
            branch_state = branch_state_at(self.branch_states, row, branch)
            if self.branches[branch].parent != parent or branch_state.active == (side_branches >> branch) & 1:
                continue
            self.end_transition(row, branch, INTERRUPTED, now)
            branch_state.step = branch_state.steps = 0
            if not branch_state.active:
                lingers: cython.bint = (
                    branch_state.in_use != 0 and self.crossfades.presence(row, branch, now) > 0
                )
                self.crossfades.enter(row, branch, self.branches[branch].default, fade if lingers else 0, now)
            branch_state.active = not branch_state.active
            self.update_side_branches(row, branch, fade, now)
