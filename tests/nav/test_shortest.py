"""Exact paths and the bound on default ones, judged by brute force."""

import math
import pickle
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from support.plans import Shortest, covered, drawn, plan, samples_along
from support.yards import box, level
from swordplay import nav


def plan_length(path):
    """Seen from above, except that a link costs its whole length."""
    links = dict(path.links)
    legs = enumerate(pairwise(path.points.tolist()))
    return sum(math.dist(a, b) if index in links else math.dist(a[:2], b[:2]) for index, (a, b) in legs)


def brute_force(mesh, ends):
    """(ends, ends) metres, by Floyd and Warshall over each straight walk between corners, links and ends."""
    surface = mesh.surface
    edges, joins, first = map(np.asarray, (surface.edges, surface.joins, surface.first_edge))
    walls = edges[joins[:, 0] < 0]
    along = walls[:, 3:5] - walls[:, :2]
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    corners = [  # each moved just clear of its walls
        (*(wall[3:5] + 1e-4 * (into - along[other])), wall[5])
        for wall, into in zip(walls, along, strict=True)
        for other in np.flatnonzero((np.abs(walls[:, :3] - wall[3:]) < (1e-9, 1e-9, 0.5)).all(axis=1))
        if into[0] * along[other, 1] - into[1] * along[other, 0] < -1e-9
    ]
    links = [(link.start, link.end) for link in mesh.links]
    links += [(link.end, link.start) for link in mesh.links if link.two_way]
    nodes = []
    for point in [*ends, *(end for link in links for end in link), *corners]:
        polygon = surface.locate(*point, 1, 1, 0)
        place, middle = (surface.x, surface.y), edges[first[polygon] : first[polygon + 1], :2].mean(axis=0)
        nodes.append((polygon, *(place + 1e-6 * (middle - place)).tolist(), surface.z))
    metres = np.full((len(nodes),) * 2, np.inf)
    for one, (polygon, x, y, _) in enumerate(nodes):
        for other, (goal, to_x, to_y, _) in enumerate(nodes[: one + 1]):
            if surface.raycast(polygon, x, y, to_x, to_y, 0) == 1 and surface.polygon == goal:
                metres[one, other] = metres[other, one] = math.hypot(to_x - x, to_y - y)
    for start in range(len(ends), len(ends) + 2 * len(links), 2):
        cost = math.dist(nodes[start][1:], nodes[start + 1][1:])
        metres[start, start + 1] = min(metres[start, start + 1], cost)
    for between in range(len(nodes)):
        np.minimum(metres, metres[:, between, None] + metres[between], out=metres)
    return metres[: len(ends), : len(ends)]


def assert_shortest(mesh, ends):
    shortest = brute_force(mesh, ends).ravel()
    starts, goals = np.repeat(ends, len(ends), axis=0), np.tile(ends, (len(ends), 1))
    exact, default = (mesh.find_paths(starts, goals, exact=choice) for choice in (True, False))
    joined = np.isfinite(shortest)
    assert [path.status == "complete" for path in exact] == joined.tolist()
    assert np.array([*map(plan_length, exact)])[joined] == pytest.approx(shortest[joined], abs=5e-3)
    for quick, best in zip(default, exact, strict=True):
        assert plan_length(quick) <= 1.05 * plan_length(best) + 1e-3 or quick.length <= 1.05 * best.length
        assert quick.length <= 1.05 * best.length + 1e-3
    return exact


def maze(seed, size=14):
    letters = np.random.default_rng(seed).choice(list(".#"), (size, size), p=[0.72, 0.28])
    return drawn(*map("".join, letters))


def storeys(seed):
    """A floor and a deck over it, with a ramp at each end and crates on both."""
    rng = Random(seed)
    crates = [
        box(
            rng.uniform(-9, 9),
            rng.uniform(1, 9),
            rng.uniform(1, 4),
            1,
            z,
            z + 1.5,
            degrees=rng.uniform(0, 90),
        )
        for z in (0, 3) * 4
    ]
    ramps = [box(x, -3, 3, 6, 0, 0.01, far_top=3) for x in (-8, 7)]
    return level(box(0, 0, 24, 24, -1, 0), box(0, 5, 20, 10, 2.8, 3), *ramps, *crates)


@pytest.mark.kernel
def test_an_exact_path_takes_the_shorter_side_of_each_block():
    mesh = maze(3, size=8)
    rng = Random(0)
    assert_shortest(mesh, [mesh.random_point(rng) for _ in range(5)])


@pytest.mark.parametrize("seed", range(6))
def test_nav_01_paths_in_mazes_with_links_and_ends_on_vertices_match_brute_force(seed):
    """NAV-01"""
    mesh, rng = maze(seed, size=14 + 8 * (seed > 3)), Random(seed)
    for _ in range(seed):
        mesh.add_link(*(rng.choice(mesh.polygons()).mean(axis=0) for _ in range(2)), two_way=seed % 2)
    on_lines = [mesh.nearest_point((rng.randint(0, 28) / 2, rng.randint(0, 14) + 0.5, 0)) for _ in range(12)]
    paths = assert_shortest(mesh, on_lines + [mesh.random_point(rng) for _ in range(12)])
    legs = [
        leg for path in paths[::7] for leg in np.split(path.points[:, :2], [i + 1 for i, _ in path.links])
    ]
    assert covered(mesh, np.concatenate([samples_along(leg, 0.3) for leg in legs])).all()


@pytest.mark.parametrize("seed", range(3))
def test_nav_01_paths_over_stacked_floors_with_found_links_match_brute_force(seed):
    """NAV-01"""
    mesh, rng = nav.bake(storeys(seed), cell=0.25, tile_cells=32, drop=3.5 * (seed > 0)), Random(seed)
    paths = assert_shortest(mesh, [mesh.random_point(rng) for _ in range(30)])
    assert any(abs(path.start[2] - path.goal[2]) > 2 for path in paths)
    assert any(path.links for path in paths) == (seed > 0)


def test_exact_paths_match_a_visibility_graph_that_uses_no_kernel():
    rng = Random(5)
    crates = [
        box(*(rng.uniform(-8, 8) for _ in "xy"), 3, 1, 0, 4, degrees=rng.uniform(0, 180)) for _ in range(9)
    ]
    mesh = nav.bake(level(box(0, 0, 24, 24, -1, 0), *crates), cell=0.25, tile_cells=32, radius=0.6)
    shortest = Shortest(mesh)
    for _ in range(40):
        path = mesh.find_path(mesh.random_point(rng), mesh.random_point(rng), exact=True)
        assert plan_length(path) == pytest.approx(shortest.length(path.start, path.goal), abs=1e-3)


def test_version_1_paths_can_be_over_5_percent_too_long_where_default_ones_are_not():
    mesh, rng = nav.bake(storeys(1), cell=0.25), Random(1)
    old = mesh.copy()
    old.version_1_paths = True
    starts, goals = ([mesh.random_point(rng) for _ in range(3000)] for _ in range(2))
    shortest = np.array([path.length for path in mesh.find_paths(starts, goals, exact=True)])
    old_worst, worst = (
        max([path.length for path in each.find_paths(starts, goals)] / shortest) for each in (old, mesh)
    )
    assert worst <= 1.05 < old_worst


def test_an_exact_path_keeps_out_of_barred_and_dear_ground():
    rng = Random(2)
    rows = ["".join(row) for row in np.random.default_rng(2).choice(list(".~"), (12, 12), p=[0.75, 0.25])]
    wet, walled = drawn(*rows), drawn(*(row.replace("~", "#") for row in rows))
    starts, goals = ([walled.random_point(rng) for _ in range(60)] for _ in range(2))
    expected = [path.length for path in walled.find_paths(starts, goals, exact=True)]
    dry, slow = (wet.find_paths(starts, goals, speeds={"water": speed}, exact=True) for speed in (0, 1e-4))
    assert [path.length for path in dry] == pytest.approx(expected, abs=1e-3)
    assert max(np.subtract([path.length for path in slow], expected)) < 1e-3  # it may step across a corner


def test_an_exact_path_takes_no_links_by_way_of_barred_ground():
    mesh = drawn(".......", ".#####.", ".#####.", ".##~##.")
    for start, end in ((0.5, 3.4), (3.6, 6.5)):
        mesh.add_link((start, 0.5, 0), (end, 0.5, 0))
    ends = (0.5, 0.6, 0), (6.5, 0.6, 0)
    assert [len(mesh.find_path(*ends, speeds={"water": speed}, exact=True).links) for speed in (1, 0)] == [
        2,
        0,
    ]


def test_a_path_through_a_door_is_still_shortened_on_either_side():
    rows = ["".join(row) for row in np.random.default_rng(7).choice(list(".#"), (21, 14), p=[0.8, 0.2])]
    rows[9:12] = "." * 14, "######D#######", "." * 14
    with_door, plain = drawn(*rows), drawn(*(row.replace("D", ".") for row in rows))
    rng = Random(7)
    starts, goals = ([plain.random_point(rng) for _ in range(200)] for _ in range(2))
    for path, best in zip(
        *(mesh.find_paths(starts, goals, exact=True) for mesh in (with_door, plain)), strict=True
    ):
        assert path.length == pytest.approx(best.length, abs=0.15)


def test_a_partial_or_range_limited_path_can_be_exact_too():
    mesh = drawn("......#.", ".##...#.", "......#.")
    partial = mesh.find_path((0.5, 1.4, 0), (7.5, 1.4, 0), exact=True)
    assert (partial.status, plan(partial)) == ("partial", [(0.5, 1.4), (1, 1), (3, 1), (6, 1.4)])
    limited = mesh.find_path((0.5, 1.4, 0), (7.5, 1.4, 0), max_range=4, exact=True)
    assert (limited.status, plan(limited)[-1]) == ("range-limited", (4.5, 1.4))


def test_an_answer_does_not_depend_on_the_queries_before_it():
    mesh, rng = maze(9, size=24), Random(9)
    starts, goals = ([mesh.random_point(rng) for _ in range(300)] for _ in range(2))
    forwards, backwards = mesh.find_paths(starts, goals), mesh.copy().find_paths(starts[::-1], goals[::-1])
    assert [(plan(path), path.work) for path in forwards] == [
        (plan(path), path.work) for path in backwards[::-1]
    ]


def test_a_path_owns_its_points_and_can_be_pickled():
    first, second = drawn("....").find_paths((0.5, 0.5, 0), [(3.5, 0.5, 0), (2.5, 0.5, 0)])
    first.points[:] = 9
    twin = pickle.loads(pickle.dumps(second))
    assert (first.start, plan(twin), twin.status, twin.goal) == (
        (9, 9, 9),
        plan(second),
        "complete",
        (2.5, 0.5, 0),
    )
    assert plan(second) == [(0.5, 0.5), (2.5, 0.5)]


def test_a_path_runs_from_its_start_whichever_end_the_search_began_at():
    mesh = drawn("........", ".######.", ".#......", ".######.", "........")
    sheltered, outside = (2.5, 2.5, 0), (0.5, 2.2, 0)
    out, back = mesh.find_path(sheltered, outside), mesh.find_path(outside, sheltered)
    assert plan(out) == [(2.5, 2.5), (7, 2), (7, 1), (1, 1), (0.5, 2.2)] == plan(back)[::-1]
    assert (out.goal, back.goal) == (outside, sheltered)


def test_the_cheapest_of_many_links_between_two_polygons_is_taken():
    mesh, rng = drawn(".#.#."), Random(4)
    for west in (0, 2):
        for _ in range(200):
            mesh.add_link(*((x + rng.random(), rng.random(), 0) for x in (west, west + 2)), cost=3)
        mesh.add_link((west + 0.9, 0.5, 0), (west + 2.1, 0.5, 0))
    assert mesh.find_path((0.5, 0.5, 0), (4.5, 0.5, 0)).length == pytest.approx(4)


@pytest.mark.parametrize("size", [12, 24])
def test_a_partial_path_ends_as_near_the_goal_as_in_version_1_on_islands_large_and_small(size):
    mesh, rng = maze(size, size), Random(size)
    old = mesh.copy()
    old.version_1_paths = True
    starts = [rng.choice(mesh.polygons()).mean(axis=0) for _ in range(60)]
    goals = [(rng.uniform(-5, size + 5), rng.uniform(-5, size + 5), 9) for _ in starts]
    ends, old_ends = ([path.points[-1] for path in each.find_paths(starts, goals)] for each in (mesh, old))
    assert np.array(ends) == pytest.approx(np.array(old_ends))
