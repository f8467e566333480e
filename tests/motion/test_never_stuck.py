"""Walkers never stick on ground that the baker gave them, whatever the level and their size."""

import math
from random import Random

import numpy as np
import pytest

from support.motion import Yard, baked, box, closest_gap, floor, level_of
from swordplay.nav import bake
from swordplay.nav.settings import profile_for

BODIES = [(0.2, 0.7), (0.35, 1.8), (0.45, 1.9), (0.6, 2.2), (1.0, 3.0)]  # radius and height


def stair(width, rise, run, steps):
    """It climbs north from y = 0 to a landing."""
    treads = [
        box(-width / 2, run * step / steps, width / 2, run, high=rise * (step + 1) / steps)
        for step in range(steps)
    ]
    return [*treads, box(-4, run, 4, run + 5, high=rise)]


def obstacle_course(rng, radius, height):
    """A stair or a ramp, a doorway and low ledges, turned and slid across the baker's grid."""
    rise, width = rng.uniform(0.5, 1.4) * height, rng.choice([2.4, 2.6, 3, 5]) * radius
    run, door, opening = rise * rng.uniform(1, 2.5), rng.uniform(-4, 4), rng.uniform(1.15, 2.5) * radius
    ramp = rng.random() < 0.3
    boxes = stair(width, rise, run, 1 if ramp else math.ceil(rise / (rng.uniform(0.07, 0.16) * height)))
    thickness = rng.choice([0.1, 0.5, 2])
    boxes += [
        box(-10, -5 - thickness, door - opening, -5, high=4),
        box(door + opening, -5 - thickness, 10, -5, high=4),
    ]
    for _ in range(4):
        x, y = rng.uniform(-9, 7), rng.uniform(-13, 3)
        boxes.append(
            box(x, y, x + rng.uniform(0.3, 3), y + rng.uniform(0.3, 3), high=rng.uniform(0.05, 0.3) * height)
        )
    vertices, triangles = level_of(*boxes, floor(-10, -13, 10, run + 6))
    if ramp:
        vertices[:8, 2] *= vertices[:8, 1] > 0
    turned = (vertices[:, 0] + 1j * vertices[:, 1]) * np.exp(1j * rng.choice([0, rng.uniform(0, 7)]))
    vertices[:, 0], vertices[:, 1] = turned.real + rng.random(), turned.imag + rng.random()
    return vertices, triangles


def walk(yard, mover, goal):
    """Make the trip alone, and check that it is as quick as its path is long."""
    path, start, yard.events[:] = yard.mesh.find_path(yard.at(mover), goal), yard.clock.now, []
    mover.go_to(goal)
    yard.finish(mover)
    assert yard.kinds() == ["arrived" if path.status == "complete" else "fell-short"]
    assert yard.clock.now - start < 1.25 * path.length / mover.max_speed + (
        1.5 if yard.motion.settings.smooth else 0.3
    )
    assert path.status != "complete" or math.dist(yard.at(mover), goal) < 1


@pytest.mark.parametrize("seed", range(15))
def test_a_walker_of_any_size_goes_straight_through_stairs_ramps_ledges_and_doorways(seed):
    rng = Random(seed)
    radius, height = BODIES[seed % len(BODIES)]
    mesh = bake(obstacle_course(rng, radius, height), profile=profile_for(radius, height), workers=1)
    yard = Yard(mesh, smooth=seed % 3 == 2)
    mover = yard.add(*mesh.random_point(rng), radius=radius, height=height, speed=rng.uniform(2, 7))
    highest = max(
        (polygon.mean(axis=0) for polygon in mesh.polygons()), key=lambda middle: (middle[2] < 3.9, middle[2])
    )
    for trip in range(12):
        walk(yard, mover, mesh.random_point(rng) if trip % 3 else tuple(highest))


@pytest.mark.parametrize("offset", [0, 0.04, 0.09])
@pytest.mark.parametrize("steps", [8, 10])
def test_a_walker_turns_from_an_open_floor_onto_a_steep_stair_one_metre_wide(steps, offset):
    vertices, triangles = level_of(floor(-10, -10, 10, 10), *stair(1, 2, 2, steps))
    yard = Yard(bake((vertices + offset, triangles), workers=1))
    for angle in range(0, 181, 15):
        start = 5 * math.cos(math.radians(angle)), 1 - 5 * math.sin(math.radians(angle))
        mover = yard.add(*start, radius=0.35)
        walk(yard, mover, (0, 5, 2))
        assert yard.kinds() == ["arrived"]
        yard.remove(mover)


@pytest.mark.parametrize(("width", "columns", "rows"), [(4, 3, 7), (4, 2, 10), (3, 2, 5)])
def test_wide_bodies_that_swap_places_in_a_corridor_all_arrive(width, columns, rows):
    half = width / 2
    walls = box(-40, half, 40, half + 1), box(-40, -half - 1, 40, -half)
    yard = Yard(bake(level_of(floor(-40, -4, 40, 4), *walls), profile=profile_for(0.6, 2), workers=1))
    places = [
        (10 + 1.5 * row, 1.23 * (column - (columns - 1) / 2)) for row, column in np.ndindex(rows, columns)
    ]
    movers = [yard.add(side * x, y, radius=0.6) for side in (-1, 1) for x, y in places]
    for mover in movers:
        mover.go_to(np.multiply(yard.at(mover), (-1, 1, 1)))
    yard.finish(*movers, limit=50)
    assert len(yard.of_kind("arrived")) == len(movers)
    yard.run(1)
    assert closest_gap(yard.bodies) > -0.05


@pytest.mark.parametrize("sides", [(-1,), (-1, 1)])
def test_nobody_falls_short_in_a_crush_at_a_door(sides):
    yard = Yard(baked(floor(-15, -8, 15, 8), box(-0.2, 0.6, 0.2, 8), box(-0.2, -8, 0.2, -0.6)))
    places = [(3 + row, column - 3.5) for row, column in np.ndindex(8 // len(sides), 8)]
    movers = [yard.add(side * x, y) for side in sides for x, y in places]
    for mover in movers:
        mover.go_to(np.multiply(yard.at(mover), (-1, 1, 1)))
    yard.finish(*movers, limit=70)
    assert len(yard.of_kind("arrived")) == len(movers)
