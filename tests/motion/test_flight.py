"""Jumps, falls and pushes, against the level's triangles."""

import math
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from support.motion import TICK, Yard, baked, box, floor, level_of
from swordplay import SwordplayError
from swordplay.core.units import GRAVITY
from swordplay.nav import NavMesh, bake

GROUND = floor(-15, -15, 15, 15)
TERRACE = box(-6, -6, 0, 6, high=3)  # its east edge is at x = 0
EAST = -90


@pytest.fixture(scope="module")
def terrace():
    return baked(GROUND, TERRACE)


def fly(yard, mover, dt=TICK, limit=10):
    """Its places until it has landed."""
    places = [yard.at(mover)]
    for _ in yard.ticks(limit, dt):
        places.append(yard.at(mover))
        if not yard.bodies.airborne[mover.slot]:
            return np.array(places)
    raise AssertionError(f"still in the air at {places[-1]}")


@pytest.mark.parametrize("dt", [1 / 30, 1 / 60, 1 / 240])
@pytest.mark.parametrize(("on_mesh", "smooth"), [(False, False), (True, False), (True, True)])
def test_a_jump_rises_to_its_height_and_keeps_its_ground_speed(terrace, on_mesh, smooth, dt):
    """BODY-01."""
    yard = Yard(terrace if on_mesh else None, smooth=smooth)
    mover = yard.add(5, -8)
    mover.move(0, 1)
    yard.run(0.5, dt)
    start = yard.clock.now
    assert mover.jump(1.5)
    mover.stop()
    places = fly(yard, mover, dt)
    assert places[:, 2].max() == pytest.approx(1.5, abs=0.01)
    assert np.diff(places[:-1, 1]) / dt == pytest.approx(4)
    (landed,) = yard.events
    assert (landed.kind, landed.height) == ("landed", pytest.approx(1.5, abs=0.01))
    assert landed.time - start == pytest.approx(2 * math.sqrt(2 * 1.5 / GRAVITY), abs=2e-3)
    yard.run(0.1, dt)
    assert yard.speed(mover) == 0


def test_a_jump_cannot_start_in_the_air_or_under_a_lock():
    """BODY-01."""
    yard = Yard()
    mover = yard.add(0, 0)
    assert (mover.jump(1), mover.jump(1)) == (True, False)
    yard.run(0.4)
    assert not mover.jump(1)
    yard.run(3)
    assert yard.kinds() == ["landed"]
    yard.bodies.move_locked[mover.slot] = True
    assert not mover.jump(1)


def test_a_flight_asks_the_graph_for_jump_fall_and_land():
    """BODY-04."""
    yard, requests = Yard(), []
    mover = yard.add(0, 0)
    mover.on_request = requests.append
    mover.jump(1)
    yard.run(0.3)
    assert requests == ["jump"]
    yard.run(1)
    assert requests == ["jump", "fall", "land"]


@pytest.mark.parametrize("speed", [6, 60, 990])
@pytest.mark.parametrize("obstacle", [box(2, -15, 2.001, 15, high=40), box(2, 0.1, 2.01, 0.11, high=40)])
def test_a_thin_wall_or_pole_stops_a_flight_at_any_speed(obstacle, speed):
    """BODY-01."""
    yard = Yard(baked(GROUND, obstacle))
    mover = yard.add(0, 0.105)
    mover.push((speed, 0, 4))
    assert fly(yard, mover)[:, 0].max() == pytest.approx(2 - 0.4, abs=0.01)
    yard.run(1)
    assert yard.on_mesh(mover)
    assert yard.kinds() == ["landed"]


@pytest.mark.parametrize("height", [1, 900])
def test_a_thin_ceiling_stops_a_jump(height):
    """BODY-01."""
    yard = Yard(baked(GROUND, box(-3, -3, 3, 3, 2.3, 2.301)))
    mover = yard.add(0, 0)
    mover.jump(height)
    assert fly(yard, mover)[:, 2].max() == pytest.approx(0.5, abs=0.01)
    assert yard.at(mover) == pytest.approx((0, 0, 0))


def test_a_closed_door_and_an_obstacle_stop_a_flight():
    """BODY-01."""
    mesh = baked(GROUND)
    yard = Yard(mesh)
    mover = yard.add(0, 0)
    mover.jump(0.1)
    fly(yard, mover)
    mesh.add_obstacle((3, 0, 0), (0.1, 8, 5))
    mesh.update()
    mover.push((20, 0, 3))
    assert fly(yard, mover)[:, 0].max() == pytest.approx(2.95 - 0.4, abs=0.01)


def test_a_fall_ends_on_the_first_surface_below_however_thin():
    """BODY-02."""
    yard = Yard(baked(GROUND, box(-6, -6, 0, 6, high=60), box(0, -6, 14, 6, 4, 4.001)))
    mover = yard.add(-1, 0, 60)
    mover.push((2, 0, 3))
    fly(yard, mover)
    assert yard.at(mover)[2] == pytest.approx(4, abs=0.05)
    assert [event.height for event in yard.events] == [pytest.approx(56 + 9 / (2 * GRAVITY), abs=0.05)]


@pytest.mark.parametrize("top", [0.6, 1.2, 2.0])
def test_a_body_that_lands_on_something_too_small_for_the_navmesh_gets_down_from_it(top):
    """BODY-02."""
    yard = Yard(baked(GROUND, box(-0.3, -0.3, 0.3, 0.3, high=top)))
    mover = yard.add(5, 0)
    mover.throw_from((0, 0, 4), (0, 0, 0))
    fly(yard, mover)
    assert yard.at(mover) == pytest.approx((0, 0, top), abs=0.01)
    mover.go_to((8, 8, 0))
    for _ in yard.ticks(1.5):
        x, y, z = yard.at(mover)
        assert z > top - 0.41 or max(abs(x), abs(y)) > 0.5
    yard.finish(mover)
    assert yard.kinds() == ["landed", "arrived"]


def test_the_way_back_to_the_navmesh_does_not_lead_through_a_wall():
    """BODY-02. It lands in a slot too narrow for the navmesh, and the nearest ground is behind the wall."""
    yard = Yard(baked(GROUND, box(-0.5, -3, -0.45, 3, high=5), box(0.45, -3, 0.5, 3, high=5)))
    mover = yard.add(5, 0)
    mover.throw_from((0, 0.5, 2), (0, 0, 0))
    for _ in yard.ticks(4):
        x, y, _ = yard.at(mover)
        assert abs(x) < 0.06 or y > 2.9
    assert yard.on_mesh(mover)


def test_a_body_with_no_way_back_stays_and_its_trip_falls_short():
    shaft = [box(-0.5, -0.5, x, y, high=6) for x, y in ((0.5, -0.45), (-0.45, 0.5))]
    shaft += [box(x, y, 0.5, 0.5, high=6) for x, y in ((0.45, -0.5), (-0.5, 0.45))]
    yard = Yard(baked(GROUND, *shaft))
    mover = yard.add(5, 0)
    mover.throw_from((0, 0, 3), (0, 0, 0))
    mover.go_to((8, 8, 0))
    yard.finish(mover, limit=3)
    assert yard.kinds() == ["landed", "fell-short"]
    assert yard.at(mover) == pytest.approx((0, 0, 0), abs=0.01)


def test_falling_out_of_the_level_is_reported_once(terrace):
    """BODY-02."""
    yard = Yard(terrace)
    mover = yard.add(14, 0)
    mover.push((6, 0, 0))
    for _ in yard.ticks(5):
        yard.bodies.alive[mover.slot] = not yard.events
    assert yard.kinds() == ["fell-out"]
    assert yard.at(mover)[2] == pytest.approx(-10.3, abs=0.2)
    yard.bodies.alive[mover.slot] = True
    yard.tick()
    assert yard.on_mesh(mover)


@pytest.mark.parametrize("dt", [1 / 30, 1 / 240])
def test_pushes_add_up_and_friction_takes_them_away(dt):
    """BODY-03."""
    yard = Yard()
    mover = yard.add(0, 0)
    mover.push((3, 0, 0))
    mover.push((0, 4, -9))
    yard.run(1, dt)
    assert yard.at(mover) == pytest.approx(np.array((0.6, 0.8, 0)) * 5**2 / (2 * 8))
    assert (yard.speed(mover), yard.events) == (0, [])


def test_a_push_throws_a_traveller_off_a_ledge_and_its_trip_goes_on(terrace):
    """BODY-03."""
    yard = Yard(terrace)
    mover = yard.add(-1, -4, 3)
    mover.go_to((-1, 4, 3))
    yard.run(0.2)
    mover.push((9, 0, 0))
    yard.run(2)
    assert [event.height for event in yard.of_kind("landed")] == [pytest.approx(3, abs=0.2)]
    mover.go_to((10, 10, 0))
    mover.push((0, 0, 5))
    yard.finish(mover)
    assert yard.kinds()[-2:] == ["landed", "arrived"]


def test_a_wall_takes_up_a_push_without_the_body_leaving_the_navmesh(terrace):
    yard = Yard(terrace)
    mover = yard.add(2, 0)
    mover.push((-30, 2, 0))
    assert all(yard.on_mesh(mover) for _ in yard.ticks(1))
    assert yard.speed(mover) == 0


@pytest.mark.parametrize("can_fall", [False, True])
def test_only_a_body_that_can_fall_walks_off_a_ledge(terrace, can_fall):
    yard = Yard(terrace)
    mover = yard.add(-2, 0, 3, heading=EAST)
    mover.can_fall = can_fall
    mover.move(0, 1)
    yard.run(2)
    assert yard.kinds() == ["landed"] * can_fall
    assert yard.at(mover)[::2] == pytest.approx((6, 0) if can_fall else (-0.5, 3), abs=0.2)


def test_a_body_that_can_fall_still_slides_along_walls_and_keeps_to_its_paths(terrace):
    yard = Yard(terrace)
    walker, traveller = yard.add(2, -5, heading=60), yard.add(-3, 0, 3)
    walker.can_fall = traveller.can_fall = True
    walker.move(0, 1)
    traveller.go_to((5, 0, 0))
    assert all(yard.on_mesh(walker) and yard.on_mesh(traveller) for _ in yard.ticks(3))
    assert yard.kinds() == ["fell-short"]


@pytest.mark.parametrize(("late", "jumps"), [(0.05, True), (0.2, False)])
def test_a_jump_just_after_a_ledge_still_works(terrace, late, jumps):
    yard = Yard(terrace)
    mover = yard.add(-1, 0, 3, heading=EAST)
    mover.can_fall = True
    mover.move(0, 1)
    while not yard.bodies.airborne[mover.slot]:
        yard.tick()
    yard.run(late)
    assert (mover.jump(1), mover.jump(1)) == (jumps, False)


@pytest.mark.parametrize(("early", "flights"), [(0.05, 2), (0.2, 1)])
def test_a_jump_just_before_landing_starts_from_the_ground(early, flights):
    yard = Yard()
    mover = yard.add(0, 0)
    mover.jump(1)
    yard.run(2 * math.sqrt(2 / GRAVITY) - early)
    assert not mover.jump(2)
    yard.run(4)
    assert [event.height for event in yard.events] == pytest.approx([1, 2][:flights], abs=0.01)


@pytest.mark.parametrize(("control", "reach"), [(0, 0), (2, 0.64), (1000, 3.2)])
def test_air_control_bends_a_flight_but_never_beyond_the_top_speed(control, reach):
    yard = Yard(air_control=control)
    mover = yard.add(0, 0)
    mover.jump(1)
    yard.run(0.1)
    mover.move(0, 1)
    assert fly(yard, mover)[-1, 1] == pytest.approx(reach, abs=0.1)


def test_a_running_jump_clears_a_gap_and_gets_onto_a_ledge():
    yard = Yard(baked(floor(-8, -3, 0, 3), floor(2, -3, 8, 3, level=0.6)))
    mover = yard.add(-2.5, 0, heading=EAST)
    mover.move(0, 1)
    yard.run(0.45)
    mover.jump(1.2)
    yard.run(1.2)
    assert yard.kinds() == ["landed"]
    assert yard.at(mover)[2] == pytest.approx(0.6, abs=0.05)


def test_a_swimmer_lands_in_deep_water_and_cannot_jump_out():
    yard = Yard(baked(GROUND, box(-6, -6, 0, 6, high=6), water=box(0, -15, 15, 15, high=4)))
    mover = yard.add(-1, 0, 6, swims=True)
    mover.push((4, 0, 2))
    fly(yard, mover)
    assert yard.at(mover)[2] == pytest.approx(4 - 0.7 * 1.8, abs=0.2)
    assert (yard.kinds(), mover.jump(1)) == (["landed"], False)


def test_a_flier_is_pushed_through_the_air_and_stays_there(terrace):
    yard = Yard(terrace)
    mover = yard.add(5, 0, 5, flies=True)
    mover.push((4, 0, 3))
    yard.run(2)
    assert yard.at(mover) == pytest.approx((5 + 0.8 * 25 / 16, 0, 5 + 0.6 * 25 / 16))
    assert (yard.events, mover.jump(1)) == ([], False)


def test_a_body_that_becomes_a_flier_in_mid_air_stays_up(terrace):
    yard = Yard(terrace)
    mover = yard.add(5, 0)
    mover.jump(2)
    yard.run(0.6)
    yard.motion.refit(mover, terrace, flies=True)
    yard.run(2)
    assert (yard.at(mover)[2], mover.status) == (pytest.approx(2, abs=0.05), "idle")


def test_without_triangles_the_edges_of_the_navmesh_are_walls(terrace):
    yard = Yard(NavMesh(terrace.tiles.values(), terrace.settings))
    mover = yard.add(-1, 0, 3)
    mover.push((9, 0, 4))
    assert fly(yard, mover)[:, 2].max() == pytest.approx(3 + 16 / (2 * GRAVITY), abs=0.01)
    assert yard.at(mover) == pytest.approx((-0.5, 0, 3), abs=0.15)


@pytest.mark.parametrize("velocity", [(math.nan, 0, 0), (0, math.inf, 0), (800, 800, 0)])
def test_an_absurd_push_is_refused(velocity):
    yard = Yard()
    mover = yard.add(0, 0)
    with pytest.raises(SwordplayError, match="at most 1000 m/s"):
        mover.push(velocity)
    yard.tick()
    assert yard.at(mover) == (0, 0, 0)


@pytest.mark.parametrize(
    ("level", "crate", "free"),
    [
        ([box(0.6, -15, 0.8, 15)], ((-0.3, 0, 0), (2, 2, 2)), lambda x, y, z: x < 0.6),
        ([box(-15, -15, 15, 15, 2.5, 2.7)], ((0, 0, 0), (5, 5, 2.4)), lambda x, y, z: z < 0.1),
        (  # a corridor that turns a corner
            [box(0.8, -2, 1, 3), box(-1, -2, -0.8, 1.2), box(-1, -2, 1, -1.8), box(-5, 2.8, 1, 3)],
            ((0, 0.5, 0), (1.6, 4.6, 2)),
            lambda x, y, z: x < -0.8 and 1.2 < y < 2.8,
        ),
    ],
)
def test_an_obstacle_displaces_a_body_to_ground_that_it_could_have_walked_to(level, crate, free):
    """BODY-06."""
    mesh = baked(GROUND, *level)
    yard = Yard(mesh)
    mover = yard.add(0, 0)
    mesh.add_obstacle(*crate)
    mesh.update()
    yard.tick()
    assert yard.on_mesh(mover)
    assert free(*yard.at(mover))
    assert math.hypot(*yard.at(mover)) < 3.3


def test_a_body_that_an_obstacle_shuts_in_waits_until_it_is_gone():
    """BODY-06."""
    walls = [box(-1, -1, 1, -0.9), box(-1, 0.9, 1, 1), box(-1, -1, -0.9, 1), box(0.9, -1, 1, 1)]
    mesh = baked(GROUND, *walls)
    yard = Yard(mesh)
    mover = yard.add(0, 0)
    crates = [mesh.add_obstacle((0, 0, 0), (1.8, 1.8, 2)), mesh.add_obstacle((9, 9, 0), (1, 1, 1))]
    for crate in [None, *crates[::-1]]:
        if crate:
            mesh.remove_obstacle(crate)
        mesh.update()
        yard.tick()
        assert yard.at(mover) == pytest.approx((0, 0, 0))
    assert yard.on_mesh(mover)


def clutter(rng):
    """Boxes and thin plates, all turned and some tilted, inside a walled yard."""
    walls = [box(-9, y, 9, y + 0.01, high=30) for y in (-8, 8)] + [
        box(x, -9, x + 0.01, 9, high=30) for x in (-8, 8)
    ]
    vertices, triangles = level_of(floor(-9, -9, 9, 9), *walls, *[box(-1, -1, 1, 1, 0, 1)] * 14)
    for corners in vertices[40:].reshape(-1, 8, 3):
        corners *= rng.choice([0.01, 0.3, 1]), rng.uniform(0.3, 2), rng.uniform(0.3, 2.5)
        for first, second, angle in ((0, 2, rng.choice([0, 0, 0.4, 1])), (0, 1, rng.uniform(0, 3))):
            turned = (corners[:, first] + 1j * corners[:, second]) * np.exp(1j * angle)
            corners[:, first], corners[:, second] = turned.real, turned.imag
        corners += rng.uniform(-6, 6), rng.uniform(-6, 6), rng.choice([0, 0, 0, 2])
    return bake((vertices, triangles), radius=0.4, height=1.8, workers=1)


@pytest.mark.parametrize("seed", range(3))
def test_thrown_bodies_pass_through_nothing_land_once_for_each_flight_and_get_back(seed):
    """BODY-01 to BODY-03."""
    rng = Random(seed)
    mesh = clutter(rng)
    yard = Yard(mesh)
    movers = [yard.add(*mesh.random_point(rng)) for _ in range(6)]
    history = []
    for tick in range(1200):
        mover = rng.choice(movers)
        match rng.randrange(60) if tick < 700 else None:
            case 0 | 1:
                mover.push((rng.uniform(-12, 12), rng.uniform(-12, 12), rng.uniform(-4, 8)))
            case 2:
                mover.jump(rng.uniform(0.2, 3))
            case 3:
                mover.move(rng.uniform(-1, 1), rng.uniform(-1, 1))
            case 4:
                mover.can_fall = not mover.can_fall
            case None:
                mover.stop()
        history.append((yard.bodies.position[:6].copy(), yard.bodies.airborne[:6].copy()))
        yard.tick()
        history.append((yard.bodies.position[:6].copy(), yard.bodies.airborne[:6].copy()))
    landings, middle = 0, np.array((0, 0, 0.9))
    for (before, was_airborne), (after, airborne) in pairwise(history):
        landings += (was_airborne > airborne).sum()
        for start, end in zip(before + middle, after + middle, strict=True):
            assert mesh.sight.clear(start, end)
    assert yard.kinds().count("landed") == landings > 10
    assert [mover.status for mover in movers] == ["idle"] * 6
    assert all(map(yard.on_mesh, movers))


def test_an_obstacle_that_is_put_over_a_body_in_the_air_does_not_trap_it():
    mesh = baked(GROUND)
    yard = Yard(mesh)
    mover = yard.add(0, 0)
    mover.jump(0.5)
    yard.run(0.2)
    mesh.add_obstacle((0.3, 0, 0), (3, 3, 4))
    mesh.update()
    yard.run(5)
    assert yard.on_mesh(mover)
