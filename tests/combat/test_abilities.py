"""Starting an ability, paying for it, and whom each delivery reaches.

The rules tested here are FX-02, FX-03, FX-04.
"""

import pytest

from support.combat import KEYS, actor, built_in, caster, keys, lost, wall
from swordplay import SwordplayError, SwordplayWarning

CAST = {"start": 0.1, "min attack": 0.3, "max attack": 0.7, "release": 1.0, "stop": 1.5}
MAGE = actor({"cast": CAST, "one-handed-chop": KEYS}, keep=["knockdown", "get-up", "dodge-back"])
BOLT = {"delivery": "target", "damage": [2, 10], "cost": {"mana": 20}, "cooldown": 3, "range": 10}


def mage(gap=3, **changes):
    bout = caster(character=MAGE, **BOLT | changes)
    bout.dummy = bout.add_dummy(gap, team="red")
    return bout


@pytest.mark.parametrize("dt", [1 / 240, 1 / 60, 0.5])
def test_fx_02_it_pays_at_the_start_and_takes_effect_once_at_its_marker(dt):
    bout = mage()
    bout.dt, hero = dt, bout.hero
    hero.add_resource("mana", 50)
    assert hero.use("test", bout.dummy)
    assert (hero.resources["mana"], hero.cooldown("test"), hero.casting) == (30, 3, "test")
    bout.run(2)
    assert bout.one("ability").time == bout.one("damage").time == pytest.approx(0.9)
    assert (lost(bout.dummy), bout.ready_since, hero.casting) == (10, pytest.approx(1.4), None)
    assert hero.cooldown("test") == pytest.approx(1)


@pytest.mark.parametrize(
    "hinder",
    [
        lambda bout: bout.hero.begin_attack(),
        lambda bout: bout.hero.knock_down(),
        lambda bout: bout.hero.sheathe(),
        lambda bout: bout.hero.add_effect("stunned"),
        lambda bout: bout.hero.damage(1e6),
        lambda bout: bout.hero.resources.update(mana=19.9),
        lambda bout: bout.world.add_hook("start", lambda fighter, action: action != "test"),
        lambda bout: setattr(bout.dummy, "pos", (0, 11, 0)),
    ],
)
def test_fx_02_one_that_cannot_start_changes_nothing(hinder):
    bout = mage()
    bout.hero.add_resource("mana", 50)
    hinder(bout)
    mana = bout.hero.resources["mana"]
    assert not bout.hero.use("test", bout.dummy)
    assert (bout.hero.resources["mana"], bout.hero.cooldown("test")) == (mana, 0)


def test_fx_02_it_waits_for_its_cooldown():
    bout = mage()
    bout.hero.use("test", bout.dummy)
    bout.run(2.9)
    assert not bout.hero.use("test", bout.dummy)
    bout.run(0.1)
    assert bout.hero.use("test", bout.dummy)


@pytest.mark.parametrize("moment", [0.3, 0.8])
@pytest.mark.parametrize(
    "interrupt",
    [
        lambda hero: hero.knock_down(),
        lambda hero: hero.add_effect("stunned"),
        lambda hero: hero.equip("axe"),
        lambda hero: hero.dodge(),
        lambda hero: hero.damage(1e6),
        lambda hero: hero.world.remove(hero),
    ],
)
def test_fx_02_an_interruption_before_the_marker_cancels_it_and_refunds_nothing(interrupt, moment):
    bout = mage(whole_body=True)
    bout.hero.equip("longsword")
    bout.hero.use("test", bout.dummy)
    bout.run(moment)
    interrupt(bout.hero)
    bout.run(2)
    assert (bout.count("ability"), lost(bout.dummy)) == (0, 0)
    assert bout.hero.cooldown("test") == pytest.approx(1 - moment)


@pytest.mark.parametrize(("held_for", "damage"), [(0.05, 2), (0.4, 6), (3, 10)])
def test_a_held_ability_charges_as_an_attack_does(held_for, damage):
    bout = mage()
    bout.hero.use("test", bout.dummy, hold=True)
    assert not bout.run(held_for).of("ability")
    bout.finish()
    assert lost(bout.dummy) == damage


def test_the_attack_input_does_not_cut_short_one_that_is_not_held():
    bout = mage()
    bout.hero.use("test", bout.dummy)
    bout.finish()
    assert lost(bout.dummy) == 10


@pytest.mark.parametrize(
    ("markers", "time"),
    [
        ({"hit": 0.6}, 0.6),
        ({"Release": 0.4, "hit": 0.9}, 0.4),
        ({}, 1.0),
        ({"max attack": 1.5, "release": 0.5}, 0.5),
        ({"chop start": 0.5, "chop max attack": 0.7, "chop hit": 1.2}, 0.7),
        (keys(without=["min attack"]), 0.9),
    ],
)
def test_any_clip_takes_effect_once_at_full_strength(markers, time):
    bout = caster(
        character=actor({"cast": markers, "one-handed": KEYS}), delivery="self", clip="cast", heal=[1, 9]
    )
    bout.hero.health = 50
    bout.hero.use("test")
    bout.until(lambda: bout.hero.ready)
    assert (bout.one("ability").time, bout.hero.health) == (pytest.approx(time), 59)


def test_a_clip_that_the_character_lacks_is_named_and_another_stands_in():
    bout = caster(character=MAGE, delivery="self", clip="caast")
    with pytest.warns(SwordplayWarning, match="unknown clip 'caast'; did you mean 'cast'"):
        bout.hero.use("test")
    assert bout.run(1).of("ability")


@pytest.mark.parametrize("whole_body", [False, True])
def test_a_whole_body_ability_holds_its_caster_still_until_it_ends(whole_body):
    bout = mage(gap=8, whole_body=whole_body)
    bout.hero.move(0, 1)
    bout.hero.use("test", bout.dummy)
    bout.run(1.3)
    assert (bout.hero.pos.y < 0.01) == whole_body
    bout.run(0.5)
    assert bout.hero.pos.y > 0.3


def test_fx_03_only_a_fighter_with_the_resource_pays():
    bout = caster({"weapons": {"longsword": {"cost": {"Stamina": 30}}}})
    hero = bout.hero
    hero.equip("longsword")
    bout.swing()
    hero.add_resource("stamina", 50)
    bout.swing()
    assert (bout.count("swish"), hero.resources["stamina"]) == (2, 20)
    bout.swing()
    assert (bout.count("swish"), dict(hero.resources)) == (2, {"stamina": 20})


def test_fx_03_ai_pays_for_its_attacks_too():
    bout = caster({"weapons": {"longsword": {"cost": {"stamina": 15}}}})
    bout.hero.equip("longsword")
    bout.hero.add_resource("stamina", 40)
    bout.hero.attack(bout.add_dummy(0.5))
    bout.run(12)
    assert (bout.count("swish"), bout.hero.resources["stamina"]) == (2, 10)


def test_fx_03_held_input_starts_once_the_resource_has_come_back():
    bout = caster({"weapons": {"longsword": {"cost": {"stamina": 30}, "dodge_cost": {"stamina": 20}}}})
    hero = bout.hero
    hero.equip("longsword")
    hero.add_resource("stamina", 50, regeneration=10)
    hero.resources["stamina"] = 10
    assert not hero.dodge()
    hero.begin_attack()
    bout.until(lambda: hero.attack_state == "wind-up")
    assert 2 <= bout.world.time + 1e-6 < 2.15
    bout.run(60)
    assert hero.resources["stamina"] == hero.resource_maximum("stamina") == 50
    assert hero.dodge()
    assert hero.resources["stamina"] == 30


@pytest.mark.parametrize("friendly_fire", [False, True])
@pytest.mark.parametrize("delivery", ["area", "projectile", "target"])
def test_fx_04_a_blast_reaches_each_body_once_and_in_full(delivery, friendly_fire):
    bout = caster(delivery=delivery, radius=2.5, damage=10, friendly_fire=friendly_fire)
    spawn = bout.world.spawn
    aimed, near, far = (
        spawn(built_in("soldier"), pos, team="red") for pos in [(0, 6, 0), (2, 6, 0), (3.3, 6, 0)]
    )
    friend = spawn(built_in("soldier"), (-1.5, 6, 0), team="blue")
    bout.hero.use("test", aimed)
    bout.run(2)
    assert [*map(lost, (aimed, near, far, friend, bout.hero))] == [10, 10, 0, 10 * friendly_fire, 0]
    assert bout.count("damage") == 2 + friendly_fire


@pytest.mark.parametrize("delivery", ["area", "projectile", "cone"])
def test_fx_04_nothing_reaches_through_a_wall(delivery):
    bout = caster(level=wall(3), delivery=delivery, radius=6, damage=10)
    hidden, exposed = bout.add_dummy(3.5, team="red"), bout.add_dummy(1.5, bearing=28, team="red")
    bout.hero.use("test", hidden)
    bout.run(2)
    assert (lost(hidden), lost(exposed)) == (0, 10)


@pytest.mark.parametrize(("falloff", "damage"), [(0, 20), (0.5, 15), (True, 10)])
def test_fx_04_falloff_takes_a_share_away_by_the_edge(falloff, damage):
    bout = caster(delivery="area", radius=4, damage=20, falloff=falloff)
    victim = bout.add_dummy(2 - bout.hero.radius)
    bout.hero.use("test")
    bout.run(2)
    assert lost(victim) == damage


def test_fx_04_a_cone_covers_its_angle_towards_its_target():
    bout = caster(delivery="cone", radius=5, angle=60, damage=10)
    victims = [
        bout.add_dummy(gap, bearing) for gap, bearing in [(3, 90), (3, 115), (3, 45), (6, 90), (2, -90)]
    ]
    bout.hero.use("test", victims[0])
    bout.run(2)
    assert [*map(lost, victims)] == [10, 10, 0, 0, 0]


def test_fx_04_healing_reaches_only_the_caster_and_its_allies():
    bout = caster(delivery="area", radius=5, heal=30, friendly_fire=True)
    fighters = [
        bout.hero,
        *(bout.add_dummy(1, 90 * n, team=team) for n, team in enumerate(["blue", "red", None])),
    ]
    for fighter in fighters:
        fighter.health = 10
    bout.hero.use("test")
    bout.run(2)
    assert [fighter.health for fighter in fighters] == [40, 40, 10, 10]


@pytest.mark.parametrize(("gravity", "gap", "damage"), [(0, 9, 5), (9.81, 9, 5), (0, 12, 0), (9.81, 12, 0)])
def test_a_projectile_is_aimed_at_its_target_and_flies_only_its_range(gravity, gap, damage):
    bout = caster(delivery="projectile", gravity=gravity, range=10, speed=12, damage=5)
    victim = bout.add_dummy(gap, bearing=130)
    bout.hero.use("test", victim)
    bout.run(3)
    assert (lost(victim), bout.count("miss"), bout.projectiles.in_flight) == (damage, not damage, 0)


@pytest.mark.parametrize("gravity", [0, 9.81])
@pytest.mark.parametrize(("aim", "radius", "damage"), [(6, 2, 5), (6, 0, 0), (11, 2, 0)])
def test_a_blast_that_is_aimed_at_a_point_in_range_goes_off_there(gravity, aim, radius, damage):
    bout = caster(delivery="projectile", gravity=gravity, range=10, radius=radius, damage=5)
    beside = [bout.world.spawn(built_in("soldier"), (x, aim, 0)) for x in (-1.5, 1.5)]
    bout.hero.use("test", (0, aim, 1.5))
    bout.run(3)
    assert [*map(lost, beside), bout.count("miss")] == [damage, damage, not damage]
    if damage:
        assert bout.one("blast").point == pytest.approx((0, aim, 1.5), abs=0.1)


def test_a_heal_that_also_marks_goes_to_allies_however_the_mark_is_spelt():
    bout = caster({"effects": {"well-fed": {"duration": 9}}}, delivery="area", heal=5, effects=["Well_Fed"])
    friend, enemy = bout.add_dummy(1, team="blue"), bout.add_dummy(1, 90, team="red")
    bout.hero.use("test")
    bout.run(2)
    assert (*friend.effects, *enemy.effects) == bout.world.abilities["test"].effects == ("well-fed",)
    assert bout.world.fighters_within(friend.pos, float("inf")) == [friend, bout.hero, enemy]


def test_a_projectile_passes_friends_who_overlap_and_outlasts_its_caster():
    bout = caster(delivery="projectile", damage=1e7)
    for _ in range(2):
        bout.add_dummy(4, team="blue").paralysed = True
    bout.hero.use("test")
    bout.until("ability")
    ((ability, _, velocity),) = bout.projectiles.without_models()
    assert (ability.name, velocity) == ("test", pytest.approx((0, 15, 0)))
    bout.world.remove(bout.hero)
    victim = bout.world.spawn(built_in("soldier"), (0, 9, 0))  # in the caster's slot
    bout.run(2)
    assert (bout.one("death").fighter, bout.one("death").killer) == (victim, bout.hero)


@pytest.mark.parametrize("name", ["fireball", "frost-cone", "ground-slam", "fire-breath", "spit"])
@pytest.mark.parametrize("character", ["soldier", "wolf", "Knight.glb"])
def test_every_built_in_ability_works_for_bipeds_and_creatures(name, character, request):
    if "." in character:
        character = built_in(next(request.getfixturevalue("samples").rglob(character)))
    bout = caster(character=character)
    victim = bout.add_dummy(2, bearing=40)
    assert bout.hero.use(name, victim)
    bout.until(lambda: bout.hero.ready)
    bout.run(0.3)
    assert bout.events.of("effect-start")[0].name == bout.world.abilities[name].effects[0]
    assert bout.one("ability").time > 0.1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda hero: hero.use("firebal"), "unknown ability 'firebal'; did you mean 'fireball'"),
        (lambda hero: hero.use("fireball", (1, float("nan"), 0)), "three finite numbers"),
        (lambda hero: hero.cooldown(3), "the name of an ability"),
        (lambda hero: setattr(hero, "abilities", "heal"), "a list of names"),
        (lambda hero: setattr(hero, "abilities", ["heal", "haste"]), "unknown ability"),
        (lambda hero: hero.add_effect("burnin"), "did you mean 'burning'"),
        (lambda hero: hero.add_effect("burning", source="me"), "source must be a fighter"),
        (lambda hero: hero.remove_effect("burnin"), "unknown effect"),
        (lambda hero: hero.resources["mana"], "unknown resource"),
        (lambda hero: hero.resources.update(mana=1), "add_resource"),
        (lambda hero: hero.add_resource("mana", -1), "at least 0"),
        (lambda hero: hero.resistances.update(fire=50), "at most 1"),
        (lambda hero: setattr(hero, "block_chance", 50), "at most 1"),
        (lambda hero: hero.damage(1, reaction="flinch"), "unknown reaction"),
        (lambda hero: hero.damage(1, kind=None), "kind of damage"),
        (lambda hero: hero.heal(-1), "at least 0"),
        (lambda hero: hero.world.add_hook("hit", print), "unknown stage"),
        (lambda hero: hero.world.fighters_within((0, 0), 1), "three finite numbers"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    hero = caster().hero
    with pytest.raises(SwordplayError, match=message):
        call(hero)
    assert (hero.health, hero.abilities, hero.effects) == (100, [], {})


@pytest.mark.parametrize("delivery", ["area", "cone"])
@pytest.mark.parametrize(("leaves_at", "damage"), [(0.3, 10), (0.7, 0)])
def test_an_aimed_blast_follows_its_target_only_until_the_release(delivery, leaves_at, damage):
    bout = mage(delivery=delivery, radius=4)
    bout.hero.use("test", bout.dummy)
    bout.run(leaves_at)
    bout.dummy.pos = (0, -3, 0)
    bout.run(1)
    assert (lost(bout.dummy), bout.one("ability").target) == (damage, bout.dummy)


def test_fx_04_an_allied_team_is_healed_and_spared():
    bout = caster(delivery="area", radius=5, damage=5, heal=30)
    bout.world.set_hostile("blue", "green", False)
    ally, enemy = bout.add_dummy(1, team="green"), bout.add_dummy(1, 90, team="red")
    ally.health = enemy.health = 10
    bout.hero.use("test")
    bout.run(2)
    assert (ally.health, enemy.health) == (40, 5)
