"""Sight, hearing, memory and holding a position.

The rules tested here are SENSE-01, SENSE-02, SENSE-03, SENSE-04.
"""

import pytest

from support.fights import dummy, off_heading, warrior, watch, yard
from support.saving import assert_resumes
from swordplay import SwordplayError, Temperament
from swordplay.testing import run_for

WALL = (-6, 4, 6, 5, 3)


def guard(world, pos=(0, 0, 0), *, weapon="longsword", heading=0, **senses):
    return warrior(world, pos, ai=Temperament(**senses), weapon=weapon, heading=heading)


def kinds(events, *wanted):
    return [(event.kind, event.target) for event in events if event.kind in wanted]


@pytest.mark.parametrize(
    ("place", "seen"),
    [((0, 8, 0), True), ((6, 7, 0), True), ((7, 6, 0), False), ((0, -3, 0), False), ((0, 12, 0), False)],
)
def test_sense_01_it_notices_within_its_range_and_field_of_view(world, place, seen):
    sentry, thief = guard(world, fov=90, sight_range=10), dummy(world, place)
    assert sentry.can_see(thief) is seen
    assert kinds(run_for(world, 3), "noticed") == [("noticed", thief)] * seen
    assert sentry.target is (thief if seen else None)


@pytest.mark.parametrize("needs_sight", [True, False])
def test_sense_01_a_wall_hides_only_from_those_that_need_sight(make_world, needs_sight):
    world = make_world(yard(WALL))
    sentry, thief = guard(world, needs_sight=needs_sight), dummy(world, (0, 9, 0))
    assert not sentry.can_see(thief)
    run_for(world, 1)
    assert (sentry.target is None) is needs_sight


def test_sense_01_obstacles_and_invisibility_hide(make_world):
    world = make_world(yard())
    crate = world.add_obstacle((0, 4, 0), (3, 1, 3))
    run_for(world, 0.2)
    sentry, thief = guard(world, needs_sight=True), dummy(world, (0, 9, 0))
    assert not kinds(run_for(world, 1), "noticed")
    thief.invisible = True
    world.remove_obstacle(crate)
    assert not kinds(run_for(world, 1), "noticed")
    thief.invisible = False
    assert kinds(run_for(world, 1), "noticed") == [("noticed", thief)]
    assert sentry.target is thief


def test_sense_01_it_turns_on_whoever_hurts_it_from_behind(world):
    sentry, archer = guard(world, fov=60, sight_range=5), dummy(world, (0, -15, 0))
    sentry.damage(1, source=archer)
    events = run_for(world, 6)
    assert kinds(events, "noticed", "lost") == [("noticed", archer)]
    assert [event.victim for event in events if event.kind == "hit"][:1] == [archer]


def test_sense_02_it_goes_to_where_it_last_saw_the_enemy_and_then_back_to_its_post(make_world):
    world = make_world(yard((8, -20, 9, 20, 3)))
    sentry, thief = guard(world, needs_sight=True, memory=4, heading=20), dummy(world, (0, 9, 0))
    run_for(world, 0.6)
    thief.pos, vanished = (15, -15, 0), world.time
    places, events = watch(world, 14, lambda: (sentry.pos, sentry.activity.doing))
    assert min((place - (0, 9, 0)).length() for place, _ in places) < 1
    assert max(place.x for place, _ in places) < 1
    assert list(dict.fromkeys(doing for _, doing in places))[-4:] == [
        "searching",
        "looking round",
        "returning",
        "idle",
    ]
    (lost,) = [event for event in events if event.kind in ("lost", "arrived", "fell-short")]
    assert (lost.kind, lost.target, lost.time - vanished) == ("lost", thief, pytest.approx(4, abs=0.4))
    assert (sentry.pos.length(), sentry.heading) == (pytest.approx(0, abs=0.5), pytest.approx(20, abs=1))


def test_sense_02_it_goes_back_to_its_order_and_notices_the_same_enemy_afresh(world):
    sentry, thief = guard(world, fov=120, memory=1), dummy(world, (0, 6, 0))
    sentry.patrol([(0, 1, 0), (0, -4, 0)])
    events = run_for(world, 0.5)
    thief.invisible = True
    events += run_for(world, 2.5)
    assert sentry.activity.doing == "patrolling"
    thief.pos, thief.invisible = (0, -7, 0), False
    events += run_for(world, 6)
    assert [kind for kind, _ in kinds(events, "noticed", "lost")] == ["noticed", "lost", "noticed"]


@pytest.mark.parametrize(
    ("hearing", "radius", "heard"), [(10, 10, True), (7, 30, False), (30, 7, False), (0, 30, False)]
)
def test_sense_03_a_noise_is_heard_within_both_its_radius_and_the_hearing(world, hearing, radius, heard):
    sentry = guard(world, hearing=hearing, memory=1)
    world.make_noise((8, 0, 0), radius)
    places, _ = watch(world, 10, lambda: sentry.pos.x)
    assert max(places) > 7 if heard else max(places) == 0
    assert sentry.pos.length() < 0.5


@pytest.mark.parametrize(("pace", "sneaking", "heard"), [(1, 0, True), (0.25, 0, False), (1, 1, False)])
def test_sense_03_running_is_heard_and_sneaking_is_not(world, pace, sneaking, heard):
    guard(world, fov=90, hearing=10)
    thief = dummy(world, (-3, -5, 0), heading=-90)
    thief.set_parameter("sneaking", sneaking)
    thief.move(0, pace)
    assert bool(kinds(run_for(world, 2), "noticed")) is heard


def test_sense_03_fighting_is_heard(world):
    sentry, thief = guard(world, fov=90, hearing=10), dummy(world, (0, -6, 0))
    assert not kinds(run_for(world, 1), "noticed")
    thief.begin_attack()
    thief.release_attack()
    run_for(world, 2)
    assert sentry.target is thief


def test_a_guard_alerts_the_allies_that_can_hear_it(world):
    guard(world, fov=90)
    near, far, deaf = (
        guard(world, (x, 0, 0), heading=180, fov=90, hearing=ears) for x, ears in ((4, 6), (-8, 6), (2, 0))
    )
    thief = dummy(world, (0, 19, 0))
    run_for(world, 2)
    assert (near.target, far.target, deaf.target) == (thief, None, None)


@pytest.mark.parametrize(
    ("weapon", "distance", "hits"), [("longsword", 1.3, True), ("longsword", 5, False), ("bow", 12, True)]
)
def test_sense_04_a_sentry_turns_and_attacks_but_never_leaves_its_post(world, weapon, distance, hits):
    sentry, thief = guard(world, weapon=weapon, hold_position=True), dummy(world, (distance, 0, 0))
    places, events = watch(world, 8, lambda: sentry.pos.length())
    assert max(places) < 0.05
    assert off_heading(sentry, thief) < 3
    assert any(event.kind == "hit" for event in events) is hits


def test_the_eye_height_of_the_weapons_file_reaches_the_ai(make_world):
    for eye_height, seen in ((0.85, True), (0.3, False)):
        world = make_world(yard((-6, 4, 6, 5, 1)), weapons={"combat": {"eye_height": eye_height}})
        assert guard(world).can_see(dummy(world, (0, 9, 0))) is seen


def test_a_search_is_saved(make_world, tmp_path):
    level = yard(WALL)
    world = make_world(level)
    sentry, thief = guard(world, needs_sight=True, hearing=5, memory=2), dummy(world, (9, 0, 0))
    run_for(world, 0.6)
    thief.pos = (0, 15, 0)
    run_for(world, 0.6)
    assert sentry.activity.doing == "searching"
    assert_resumes(world, tmp_path, 6, level=level)


@pytest.mark.parametrize(
    "arguments", [((0, 0), 1), ((0, 0, 0), -1), ((0, 0, 0), float("nan")), ((0, 0, 0), 1, "me")]
)
def test_a_bad_noise_is_refused(world, arguments):
    with pytest.raises(SwordplayError):
        world.make_noise(*arguments)


def test_sense_01_it_leaves_a_far_target_for_whoever_stabs_it_in_the_back(world):
    sentry, far, near = (
        guard(world, fov=90, hold_position=True),
        dummy(world, (0, 30, 0)),
        dummy(world, (0, -1.5, 0)),
    )
    run_for(world, 1)
    assert sentry.target is far
    sentry.damage(1, source=near)
    assert run_for(world, 4).of("hit", victim=near)


@pytest.mark.parametrize(("senses", "after"), [({"memory": 2}, 2), ({}, 0.5)])
def test_sense_02_an_enemy_who_turns_invisible_is_lost(world, senses, after):
    guard(world, **senses)
    thief = dummy(world, (0, 20, 0))
    run_for(world, 1)
    thief.invisible = True
    (lost,) = run_for(world, 4).of("lost", target=thief)
    assert lost.time - 1 == pytest.approx(after, abs=0.6)
