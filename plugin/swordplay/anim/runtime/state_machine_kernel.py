"""Moves every character through its states: routes, automatic transitions and side branches.

An update is cut at each moment when something can change, such as the end of a fade or of a clip,
so a route takes the same time at any step size. Finding routes is left to Python.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import cython
import numpy as np

from swordplay.anim.runtime import clock_kernel, crossfade_kernel, parameter_kernel, playback_kernel

if not cython.compiled:
    from math import inf

    from swordplay.anim.compile.tables import (
        ABANDONED,
        FINISHED,
        INTERRUPTED,
        SHOTS,
        STARTED,
        VOICES,
        Shot,
        branch_at,
        cell_at,
    )

ROUNDING = cython.declare(cython.double, 1e-9)  # seconds


class Machine:
    def __init__(self, program: Any, replan: Callable[[int, int, float], tuple[int, ...]]) -> None:
        self.now = 0.0
        self.dials = parameter_kernel.Dials(program)
        self.travel = clock_kernel.Travel(program)
        self.clocks = clock_kernel.Clocks(program, self.travel)
        self.playback = playback_kernel.Playback(program, self.dials, self.travel)
        self.fader = crossfade_kernel.Fader(program, self.playback, self.clocks)
        self.replan = replan  # from a row, its goal and the time to a new route
        self.layers = program.layers
        self.leaves = program.leaves
        self.edges = program.edges
        self.automatic = np.array(program.automatic, np.int32)

    def attach(self, memory: Any) -> None:
        for part in (self.dials, self.travel, self.clocks, self.playback, self.fader):
            part.attach(memory)
        self.slots = memory.slots
        self.branches = memory.branches
        self.routes = memory.routes

    def reset(self, row: cython.int) -> None:
        layer: cython.int
        self.dials.reset(row)
        self.clocks.reset(row)
        for layer in range(self.layers.shape[0]):
            branch = branch_at(self.branches, row, layer)
            branch.active = layer == 0
            branch.voices = branch.step = branch.steps = 0
            branch.fade, branch.transition = 0, -1
        self.fader.enter(row, 0, self.layers[0].default, 0, self.now)
        self.seat_guests(row, 0, 0, self.now)

    def leaf(self, row: cython.int, layer: cython.int) -> cython.int:
        """Where a branch is, or -1 if it is not running."""
        return self.branches[row, layer].leaf if self.branches[row, layer].active else -1

    def is_open(
        self, row: cython.int, layer: cython.int, edge: cython.int, now: cython.double
    ) -> cython.bint:
        """Whether a route may count on a transition: its condition holds, or will when a clip ends."""
        if self.dials.refresh(row):
            self.retime(row, now)
        return self.dials.values[row, self.edges[edge].ended] != 0 or self.holds(row, layer, edge, now)

    def follow(self, row: cython.int, layer: cython.int, route: tuple) -> cython.bint:  # type: ignore[type-arg]
        """Replace a branch's route, unless one of the new one's transitions is closed."""
        for edge in route:
            if not self.is_open(row, layer, edge, self.now):
                return False
        self.set_route(row, layer, route)
        branch = branch_at(self.branches, row, layer)
        if not self.is_locked(row, layer):
            if self.holds(row, layer, route[0], self.now):
                branch.step = 1
                self.start(row, layer, route[0], True, self.now)
            else:
                branch.routed = False  # so that the first step waits for its clip alone
        return True

    def show(
        self,
        row: cython.int,
        clock: cython.int,
        reel: cython.int,
        path: cython.int,
        time: cython.double,
        at: cython.double,
        rate: cython.double,
        until: cython.double,
    ) -> None:
        shot = Shot(time=time, at=at, rate=rate, until=until, earlier_rate=0, began=at, reel=reel, path=path)
        self.clocks.show(row, clock, shot, self.fader.shows(row, clock, self.now))

    def playing(self, row: cython.int) -> list[tuple[int, float, float]]:
        """The reel, time and weight of each clip that an active state plays."""
        layer: cython.int
        index: cython.int
        found = []
        for layer in range(self.layers.shape[0]):
            branch = branch_at(self.branches, row, layer)
            if not branch.active:
                continue
            voice: cython.int = layer * VOICES + branch.voice
            weight: cython.double = self.fader.weight(row, layer, branch.voice, self.now)
            for index in range(self.leaves[branch.leaf].players):
                cell = cell_at(self.playback.cells, row, self.playback.voices[row, voice].first_cell + index)
                if cell.share > 0:
                    time: cython.double = self.playback.clip_time(row, voice, cell.node, self.now)
                    found.append((self.playback.nodes[cell.node].reel, time, weight * cell.share))
            for index in range(self.clocks.fades.shape[0]):
                if (self.leaves[branch.leaf].clocks >> index) & 1 and self.clocks.screens[row, index].shots:
                    time = self.clocks.time(row, index * SHOTS, self.now)
                    found.append((self.clocks.shots[row, index * SHOTS].reel, time, weight))
        return found

    def advance(self, until: cython.double) -> None:
        row: cython.int
        clock: cython.int
        for row in range(self.slots.shape[0]):
            if self.slots[row] >= 0:
                self.run(row, until)
                for clock in range(self.clocks.fades.shape[0]):
                    self.clocks.collect(row, clock, until)
        self.now = until

    def run(self, row: cython.int, until: cython.double) -> cython.int:
        layer: cython.int
        now: cython.double = self.now
        for layer in range(self.layers.shape[0]):
            self.branches[row, layer].fired = self.branches[row, layer].replanned = False
        while True:
            if self.dials.turn(row, now, until):
                self.retime(row, now)
            for layer in range(self.layers.shape[0]):
                self.decide(row, layer, now)
            moment: cython.double = self.dials.next_beat(row, now, until)
            for layer in range(self.layers.shape[0]):
                moment = min(moment, self.next_moment(row, layer, now))
            for layer in range(self.layers.shape[0]):
                branch = branch_at(self.branches, row, layer)
                if branch.active and self.leaves[branch.leaf].players:
                    self.playback.play(
                        row, layer * VOICES + branch.voice, now, min(moment, until), layer == 0
                    )
            if moment > until + ROUNDING:
                return 0
            now = min(moment, until)

    def retime(self, row: cython.int, now: cython.double) -> None:
        layer: cython.int
        for layer in range(self.layers.shape[0]):
            branch = branch_at(self.branches, row, layer)
            if branch.active and self.leaves[branch.leaf].players:
                self.playback.retime(row, layer * VOICES + branch.voice, now)

    def decide(self, row: cython.int, layer: cython.int, now: cython.double) -> cython.int:
        """Start whatever is due in one branch."""
        branch = branch_at(self.branches, row, layer)
        while True:
            if branch.fade > 0 and branch.began + branch.fade <= now + ROUNDING:
                self.fader.settle(row, layer)
                self.end_transition(row, layer, FINISHED, now)
            if not branch.active or (branch.fade > 0 and branch.routed) or self.is_locked(row, layer):
                return 0
            if not (
                self.take_step(row, layer, now) if branch.step < branch.steps else self.fire(row, layer, now)
            ):
                return 0

    def take_step(self, row: cython.int, layer: cython.int, now: cython.double) -> cython.int:
        """Go on with the route, or find another (GRAPH-15). False if it has to wait."""
        branch = branch_at(self.branches, row, layer)
        first: cython.int = self.layers[layer].first_step
        edge: cython.int = self.routes[row, first + branch.step]
        if self.holds(row, layer, edge, now):
            branch.step += 1
            self.playback.play(row, layer * VOICES + branch.voice, now, now, False)
            self.start(row, layer, edge, True, now)
            return True
        if self.is_open(row, layer, edge, now) or branch.replanned:
            return False
        goal: cython.int = self.routes[row, first + branch.steps - 1]
        branch.replanned = True
        if not self.set_route(row, layer, self.replan(row, goal, now)):
            self.report(row, goal, ABANDONED, now)
        return True

    def fire(self, row: cython.int, layer: cython.int, now: cython.double) -> cython.bint:
        """Start the first automatic transition whose condition holds (GRAPH-11)."""
        index: cython.int
        branch = branch_at(self.branches, row, layer)
        for index in range(self.leaves[branch.leaf].first, self.leaves[branch.leaf].end):
            if not branch.fired and self.holds(row, layer, self.automatic[index], now):
                branch.fired = True
                self.playback.play(row, layer * VOICES + branch.voice, now, now, False)
                self.start(row, layer, self.automatic[index], False, now)
                return True
        return False

    def next_moment(self, row: cython.int, layer: cython.int, now: cython.double) -> cython.double:
        branch = branch_at(self.branches, row, layer)
        moment: cython.double = branch.began + branch.fade if branch.fade > 0 else inf
        if branch.active and (
            branch.step < branch.steps or self.leaves[branch.leaf].first < self.leaves[branch.leaf].end
        ):
            end: cython.double = self.playback.end_time(row, layer * VOICES + branch.voice)
            if end > now + ROUNDING:
                moment = min(moment, end)
        return moment

    def holds(self, row: cython.int, layer: cython.int, edge: cython.int, now: cython.double) -> cython.bint:
        dial: cython.int = self.edges[edge].playing
        if dial != self.edges[edge].ended:
            voice: cython.int = layer * VOICES + self.branches[row, layer].voice
            if self.playback.end_time(row, voice) <= now + ROUNDING:
                dial = self.edges[edge].ended
        value: cython.double = self.dials.values[row, dial]
        return value != 0

    def is_locked(self, row: cython.int, layer: cython.int) -> cython.bint:
        edge: cython.int = self.branches[row, layer].transition
        return edge >= 0 and self.edges[edge].uninterruptible != 0

    def set_route(self, row: cython.int, layer: cython.int, route: tuple) -> cython.int:  # type: ignore[type-arg]
        index: cython.int
        branch = branch_at(self.branches, row, layer)
        branch.step, branch.steps = 0, len(route)
        for index in range(branch.steps):
            self.routes[row, self.layers[layer].first_step + index] = route[index]
        return branch.steps

    def start(
        self, row: cython.int, layer: cython.int, edge: cython.int, routed: cython.bint, now: cython.double
    ) -> None:
        branch = branch_at(self.branches, row, layer)
        self.end_transition(row, layer, INTERRUPTED, now)
        self.report(row, edge, STARTED, now)
        branch.transition, branch.routed = edge, routed
        self.fader.enter(row, layer, self.edges[edge].leaf, self.edges[edge].fade, now)
        self.seat_guests(row, layer, branch.fade, now)
        if branch.fade == 0:
            self.end_transition(row, layer, FINISHED, now)

    def end_transition(self, row: cython.int, layer: cython.int, how: cython.int, now: cython.double) -> None:
        branch = branch_at(self.branches, row, layer)
        if branch.transition >= 0:
            self.report(row, branch.transition, how, now)
        branch.transition, branch.routed = -1, False

    def report(self, row: cython.int, edge: cython.int, what: cython.int, now: cython.double) -> None:
        if self.edges[edge].notice >= 0:
            self.playback.note(row, self.edges[edge].notice + what, now)

    def seat_guests(self, row: cython.int, host: cython.int, fade: cython.double, now: cython.double) -> None:
        """Start the side branches whose parents have become active, and stop the others (GRAPH-09)."""
        layer: cython.int
        guests: cython.int = (
            self.leaves[self.branches[row, host].leaf].guests if self.branches[row, host].active else 0
        )
        for layer in range(1, self.layers.shape[0]):
            branch = branch_at(self.branches, row, layer)
            if self.layers[layer].host != host or branch.active == (guests >> layer) & 1:
                continue
            self.end_transition(row, layer, INTERRUPTED, now)
            branch.step = branch.steps = 0
            if not branch.active:
                lingers: cython.bint = branch.voices != 0 and self.fader.presence(row, layer, now) > 0
                self.fader.enter(row, layer, self.layers[layer].default, fade if lingers else 0, now)
            branch.active = not branch.active
            self.seat_guests(row, layer, fade, now)
