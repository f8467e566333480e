"""The stages of damage, the game's hooks in them, and parries.

The rules tested here are FX-01, FX-07.
"""

import numpy as np
import pytest

from support.combat import Bout, built_in, caster, lost, swordsman
from swordplay import Outcome, SwordplayError, Weapon, World

WOLF = built_in("wolf")
PARRYING = Weapon(name="parrying", type="two-handed", reach=1, parry_window=0.2, riposte=3, chop=10)


def test_fx_01_the_stages_run_in_order():
    bout, seen = Bout(swordsman(), kind="fire"), []
    bout.dummy.resistances["fire"] = 0.5

    def hook(damage):
        seen.append(
            (damage.amount, damage.kind, damage.source, damage.victim, damage.blocked, damage.reaction)
        )
        damage.amount += 1

    bout.world.add_hook("damage", hook)
    bout.world.set_resolver(lambda hit: hit.damage * 4)
    bout.swing()
    assert seen == [(10, "fire", bout.hero, bout.dummy, False, "recoil")]
    kinds = [event.kind for event in bout.events if event.kind in ("hit", "damage", "knockdown")]
    assert (kinds, bout.one("hit").damage, lost(bout.dummy)) == (["hit", "damage", "knockdown"], 44, 44)


@pytest.mark.parametrize(
    ("cause", "is_weapon"),
    [
        (lambda hero, victim: hero.components.combatant.attack(1), True),
        (lambda hero, victim: hero.use("frost-cone"), False),
        (lambda hero, victim: victim.add_effect("burning", hero), False),
        (lambda hero, victim: victim.damage(5, source=hero), False),
    ],
)
def test_fx_01_every_cause_passes_the_hooks_and_names_its_killer(cause, is_weapon):
    bout, hooked, resolved = Bout(), [], []
    bout.dummy.health = 1
    bout.world.add_hook("damage", hooked.append)
    bout.world.set_resolver(lambda hit: resolved.append(hit) or hit.damage)
    cause(bout.hero, bout.dummy)
    bout.run(2)
    assert (len(hooked), len(resolved), bout.one("death").killer) == (1, is_weapon, bout.hero)
    event = bout.one("damage")
    assert (event.victim, event.amount, event.source) == (bout.dummy, 1, bout.hero)


def test_fx_01_a_bare_damage_call_ignores_a_dodge_and_one_with_a_source_does_not():
    bout = Bout(dodge=True)
    assert bout.hero.dodge()
    bout.hero.damage(5, source=bout.dummy)
    bout.hero.damage(3)
    assert lost(bout.hero) == 3


def test_damage_with_no_reaction_never_keeps_a_fighter_from_attacking():
    bout = Bout()
    bout.hero.damage(50, reaction=None)
    assert bout.hero.ready
    bout.hero.damage(0.01)
    assert not bout.hero.ready


def test_an_immune_fighter_neither_flinches_nor_sends_a_damage_event():
    bout = Bout(swordsman())
    bout.dummy.resistances = {"physical": 1}
    bout.hero.components.combatant.attack(1)
    bout.until("hit")
    assert (bout.count("damage"), bout.dummy.ready) == (0, True)


def shielded(chance=1.0):
    bout = Bout(swordsman(), speed=10)
    bout.dummy.equip("longsword")
    bout.dummy.block_chance = chance
    bout.dummy.block(True)
    return bout


@pytest.mark.parametrize(("chance", "least", "most"), [(1, 100, 100), (0.7, 55, 85), (0, 0, 0)])
def test_block_chance_decides_for_one_fighter(chance, least, most):
    bout = shielded(chance)
    bout.world.set_resolver(lambda hit: Outcome(1, None))
    for _ in range(100):
        bout.swing(hold=0.1)
    assert least <= bout.count("block") == 100 - bout.count("hit") <= most


@pytest.mark.parametrize(
    ("raised", "change", "loss", "kind"),
    [
        (True, lambda damage: setattr(damage, "amount", 2 * damage.amount), 0, "block"),
        (True, lambda damage: setattr(damage, "amount", damage.stopped / 4), 5, "block"),
        (True, lambda damage: setattr(damage, "blocked", False), 20, "hit"),
        (False, lambda damage: setattr(damage, "blocked", True), 0, "block"),
    ],
)
def test_a_hook_can_chip_through_a_block_break_it_or_grant_one(raised, change, loss, kind):
    bout = shielded()
    bout.dummy.block(raised)
    bout.world.add_hook("damage", change)
    bout.swing()
    assert (lost(bout.dummy), bout.count(kind), bout.count("hit") + bout.count("block")) == (loss, 1, 1)


def test_a_shield_stops_an_ability_from_the_front_unless_it_is_unblockable():
    bout = shielded()
    for name in ("frost-cone", "ground-slam"):
        bout.hero.use(name)
        bout.until(lambda: bout.hero.ready)
    assert (bout.one("block").weapon, lost(bout.dummy)) == ("frost-cone", 24)
    assert bout.one("effect-start").name == "stunned"


def test_a_start_hook_vetoes_until_it_is_removed():
    bout, asked = Bout(dodge=True), []
    remove = bout.world.add_hook("start", lambda fighter, action: asked.append((fighter, action)) or False)
    bout.hero.begin_attack("slash")
    assert not bout.hero.dodge()
    assert (asked, bout.hero.attack_state) == ([(bout.hero, "slash"), (bout.hero, "dodge")], "ready")
    remove()
    remove()
    bout.run(0.2)
    assert bout.hero.attack_state == "wind-up"


MEDDLING = {
    "kill the victim": lambda world, source, victim: setattr(victim, "health", 0),
    "kill the source": lambda world, source, victim: setattr(source, "health", 0),
    "replace the victim": lambda world, source, victim: (
        world.remove(victim),
        world.spawn(WOLF, (30, 0, 0)),
    ),
    "replace the source": lambda world, source, victim: (
        world.remove(source),
        world.spawn(WOLF, (30, 0, 0)),
    ),
    "replace the others": lambda world, source, victim: [
        (world.remove(each), world.spawn(WOLF, (30, each.id, 0)))
        for each in world.fighters[1:]
        if each is not victim
    ],
    "remove everybody": lambda world, source, victim: [*map(world.remove, world.fighters)],
    "spawn a crowd": lambda world, source, victim: [world.spawn(WOLF, (30, n, 0)) for n in range(20)],
    "change the source": lambda world, source, victim: (
        source.transform(victim.character),
        source.equip("bow"),
    ),
    "start an ability": lambda world, source, victim: (source.equip("axe"), source.use("heal")),
    "cure": lambda world, source, victim: victim.remove_effect("burning"),
    "reload": lambda world, source, victim: world.reload_weapons({"greatsword": {"type": "bow"}}),
}


@pytest.mark.parametrize("meddle", MEDDLING)
@pytest.mark.parametrize("stage", ["start", "damage"])
@pytest.mark.parametrize("action", ["greatsword", "throwing-knife", "fireball", "ground-slam"])
def test_a_hook_may_do_anything_in_the_middle_of_a_hit(meddle, stage, action):
    bout = caster()
    bout.dt, world, hero = 0.25, bout.world, bout.hero
    victims = [bout.add_dummy(0.5, bearing) for bearing in (0, 45, -45)]

    def hook(subject, *_):
        remove()
        MEDDLING[meddle](world, hero, getattr(subject, "victim", victims[0]))
        called.append(True)

    called, remove = [], world.add_hook(stage, hook)
    if action in world.abilities:
        hero.use(action, victims[0])
    else:
        hero.equip(action)
        hero.components.combatant.attack(1)
    bout.run(2.5)
    assert called == [True]
    assert all(fighter.health == 60 for fighter in world.fighters if fighter.character.name == "wolf")
    assert all(fighter.alive == (fighter.health > 0) for fighter in world.fighters)
    assert len({event.fighter for event in bout.events.of("death")}) == bout.count("death")


def test_hooks_that_set_each_other_off_without_end_are_stopped():
    bout = Bout()
    bout.world.add_hook("damage", lambda damage: damage.source.damage(1, source=damage.victim))
    with pytest.raises(SwordplayError, match="hooks have set each other off"):
        bout.dummy.damage(1, source=bout.hero)


def test_a_hook_that_sets_nonsense_is_refused_and_harms_nobody():
    bout = Bout()
    bout.world.add_hook("damage", lambda damage: setattr(damage, "amount", float("nan")))
    with pytest.raises(SwordplayError, match="the amount that a damage hook sets"):
        bout.hero.damage(1)
    assert bout.hero.health == 100


def duel(*raised_before, weapon=PARRYING, bearing=0):
    """The hero chops. The dummy raises its block at each of those many seconds before the hit."""
    bout = Bout(swordsman(), speed=0.5, slash=20, thrust=20)
    bout.dummy.equip(weapon)
    bout.dummy.heading += bearing
    bout.hero.components.combatant.attack(1)
    for seconds in raised_before:
        bout.run(bout.hero.components.combatant.strike_time - seconds - bout.world.time)
        bout.dummy.block(False)
        bout.dummy.block(True)
    bout.run(1.85 - bout.world.time)
    return bout


@pytest.mark.parametrize(
    ("raised", "bearing", "parried"),
    [
        ([0.01], 0, True),
        ([0.2], 0, True),
        ([0.21], 0, False),
        ([0.1], -55, True),
        ([0.1], 120, False),
        ([0.55, 0.1], 0, False),
        ([0.65, 0.1], 0, True),
    ],
)
def test_fx_07_a_block_raised_just_before_a_frontal_blow_parries(raised, bearing, parried):
    bout = duel(*raised, bearing=bearing)
    assert (bout.count("parry"), bout.count("hit"), bout.hero.staggered) == (parried, not parried, parried)
    assert lost(bout.dummy) == (0 if parried else 20)


def test_fx_07_a_weapon_with_no_window_does_not_parry_and_nothing_parries_an_arrow():
    assert not duel(0.1, weapon="greatsword").count("parry")
    bout = Bout(weapon="bow", gap=2)
    bout.dummy.equip(PARRYING)
    bout.hero.components.combatant.attack(1)
    bout.until("shot")
    bout.dummy.block(True)
    assert bout.run(0.2).of("hit")


def test_fx_07_the_attacker_staggers_and_is_open_to_a_riposte():
    bout = duel(0.1)
    assert (bout.hero.attack_state, bout.hero.ready) == ("ready", False)
    bout.dummy.begin_attack("chop")
    bout.dummy.release_attack()
    bout.until("hit")
    assert lost(bout.hero) == 30
    bout.until(lambda: bout.hero.ready)
    assert bout.ready_since == pytest.approx(bout.one("parry").time + 1.2)


def test_fighters_within_lists_the_living_nearest_first():
    world, rng = World(), np.random.default_rng(1)
    fighters = [world.spawn(WOLF, (*rng.uniform(-15, 15, 2), 0)) for _ in range(60)]
    for fighter in fighters[::7]:
        fighter.health = 0
    fighters[1].pos = (40, 40, 0)
    for centre, radius in [((0, 0, 0), 6), ((3, -2, 4), 9), ((40, 40, 0), 0), ((0, 0, 0), 1e30)]:
        distances = {each: (each.pos - centre).length() for each in fighters if each.alive}
        expected = sorted((each for each in distances if distances[each] <= radius), key=distances.get)
        assert world.fighters_within(centre, radius) == expected != []


def test_a_projectile_does_not_hit_whoever_replaces_its_victim_in_the_same_tick():
    bout = caster(delivery="projectile", damage=5)
    world, victim = bout.world, bout.add_dummy(4)
    twin = world.spawn(bout.hero.character, (0, 2 * victim.pos.y, 0), team="blue")
    world.add_hook("damage", lambda damage: (world.remove(damage.victim), world.spawn(WOLF, (30, 0, 0))))
    for fighter in (bout.hero, twin):
        fighter.use("test", victim)
    bout.run(2)
    assert (world.fighters[-1].id, bout.count("miss")) == (3, 1)
