import math

import pytest

from support.plans import drawn, plan
from support.yards import box, level
from swordplay import nav
from swordplay.core.errors import SwordplayError

WEST, EAST = (0.5, 0.5, 0), (8.5, 0.5, 0)


@pytest.mark.kernel
def test_a_one_way_link_is_crossed_one_way():
    mesh = drawn("...###...")
    mesh.add_link((2.5, 0.5, 0), (6.5, 0.5, 0), "drop")
    there = mesh.find_path(WEST, EAST)
    assert (there.status, there.links) == ("complete", ((1, "drop"),))
    assert plan(there) == [(0.5, 0.5), (2.5, 0.5), (6.5, 0.5), (8.5, 0.5)]
    assert mesh.find_path(EAST, WEST).status == "partial"
    assert (mesh.reachable(WEST, EAST), mesh.reachable(EAST, WEST)) == (True, False)


def test_two_way_links_chain_in_both_directions():
    mesh = drawn("..##.##..")
    mesh.add_link((1.5, 0.5, 0), (4.2, 0.5, 0), "jump", two_way=True)
    mesh.add_link((7.5, 0.5, 0), (4.8, 0.5, 0), "ladder", two_way=True)
    assert mesh.find_path(WEST, EAST).links == ((1, "jump"), (3, "climb"))
    assert mesh.find_path(EAST, WEST).links == ((1, "climb"), (3, "jump"))


@pytest.mark.parametrize(("cost", "links"), [(1, ((1, "jump"),)), (2, ())])
def test_a_link_is_taken_only_when_it_is_cheaper_than_walking(cost, links):
    mesh = drawn(".........", "...###...", "...###...", "...###...")  # 10.07 m round, or 4 + 4 × cost
    mesh.add_link((2.5, 0.5, 0), (6.5, 0.5, 0), cost=cost)
    assert mesh.find_path(WEST, EAST).links == links


def test_a_partial_path_crosses_links_to_get_nearer():
    mesh = drawn("..##.##..")
    mesh.add_link((1.5, 0.5, 0), (4.2, 0.5, 0))
    path = mesh.find_path(WEST, EAST)
    assert (path.status, plan(path)[-1]) == ("partial", (5, 0.5))


def test_a_link_into_barred_ground_is_not_taken():
    mesh = drawn("...###~..")
    mesh.add_link((2.5, 0.5, 0), (6.5, 0.5, 0))
    assert mesh.find_path(WEST, EAST, speeds={"water": 0}).status == "partial"


def test_removing_a_link_cuts_the_route_and_leaves_a_copy_s_alone():
    mesh = drawn("...###...")
    link = mesh.add_link((2.5, 0.5, 0), (6.5, 0.5, 0))
    assert mesh.reachable(WEST, EAST)
    twin, version = mesh.copy(), mesh.version
    mesh.remove_link(link)
    assert (mesh.reachable(WEST, EAST), twin.reachable(WEST, EAST)) == (False, True)
    assert mesh.changed_since(version) == [(1.5, -0.5, 7.5, 1.5)]
    with pytest.raises(SwordplayError, match="not one of this navmesh's links"):
        mesh.remove_link(link)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"end": (4.5, 0.5, 0)}, r"end \(4.50, 0.50, 0.00\) is not on the navmesh; the nearest"),
        ({"end": (math.nan, 0, 0)}, "three finite numbers"),
        ({"kind": "jmup"}, "'jump'"),
        ({"cost": 0.5}, "at least 1"),
    ],
)
def test_a_bad_link_is_refused(arguments, message):
    with pytest.raises(SwordplayError, match=message):
        drawn("...###...").add_link(**{"start": WEST, "end": EAST} | arguments)


def test_a_found_link_is_listed_saved_and_can_be_removed_for_good(tmp_path):
    mesh = nav.bake(level(box(0, 0, 20, 20, -1, 0), box(0, 0, 4, 4, 0, 2)), drop=3)
    top, ground = (0, 0, 2), (0, -8, 0)
    used = mesh.find_path(top, ground)
    ((index, kind),) = used.links
    link = min(mesh.links, key=lambda link: math.dist(link.start, used.points[index]))
    assert (kind, mesh.reachable(ground, top)) == ("drop", False)
    mesh.remove_link(link)
    mesh.save(tmp_path / "block.navmesh")
    for each in mesh, nav.load(tmp_path / "block.navmesh"):
        each.add_obstacle((8, 8, 0), (1, 1, 1))
        each.update()
        assert link not in each.links
        assert each.find_path(top, ground).length > used.length
    with pytest.raises(SwordplayError, match="not one of"):
        mesh.remove_link(link)
