"""The drops and jumps that a bake finds by itself."""

import json

import numpy as np
import pytest

from support.solids import COARSE, arrays, box, floor, level, quad, turned, wall_with_doorway
from swordplay import Rules
from swordplay.cli import main
from swordplay.nav import bake, load

PLACES = [(0, 0), (0, 0.07), (20, 0.03), (45, 0.11), (117, 0)]  # degrees, metres along X


def placed(shape, place):
    return turned(np.asarray(shape, float), place[0]) + np.array([place[1], 0, 0])


def banks(gap, far_top=0):
    return np.concatenate([box(-4, -6, 4, 0, 0, -9), box(-4, gap, 4, gap + 6, far_top, -9)])


def crosses(mesh, start, goal):
    return mesh.find_path(start, goal).status == "complete"


def test_no_links_are_found_unless_asked_for():
    assert bake(arrays(banks(1))).links == ()


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("gap", "linked"), [(0.6, True), (2, True), (2.05, False)])
def test_a_gap_is_jumped_both_ways_up_to_its_limit_from_edge_to_edge(gap, linked, place):
    mesh = bake(arrays(placed(banks(gap), place)), jump=2)
    near, far = placed([(0, -3, 0), (0, gap + 3, 0)], place)
    assert crosses(mesh, near, far) == crosses(mesh, far, near) == linked
    assert len(mesh.links) <= 3
    assert all(link.kind == "jump" and link.two_way for link in mesh.links)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("height", "linked"), [(0.6, True), (3, True), (3.05, False)])
def test_a_ledge_is_dropped_from_up_to_its_limit_and_never_climbed(height, linked, place):
    mesh = bake(arrays(floor(), placed(box(-3, -3, 3, 3, height), place)), drop=3)
    assert crosses(mesh, (0, 0, height), (8, 0, 0)) == linked
    assert not crosses(mesh, (8, 0, 0), (0, 0, height))
    assert len(mesh.links) <= 8
    assert all(link.kind == "drop" and not link.two_way for link in mesh.links)


@pytest.mark.kernel
def test_a_jump_to_lower_ground_is_one_way_and_needs_both_limits():
    source = arrays(floor(0, 0, 2.5, 2.5), floor(0, 4, 2.5, 6.5, -1.5))
    (link,) = bake(source, jump=2, drop=2, **COARSE).links
    assert (link.kind, link.two_way, link.start[2], link.end[2]) == ("jump", False, 0, -1.5)
    assert bake(source, drop=3, **COARSE).links == bake(source, jump=2, **COARSE).links == ()


@pytest.mark.parametrize("height", [1, 6])
def test_a_fighter_drops_clear_of_the_ledge(make_world, height):
    world = make_world(arrays(floor(), box(-3, -3, 3, 3, height)), rules=Rules(drop=6))
    fighter = world.spawn("soldier", (0, 0, height))
    fighter.go_to((8, 0, 0))
    for _ in range(240):
        world.step(1 / 60)
        x, y, z = fighter.pos
        assert max(abs(x), abs(y)) > 3 or z > height - 0.15
    assert fighter.pos[2] == pytest.approx(0)


def test_a_trench_can_be_jumped_or_dropped_into():
    mesh = bake(arrays(banks(2), floor(-4, 0, 4, 2, -1.5)), jump=2, drop=2)
    assert {link.kind for link in mesh.links} == {"jump", "drop"}


def test_a_drop_lands_on_the_first_floor_below():
    mesh = bake(arrays(floor(), floor(-6, -6, 6, 6, 2.5), floor(-2, -2, 2, 2, 5)), drop=6)
    assert {(link.start[2], link.end[2]) for link in mesh.links} == {(5, 2.5), (2.5, 0)}


def test_a_cliff_that_leans_back_is_a_drop():
    cliff = quad((-4, 0, 3), (-4, 1.2, 0), (4, 1.2, 0), (4, 0, 3))
    mesh = bake(arrays(floor(-4, -6, 4, 0, 3), cliff, floor(-4, 1.2, 4, 8)), drop=3)
    assert crosses(mesh, (0, -3, 3), (0, 5, 0))


BARRIERS = {
    "a wall in the gap": box(-9, 0.7, 9, 0.8, 4, -4),
    "a pane on the far side": quad((-9, 1.5, -4), (9, 1.5, -4), (9, 1.5, 4), (-9, 1.5, 4)),
    "a rail": box(-9, -0.1, 9, 0, 1, 0.92),
    "a beam at head height": box(-9, 0.6, 9, 0.9, 2, 1.6),
    "bars": np.concatenate([box(x, 0.7, x + 0.08, 0.78, 4, -4) for x in np.arange(-9, 9, 0.5)]),
    "a slit": wall_with_doorway(0.6),
}


@pytest.mark.parametrize("kind", BARRIERS)
@pytest.mark.parametrize("far_top", [0, -1])
def test_no_link_passes_through(kind, far_top):
    mesh = bake(
        arrays(placed(np.concatenate([banks(1.5, far_top), BARRIERS[kind]]), (20, 0))), jump=2, drop=1.5
    )
    assert mesh.links == ()


def test_no_link_crosses_blocked_ground_or_a_doorway_that_is_too_narrow():
    assert bake(level(floor(), block=box(-10, -0.5, 10, 0.5, 0.01)), jump=3, drop=3).links == ()
    assert bake(arrays(floor(), wall_with_doorway(0.6)), jump=3, drop=3).links == ()


def test_a_long_ledge_has_a_link_every_few_metres():
    mesh = bake(arrays(floor(-50, 0, 50, 6), box(-50, -6, 50, 0, 2)), drop=3)
    spaces = np.diff([-50, *sorted(link.start[0] for link in mesh.links), 50])
    assert len(mesh.links) <= 26
    assert spaces.max() <= 8


def test_links_follow_obstacles_and_rebakes():
    mesh = bake(arrays(banks(1.5)), jump=2)
    first = mesh.links
    wall = mesh.add_obstacle((0, 0.75, -1), (12, 0.2, 4))
    mesh.update()
    assert mesh.links == ()
    mesh.remove_obstacle(wall)
    mesh.update()
    assert mesh.links == first != ()
    mesh.rebake(arrays(banks(3)))
    mesh.update()
    assert mesh.links == ()


def test_a_change_gives_the_same_links_as_a_fresh_bake():
    crates = [box(x, y, x + 3, y + 2, 1.5) for x in range(-60, 60, 5) for y in (0, 4)]
    before, after = (arrays(floor(-70, -5, 70, 10), *kept) for kept in (crates, crates[:30] + crates[32:]))
    mesh = bake(before, drop=2, jump=2)
    mesh.rebake(after)
    mesh.update()
    assert mesh.links == bake(after, drop=2, jump=2).links


def test_a_profile_and_the_command_line_ask_for_links(tmp_path, capsys):
    vertices, triangles = arrays(banks(1.5), floor(-4, -12, 4, -6, -2))
    with (obj := tmp_path / "banks.obj").open("w") as stream:
        np.savetxt(stream, vertices, "v %g %g %g")
        np.savetxt(stream, triangles + 1, "f %d %d %d")
    (profile := tmp_path / "nimble.profile.toml").write_text("format = 1\njump = 2\n")
    options = ["--up", "z", "--profile", str(profile), "--drop", "2", "-o", str(tmp_path / "out"), "--json"]
    assert main(["bake", str(obj), *options]) == 0
    reported = json.loads(capsys.readouterr().out)["links"]
    assert {link["kind"] for link in reported} == {"jump", "drop"}
    assert len(load(tmp_path / "out").links) == len(reported)
