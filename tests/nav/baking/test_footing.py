"""Ground is what a foot can use, and a way is open if the body fits, wherever the cells fall."""

import numpy as np
import pytest

from support.solids import arrays, box, flipped, floor, level, quad, turned, wall_with_doorway
from swordplay.nav import bake

BODIES = {"human": {}, "small": {"profile": "small"}, "coarse": {"radius": 0.6, "height": 2, "cell": 0.3}}
RADII = {"human": 0.4, "small": 0.25, "coarse": 0.6}


def placements(shapes, points, count=8):
    """The same level and points, slid and turned across the cells and the corner of four tiles."""
    rng = np.random.default_rng(0)
    for degrees in [0, 0, 45, *rng.uniform(0, 360, count - 3)]:
        shift = np.append(rng.uniform(-0.6, 0.6, 2), 0)
        yield (
            arrays(turned(np.concatenate(shapes), degrees) + shift),
            turned(np.array(points, float), degrees) + shift,
        )


def crossings(shapes, goal_z=0, **options):
    return {
        bake(source, tile_cells=32, workers=1, **options).reachable(start, goal)
        for source, (start, goal) in placements(shapes, [(0, -2.4, 0), (0, 2.4, goal_z)])
    }


def banks(gap, far_z=0):
    return [floor(-3, -4, 3, -gap / 2), floor(-3, gap / 2, 3, 4, far_z)]


def pane(west, east):
    return quad((west, 0, 0), (east, 0, 0), (east, 0, 3), (west, 0, 3))


def steps(width):
    return [box(-width / 2, -1 + step / 4, width / 2, -0.75 + step / 4, (step + 1) / 4) for step in range(8)]


PASSAGES = {
    "doorway": lambda width: [floor(-3, -4, 3, 4), wall_with_doorway(width, reach=4)],
    "corridor": lambda width: [
        floor(-3, -4, 3, 4),
        box(-4, -1, -width / 2, 1, 3),
        box(width / 2, -1, 4, 1, 3),
    ],
    "gap between panes": lambda width: [floor(-3, -4, 3, 4), pane(-4, -width / 2), pane(width / 2, 4)],
    "plank": lambda width: [*banks(2), floor(-width / 2, -1, width / 2, 1)],
    "shelf": lambda width: [*banks(2), floor(-width / 2, -1, width / 2, 1), box(width / 2, -1, 3, 1, 3)],
    "stair": lambda width: [*banks(2, far_z=2), *steps(width)],
}


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("kind", PASSAGES)
@pytest.mark.parametrize(("spare", "opens"), [(-0.04, False), (0.03, True), (0.2, True)])
def test_pitfall_a_passage_opens_by_its_width(spare, opens, kind, body):
    shapes = PASSAGES[kind](2 * RADII[body] + spare)
    assert crossings(shapes, 2 * (kind == "stair"), **BODIES[body]) == {opens}


@pytest.mark.kernel
def test_a_doorway_with_no_whole_cell_to_spare_is_open():
    source = arrays(floor(0, -2, 3, 2), turned(wall_with_doorway(1.05, reach=3), 10) + np.array([1.4, 0, 0]))
    assert bake(source, radius=0.5, cell=0.25, tile_cells=16, workers=1).reachable((1.5, -1, 0), (1.5, 1, 0))


def test_a_tight_corridor_is_open_round_a_corner():
    walls = [
        box(-5, -1.5, -0.85, 0.85, 3),
        box(0, -1.5, 5, 0, 3),
        box(-5, 0.85, 1.5, 1.5, 3),
        box(2.35, 0, 5, 1.5, 3),
    ]
    assert crossings([floor(-4, -4, 4, 4), *walls]) == {True}


@pytest.mark.parametrize(("neck", "opens"), [(0.84, True), (0.74, False)])
def test_a_long_tight_corridor_is_measured_far_from_its_ends(neck, opens):
    walls = [box(-4, -7, -0.42, 7, 3), box(0.42, -7, 4, 7, 3), box(neck - 0.42, -0.3, 1, 0.3, 3)]
    middle = np.array([10, 10, 0])  # of a tile, so that the whole corridor is in it
    shapes = [floor(-3, -10, 3, 10), *walls]
    for (vertices, triangles), ends in placements(shapes, [(0, -9, 0), (0, 9, 0)], count=5):
        assert bake((vertices + middle, triangles)).reachable(*(ends + middle)) == opens


def test_two_obstacles_leave_a_way_by_the_width_between_them():
    for width, opens in (0.76, False), (0.84, True):
        mesh = bake(arrays(floor(-3, -4, 3, 4)))
        for side in -1, 1:
            mesh.add_obstacle((0.05 + side * (width / 2 + 2), 0, 0), (4, 1, 2))
        mesh.update()
        assert mesh.reachable((0, -3, 0), (0, 3, 0)) == opens


def bevelled_tile(x, y, side=2, width=0.1, depth=0.12):
    outer = [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]
    inner = [(a + width * np.sign(x + side / 2 - a), b + width * np.sign(y + side / 2 - b)) for a, b in outer]
    bevels = [
        quad((*outer[i - 1], -depth), (*outer[i], -depth), (*inner[i], 0), (*inner[i - 1], 0))
        for i in range(4)
    ]
    return np.concatenate([quad(*((*corner, 0) for corner in inner)), *bevels])


GRID = [(x, y) for x in range(-4, 4, 2) for y in range(-4, 4, 2)]
FLOORS = {
    "V grooves": [bevelled_tile(x, y) for x, y in GRID],
    "ridges": [bevelled_tile(x, y, depth=-0.12) for x, y in GRID],
    "open seams": [floor(x, y, x + 1.87, y + 1.87) for x, y in GRID],
    "slabs with deep joints": [box(x, y, x + 1.87, y + 1.87, 0, -2) for x, y in GRID],
    "planks": [box(-4, y, 4, y + 0.2, 0, -0.05) for y in np.arange(-4, 4, 0.33)],
    "a grate": [
        turned(box(-4, y, 4, y + 0.03, 0, -0.03), turn) for y in np.arange(-4, 4, 0.16) for turn in (0, 90)
    ],
}


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("kind", FLOORS)
def test_pitfall_a_floor_whose_gaps_a_foot_spans_is_whole_and_level(kind, body):
    for source, (start, goal) in placements(FLOORS[kind], [(-2.7, -2.7, 0), (2.7, 2.7, 0)], count=5):
        mesh = bake(source, tile_cells=32, workers=1, **BODIES[body])
        assert len(mesh.island_areas) == 1
        assert mesh.raycast(start, goal) is None
        heights = [mesh.height_at(point) for point in np.linspace(start, goal, 40)]
        assert heights == pytest.approx([0] * 40, abs=0.125 if kind == "ridges" else 0.03)


@pytest.mark.kernel
def test_a_gap_that_holds_a_whole_cell_is_bridged():
    source = arrays(floor(0, 0, 2, 1.49), floor(0, 1.71, 2, 3))
    assert len(bake(source, radius=0.3, cell=0.1, tile_cells=32, workers=1).island_areas) == 1


@pytest.mark.parametrize(("gap", "spanned"), [(0.1, True), (0.25, True), (0.33, False), (0.45, False)])
def test_a_gap_is_ground_by_its_width(gap, spanned):
    assert crossings(banks(gap)) == {spanned}


def test_a_thin_strip_of_blocked_ground_is_not_bridged():
    mesh = bake(level(floor(), block=box(-10, 0.02, 10, 0.1, 0.05)))
    assert not mesh.reachable((0, -3, 0), (0, 3, 0))


def test_a_gap_under_a_low_beam_is_not_bridged():
    assert crossings([*banks(0.24), box(-3, -0.01, 3, 0.01, 1.5, 1.4)]) == {False}


def test_the_kits_bevelled_floor_is_one_island(samples):
    from swordplay.nav.sources.reading import read_geometry

    tile = read_geometry(samples / "dungeon-kit/floor_tile_large.glb")
    tiles = [tile.vertices[tile.triangles] + np.array([4 * x, 4 * y, 0]) for x, y in np.ndindex(3, 3)]
    for source, _ in placements(tiles, [(0, 0, 0)], count=5):
        assert len(bake(source).island_areas) == 1


FAR = floor(-70, -70, 70, 70)
OPEN_GROUND = {
    "a sheet": [FAR],
    "a turned slab": [turned(box(-70, -70, 70, 70, 0.3, -5), 30)],
    "given twice, under a sky": [FAR, FAR, flipped(box(-80, -80, 80, 80, 50, -50)[:2])],
    "a thin wall": [FAR, pane(-25, 25) + np.array([0, 30, 0])],
    "a hole": [
        floor(-70, -70, 70, 30),
        floor(-70, 31, 70, 70),
        floor(-70, 30, 30, 31),
        floor(31, 30, 70, 31),
    ],
    "a low ceiling": [FAR, flipped(floor(-45, -45, 45, 45, 1.5))],
    "two storeys": [FAR, floor(-45, -45, 45, 45, 4)],
    "a solid": [FAR, box(-45, -45, 45, 45, 4)],
}


@pytest.mark.parametrize("kind", OPEN_GROUND)
def test_tiles_of_open_ground_are_what_their_cells_would_give(kind):
    """A speck in the sky over each tile makes it go the long way."""
    centres = np.arange(-4, 4) * 32 * 0.5 + 8
    specks = [floor(x, y, x + 0.01, y + 0.01, 30) for x in centres for y in centres]
    quick, full = (bake(arrays(*OPEN_GROUND[kind], *more), cell=0.5, tile_cells=32) for more in ([], specks))
    assert quick.island_areas == pytest.approx(full.island_areas)
    assert quick.polygon_count == full.polygon_count


@pytest.mark.kernel
def test_open_ground_keeps_its_area_and_height_and_takes_obstacles():
    mesh = bake(
        level(floor(0, 0, 1, 1), mud=floor(-2, -2, 6, 6, 1.5)),
        radius=0.25,
        cell=0.25,
        tile_cells=16,
        focus=((2, 2, 0), 1),
    )
    assert (mesh.area, mesh.area_at((2, 2, 1.5)), mesh.height_at((2, 2, 1.5))) == (16, "mud", 1.5)
    mesh.add_obstacle((2, 2, 1.5), (1, 1, 1))
    mesh.update()
    assert mesh.area < 15
