"""External clocks, which the game sets and a graph shows, and the root motion of every kind of clip."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from swordplay.anim.compile import tables

if not cython.compiled:
    from math import cos, fabs, pi, sin

    from swordplay.anim.compile.tables import (
        MAX_SEGMENTS,
        ClockSegment,
        Waypoint,
        prefetch,
        prefetch_ahead,
        segment_at,
    )
    from swordplay.core.arrays import Doubles2

SEAMLESS = cython.declare(cython.double, 1e-4)  # seconds of clip time that do not count as a jump


class TravelCollector:
    def __init__(self, compiled: Any) -> None:
        self.load_paths(compiled)

    def load_paths(self, compiled: Any) -> None:
        self.paths, self.waypoints = compiled.binding.path_tables()

    def attach(self, arrays: Any) -> None:
        self.pending = tables.records(arrays.travel)
        self.slots = arrays.slots

    def collect(self, by_slot: Doubles2) -> None:
        row: cython.int
        for row in range(self.slots.shape[0]):
            slot: cython.int = self.slots[row]
            if 0 <= slot < by_slot.shape[0]:
                by_slot[slot, 0] += self.pending[row].right
                by_slot[slot, 1] += self.pending[row].forward
                by_slot[slot, 2] += self.pending[row].turn
            self.reset(row)

    def reset(self, row: cython.int) -> None:
        self.pending[row].right = self.pending[row].forward = self.pending[row].turn = 0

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
            before: Waypoint = self.point_at(path, start)
            after: Waypoint = self.point_at(path, stop)
            # From the way that the clip began to the way that the body faced when travel was last collected.
            angle: cython.double = (self.pending[row].turn - before.turn) * pi / 180
            self.add(row, after, angle, share)
            self.add(row, before, angle, -share)

    def add(self, row: cython.int, point: Waypoint, angle: cython.double, share: cython.double) -> None:
        self.pending[row].right += share * (point.right * cos(angle) - point.forward * sin(angle))
        self.pending[row].forward += share * (point.forward * cos(angle) + point.right * sin(angle))
        self.pending[row].turn += share * point.turn

    def turns(self, path: cython.int) -> cython.bint:
        turn: cython.double = self.waypoints[self.paths[path].end - 1].turn
        return turn != 0

    def point_at(self, path: cython.int, time: cython.double) -> Waypoint:
        at: cython.int = self.paths[path].first
        last: cython.int = self.paths[path].end - 1
        while at < last and self.waypoints[at + 1].time <= time:
            at += 1
        before: Waypoint = self.waypoints[at]
        after: Waypoint = self.waypoints[min(at + 1, last)]
        fraction: cython.double = 0
        if before.time < time < after.time:
            fraction = (time - before.time) / (after.time - before.time)
        return Waypoint(
            time=time,
            right=before.right + fraction * (after.right - before.right),
            forward=before.forward + fraction * (after.forward - before.forward),
            turn=before.turn + fraction * (after.turn - before.turn),
        )


class Clocks:
    def __init__(self, compiled: Any, travel: TravelCollector) -> None:
        self.travel = travel
        self.fades = np.array(list(compiled.clocks.values()), np.float64)  # (clocks,) seconds

    def attach(self, arrays: Any) -> None:
        self.external_clocks = tables.records(arrays.external_clocks)
        self.segments = tables.records(arrays.segments)

    def reset(self, row: cython.int) -> None:
        clock: cython.int
        for clock in range(self.external_clocks.shape[1]):
            self.external_clocks[row, clock].segments = 0
        self.travel.reset(row)

    def prefetch_segments(self, row: cython.int) -> None:
        clock: cython.int
        age: cython.int
        for clock in range(self.external_clocks.shape[1]):
            prefetch_ahead(cython.address(self.external_clocks[row, clock]), 8)
            for age in range(self.external_clocks[row, clock].segments):
                prefetch(segment_at(self.segments, row, clock * MAX_SEGMENTS + age), 1)

    def enter(self, row: cython.int, clocks: cython.int) -> None:
        clock: cython.int
        for clock in range(self.external_clocks.shape[1]):
            self.external_clocks[row, clock].fresh |= (clocks >> clock) & 1

    def show(self, row: cython.int, clock: cython.int, segment: ClockSegment, visible: cython.bint) -> None:
        """Carry on from the last segment if the new one joins it, and otherwise fade in over it."""
        age: cython.int
        first: cython.int = clock * MAX_SEGMENTS
        last = segment_at(self.segments, row, first)
        count: cython.int = self.external_clocks[row, clock].segments
        reached: cython.double = self.time(row, first, segment.at)
        same_clip: cython.bint = count > 0 and last.clip_id == segment.clip_id
        if count:
            self.collect(row, clock, segment.at)
        # A jump ahead keeps the travel that it skips, so that a lunge has one length at any strength.
        if not same_clip or segment.time < reached - SEAMLESS or self.external_clocks[row, clock].fresh:
            self.external_clocks[row, clock].travelled = segment.time
        if same_clip and visible and fabs(segment.time - reached) <= SEAMLESS:
            segment.began = last.began
            segment.earlier_rate = (
                last.rate if last.time + (segment.at - last.at) * last.rate <= last.until + SEAMLESS else 0
            )
        elif not visible or count == 0:
            count = 1
        elif last.began < segment.began or count == 1:
            count = min(count + 1, MAX_SEGMENTS)
            for age in range(count - 1, 0, -1):
                self.segments[first + age, row] = self.segments[first + age - 1, row]
        newest = segment_at(self.segments, row, first)
        newest.time, newest.at, newest.until = segment.time, segment.at, segment.until
        newest.rate, newest.earlier_rate, newest.began = segment.rate, segment.earlier_rate, segment.began
        newest.clip_id, newest.path = segment.clip_id, segment.path
        self.external_clocks[row, clock].segments = count
        self.external_clocks[row, clock].fresh = False

    def collect(self, row: cython.int, clock: cython.int, now: cython.double) -> None:
        """Travel as far as the newest segment has by `now`, backwards if it was collected too far."""
        path: cython.int = self.segments[clock * MAX_SEGMENTS, row].path
        if self.external_clocks[row, clock].segments and path >= 0:
            time: cython.double = self.time(row, clock * MAX_SEGMENTS, now)
            self.travel.move(row, path, self.external_clocks[row, clock].travelled, time, 1)
            self.external_clocks[row, clock].travelled = time

    def time(self, row: cython.int, index: cython.int, now: cython.double) -> cython.double:
        segment = segment_at(self.segments, row, index)
        return min(
            segment.until,
            segment.time + (now - segment.at) * (segment.rate if now >= segment.at else segment.earlier_rate),
        )

    def weight(
        self, row: cython.int, clock: cython.int, age: cython.int, now: cython.double
    ) -> cython.double:
        """How far a segment covers the older ones."""
        shown_for: cython.double = now - self.segments[clock * MAX_SEGMENTS + age, row].began
        if shown_for >= self.fades[clock] or age == self.external_clocks[row, clock].segments - 1:
            return 1
        return shown_for / self.fades[clock] if shown_for > 0 else 0
