# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""The true distance from points on a floor to the walls and ledges round it. Lengths are in cells."""

import cython
import numpy as np

from swordplay.nav.baking.workspace import Workspace

if not cython.compiled:
    from math import inf, sqrt

    from swordplay.core.arrays import Doubles2, Ints, Ints2
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.floor_kernel import Floors
    from swordplay.nav.baking.heightfield.silhouette_kernel import Silhouette

    START_X, START_Y, ALONG_X, ALONG_Y, PER_LENGTH = range(5)  # of `segments`; the last is 1 / length²
    MOST_SEGMENTS = 12  # beside one floor


class Clearance:
    def __init__(self, ground: Floors, silhouette: Silhouette, view: int, memory: Workspace) -> None:
        self.ground, self.silhouette = ground, silhouette
        self.spans: Ints2 = ground.spans
        self.floors: Ints2 = ground.floors
        self.view = view  # to the furthest obstacle that can matter
        floors, around = self.floors.shape[0], (2 * view + 1) ** 2
        self.segments: Doubles2 = np.empty((floors // 4 + MOST_SEGMENTS * around, 5))  # traced so far
        self.traced: Ints2 = memory.empty((floors, 2))  # each boundary floor's first and last, or -1
        self.nearby: Ints = np.empty(MOST_SEGMENTS * around, np.int32)  # the segments that `room_at` sees
        self.seen: Ints2 = np.empty((around, 3), np.int32)  # the floors round one, with their x and y from it
        self.visits: Ints = np.zeros(around, np.int32)  # (cells round one floor,) the last visit to each
        self.visit, self.away_x, self.away_y = 0, 0.0, 0.0

    def forget(self) -> None:
        self.segment_count = 0
        for index in range(self.ground.boundary_count):
            self.traced[self.ground.boundary[index], 0] = -1

    def begin(self) -> None:
        self.nearby_count = 0
        if self.segment_count + self.nearby.shape[0] > self.segments.shape[0]:
            self.forget()

    def between(self, one: cython.int, other: cython.int) -> cython.double:
        """The distance between the obstacles beside two floors of the boundary."""
        self.begin()
        self.take(one)
        self.take(other)
        self.nearby_count = self.traced[one, 1] - self.traced[one, 0]
        least: cython.double = inf
        for segment in range(self.traced[other, 0], self.traced[other, 1]):
            x, y = self.segments[segment, START_X], self.segments[segment, START_Y]
            least = min(least, self.room_at(x, y))
            least = min(
                least, self.room_at(x + self.segments[segment, ALONG_X], y + self.segments[segment, ALONG_Y])
            )
        return least

    def look_round(self, floor: cython.int) -> None:
        """Choose the segments near a floor. Walking to them keeps out those of other storeys."""
        self.begin()
        self.visit += 1
        self.seen_count = 0
        self.reach(floor, 0, 0)
        done: cython.int = 0
        while done < self.seen_count:
            floor, x, y = self.seen[done, 0], self.seen[done, 1], self.seen[done, 2]
            done += 1
            east, north = self.floors[floor, EAST], self.floors[floor, NORTH]
            west, south = self.floors[floor, WEST], self.floors[floor, SOUTH]
            if self.floors[floor, GAP] >= 0 and min(east, north, west, south, self.floors[floor, GAP]) == 0:
                self.take(floor)
            self.reach(east, x + 1, y)
            self.reach(north, x, y + 1)
            self.reach(west, x - 1, y)
            self.reach(south, x, y - 1)

    def reach(self, floor: cython.int, x: cython.int, y: cython.int) -> None:
        if floor and x * x + y * y <= self.view * self.view:
            cell = (y + self.view) * (2 * self.view + 1) + x + self.view
            if self.visits[cell] != self.visit:
                self.visits[cell] = self.visit
                row = self.seen_count
                self.seen[row, 0], self.seen[row, 1], self.seen[row, 2] = floor, x, y
                self.seen_count += 1

    def room_at(self, x: cython.double, y: cython.double) -> cython.double:
        """The distance from the nearest chosen segment, with `away_x` and `away_y` a unit vector from it."""
        least: cython.double = 4.0 * self.view * self.view
        east: cython.double
        north: cython.double
        for index in range(self.nearby_count):
            segment = self.nearby[index]
            east, north = x - self.segments[segment, START_X], y - self.segments[segment, START_Y]
            along_x, along_y = self.segments[segment, ALONG_X], self.segments[segment, ALONG_Y]
            share = min(
                max((east * along_x + north * along_y) * self.segments[segment, PER_LENGTH], 0.0), 1.0
            )
            east, north = east - share * along_x, north - share * along_y
            if east * east + north * north < least:
                least, self.away_x, self.away_y = east * east + north * north, east, north
        room = max(sqrt(least), 1e-9)
        self.away_x, self.away_y = self.away_x / room, self.away_y / room
        return room

    def take(self, floor: cython.int) -> None:
        if self.traced[floor, 0] < 0:
            self.traced[floor, 0] = self.segment_count
            self.trace(floor)
            self.traced[floor, 1] = self.segment_count
        for segment in range(self.traced[floor, 0], self.traced[floor, 1]):
            self.nearby[self.nearby_count] = segment
            self.nearby_count += 1

    def trace(self, floor: cython.int) -> None:
        """Add the walls beside a floor and the ledges in it. One with no face to show fills its cell."""
        high, column, climb = self.spans[floor, HIGH], self.spans[floor, COLUMN], self.ground.climb
        ledges: cython.int = 0  # a bit for each direction
        if self.floors[floor, GAP] == 0:
            for direction in range(4):
                ledges |= (self.ground.neighbour(floor, direction) == DROP) << direction
        for direction in range(4):
            if self.floors[floor, GAP] == 0 and not ledges:  # too steep
                self.add_side(column, SKY, SKY, direction)
            elif ledges >> direction & 1:
                self.add_side(column, high - climb, high + 1, direction)
            elif not self.floors[floor, direction]:
                wall = column + self.ground.stride(direction)
                self.add_side(wall, high + climb, high + self.ground.headroom - 1, direction ^ 2)

    def add_side(self, column: cython.int, low: cython.int, high: cython.int, direction: cython.int) -> None:
        x, y = column % self.ground.size + 0.5, column // self.ground.size + 0.5
        if not self.silhouette.trace(column, low, high, direction):
            self.silhouette.fill_cell()
        for point in range(3):
            start_x, start_y = self.silhouette.points[point][0], self.silhouette.points[point][1]
            east: cython.double = self.silhouette.points[point + 1][0] - start_x
            north: cython.double = self.silhouette.points[point + 1][1] - start_y
            if point == 1 or east != 0 or north != 0:
                row = self.segment_count
                self.segments[row, START_X], self.segments[row, START_Y] = x + start_x, y + start_y
                self.segments[row, ALONG_X], self.segments[row, ALONG_Y] = east, north
                self.segments[row, PER_LENGTH] = 1 / max(east * east + north * north, 1e-12)
                self.segment_count += 1
