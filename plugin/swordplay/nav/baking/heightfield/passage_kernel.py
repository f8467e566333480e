# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Opening the doorways, corridors and planks that the body fits but that the cells would close.

Erosion takes each obstacle to fill its whole cell, which loses up to a cell and a half on each side.
Where erosion from two sides meets, the real walls and ledges are measured instead. A floor is given
back if a body can stand at its centre, or if the passage's middle line crosses it where a body fits.
The cells on a line always join side to side, so only the passage's width decides whether it is open.

Measuring is slow, and a strip that leads nowhere, such as the top of a wall, stays closed anyway.
It therefore starts at the pinches near clear ground, and follows the floors that fit from there.
"""

import cython
import numpy as np

from swordplay.nav.baking.workspace import Workspace

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Bytes, Doubles2, Ints, Ints2
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.clearance_kernel import Clearance
    from swordplay.nav.baking.heightfield.floor_kernel import Floors
    from swordplay.nav.baking.heightfield.silhouette_kernel import Silhouette

    # A floor's state. A REMOTE one is far from clear ground, and a WAITING one is at a pinch there.
    UNTRIED, REMOTE, BY_BOTTLENECK, WAITING, TRIED, FITS, GROUPED, ENTRANCE, WALKED = range(9)
    ROOM, AWAY_X, AWAY_Y = range(3)  # of `corners`
    MISSES, OPEN, SHUT = 0, 1, 2  # what the middle line does at a side of a cell, as bits

WIDEST = cython.declare(cython.double, 16.0)  # cells of radius: with more, a cell is too small to matter
SLACK = cython.declare(cython.double, 0.03)  # cells


class Passages:
    def __init__(self, ground: Floors, silhouette: Silhouette, radius: float, memory: Workspace) -> None:
        self.ground = ground
        self.spans: Ints2 = ground.spans
        self.floors: Ints2 = ground.floors
        self.radius = radius  # cells
        self.view = int(min(radius, WIDEST) + 2.5)  # cells to the furthest obstacle that can matter
        self.most_steps = int(2 * sqrt(radius)) + 4  # from a pinch to where its entrance is wide open
        self.clearance = Clearance(ground, silhouette, self.view, memory)
        floors = self.floors.shape[0]
        self.states: Bytes = memory.empty((floors,), np.uint8)
        self.queue: Ints2 = np.empty((floors, 2), np.int32)  # a floor, and its steps from a pinch
        self.group: Ints = np.empty(
            floors, np.int32
        )  # the floors of one passage, then those at its entrances
        self.walk: Ints = np.empty(floors, np.int32)
        self.visits: Ints = np.zeros(floors, np.int32)  # the last search for clear ground that met each
        self.visit = 0
        self.within: Ints = np.empty(2 * self.most_steps + 2, np.int32)  # (steps,) the floors that it met
        inner = np.zeros((ground.size, ground.size), np.uint8)
        inner[self.view : -self.view, self.view : -self.view] = True
        self.sees_all: Bytes = inner.ravel()  # (columns,) whether the grid holds all that is in view
        self.corners: Doubles2 = np.zeros((4, 3))  # of one cell, row by row from the south-west

    def open(self) -> None:
        if self.radius > WIDEST:
            return
        states: Bytes = self.states
        with cython.nogil:
            self.queue_count = 0
            for floor in range(self.ground.voxels.span_count):
                states[floor] = UNTRIED
            self.clearance.forget()
            for index in range(self.ground.eroded_count):
                self.find_straight_pinches(self.ground.eroded[index])
            for index in range(self.ground.eroded_count):
                self.find_slanting_pinches(self.ground.eroded[index])
            done: cython.int = 0
            while done < self.queue_count:
                self.try_floor(self.queue[done, 0], self.queue[done, 1])
                done += 1
            for index in range(self.queue_count):
                if self.states[self.queue[index, 0]] == FITS:
                    self.open_if_useful(self.queue[index, 0])

    def find_straight_pinches(self, floor: cython.int) -> None:
        """A pinch is where an eroded floor touches one that was eroded from the other side."""
        self.compare(floor, self.floors[floor, EAST], 1, 0)
        self.compare(floor, self.floors[floor, NORTH], 0, 1)

    def find_slanting_pinches(self, floor: cython.int) -> None:
        """These come second, because across a slot that is too narrow the slanting way looks wider."""
        if self.states[floor] != BY_BOTTLENECK:
            north = self.floors[floor, NORTH]
            self.compare(floor, self.floors[north, EAST], 1, 1)
            self.compare(floor, self.floors[north, WEST], -1, 1)

    def compare(self, floor: cython.int, other: cython.int, east: cython.int, north: cython.int) -> None:
        x, y = self.floors[floor, OBSTACLE_X], self.floors[floor, OBSTACLE_Y]
        other_x, other_y = self.floors[other, OBSTACLE_X], self.floors[other, OBSTACLE_Y]
        product = x * other_x + y * other_y
        if product >= 0 or 4 * product * product < (x * x + y * y) * (other_x * other_x + other_y * other_y):
            return  # their obstacles are under 120 degrees apart
        # The most room that there can be between the two obstacles, if each barely enters its cell.
        width, depth = abs(other_x + east - x), abs(other_y + north - y)
        apart = max(sqrt(width * width + depth * depth), 1.0)
        if apart + (width + depth) / apart <= 2 * self.radius + SLACK:
            self.states[floor] = max(self.states[floor], BY_BOTTLENECK)
            self.states[other] = max(self.states[other], BY_BOTTLENECK)
        elif self.is_well_inside(floor):
            self.try_pinch(floor, other)

    def try_pinch(self, floor: cython.int, other: cython.int) -> None:
        state, other_state = self.states[floor], self.states[other]
        if BY_BOTTLENECK in (state, other_state) or min(state, other_state) == TRIED:
            return
        if state in (REMOTE, WAITING) or (max(state, other_state) < TRIED and self.is_remote(floor)):
            self.states[floor], self.states[other] = WAITING, max(other_state, WAITING)
        elif self.clearance.between(self.floors[floor, SOURCE], self.floors[other, SOURCE]) < 2 * (
            self.radius - SLACK
        ):
            self.mark_bottleneck(floor)
            self.mark_bottleneck(other)
        else:
            self.enqueue(floor, 0)
            self.enqueue(other, 0)

    def is_remote(self, first: cython.int) -> cython.bint:
        """Whether no passage from it could reach clear ground, or leave the grid, before another pinch.

        The search goes twice as far as that needs, and so answers for the floors round it too.
        """
        self.visit += 1
        self.walk[0], self.visits[first] = first, self.visit
        count: cython.int = 1
        done: cython.int = 0
        for steps in range(2 * self.most_steps + 2):
            self.within[steps] = count
            for index in range(done, self.within[steps]):
                for direction in range(4):
                    floor = self.floors[self.walk[index], direction]
                    if floor and self.visits[floor] != self.visit:
                        if self.floors[floor, GAP] == self.ground.clear or not self.is_well_inside(floor):
                            return self.mark_remote(steps - self.most_steps - 2)
                        self.walk[count], self.visits[floor] = floor, self.visit
                        count += self.floors[floor, GAP] > 0
            done = self.within[steps]
        return self.mark_remote(self.most_steps)

    def mark_remote(self, steps: cython.int) -> cython.bint:
        """The floors that the last search met within `steps`. Returns whether there are any."""
        for index in range(self.within[steps] if steps >= 0 else 0):
            self.states[self.walk[index]] = max(self.states[self.walk[index]], REMOTE)
        return steps >= 0

    def mark_bottleneck(self, floor: cython.int) -> None:
        """No passage starts beside a place that is too narrow, which saves measuring all of a long slot."""
        for direction in range(4):
            beside = self.floors[floor, direction]
            self.states[beside] = max(self.states[beside], BY_BOTTLENECK)
            further = self.floors[beside, direction]
            self.states[further] = max(self.states[further], BY_BOTTLENECK)

    def is_well_inside(self, floor: cython.int) -> cython.bint:
        return self.sees_all[self.spans[floor, COLUMN]] != 0

    def enqueue(self, floor: cython.int, steps: cython.int) -> None:
        if (
            0 < self.floors[floor, GAP] < self.ground.clear
            and self.states[floor] < TRIED
            and self.is_well_inside(floor)
        ):
            self.queue[self.queue_count, 0] = floor
            self.queue[self.queue_count, 1] = 0 if self.states[floor] == WAITING else steps
            self.states[floor] = TRIED
            self.queue_count += 1

    def try_floor(self, floor: cython.int, steps: cython.int) -> None:
        if self.fits(floor):
            self.states[floor] = FITS
            for direction in range(4):
                beside = self.floors[floor, direction]
                if steps < self.most_steps or self.states[beside] == WAITING:
                    self.enqueue(beside, steps + 1)

    def fits(self, floor: cython.int) -> cython.bint:
        # A floor's GAP can understate its room by no more than a cell's diagonal.
        if sqrt(self.floors[floor, GAP]) / 2 + 1.42 < self.radius - 0.75:
            return False
        self.clearance.look_round(floor)
        x, y = self.spans[floor, COLUMN] % self.ground.size, self.spans[floor, COLUMN] // self.ground.size
        room = self.clearance.room_at(x + 0.5, y + 0.5)
        if room < self.radius - 0.75 or room > self.radius + 0.25:  # the rest of the cell cannot change that
            return room > self.radius
        for corner in range(4):
            self.corners[corner, ROOM] = self.clearance.room_at(x + (corner & 1), y + (corner >> 1))
            self.corners[corner, AWAY_X], self.corners[corner, AWAY_Y] = (
                self.clearance.away_x,
                self.clearance.away_y,
            )
        sides = (
            self.cross(0, 1, x, y)
            | self.cross(2, 3, x, y + 1)
            | self.cross(0, 2, x, y)
            | self.cross(1, 3, x + 1, y)
        )
        return sides < SHUT and (sides == OPEN or room >= self.radius)

    def cross(self, start: cython.int, end: cython.int, x: cython.double, y: cython.double) -> cython.int:
        """Whether the middle line crosses the side that runs from (x, y), and whether the body fits there."""
        east, north = self.corners[start, AWAY_X], self.corners[start, AWAY_Y]
        end_east, end_north = self.corners[end, AWAY_X], self.corners[end, AWAY_Y]
        eastward: cython.double = end - start == 1
        rising = east if eastward else north  # the room, from each end of the side towards the other
        falling = -end_east if eastward else -end_north
        cosine = east * end_east + north * end_north
        if cosine > 0.5 or rising + falling < 1e-3:
            return MISSES
        room, end_room = self.corners[start, ROOM], self.corners[end, ROOM]
        width: cython.double = eastward + room * east - end_room * end_east  # between their obstacles
        depth: cython.double = 1 - eastward + room * north - end_room * end_north
        if cosine < -0.7 and sqrt(width * width + depth * depth) < 2 * (self.radius - SLACK):
            return SHUT
        along: cython.double = min(max((end_room + falling - room) / (rising + falling), 0.0), 1.0)
        room = self.clearance.room_at(x + eastward * along, y + (1 - eastward) * along)
        return OPEN if room >= self.radius - 2 * SLACK else MISSES

    def open_if_useful(self, first: cython.int) -> None:
        """Every wedge between two obstacles has a few floors that fit. They would only add polygons."""
        self.group[0], self.states[first] = first, GROUPED
        count: cython.int = 1
        entrances: cython.int = 0
        leaves: cython.bint = False  # the grid, so that where it leads is unknown
        done: cython.int = 0
        while done < count:
            for direction in range(4):
                floor = self.floors[self.group[done], direction]
                if self.states[floor] == FITS:
                    self.group[count], self.states[floor], count = floor, GROUPED, count + 1
                elif floor and not self.is_well_inside(floor):
                    leaves = True
                elif self.floors[floor, GAP] == self.ground.clear and self.states[floor] != ENTRANCE:
                    entrances += 1
                    self.group[self.group.shape[0] - entrances], self.states[floor] = floor, ENTRANCE
            done += 1
        joins: cython.bint = entrances > 0 and not self.entrances_meet(entrances)
        if leaves or joins or (entrances > 0 and count > 8 * self.radius):
            for index in range(count):
                self.floors[self.group[index], GAP] = self.ground.clear

    def entrances_meet(self, entrances: cython.int) -> cython.bint:
        """Whether a short walk on the ground that was already clear leads from one to all the others."""
        self.walk[0] = self.group[self.group.shape[0] - 1]
        self.states[self.walk[0]] = WALKED
        count: cython.int = 1
        missing: cython.int = entrances - 1
        done: cython.int = 0
        for _ in range(2 * self.most_steps):
            reached = count if missing else done
            while done < reached:
                for direction in range(4):
                    floor = self.floors[self.walk[done], direction]
                    if (
                        self.floors[floor, GAP] == self.ground.clear
                        and self.states[floor] != WALKED
                        and self.is_well_inside(floor)
                    ):
                        missing -= self.states[floor] == ENTRANCE
                        self.walk[count], self.states[floor], count = floor, WALKED, count + 1
                done += 1
        for index in range(count):
            self.states[self.walk[index]] = UNTRIED
        for index in range(entrances):
            self.states[self.group[self.group.shape[0] - 1 - index]] = UNTRIED
        return missing == 0
