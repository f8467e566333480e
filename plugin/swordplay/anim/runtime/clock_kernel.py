"""Outside clocks, which the game sets and a graph shows, and the root motion of every kind of clip."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import fabs

    from swordplay.anim.compile.tables import SHOTS, Shot, Waypoint, shot_at
    from swordplay.core.arrays import Doubles2

SEAMLESS = cython.declare(cython.double, 1e-4)  # seconds of clip time that do not count as a jump


class Travel:
    def __init__(self, program: Any) -> None:
        self.paths = program.paths
        self.waypoints = program.waypoints

    def attach(self, memory: Any) -> None:
        self.pending = memory.travel
        self.slots = memory.slots

    def collect(self, by_slot: Doubles2) -> None:
        row: cython.int
        for row in range(self.slots.shape[0]):
            if 0 <= self.slots[row] < by_slot.shape[0]:
                by_slot[self.slots[row], 0] += self.pending[row, 0]
                by_slot[self.slots[row], 1] += self.pending[row, 1]
            self.pending[row, 0] = self.pending[row, 1] = 0

    def move(
        self,
        row: cython.int,
        path: cython.int,
        start: cython.double,
        stop: cython.double,
        share: cython.double,
    ) -> None:
        """Travel as a clip does between two of its times."""
        if path >= 0 and start != stop:
            self.add(row, path, stop, share)
            self.add(row, path, start, -share)

    def add(self, row: cython.int, path: cython.int, time: cython.double, share: cython.double) -> None:
        at: cython.int = self.paths[path].first
        last: cython.int = self.paths[path].end - 1
        while at < last and self.waypoints[at + 1].time <= time:
            at += 1
        before: Waypoint = self.waypoints[at]
        after: Waypoint = self.waypoints[min(at + 1, last)]
        fraction: cython.double = 0
        if before.time < time < after.time:
            fraction = (time - before.time) / (after.time - before.time)
        self.pending[row, 0] += share * (before.right + fraction * (after.right - before.right))
        self.pending[row, 1] += share * (before.forward + fraction * (after.forward - before.forward))


class Clocks:
    def __init__(self, program: Any, travel: Travel) -> None:
        self.travel = travel
        self.fades = np.array(list(program.clocks.values()), np.float64)  # (clocks,) seconds

    def attach(self, memory: Any) -> None:
        self.screens = memory.screens
        self.shots = memory.shots

    def reset(self, row: cython.int) -> None:
        clock: cython.int
        for clock in range(self.screens.shape[1]):
            self.screens[row, clock].shots = 0
        self.travel.pending[row, 0] = self.travel.pending[row, 1] = 0

    def enter(self, row: cython.int, clocks: cython.int) -> None:
        clock: cython.int
        for clock in range(self.screens.shape[1]):
            self.screens[row, clock].fresh |= (clocks >> clock) & 1

    def show(self, row: cython.int, clock: cython.int, shot: Shot, visible: cython.bint) -> None:
        """Carry on from the last shot if the new one joins it, and otherwise fade in over it."""
        age: cython.int
        first: cython.int = clock * SHOTS
        last = shot_at(self.shots, row, first)
        count: cython.int = self.screens[row, clock].shots
        reached: cython.double = self.time(row, first, shot.at)
        same_clip: cython.bint = count > 0 and last.reel == shot.reel
        if count:
            self.collect(row, clock, shot.at)
        # A jump ahead keeps the travel that it skips, so that a lunge has one length at any strength.
        if not same_clip or shot.time < reached - SEAMLESS or self.screens[row, clock].fresh:
            self.screens[row, clock].travelled = shot.time
        if same_clip and visible and fabs(shot.time - reached) <= SEAMLESS:
            shot.began = last.began
            shot.earlier_rate = (
                last.rate if last.time + (shot.at - last.at) * last.rate <= last.until + SEAMLESS else 0
            )
        elif not visible or count == 0:
            count = 1
        elif last.began < shot.began or count == 1:
            count = min(count + 1, SHOTS)
            for age in range(count - 1, 0, -1):
                self.shots[row, first + age] = self.shots[row, first + age - 1]
        self.shots[row, first] = shot
        self.screens[row, clock].shots = count
        self.screens[row, clock].fresh = False

    def collect(self, row: cython.int, clock: cython.int, now: cython.double) -> None:
        """Travel as far as the newest shot has by `now`, backwards if it was collected too far."""
        path: cython.int = self.shots[row, clock * SHOTS].path
        if self.screens[row, clock].shots and path >= 0:
            time: cython.double = self.time(row, clock * SHOTS, now)
            self.travel.move(row, path, self.screens[row, clock].travelled, time, 1)
            self.screens[row, clock].travelled = time

    def time(self, row: cython.int, index: cython.int, now: cython.double) -> cython.double:
        shot = shot_at(self.shots, row, index)
        return min(
            shot.until, shot.time + (now - shot.at) * (shot.rate if now >= shot.at else shot.earlier_rate)
        )

    def weight(
        self, row: cython.int, clock: cython.int, age: cython.int, now: cython.double
    ) -> cython.double:
        """How far a shot covers the older ones."""
        shown_for: cython.double = now - self.shots[row, clock * SHOTS + age].began
        if shown_for >= self.fades[clock] or age == self.screens[row, clock].shots - 1:
            return 1
        return shown_for / self.fades[clock] if shown_for > 0 else 0
