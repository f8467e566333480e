"""The AI's use of abilities, combos, parries, dodges and stamina.

The rule tested here is FX-08.
"""

from itertools import pairwise

import pytest

from support.fights import dummy, gap, warrior, watch, yard
from support.saving import assert_resumes
from swordplay import Temperament
from swordplay.testing import run_for

SENTRY = Temperament(hold_position=True)


def caster(world, *abilities, pos=(0, 0, 0), ai=SENTRY):
    fighter = warrior(world, pos, ai=ai, weapon="staff")
    fighter.abilities = abilities
    return fighter


@pytest.mark.parametrize(
    ("ability", "distance", "used"),
    [
        ("fireball", 10, True),
        ("fireball", 19, True),
        ("fireball", 60, False),
        ("frost-cone", 3, True),
        ("frost-cone", 12, False),
    ],
)
def test_fx_08_it_uses_harm_that_is_in_range(world, ability, distance, used):
    mage, enemy = caster(world, ability), dummy(world, (distance, 0, 0))
    events = run_for(world, 4)
    assert bool(events.of("ability", name=ability)) is used
    assert bool(events.of("damage", victim=enemy, source=mage)) is used


def test_fx_08_it_does_not_cast_at_what_a_wall_hides(make_world):
    world = make_world(yard((-6, 4, 6, 5, 3)))
    caster(world, "fireball")
    dummy(world, (0, 9, 0))
    assert not run_for(world, 4).of("ability")


@pytest.mark.parametrize("friend", [(1.2, 10, 0), (0, 5, 0)], ids=["in the blast", "in the way"])
def test_fx_08_it_never_blasts_its_friends(world, friend):
    caster(world, "fireball")
    dummy(world, (0, 10, 0))
    friend = dummy(world, friend, team="blue")
    assert not run_for(world, 4).of("ability")
    world.remove(friend)
    assert run_for(world, 2).of("ability")


def test_fx_08_it_heals_only_the_hurt(make_world):
    world = make_world(weapons={"abilities": {"mend": {"delivery": "target", "heal": 30, "cooldown": 1}}})
    caster(world, "mend")
    well, hurt, enemy = (
        world.spawn("soldier", (x, 3, 0), team=team) for x, team in ((-3, "blue"), (0, "blue"), (3, "red"))
    )
    enemy.health = 5
    assert not run_for(world, 2).of("ability")
    hurt.health = 20
    assert {event.fighter for event in run_for(world, 10).of("heal")} == {hurt}
    assert hurt.health >= 0.7 * well.health


def test_a_mage_keeps_its_distance(world):
    mage, enemy = caster(world, "fireball", ai=Temperament(keep_distance=8)), dummy(world, (0, 30, 0))
    gaps, events = watch(world, 12, lambda: gap(mage, enemy))
    assert 6 < min(gaps) < 9
    assert len(events.of("ability")) > 1


def test_fx_08_it_chains_the_attacks_of_a_combo(make_world):
    world = make_world(weapons={"weapons": {"longsword": {"combo": ["thrust", "chop", "slash"]}}})
    fighter = warrior(world, (0, 0, 0))
    dummy(world, (0, 1.5, 0))
    states, _ = watch(world, 15, lambda: fighter.attack_state)
    assert ("follow-through", "wind-up") in pairwise(states)


@pytest.mark.parametrize(
    ("temperament", "kind"), [({"caution": 1}, "parry"), ({"caution": 0, "evasion": 1}, "dodge")]
)
def test_fx_08_it_parries_and_dodges(world, temperament, kind):
    defender = warrior(world, (0, 0, 0), weapon="arming-sword", ai=Temperament(aggression=0, **temperament))
    warrior(world, (0, 1.5, 0), team="red", heading=180, ai=Temperament(caution=0))
    events = run_for(world, 20)
    assert len(events.of(kind)) > len(events.of("hit", victim=defender))


def test_fx_08_it_backs_off_to_recover_its_stamina(world):
    fighter = warrior(world, (0, 0, 0), weapon="arming-sword")
    dummy(world, (0, 1.5, 0))
    cost = fighter.weapon.cost["stamina"]
    fighter.add_resource("stamina", 3 * cost, regeneration=cost / 3)
    seen, events = watch(world, 25, lambda: (fighter.activity.doing, fighter.resources["stamina"]))
    resting = [stamina for doing, stamina in seen if doing == "recovering"]
    assert max(resting) > 2 * cost
    assert events.of("hit")[-1].time > 12


def test_a_fight_with_every_tactic_is_saved(world, tmp_path):
    for x, team in enumerate(("blue", "red")):
        caster(world, "fireball", "frost-cone", "heal", pos=(20 * x - 9, 4, 0), ai=True).team = team
        warrior(world, (2 * x, 0, 0), team=team, weapon="arming-sword").add_resource("stamina", 60, 10)
    run_for(world, 2.3)
    assert_resumes(world, tmp_path, 4)


@pytest.mark.parametrize("seed", range(4))
def test_fx_08_it_holds_its_fire_while_a_friend_runs_in(make_world, seed):
    world = make_world(weapons={"combat": {"friendly_fire": True}}, seed=seed)
    mage, friend = caster(world, "fireball"), warrior(world, (3, 4 + seed, 0))
    dummy(world, (0, 14, 0))
    assert not run_for(world, 4).of("damage", victim=friend, source=mage)
