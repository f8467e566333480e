import math
from random import Random

import numpy as np
import pytest

from support.plans import Shortest, covered, drawn, plan, samples_along
from swordplay.nav.query import path as outcomes

POND = (
    ".......",
    "..~~~..",
    "..~~~..",
    "..~~~..",
    "..~~~..",
)
OVER_THE_POND = (0.5, 1.5, 0), (6.5, 1.5, 0)
ROUND_THE_POND = [(0.5, 1.5), (2, 4), (5, 4), (6.5, 1.5)]  # 8.83 m, against 3 m dry and 3 m wet
TWO_ROOMS = (
    "....#...",
    "....#...",
    "....#...",
)


def blocks(rng, size=16):
    """Open ground strewn with rectangles that do not touch."""
    rows = [["."] * size for _ in range(size)]
    for x in range(1, size - 3, 4):
        for y in range(1, size - 3, 4):
            for row in rows[y : y + rng.randint(0, 3)] if (width := rng.randint(0, 3)) else ():
                row[x : x + width] = "#" * width
    return drawn(*map("".join, rows))


@pytest.mark.kernel
def test_a_path_holds_its_ends_and_the_corners_between_them():
    path = drawn("....", ".##.", ".##.").find_path((0.5, 0.5, 0), (3.5, 0.5, 0))
    assert plan(path) == [(0.5, 0.5), (1, 2), (3, 2), (3.5, 0.5)]
    assert (path.status, path.reason, path.start, path.goal) == ("complete", "", (0.5, 0.5, 0), (3.5, 0.5, 0))
    assert path.length == pytest.approx(2 + 2 * math.hypot(0.5, 1.5))


def test_a_path_over_open_ground_is_one_line_however_many_tiles_it_crosses():
    mesh, rng = drawn(*["." * 50] * 50), Random(1)
    assert len(mesh.tiles) > 1
    on_vertices = [(rng.randint(0, 50), rng.randint(0, 50), 0) for _ in range(200)]
    ends = on_vertices + [mesh.random_point(rng) for _ in range(200)]
    assert {len(path.points) for path in mesh.find_paths(ends, ends[1:] + ends[:1])} == {2}


@pytest.mark.kernel
def test_a_path_along_a_wall_does_not_stop_at_the_wall_s_vertices():
    path = drawn("......", ".####.").find_path((0, 1, 0), (6, 1, 0))
    assert plan(path) == [(0, 1), (6, 1)]


@pytest.mark.kernel
def test_a_path_round_a_hairpin_touches_only_the_wall_s_end():
    mesh = drawn(".....", ".....", "..#..", "..#..", "..#..")
    assert plan(mesh.find_path((1.9, 0.1, 0), (3.1, 0.1, 0))) == [(1.9, 0.1), (2, 3), (3, 3), (3.1, 0.1)]


def test_a_goal_on_a_vertex_puts_no_corner_in_open_ground():
    assert plan(drawn(*["." * 40] * 16).find_path((35, 14, 0), (36, 5, 0))) == [(35, 14), (36, 5)]


def test_a_search_stays_out_of_a_dead_end_that_leads_towards_the_goal():
    mesh = drawn("." * 40, "." + "#" * 38 + ".", "." * 38 + "#.")
    path = mesh.find_path((0.5, 0.5, 0), (39.5, 0.5, 0))
    assert plan(path) == [(0.5, 0.5), (1, 2), (39, 2), (39.5, 0.5)]
    assert path.work == 8  # the regions on the way; the dead end has five more


@pytest.mark.parametrize("seed", range(8))
def test_paths_through_random_mazes_with_links_stay_on_the_ground(seed):
    rng, numbers = Random(seed), np.random.default_rng(seed)
    mesh = drawn(*map("".join, numbers.choice(list(".#~"), (14, 14), p=[0.55, 0.35, 0.1])))
    places = [mesh.nearest_point((rng.randint(0, 28) / 2, rng.randint(0, 28) / 2, 0)) for _ in range(40)]
    for _ in range(seed):
        mesh.add_link(*(np.mean(rng.choice(mesh.polygons()), axis=0) for _ in range(2)), two_way=seed % 2)
    walked = []
    for path in mesh.find_paths(places, places[::-1], speeds={"water": 0.5}):
        assert (path.status == "complete") == mesh.reachable(path.start, path.goal)
        assert path.status == "partial" or tuple(path.points[-1]) == path.goal
        legs = np.split(path.points[:, :2], [index + 1 for index, _ in path.links])
        walked += [samples_along(leg, 0.2) for leg in legs]
    assert covered(mesh, np.concatenate(walked)).all()


def test_a_path_to_where_one_stands_is_complete_and_has_no_length():
    path = drawn("..").find_path((1, 0.5, 0), (1, 0.5, 0))
    assert (path.status, path.length) == ("complete", 0)


@pytest.mark.parametrize("seed", range(3))
def test_nav_01_paths_are_within_a_fifth_of_a_percent_of_the_shortest(seed):
    """NAV-01"""
    rng = Random(seed)
    mesh = blocks(rng)
    shortest = Shortest(mesh)
    paths = [mesh.find_path(mesh.random_point(rng), mesh.random_point(rng)) for _ in range(25)]
    assert covered(mesh, np.concatenate([samples_along(path.points, 0.2)[:, :2] for path in paths])).all()
    ratios = [path.length / shortest.length(path.start, path.goal) for path in paths]
    assert min(ratios) > 1 - 1e-5
    assert np.mean(ratios) < 1.002  # the search prices each portal at one point, so it is not exact


@pytest.mark.kernel
def test_nav_01_the_cheapest_route_wins_not_the_shortest():
    """NAV-01: wading costs 3 + 3 × cost, which passes the way round at a cost of 1.94."""
    mesh = drawn(*POND)
    assert plan(mesh.find_path(*OVER_THE_POND, speeds=mesh.costs({}, {"water": 1.8}))) == [
        (0.5, 1.5),
        (6.5, 1.5),
    ]
    assert plan(mesh.find_path(*OVER_THE_POND, speeds=mesh.costs({}, {"water": 2.1}))) == ROUND_THE_POND


def test_nav_01_the_search_keeps_near_the_straight_line():
    """NAV-01: without the heuristic, it would visit most of the 4,900 portals."""
    path = drawn(*["." * 50] * 50).find_path((0.5, 10.3, 0), (49.5, 35.2, 0))
    assert path.work < 400


def test_nav_02_a_slow_swimmer_walks_round_and_a_fast_one_swims():
    """NAV-02"""
    mesh = drawn(*POND)
    assert plan(mesh.find_path(*OVER_THE_POND, speeds={"ground": 3, "water": 1})) == ROUND_THE_POND
    assert len(mesh.find_path(*OVER_THE_POND, speeds={"ground": 3, "water": 2}).points) == 2
    river = drawn("~~~~~~~~~~~~", "............", "............")
    path = river.find_path((0.5, 0.5, 0), (11.5, 0.5, 0), speeds={"ground": 1, "water": 10})
    assert path.points[:, 1].max() >= 2


@pytest.mark.parametrize("scale", [0.001, 1, 1000])
def test_nav_02_scaling_every_speed_changes_no_path(scale):
    """NAV-02"""
    mesh = drawn(*POND)
    assert (
        plan(mesh.find_path(*OVER_THE_POND, speeds={"ground": 3 * scale, "water": scale})) == ROUND_THE_POND
    )
    assert len(mesh.find_path(*OVER_THE_POND, speeds={"ground": 3 * scale, "water": 2 * scale}).points) == 2


def test_nav_02_a_door_is_worth_a_detour_as_long_as_itself():
    """NAV-02: the door is 1 m deep, so it adds 1 to the cost."""
    ends = (0.5, 0.5, 0), (4.5, 0.5, 0)
    assert len(drawn(".....", "..D..").find_path(*ends).points) == 4  # 0.16 m longer
    assert len(drawn(".....", "..#..", "..#..", "..D..").find_path(*ends).points) == 2  # 2.83 m longer


@pytest.mark.kernel
def test_nav_03_an_area_with_no_speed_is_never_entered():
    """NAV-03"""
    mesh, dry = drawn("..~~.."), {"water": 0}
    path = mesh.find_path((0.5, 0.5, 0), (5.5, 0.5, 0), speeds=dry)
    assert (path.status, plan(path)[-1]) == ("partial", (2, 0.5))
    assert mesh.find_path((0.5, 0.5, 0), (2.5, 0.5, 0), speeds=dry).goal == (2, 0.5, 0)
    assert mesh.find_path((0.5, 0.5, 0), (5.5, 0.5, 0)).status == "complete"
    assert plan(drawn(*POND).find_path(*OVER_THE_POND, speeds=dry)) == ROUND_THE_POND


def test_nav_03_the_widest_range_of_speeds_gives_a_finite_path_over_no_distance():
    """NAV-03"""
    speeds = {"ground": 1e300, "water": 1e-300}
    mesh = drawn("..~~..")
    assert plan(mesh.find_path((2, 1, 0), (4, 1, 0), speeds=speeds)) == [(2, 1), (4, 1)]
    assert plan(mesh.find_path((3, 0.5, 0), (3, 0.5, 0), speeds=speeds)) == [(3, 0.5), (3, 0.5)]


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("near", "far"),
    [
        ((-0.99, 0.5, 0), (-1.01, 0.5, 0)),
        ((0, 0.5, 2.99), (0, 0.5, 3.01)),
        ((0, 0.5, -2.99), (0, 0.5, -3.01)),
    ],
)
def test_nav_04_ends_snap_within_four_half_extents(near, far):
    """NAV-04: the body's radius is 0.25 m and its height 1.5 m."""
    mesh, other = drawn("...."), (3.5, 0.5, 0)
    assert mesh.find_path(near, other).start == (0, 0.5, 0)
    there = mesh.find_path(other, near)
    assert (there.status, there.goal) == ("complete", (0, 0.5, 0))
    failed = mesh.find_path(far, other)
    assert (failed.status, failed.reason, failed.points.shape) == ("failed", outcomes.START_OFF_MESH, (0, 3))
    short = mesh.find_path(other, far)
    assert (short.status, short.reason, short.goal) == ("partial", outcomes.GOAL_OFF_MESH, far)


def test_nav_04_the_margin_widens_the_goal_s_box_and_not_the_start_s():
    """NAV-04"""
    mesh, inside, outside = drawn("...."), (3.5, 0.5, 0), (-3, 0.5, 0)
    assert mesh.find_path(inside, outside, goal_margin=1.9).status == "partial"
    assert mesh.find_path(inside, outside, goal_margin=2.1).status == "complete"
    assert mesh.find_path(outside, inside, goal_margin=2.1).status == "failed"


@pytest.mark.kernel
def test_nav_05_an_unreachable_goal_gives_a_path_to_the_nearest_reachable_point():
    """NAV-05"""
    path = drawn(*TWO_ROOMS).find_path((0.5, 0.5, 0), (6.5, 2.25, 0))
    assert (path.status, path.reason, path.goal) == ("partial", outcomes.GOAL_CUT_OFF, (6.5, 2.25, 0))
    assert plan(path) == [(0.5, 0.5), (4, 2.25)]


def test_nav_05_the_nearest_reachable_point_may_be_a_long_way_round():
    """NAV-05"""
    mesh = drawn("........", ".######.", ".####.#.", ".######.")
    assert plan(mesh.find_path((0.5, 0.5, 0), (5.9, 1.2, 0))) == [(0.5, 0.5), (1, 3), (7, 3), (7, 1.2)]


def test_nav_05_a_caller_may_demand_a_complete_path():
    """NAV-05"""
    mesh = drawn(*TWO_ROOMS)
    path = mesh.find_path((0.5, 0.5, 0), (6.5, 2.25, 0), complete=True)
    assert (path.status, path.reason, path.start, path.work) == ("failed", outcomes.GOAL_CUT_OFF, None, 0)
    assert mesh.find_path((0.5, 0.5, 0), (3.5, 2.25, 0), complete=True).status == "complete"


def test_an_unreachable_goal_does_not_flood_the_mesh():
    mesh = drawn(*["." * 50 + "#."] * 50)
    path = mesh.find_path((45.5, 25.5, 0), (51.5, 25.5, 0))
    assert (path.status, plan(path)[-1]) == ("partial", (50, 25.5))
    assert path.work < 10


@pytest.mark.kernel
def test_nav_06_a_far_goal_is_replaced_by_the_edge_of_the_circle():
    """NAV-06"""
    path = drawn(*["." * 10] * 10).find_path((1, 1, 0), (7, 9, 0), max_range=5)
    assert (path.status, path.reason, path.goal) == ("range-limited", outcomes.GOAL_OUT_OF_RANGE, (7, 9, 0))
    assert plan(path) == [(1, 1), (4, 5)]


def test_nav_06_the_edge_of_the_circle_snaps_to_ground_that_can_be_reached():
    """NAV-06: the circle's edge falls on an island."""
    mesh = drawn(".........", "...###...", "...#.#...")
    path = mesh.find_path((0.5, 0.2, 0), (8.5, 0.2, 0), max_range=3.9)
    assert (path.status, plan(path)[-1]) == ("range-limited", (3, 0.2))


def test_nav_06_a_query_is_limited_only_if_it_asks_to_be():
    """NAV-06"""
    mesh, ends = drawn("." * 200), ((0.5, 0.5, 0), (199.5, 0.5, 0))
    statuses = [mesh.find_path(*ends, max_range=limit).status for limit in (None, math.inf, 199, 198.9, 0)]
    assert statuses == ["complete", "complete", "complete", "range-limited", "range-limited"]


def test_a_batch_gives_what_single_calls_give():
    rng = Random(4)
    mesh = blocks(rng)
    starts, goals = np.random.default_rng(4).uniform((-2, -2, 0), (18, 18, 0), (2, 60, 3))
    paths = mesh.find_paths(starts, goals, max_range=12)
    assert {path.status for path in paths} == {"complete", "partial", "range-limited", "failed"}
    for path, start, goal in zip(paths, starts, goals, strict=True):
        alone = mesh.find_path(start, goal, max_range=12)
        assert (plan(path), path.status, path.goal) == (plan(alone), alone.status, alone.goal)


def test_one_end_serves_a_whole_batch_and_an_empty_batch_gives_no_paths():
    mesh, many = drawn("...."), [(0.5, 0.5, 0), (1.5, 0.5, 0)]
    assert [path.length for path in mesh.find_paths(many, (3.5, 0.5, 0))] == [3, 2]
    assert [path.length for path in mesh.find_paths((3.5, 0.5, 0), many)] == [3, 2]
    assert mesh.find_paths([], []) == mesh.find_paths([], (3.5, 0.5, 0)) == []


def test_a_later_query_leaves_an_earlier_path_alone():
    mesh = drawn("....")
    first = mesh.find_path((0.5, 0.5, 0), (3.5, 0.5, 0))
    mesh.find_path((2.5, 0.1, 0), (1.5, 0.9, 0))
    assert plan(first) == [(0.5, 0.5), (3.5, 0.5)]
