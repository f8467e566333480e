"""Effects: their time, stacks, multipliers and locks.

The rules tested here are FX-05, FX-06.
"""

import pytest

from support.combat import KEYS, Bout, built_in, caster, lost, swordsman


def with_effects(character="soldier", **effects):
    return caster({"effects": effects}, character=character)


@pytest.mark.parametrize("dt", [1 / 240, 1 / 60, 0.37, 5])
def test_fx_05_an_effect_lasts_its_duration_and_deals_one_total_at_any_step(dt):
    bout = with_effects(acid={"duration": 3.3, "damage_per_second": 7, "kind": "acid"})
    bout.dt = dt
    bout.hero.add_effect("acid")
    assert bout.hero.effects == {"acid": 3.3}
    bout.run(5)
    assert (lost(bout.hero), bout.hero.effects) == (23.1, {})
    assert bout.one("effect-end").time - bout.one("effect-start").time == pytest.approx(3.3)
    assert {event.damage_kind for event in bout.events.of("damage")} == {"acid"}


def test_fx_05_its_damage_causes_no_flinch_however_large():
    bout = with_effects(acid={"duration": 2, "damage_per_second": 1000})
    bout.hero.health = 1e4
    bout.hero.add_effect("acid")
    for _ in range(130):
        bout.run(1 / 60)
        assert bout.hero.ready


def test_fx_05_added_again_it_restarts_and_stacks_up_to_its_limit():
    bout = with_effects(acid={"duration": 2, "damage_per_second": 1, "stacks": 2})
    for _ in range(3):
        bout.hero.add_effect("acid")
        assert bout.hero.effects["acid"] == pytest.approx(2)
        bout.run(0.3)
    bout.run(3)
    assert lost(bout.hero) == 0.3 + 2 * 2.3
    assert (bout.count("effect-start"), bout.count("effect-end")) == (1, 1)


def test_fx_05_one_that_is_renewed_every_tick_still_hurts():
    bout = caster()
    for _ in range(120):
        bout.hero.add_effect("burning")
        bout.run(1 / 60)
    assert lost(bout.hero) == 10


def test_fx_05_death_ends_it_and_names_its_source():
    bout = Bout()
    bout.dummy.health = 6
    for name in ("burning", "slowed"):
        bout.dummy.add_effect(name, source=bout.hero)
    bout.run(2)
    assert (bout.one("death").killer, bout.dummy.effects, bout.count("effect-end")) == (bout.hero, {}, 2)
    bout.dummy.add_effect("burning")
    bout.dummy.revive()
    assert not bout.run(5).of("damage")


def test_a_removed_effect_does_no_more_and_starts_no_follower():
    bout = with_effects(fuse={"duration": 1, "heal_per_second": 4, "effects": ["Burning"]})
    hero = bout.hero
    hero.health = 50
    hero.add_effect("fuse")
    bout.run(0.5)
    hero.remove_effect("fuse")
    bout.run(1)
    assert (hero.health, hero.effects) == (52, {})
    hero.add_effect("fuse")
    bout.run(1)
    assert (hero.health, hero.effects) == (56, {"burning": pytest.approx(4)})


def test_a_removed_fighters_effects_do_not_pass_to_whoever_takes_its_place():
    bout = Bout()
    for name in ("burning", "slowed", "stunned"):
        bout.dummy.add_effect(name)
    bout.world.remove(bout.dummy)
    heir = bout.world.spawn(built_in("soldier"), (5, 0, 0))
    heir.add_effect("slowed")
    heir.move(0, 1)
    bout.run(2.5)
    assert (lost(heir), heir.velocity.y) == (0, pytest.approx(heir.max_speed / 2))


def test_fx_06_multipliers_multiply_and_leave_the_fighters_own_values():
    bout = with_effects(mud={"duration": 2, "multiply": {"speed": 0.7}})
    hero = bout.hero
    hero.max_speed = 4.1
    hero.move(0, 1)
    for name in ("slowed", "slowed", "mud"):
        hero.add_effect(name)
    for seconds, share in [(1, 0.175), (1.5, 0.25), (1.5, 1)]:
        bout.run(seconds)
        assert (hero.velocity.y, hero.max_speed) == (pytest.approx(4.1 * share), 4.1)


def test_fx_06_damage_is_multiplied_by_what_both_fighters_have():
    bout = with_effects(
        rage={"multiply": {"damage_dealt": 2}, "stacks": 2}, frail={"multiply": {"damage_taken": 1.5}}
    )
    victim = bout.add_dummy(1)
    for fighter, name in [(bout.hero, "rage"), (bout.hero, "rage"), (victim, "frail")]:
        fighter.add_effect(name)
    victim.resistances["fire"] = 0.25
    victim.damage(10, source=bout.hero, kind="Fire")
    assert lost(victim) == 45


def test_fx_06_attack_speed_changes_an_attack_that_is_under_way():
    bout = with_effects(swordsman(), haste={"duration": 0.2, "multiply": {"attack_speed": 2}})
    bout.hero.equip("longsword")
    bout.add_dummy(0.5)
    bout.hero.components.combatant.attack(1.0)
    bout.run(0.1)
    bout.hero.add_effect("haste")
    bout.run(1)
    assert bout.one("hit").time == pytest.approx(KEYS["hit"] - KEYS["start"] - 0.2)


def test_fx_06_a_lock_holds_until_the_last_source_ends():
    bout = with_effects(net={"duration": 2, "locks": ["move"]})
    hero = bout.hero
    hero.move(0, 1)
    hero.begin_attack()
    hero.paralysed = True
    hero.add_effect("stunned")
    hero.add_effect("net")
    hero.paralysed = False
    bout.run(0.9)
    assert (hero.attack_state, hero.ready) == ("ready", False)
    bout.run(1)
    assert (hero.attack_state, hero.pos.y, hero.dodge()) == ("wind-up", 0, False)
    bout.run(0.5)
    assert hero.pos.y > 0.3


def test_an_effect_under_way_outlasts_a_reload_that_takes_it_away():
    bout = caster(
        {"effects": {"acid": {"duration": 2, "damage_per_second": 1}}}, delivery="self", effects=["acid"]
    )
    bout.hero.abilities = ["test", "heal"]
    bout.hero.add_effect("acid")
    bout.hero.use("test")
    bout.world.reload_weapons(None)
    bout.run(4)
    assert (lost(bout.hero), bout.hero.abilities) == (2, ["heal"])


def test_fx_05_an_effect_whose_total_is_all_the_health_left_kills():
    bout = caster()
    for _ in range(12):
        victim = bout.add_dummy(5)
        victim.health = 20
        victim.add_effect("burning")
        bout.run(0.37)  # each starts at a time that rounds differently
    bout.run(4)
    assert bout.count("death") == 12
