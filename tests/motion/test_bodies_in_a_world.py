"""What leaving the ground means for the other systems: fighting, animation, death and saving."""

import pytest

import swordplay
from support.motion import TICK, box, floor, level_of
from support.saving import assert_resumes
from swordplay.motion import saved

LEVEL = level_of(floor(-10, -10, 10, 10), box(-6, -6, 0, 6, high=3), box(4, 4, 4.6, 4.6, high=1))


def test_a_fighter_in_the_air_strikes_is_struck_and_plays_its_clips():
    """BODY-04."""
    world = swordplay.World()
    jumper = world.spawn("soldier", (0, 0, 0), team="blue", weapon="longsword")
    other = world.spawn("soldier", (0, 1.2, 0), team="red", weapon="longsword", heading=180)
    for striker, victim in ((jumper, other), (other, jumper)):
        striker.begin_attack()
        world.step(1)
        assert jumper.jump(0.6)
        striker.release_attack()
        hits, states = [], set()
        for _ in range(90):
            hits += [(event.victim, jumper.airborne) for event in world.step(TICK) if event.kind == "hit"]
            states |= {state.rpartition(".")[2].rpartition("/")[2] for state in jumper.states}
        assert hits == [(victim, True)]
        assert striker is other or states >= {"jump", "fall", "land"}
        world.step(1)


def test_a_fighter_that_falls_out_of_the_level_dies_once_and_is_revived_on_the_ground():
    """BODY-02."""
    world = swordplay.World(LEVEL)
    fighter = world.spawn("soldier", (9, 0, 0))
    fighter.push((8, 0, 0))
    kinds = [event.kind for event in world.step(6) if event.kind in ("fell-out", "death", "landed")]
    assert (kinds, fighter.alive, fighter.airborne) == (["fell-out", "death"], False, False)
    fighter.revive()
    world.step(TICK)
    assert tuple(fighter.pos) == pytest.approx((9.5, 0, 0), abs=0.3)


def test_an_ai_that_is_thrown_off_a_wall_goes_back_to_its_fight():
    """BODY-03."""
    world = swordplay.World(LEVEL)
    thrown = world.spawn("soldier", (-1, 0, 3), team="red", weapon="axe", ai=True)
    victim = world.spawn("soldier", (6, -6, 0), team="blue")
    thrown.push((5, 0, 1))
    world.step(6)
    assert victim.health < victim.max_health


def busy_world():
    """One body in each mode."""
    world = swordplay.World(LEVEL)
    world.add_link((-3, 5.5, 3), (-3, 7, 0), "drop")
    walker, jumper, slider, stranded, leaper = (
        world.spawn("soldier", pos)
        for pos in [(8, -8, 0), (2, -8, 0), (-1.8, 0, 3), (4.3, 2.6, 0), (-3, 4, 3)]
    )
    walker.go_to((-8, -8, 0), pace=0.5)
    jumper.can_fall = True
    jumper.move(0.3, 0.5)
    jumper.jump(2)
    slider.push((6, 0, 0))
    stranded.push((0, 2.4, 5.3))
    leaper.go_to((-3, 9, 0))
    return world


@pytest.mark.parametrize("seconds", [0, 0.35, 0.9])
def test_every_mode_resumes_from_a_snapshot_and_a_saved_game(tmp_path, seconds):
    """SAVE-01."""
    world = busy_world()
    world.step(seconds)
    assert_resumes(world, tmp_path, seconds=1.5, level=LEVEL)


@pytest.mark.parametrize("seconds", [0.2, 0.5])
def test_a_later_release_can_take_up_every_mode_from_its_record(seconds):
    """SAVE-04."""
    world, later = busy_world(), busy_world()
    world.step(seconds)
    for old in later.fighters:
        later.remove(old)
    for fighter in world.fighters:
        record = saved.describe(fighter.components.mover, world.simulation.bodies).model_dump_json()
        twin = later.spawn("soldier", (0, 0, 0))
        saved.apply(
            saved.SavedMovement.model_validate_json(record), twin.components.mover, later.simulation.bodies
        )
        for name in ("pos", "heading", "velocity", "airborne", "can_fall", "max_speed"):
            assert getattr(twin, name) == getattr(fighter, name), name
    world.step(3)
    later.step(3)
    for fighter, twin in zip(world.fighters, later.fighters, strict=True):
        assert twin.pos.almost_equal(fighter.pos, 0.4)


def test_a_removed_fighter_can_be_read_after_another_has_taken_its_slot():
    world = swordplay.World()
    removed = world.spawn("soldier", (0, 0, 0))
    removed.max_speed, removed.can_fall = 1.5, True
    world.remove(removed)
    world.spawn("soldier", (5, 0, 0)).go_to((9, 0, 0))
    world.step(0.1)
    assert (removed.max_speed, removed.can_fall, len(removed.path), removed.pos) == (1.5, True, 0, (0, 0, 0))
