import math
from collections import Counter
from random import Random

import numpy as np
import pytest
from panda3d.core import LPoint3f

from support.plans import covered, drawn, samples_along
from support.yards import box, level, yard
from swordplay import nav
from swordplay.core.errors import SwordplayError

ROOM = (
    "......",
    "..##..",
    "..##..",
    "~~...D",
)
INSIDE = (0.5, 1.5, 0)


@pytest.fixture(scope="module")
def room():
    return drawn(*ROOM)


@pytest.mark.kernel
def test_the_nearest_point_is_found_at_any_distance_unless_limited(room):
    assert room.nearest_point((2.2, 2, 1)) == (2, 2, 0)
    assert room.nearest_point((1000, -500, 70)) == (6, 0, 0)
    assert room.nearest_point((8, 2, 0), within=1.9) is None
    assert room.nearest_point((0.5, 0.2, 0), speeds={"water": 0}) == (0.5, 1, 0)


def test_the_nearest_point_is_no_farther_than_any_square():
    rng = np.random.default_rng(2)
    ground = rng.random((20, 20)) < 0.1
    mesh = drawn(*("".join(row) for row in np.where(ground, ".", "#")[::-1]))
    squares = np.argwhere(ground)[:, ::-1]
    for place in rng.uniform(-10, 30, (200, 2)):
        least = np.linalg.norm(place - np.clip(place, squares, squares + 1), axis=1).min()
        assert math.dist(mesh.nearest_point((*place, 0))[:2], place) == pytest.approx(least)


def test_heights_and_areas_are_none_off_the_mesh(room):
    assert [room.height_at(place) for place in [(1, 2, 40), (3, 2, 0), (-0.1, 2, 0)]] == [0, None, None]
    places = [INSIDE, (0.5, 0.5, 0), (5.5, 0.5, 0), (9, 9, 0)]
    assert [room.area_at(place) for place in places] == ["ground", "water", "door", None]


@pytest.mark.kernel
def test_a_raycast_says_where_it_met_a_wall_and_which_way_that_faces(room):
    hit = room.raycast(INSIDE, (5.5, 1.5, 0))
    assert (hit.fraction, hit.point, hit.normal) == (pytest.approx(0.3), (2, 1.5, 0), (-1, 0, 0))
    assert room.raycast(INSIDE, (1.5, 3.5, 0)) is None
    assert room.raycast(INSIDE, (0.5, 0.5, 0), speeds={"water": 0}).point == (0.5, 1, 0)


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("start", "end"), [((0, 3, 0), (6, 3, 0)), ((1, 2, 0), (3, 4, 0)), ((2, 3, 0), (2, 1, 0))]
)
def test_a_raycast_may_graze_a_wall_or_a_corner(room, start, end):
    assert room.raycast(start, end) is None
    assert room.raycast(end, start) is None


def test_a_raycast_stops_exactly_where_the_ground_does(room):
    rng = Random(3)
    for _ in range(60):
        start, end = np.array(room.random_point(rng)), np.array((rng.uniform(-1, 7), rng.uniform(-1, 5), 0))
        hit = room.raycast(start, end)
        assert covered(room, samples_along([start, hit.point if hit else end])[:, :2]).all()
        assert not (hit and covered(room, (hit.point + 1e-4 * (end - start))[None, :2]).any())


@pytest.mark.kernel
def test_a_move_slides_along_a_wall_and_comes_to_rest_in_a_corner(room):
    assert room.move_along_surface(INSIDE, (1.5, 2.5, 9)) == (1.5, 2.5, 0)
    assert room.move_along_surface(INSIDE, (2.5, 2.5, 0)) == pytest.approx((2, 2.5, 0))
    assert room.move_along_surface(INSIDE, (-3, 9, 0)) == pytest.approx((0, 4, 0))


def test_a_long_random_walk_never_leaves_the_mesh(room):
    rng, places = Random(5), [INSIDE]
    for _ in range(2000):
        x, y, _ = places[-1]
        places.append(room.move_along_surface(places[-1], (x + rng.gauss(0, 2), y + rng.gauss(0, 2), 0)))
    assert covered(room, np.array(places)[:, :2]).all()
    assert len({(int(x), int(y)) for x, y, _ in places}) >= 20


def test_random_points_spread_evenly_over_the_largest_island():
    mesh, rng = drawn("..#...."), Random(6)
    counts = Counter(int(mesh.random_point(rng)[0]) for _ in range(2000))
    assert sorted(counts) == [3, 4, 5, 6]
    assert all(420 < count < 580 for count in counts.values())


def test_a_random_point_near_a_place_can_be_reached_from_it():
    mesh, rng, centre = drawn(*["...#" + "." * 30] * 30), Random(7), (2.5, 15, 0)
    points = {mesh.random_point(rng, centre, 3) for _ in range(100)}
    assert len(points) == 100
    assert all(point[0] <= 3 and math.dist(point, centre) <= 3 for point in points)
    assert mesh.random_point(rng, centre, 0) == centre
    assert mesh.random_point(Random(1), centre) == mesh.random_point(Random(1), centre)


def test_a_mesh_measures_its_islands():
    mesh = drawn("..#....#.")
    assert (mesh.polygon_count, mesh.area, mesh.island_areas) == (7, 7, [4, 2, 1])


def test_a_mesh_with_no_ground_answers_every_query():
    mesh = drawn("#")
    assert (mesh.area, mesh.polygons(), mesh.find_path(INSIDE, INSIDE).status) == (0, [], "failed")
    assert mesh.nearest_point(INSIDE) is mesh.height_at(INSIDE) is mesh.area_at(INSIDE) is None
    assert not mesh.reachable(INSIDE, INSIDE)
    with pytest.raises(SwordplayError, match="no ground"):
        mesh.random_point(Random(0))
    with pytest.raises(SwordplayError, match="no ground"):
        mesh.raycast(INSIDE, INSIDE)


@pytest.mark.parametrize(
    "start",
    [
        [1, 2, 0],
        LPoint3f(1, 2, 0),
        np.array([1, 2, 0]),
        np.float32([1, 2, 0]),
        np.array([1.0, 9, 2, 9, 0])[::2],
    ],
)
def test_a_point_is_any_three_numbers(room, start):
    assert room.find_path(start, INSIDE).start == room.find_paths([start], [INSIDE])[0].start == (1, 2, 0)


@pytest.mark.parametrize(
    "bad",
    [
        (math.nan, 0, 0),
        (0, math.inf, 0),
        (0, 0, 1e300),
        (10**400, 0, 0),
        (1, 2),
        (1, 2, 3, 4),
        None,
        "xyz",
        3,
    ],
)
def test_a_bad_point_is_refused_by_every_query(room, bad):
    for query in room.find_path, room.reachable, room.raycast, room.move_along_surface, room.sight.clear:
        for ends in (bad, INSIDE), (INSIDE, bad):
            with pytest.raises(SwordplayError, match="three finite numbers"):
                query(*ends)
    for query in room.nearest_point, room.height_at, room.area_at:
        with pytest.raises(SwordplayError, match="three finite numbers"):
            query(bad)
    with pytest.raises(SwordplayError, match="goals"):
        room.find_paths([INSIDE] * 2, [INSIDE, bad])


@pytest.mark.parametrize("option", ["max_range", "goal_margin"])
@pytest.mark.parametrize("value", [-1, math.nan, "far", np.ones(2)])
def test_a_bad_distance_is_refused(room, option, value):
    with pytest.raises(SwordplayError, match=option):
        room.find_path(INSIDE, INSIDE, **{option: value})


def test_batches_of_different_lengths_are_refused(room):
    with pytest.raises(SwordplayError, match="2 starts but 3 goals"):
        room.find_paths([INSIDE] * 2, [INSIDE] * 3)


def test_queries_tell_a_deck_from_the_floor_beneath_it():
    mesh = nav.bake(yard())
    below, above = (-3, 5, 0.4), (-3, 5, 2.2)
    assert (mesh.height_at(below), mesh.height_at(above)) == pytest.approx((0, 3), abs=0.02)
    assert mesh.height_at((-6, 0, 9)) == pytest.approx(1.5, abs=0.05)
    assert mesh.raycast(below, (2, 5, 0)) is None
    assert mesh.raycast(above, (2, 5, 3)).normal == pytest.approx((-1, 0, 0), abs=0.1)
    assert mesh.move_along_surface((-6, -4, 0), (-6, 5, 0)) == pytest.approx((-6, 5, 3), abs=0.02)
    assert mesh.find_path(below, above).points[:, 1].min() < -1.5  # by the foot of the ramp


def test_costs_priced_before_a_rebake_serve_the_areas_that_it_brings():
    floor = box(0, 0, 12, 12, -1, 0)
    mesh = nav.bake(level(floor))
    slow = mesh.costs({"ground": 1, "water": 10})
    mesh.rebake(level(floor, box(0, 3, 10, 2, 0, 0.05, tag="road")))
    mesh.update()
    assert len(mesh.find_path((-5, 0, 0), (5, 0, 0), speeds=slow).points) == 2
    assert len(mesh.find_path((-5, 0, 0), (5, 0, 0), speeds={"road": 10}).points) > 2
