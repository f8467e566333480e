"""Where a bake puts ground, and at what height."""

import random
from itertools import pairwise

import numpy as np
import pytest

from support.solids import COARSE, arrays, box, flipped, floor, level, quad, stairs, turned, wall_with_doorway
from swordplay.nav import bake


def ramp(degrees, length=4):
    """Up along +Y from y = 0, to a landing."""
    top = length * np.tan(np.radians(degrees))
    slope = quad((-2, 0, 0), (2, 0, 0), (2, length, top), (-2, length, top))
    return np.concatenate([slope, floor(-2, length, 2, length + 4, top)]), (0, length + 2, top)


def heights_over(mesh, x, y, levels):
    return {round(z, 2) for level in levels if (z := mesh.height_at((x, y, level))) is not None}


@pytest.mark.kernel
def test_a_floor_is_ground_to_within_a_radius_of_its_edge():
    mesh = bake(arrays(floor(0, 0, 6, 5, z=1.5)), **COARSE)
    corners = np.concatenate(mesh.polygons())
    assert corners.min(axis=0) == pytest.approx((0.75, 0.75, 1.5))
    assert corners.max(axis=0) == pytest.approx((5.25, 4.25, 1.5))
    assert len(mesh.island_areas) == 1


@pytest.mark.parametrize(("slope", "climbs"), [(30, False), (34.9, False), (35, True), (60, True)])
def test_a_ramp_is_walkable_up_to_the_slope(slope, climbs):
    shape, top = ramp(35)
    assert bake(arrays(floor(), shape), slope=slope).reachable((0, -3, 0), top) == climbs


def test_a_ramp_needs_no_climb():
    shape, top = ramp(40)
    assert bake(arrays(floor(), shape), climb=0).reachable((0, -3, 0), top)


@pytest.mark.parametrize("degrees", [0.2, 0.5, 1, 20])
def test_tiles_join_on_a_gentle_slope_with_no_climb(degrees):
    ground = floor()
    ground[..., 2] = ground[..., 0] * np.tan(np.radians(degrees))
    assert len(bake(arrays(ground), climb=0, tile_cells=16, cell_height=0.3).island_areas) == 1


@pytest.mark.parametrize(("step", "climbs"), [(0.3, True), (0.4, True), (0.42, False)])
def test_a_step_is_taken_up_to_the_climb(step, climbs):
    mesh = bake(arrays(floor(), box(-3, -3, 3, 3, step)), climb=0.4)
    assert mesh.reachable((-6, 0, 0), (0, 0, step)) == climbs


@pytest.mark.parametrize("heading", [0, 17, 45])
@pytest.mark.parametrize(("rise", "run"), [(0.18, 0.28), (0.25, 0.5), (0.4, 0.45)])
def test_feet_stay_on_each_tread_of_a_staircase(rise, run, heading):
    mesh = bake(arrays(floor(), turned(stairs(8, rise, run), heading)), cell_height=0.1)
    treads = turned(np.array([(0, (step + 0.5) * run, (step + 1) * rise) for step in range(8)]), heading)
    assert mesh.reachable(turned(np.array((0, -2, 0)), heading), treads[-1])
    assert [mesh.height_at(tread) for tread in treads] == pytest.approx(treads[:, 2], abs=0.1)


def test_stairs_whose_two_steps_pass_the_climb_are_walkable():
    mesh = bake(arrays(floor(), stairs(6, 0.5, 0.5)), radius=0.6, climb=0.9, cell=0.3)
    assert mesh.reachable((0, -2, 0), (0, 5, 3))


@pytest.mark.parametrize("name", ["undulating", "dungeon"])
def test_heights_follow_rough_ground_to_within_the_cell_height(samples, name):
    mesh, rng = bake(samples / f"levels/{name}.obj", cell=0.3, cell_height=0.2), random.Random(1)
    for _ in range(500):
        x, y, z = mesh.random_point(rng)
        assert mesh.sight.cast((x, y, z + 0.2), (x, y, z - 0.2)) is not None


def test_a_hillside_of_great_height_keeps_its_heights_in_one_tile():
    shape, _ = ramp(80, length=18)
    mesh = bake(arrays(shape), slope=81, height=3)
    assert mesh.height_at((0, 16, 90)) == pytest.approx(16 * np.tan(np.radians(80)), abs=0.02)


@pytest.mark.kernel
def test_stacked_floors_are_each_ground():
    mesh = bake(arrays(*(floor(0, 0, 3, 3, z) for z in (0, 2.5, 5))), **COARSE)
    assert heights_over(mesh, 1.5, 1.5, (0, 2.5, 5)) == {0, 2.5, 5}


def test_a_tower_with_more_floors_than_the_working_memory_expects_bakes():
    mesh = bake(arrays(*(floor(0, 0, 8, 8, 3 * storey) for storey in range(60))), **COARSE)
    assert len(mesh.island_areas) == 60


@pytest.mark.parametrize(("headroom", "passes"), [(1.75, False), (1.8, True)])
def test_a_lintel_must_clear_the_body(headroom, passes):
    mesh = bake(arrays(floor(), wall_with_doorway(2, headroom)), height=1.8)
    assert mesh.reachable((0, -4, 0), (0, 4, 0)) == passes


@pytest.mark.parametrize("shift", [0, 0.03, 0.07, 0.12])
@pytest.mark.parametrize(("width", "passes"), [(0.75, False), (1.0, True)])
def test_the_default_body_passes_a_metre_wide_doorway_wherever_the_cells_fall(width, passes, shift):
    mesh = bake(arrays(floor(), wall_with_doorway(width, reach=11) + np.array([shift, 0, 0])))
    assert mesh.reachable((0, -4, 0), (0, 4, 0)) == passes


@pytest.mark.parametrize("heading", [0, 30, 45, 90])
def test_a_wall_with_no_thickness_stops_a_body(heading):
    wall = turned(quad((-20, 0, 0), (20, 0, 0), (20, 0, 3), (-20, 0, 3)), heading)
    start, goal = turned(np.array([(0, -3, 0), (0, 3, 0)]), heading)
    assert not bake(arrays(floor(), wall), radius=0).reachable(start, goal)


def test_a_wall_does_not_narrow_the_storey_above_it():
    mesh = bake(arrays(floor(), box(-10, -0.2, 10, 0.2, 2.9), floor(z=3)))
    assert mesh.raycast((0, -5, 3), (0, 5, 3)) is None
    assert not mesh.reachable((0, -5, 0), (0, 5, 0))


def test_a_level_far_from_the_origin_bakes_alike():
    shapes = np.concatenate([floor(), box(-2, -2, 2, 2, 4), stairs(4, 0.25, 0.5) + np.array([6, 0, 0])])
    near, far = (bake(arrays(shapes + offset), **COARSE) for offset in (0, np.array([-9e5, 9e5, -9e5])))
    assert far.island_areas == pytest.approx(near.island_areas)


def careless(shape, wrong):
    shape = shape.copy()
    shape[wrong] = flipped(shape[wrong])
    return shape


def two_sided(shape):
    return np.concatenate([shape, flipped(shape)])


CUBE = box(-2, -2, 2, 2, 4)
_SPLIT_LID = [floor(-2, -2, 0.5, 2, 4), floor(0.5, -2, 2, 0, 4), floor(0.5, 0, 2, 2, 4)]
SOLIDS = {
    "closed": CUBE,
    "turned": turned(CUBE, 30),
    "with no base": CUBE[:-2],
    "sunk into the floor": box(-2, -2, 2, 2, 3, -1),
    "with T-junctions": np.concatenate([*_SPLIT_LID, CUBE[2:]]),
    "given twice": np.concatenate([CUBE, CUBE]),
    "of two halves": np.concatenate([box(-2, -2, 0, 2, 4), box(0, -2, 2, 2, 4)]),
    "with a beam through it": np.concatenate([CUBE, box(-5, -1, 5, 1, 3, 2.5)]),
    "with a ramp to its edge": np.concatenate([CUBE, quad((-2, -8, 0), (2, -8, 0), (2, -2, 4), (-2, -2, 4))]),
    "under a sky": np.concatenate([CUBE, flipped(box(-30, -30, 30, 30, 30, -30))]),
    "with a flipped side": careless(CUBE, [2, 3]),
    "with a flipped triangle": careless(CUBE, [5]),
    "with a flipped base": careless(CUBE, [10, 11]),
    "with only its top the right way": careless(CUBE, slice(2, None)),
    "careless, sunk and turned": turned(careless(box(-2, -2, 2, 2, 3, -1), [2, 3, 6, 7, 10, 11]), 30),
    "careless with T-junctions": careless(np.concatenate([*_SPLIT_LID, CUBE[2:]]), [6, 7]),
    "two-sided": two_sided(CUBE),
    "two-sided with no base": two_sided(CUBE[:-2]),
    "two-sided with other diagonals": np.concatenate([CUBE, CUBE * (-1, 1, 1)]),
}


@pytest.mark.parametrize("kind", SOLIDS)
def test_pitfall_there_is_no_path_snap_or_spawn_inside_a_cube_on_a_floor(kind):
    mesh, rng = bake(arrays(floor(), SOLIDS[kind])), random.Random(0)
    assert mesh.nearest_point((0, 0, 0), within=1.9) is None
    assert mesh.height_at((0, 0, 3)) == pytest.approx(SOLIDS[kind][0, 0, 2])  # its top is still ground
    assert mesh.find_path((6, 0, 0), (0, 0, 0)).status != "complete"
    assert all(
        np.hypot(x, y) > 2 or z > 3 for x, y, z in (mesh.random_point(rng, (6, 0, 0)) for _ in range(50))
    )


_TILES = [floor(x, y, x + 4, y + 4) for x in range(-10, 10, 4) for y in range(-10, 10, 4)]
_RAMP = quad((10, -2, 0), (14, -2, -2), (14, 2, -2), (10, 2, 0))


@pytest.mark.parametrize("ramp", [[], [_RAMP]], ids=["level", "with a ramp down"])
@pytest.mark.parametrize(
    "kind", ["closed", "with no base", "with a flipped side", "with a flipped base", "two-sided"]
)
def test_a_cube_whose_base_shares_its_edges_with_the_floor_is_solid(kind, ramp):
    faces = np.random.default_rng(0).permutation(np.concatenate([*_TILES, *ramp, SOLIDS[kind]]))
    mesh = bake(arrays(faces), cell=0.3)
    assert mesh.nearest_point((0, 0, 0), within=1.9) is None
    assert mesh.height_at((4, 0, 0)) == 0


@pytest.mark.parametrize(
    "kind", ["closed", "with no base", "with a flipped side", "two-sided", "two-sided with no base"]
)
def test_a_cube_whose_base_shares_its_edges_with_solid_slabs_is_solid(kind):
    slabs = [box(x, y, x + 4, y + 4, 0, -0.3) for x in range(-10, 10, 4) for y in range(-10, 10, 4)]
    for seed in range(3):
        mesh = bake(
            arrays(np.random.default_rng(seed).permutation(np.concatenate([*slabs, SOLIDS[kind]]))), cell=0.3
        )
        assert mesh.nearest_point((0, 0, 0), within=1.9) is None
        assert mesh.height_at((4, 0, 0)) == 0


@pytest.mark.parametrize("heights", [(0, 3, 3.3, 6.3), (0, 0.3, 3.3, 3.6, 6.6)])
def test_blocks_with_slabs_between_them_have_ground_only_on_top(heights):
    blocks = [
        box(x, y, x + 3, y + 3, top, z) for x in (0, 3, 6) for y in (0, 3) for z, top in pairwise(heights)
    ]
    faces = np.random.default_rng(1).permutation(np.concatenate([floor(-6, -6, 15, 15), *blocks]))
    assert len(bake(arrays(faces), cell=0.3).island_areas) == 2


def test_a_tilted_cube_whose_open_base_is_buried_is_solid():
    cube = CUBE[:-2] + np.outer(CUBE[:-2, :, 0] * 0.15 - 0.35, (0, 0, 1)).reshape(-1, 3, 3)
    assert bake(arrays(floor(), cube), cell=0.3).nearest_point((0, 0, 0), within=1.9) is None


@pytest.mark.parametrize("seed", range(3))
def test_stacked_blocks_have_ground_only_on_top(seed):
    blocks = [
        box(x, y, x + 3, y + 3, z + 3, z) for x in (0, 3, 6) for y in (0, 3) for z in range(0, 9 - x, 3)
    ]
    faces = np.random.default_rng(seed).permutation(np.concatenate([floor(-6, -6, 15, 15), *blocks]))
    assert len(bake(arrays(faces), cell=0.3).island_areas) == 4


def test_a_fighter_spawned_inside_a_cube_stands_outside_it(make_world):
    fighter = make_world(arrays(floor(), CUBE)).spawn("soldier", (1, 0, 0))
    assert max(abs(fighter.pos[0]), abs(fighter.pos[1])) > 2 or fighter.pos[2] == pytest.approx(4)


@pytest.mark.kernel
def test_a_sealed_room_is_ground_but_a_crate_in_it_is_not():
    mesh = bake(arrays(flipped(box(0, 0, 7, 3, 5)), box(4, 0.2, 6.8, 2.8, 3)), **COARSE)
    assert mesh.height_at((2, 1.5, 0)) == 0
    assert heights_over(mesh, 5.4, 1.5, (0, 3)) == {3}


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(2))
def test_a_cube_is_solid_however_its_sides_are_wound_and_ordered(seed):
    rng = np.random.default_rng(seed)
    cube = two_sided(CUBE) if seed else careless(CUBE, 2 + np.flatnonzero(rng.random(10) < 0.5))
    mesh = bake(arrays(floor(-3, -3, 3, 3), rng.permutation(cube)), **COARSE)
    assert heights_over(mesh, 0, 0, (0, 4)) == {4}


_ROOM = box(-4, -4, 4, 4, 4)
ROOMS = {
    "two-sided and the whole level": [two_sided(_ROOM)],
    "careless and the whole level": [careless(_ROOM, slice(4, None))],
    "round a floor of its own": [two_sided(_ROOM[:-2]), floor(-4.2, -4.2, 4.2, 4.2)],
    "under a dome": [two_sided(_ROOM), flipped(box(-30, -30, 30, 30, 30)[:-2])],
    "in a sky box": [two_sided(_ROOM), flipped(box(-30, -30, 30, 30, 30, -30))],
    "with a crate in it": [floor(), two_sided(_ROOM), box(2, 2, 3, 3, 1)],
    "facing inward": [floor(), flipped(_ROOM)],
    "facing inward but for a wall": [floor(), careless(flipped(_ROOM), [2, 3])],
    "with an open side": [floor(), two_sided(np.delete(_ROOM, [2, 3], axis=0))],
    "with no roof": [floor(), two_sided(_ROOM[2:])],
    "as wide as a hall": [floor(-20, -20, 20, 20), two_sided(box(-6, -6, 6, 6, 4))],
}


@pytest.mark.filterwarnings("ignore:.*little walkable ground")  # under the dome
@pytest.mark.parametrize("kind", ROOMS)
def test_a_carelessly_wound_room_keeps_its_floor(kind):
    assert bake(arrays(*ROOMS[kind])).height_at((0, 0, 0)) == 0


def test_a_careless_cube_in_a_careless_hall_is_solid_and_the_hall_is_not():
    mesh = bake(arrays(two_sided(box(-9, -9, 9, 9, 8)), careless(CUBE, [2, 3])))
    assert (mesh.height_at((0, 0, 0)), mesh.height_at((6, 0, 0))) == (4, 0)


def test_each_of_many_two_sided_props_is_judged_by_its_own_surroundings():
    places = [np.array([x, y, 0]) for x in range(-30, 31, 15) for y in (-8, 8)]
    mesh = bake(
        arrays(floor(-40, -15, 40, 15), box(0.5, 8.5, 1, 9, 1), *(two_sided(CUBE) + at for at in places)),
        cell=0.3,
    )
    assert [at.tolist() for at in places if mesh.height_at(np.subtract(at, (0.5, 0.5, 0))) == 0] == [
        [0, 8, 0]
    ]


def test_a_two_sided_prop_is_solid_though_some_of_its_triangles_have_no_area():
    """As at the poles of a turned shape. They are not things that it holds."""
    collapsed = np.array([[(-2, -2, 4), (2, -2, 4), (2, -2, 4)]], float)
    assert bake(arrays(floor(), two_sided(CUBE), collapsed), cell=0.3).height_at((0, 0, 0)) == 4


def test_the_two_sides_of_a_face_keep_their_own_areas():
    mesh = bake(level(flipped(floor()), mud=floor()), cell=0.3)
    assert mesh.area_at((0, 0, 0)) == "mud"


@pytest.mark.kernel
def test_a_two_sided_sheet_is_ground_whichever_side_comes_first():
    sheet, _ = ramp(20)
    for faces in two_sided(sheet), two_sided(flipped(sheet)):
        assert bake(arrays(faces), **COARSE).area == bake(arrays(sheet), **COARSE).area


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_the_triangles_does_not_change_the_mesh(seed):
    """Two that follow each other may be filled as one rectangle."""
    rng = np.random.default_rng(seed)
    sizes = rng.uniform((-8, -8, 0.2, 0.2, 0.1, 0), (6, 6, 4, 4, 3, 2), (12, 6))
    blocks = [box(x, y, x + wide, y + deep, z + tall, z) for x, y, wide, deep, tall, z in sizes]
    faces = np.concatenate([floor(), *(turned(block, rng.choice([0, 25])) for block in blocks)])
    ordered, shuffled = (bake(arrays(each), cell=0.3) for each in (faces, rng.permutation(faces)))
    assert ordered.baked.checksum == shuffled.baked.checksum


def test_a_level_that_barely_enters_its_outer_tiles_has_ground_in_them():
    mesh = bake(arrays(floor(-0.6, -0.6, 4.6, 4.6)), radius=0.25, cell=0.25, tile_cells=16)
    assert {mesh.height_at((x, y, 0)) for x, y in [(-0.1, 2), (4.1, 2), (2, -0.1), (2, 4.1)]} == {0}


def test_a_cave_within_a_solid_is_ground():
    mesh = bake(arrays(box(-6, -6, 6, 6, 8, -2), flipped(box(-4, -4, 4, 4, 4))))
    assert heights_over(mesh, 0, 0, (0, 8)) == {0, 8}


def test_ground_under_an_open_roof_or_a_floating_slab_stays():
    mesh = bake(arrays(floor(), floor(-8, -3, -2, 3, 3), box(2, -3, 8, 3, 3.5, 3)))
    assert mesh.raycast((-9, 0, 0), (9, 0, 0)) is None


@pytest.mark.kernel
def test_tags_make_areas():
    mesh = bake(level(floor(0, 0, 7, 3), mud=floor(2, 0, 4, 3), water=floor(5, 0, 7, 3, 0.3)), **COARSE)
    assert [mesh.area_at((x, 1.5, 0)) for x in (1, 3, 4.5, 6)] == ["ground", "mud", "ground", "water"]


def test_water_is_walked_on_its_bed_and_is_dry_on_a_bridge():
    mesh = bake(level(floor(z=-3), box(-10, -1, 10, 1, 1, 0.8), water=floor()))
    assert (mesh.area_at((0, 5, -3)), mesh.height_at((0, 5, -1))) == ("water", -3)
    assert mesh.area_at((0, 0, 1)) == "ground"
    assert mesh.sight.clear((0, 5, 1), (0, 5, -2))


def test_water_with_no_bed_is_swum_at_its_surface():
    mesh = bake(level(floor(east=-2), floor(west=2), water=flipped(floor(-2, -10, 2, 10, -0.1))))
    assert mesh.reachable((-5, 0, 0), (5, 0, 0))
    assert not mesh.reachable((-5, 0, 0), (5, 0, 0), speeds={"water": 0})


@pytest.mark.parametrize("top", [0, 0.1, 3])
def test_blocking_geometry_is_neither_stood_on_nor_crossed(top):
    mesh = bake(level(floor(), block=box(-10, -2, 10, 2, top)))
    assert mesh.height_at((0, 0, top)) is None
    assert not mesh.reachable((0, -5, 0), (0, 5, 0))


def test_a_path_has_no_kink_where_it_crosses_tiles():
    mesh = bake(arrays(turned(floor(-20, -20, 20, 20), 20)), tile_cells=16)
    assert len(mesh.find_path((-15, -11, 0), (14, 12.3, 0)).points) == 2
