"""Water, air, links, and ground that changes underfoot."""

import math

import numpy as np
import pytest

from support.motion import TICK, Yard, baked, box, floor
from swordplay.core.bodies import Medium
from swordplay.core.errors import SwordplayError


@pytest.fixture(scope="module")
def river():
    """Three metres deep and sixteen wide, with steps down each bank and a causeway at y = 14."""
    steps = [(8 - 0.5 * step, -0.3 * step) for step in range(10)]
    banks = [box(west, -6, east, 16, -4, top) for x, top in steps for west, east in ((-15, -x), (x, 15))]
    causeway = box(-8, 12, 8, 16, -4, 0)
    return baked(floor(-15, -6, 15, 16, -3), *banks, causeway, water=box(-8, -6, 8, 12, -3, -0.1))


def crossing(river, **body):
    yard = Yard(river)
    mover = yard.add(-9, -3, **body)
    mover.go_to((9, -3, 0))
    return yard, mover


def test_a_swimmer_crosses_at_the_surface_at_the_pace_of_water(river):
    yard, mover = crossing(river, swims=True)
    next(time for time in yard.ticks(10) if yard.at(mover)[0] > 0)
    assert yard.bodies.medium[mover.slot] == Medium.WATER
    assert yard.bodies.submerged[mover.slot] == pytest.approx(0.7)
    assert yard.speed(mover) == pytest.approx(2)
    yard.finish(mover)
    assert (yard.kinds(), yard.bodies.medium[mover.slot]) == (["arrived"], Medium.GROUND)


def test_a_swimmer_dives_to_a_destination_under_water(river):
    yard, mover = crossing(river, swims=True)
    mover.go_to((0, 3, -2.8))
    yard.finish(mover)
    assert yard.kinds() == ["arrived"]
    assert math.dist(yard.at(mover), (0, 3, -2.8)) <= 0.46


def test_one_who_cannot_swim_walks_the_bed(river):
    yard, mover = crossing(river)
    assert min(yard.at(mover)[2] for _ in yard.ticks(10)) == pytest.approx(-3, abs=0.1)
    assert yard.kinds() == ["arrived"]


@pytest.mark.parametrize("pace", [0, 0.1])
def test_nav_02_a_walker_that_is_slow_in_water_takes_the_causeway(river, pace):
    """NAV-02, NAV-03"""
    yard, mover = crossing(river)
    mover.paces = {"Water": pace}
    assert max(yard.at(mover)[1] for _ in yard.ticks(15)) > 12
    assert yard.kinds() == ["arrived"]


def test_nav_03_no_input_takes_a_walker_into_an_area_where_its_pace_is_zero(river):
    """NAV-03"""
    yard, mover = crossing(river)
    mover.paces = {"water": 0}
    mover.move(1, 0)
    yard.run(2)
    assert yard.at(mover)[0] < -7.5


def test_a_misspelt_area_is_refused_with_the_nearest_name(river):
    with pytest.raises(SwordplayError, match=r"watr.*water"):
        crossing(river)[1].paces = {"watr": 0}
    with pytest.raises(SwordplayError, match=r"watr.*water"):
        Yard(river, paces={"watr": 0}).add(0, 0)


@pytest.mark.parametrize(("roof", "rises"), [((), True), ((floor(-12, -12, 12, 12, 3.2),), False)])
def test_a_flier_goes_over_a_wall_or_round_it_under_a_roof(roof, rises):
    yard = Yard(baked(floor(-12, -12, 12, 12), box(-8, -0.5, 8, 0.5), *roof))
    mover = yard.add(0, -6, 0.5, flies=True)
    mover.go_to((0, 6, 1))
    track = np.array([yard.at(mover) for _ in yard.ticks(8)])
    x, _, z = track[np.abs(track[:, 1]).argmin()]
    assert z > 2.9 if rises else abs(x) > 8.3
    assert yard.kinds() == ["arrived"]
    assert math.dist(track[-1], (0, 6, 1)) <= 0.46


def test_a_flier_comes_down_to_its_target_and_falls_when_it_is_struck_down():
    yard = Yard(baked(floor(-12, -12, 12, 12)))
    chaser, fallen, target = yard.add(0, -6, 8, flies=True), yard.add(6, 6, 8, flies=True), yard.add(0, 0)
    chaser.chase(target.slot, 0.5)
    yard.bodies.alive[fallen.slot] = False
    yard.run(4)
    assert yard.gap(chaser, target) < 0.6
    assert yard.at(chaser)[2] < 0.5
    assert yard.at(fallen)[2] == pytest.approx(0, abs=0.01)


@pytest.fixture
def chasm():
    return baked(floor(-10, -3, -1, 3), floor(1, -3, 10, 3))


@pytest.mark.parametrize(("kind", "arcs"), [("jump", True), ("drop", True), ("climb", False)])
def test_a_link_is_crossed_with_a_graph_request_and_the_trip_goes_on(chasm, kind, arcs):
    chasm.add_link((-1.6, 2, 0), (1.6, 2, 0), kind)
    yard, requests = Yard(chasm), []
    mover = yard.add(-8, 0)
    mover.on_request = requests.append
    mover.go_to((8, 0, 0))
    track = np.array([yard.at(mover) for _ in yard.ticks(8)])
    assert (requests, yard.events[0].type) == ([kind, "land"], kind)
    assert yard.kinds() == (["link", "arrived"] if kind == "climb" else ["link", "landed", "arrived"])
    assert (track[:, 2].max() > 0.2) == arcs
    assert np.linalg.norm(np.diff(track, axis=0), axis=1).max() < 0.15
    mover.go_to((-8, 0, 0))
    yard.finish(mover)
    assert yard.kinds()[-2:] == ["arrived", "fell-short"]


def test_an_order_given_in_mid_air_waits_for_the_landing(chasm):
    chasm.add_link((-1.6, 0, 0), (1.6, 0, 0), two_way=True)
    yard = Yard(chasm)
    mover = yard.add(-3, 0)
    mover.go_to((8, 0, 0))
    next(time for time in yard.ticks(3) if mover.status == "crossing")
    mover.go_to((-8, 0, 0))
    yard.finish(mover)
    assert yard.kinds() == ["link", "landed", "link", "landed", "arrived"]


def test_two_crowds_share_a_link(chasm):
    chasm.add_link((-1.6, 0, 0), (1.6, 0, 0), two_way=True)
    yard = Yard(chasm)
    movers = [yard.add(side * x, y) for side in (-1, 1) for x in (5, 6.5, 8) for y in (-2, 0, 2)]
    for mover in movers:
        mover.go_to(np.multiply(yard.at(mover), -1))
    yard.finish(*movers, limit=30)
    assert len(yard.of_kind("arrived")) == len(yard.of_kind("link")) == 18


def test_only_those_whose_way_an_obstacle_touches_replan():
    mesh = baked(floor(-40, -10, 40, 10), box(-36, -0.5, -24, 0.5), box(24, -0.5, 36, 0.5), tile_cells=32)
    yard = Yard(mesh)
    affected, far = yard.add(-29, -8), yard.add(29, -8)
    affected.go_to((-29, 8, 0))
    far.go_to((29, 8, 0))
    yard.run(0.2)
    mesh.add_obstacle((-22, 0, 0), (6, 1, 3))
    mesh.update()
    yard.run(3 * TICK)
    assert (yard.searches, affected.path[0][0] < -36) == (3, True)
    yard.finish(affected, far)
    assert yard.kinds() == ["arrived", "arrived"]


def test_a_way_that_opens_is_taken_by_one_who_was_going_to_fall_short():
    mesh = baked(floor(-20, -3, 20, 3))
    gate = mesh.add_obstacle((0, 0, 0), (1, 8, 3))
    mesh.update()
    yard = Yard(mesh)
    mover = yard.add(-15, 0)
    mover.go_to((15, 0, 0))
    yard.run(1)
    mesh.remove_obstacle(gate)
    mesh.update()
    yard.finish(mover)
    assert yard.kinds() == ["arrived"]


def test_an_obstacle_dropped_on_a_walker_moves_it_to_the_nearest_ground():
    yard = Yard(baked(floor(-10, -10, 10, 10)))
    mover = yard.add(0.5, 0)
    yard.mesh.add_obstacle((0, 0, 0), (2, 6, 5))
    yard.mesh.update()
    yard.tick()
    assert yard.at(mover) == pytest.approx((1.5, 0, 0), abs=0.25)


def test_a_walker_whose_tiles_are_unloaded_waits_where_it_is_until_they_return():
    yard = Yard(baked(floor(-60, -3, 60, 3), tile_cells=32))
    mover = yard.add(50, 0)
    mover.move(-1, 0)
    yard.mesh.focus((-50, 0, 0), 10)
    yard.mesh.update()
    yard.run(1)
    assert yard.at(mover) == pytest.approx((50, 0, 0), abs=0.1)
    yard.mesh.focus(None)
    yard.mesh.update()
    yard.run(1)
    assert yard.at(mover) == pytest.approx((47, 0, 0), abs=0.1)


def test_a_body_that_is_refitted_takes_up_its_new_mesh_and_abilities():
    yard = Yard(baked(floor(-10, -10, 10, 10), box(-3, -3, 3, 3)))
    mover = yard.add(0, -8)
    mover.go_to((0, 0, 3))
    yard.run(0.2)
    yard.motion.refit(mover, yard.mesh, flies=True)
    yard.finish(mover)
    assert yard.kinds() == ["arrived"]
