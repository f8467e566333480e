"""Whom a blow reaches, why it misses, blocks, and damage."""

import math

import pytest

from support.combat import Bout, built_in, swordsman, wall
from swordplay import Outcome, SwordplayError
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.bodies import Medium


def released(bout):
    bout.hero.begin_attack()
    bout.run(1)
    bout.hero.release_attack()
    return bout


def test_atk_12_the_victim_is_picked_at_release_and_reported_at_hit():
    """ATK-12"""
    bout = released(Bout(swordsman(), gap=0.8))
    bout.add_dummy(0.1, 40)
    bout.hero.heading = 90
    bout.finish()
    hit = bout.one("hit")
    assert (hit.fighter, hit.victim, hit.type, hit.strength, hit.charge) == (
        bout.hero,
        bout.dummy,
        "chop",
        1,
        1,
    )
    assert math.dist(hit.point[:2], bout.dummy.pos.xy) == pytest.approx(bout.dummy.radius, abs=0.02)


@pytest.mark.parametrize("reason", ["dead", "out-of-reach", "dodged"])
def test_atk_12_a_victim_can_still_escape_before_the_hit(reason):
    """ATK-12"""
    bout = released(Bout(swordsman()))
    if reason == "dead":
        bout.dummy.health = 0
    elif reason == "dodged":
        bout.dummy.dodge()
    else:
        bout.dummy.pos = (0, 3, 0)
    bout.finish()
    assert (bout.count("hit"), bout.one("miss").reason, bout.one("miss").target) == (0, reason, bout.dummy)


def test_ai_13_the_nearest_living_visible_candidate_in_the_cone_is_hit():
    """AI-13"""
    bout = Bout(gap=None, reach=3)
    bout.hero.team = "blue"
    bout.add_dummy(0.1, 90)
    bout.add_dummy(0.2, -40).health = 0
    bout.add_dummy(0.3, 0).invisible = True
    bout.add_dummy(0.4, 40, team="blue")
    bout.add_dummy(2.8, 0)
    nearest = bout.add_dummy(2.0, -41)
    assert bout.swing().of("hit")[0].victim is nearest


@pytest.mark.parametrize(
    ("gap", "bearing", "reason", "by"),
    [
        (1.25, 0, "out-of-reach", 0.25),
        (0.5, 50, "outside-cone", 8.2),
        (0.5, -42, "outside-cone", 0.2),
        (9, 0, "no-target", 0),
    ],
)
def test_ai_13_a_miss_says_why_and_by_how_much(gap, bearing, reason, by):
    """AI-13"""
    bout = Bout(gap=None)
    bout.add_dummy(gap, bearing)
    bout.swing()
    assert (bout.one("miss").reason, bout.one("miss").by) == (reason, pytest.approx(by, abs=1e-3))


def test_ai_13_the_height_difference_must_be_below_reach():
    """AI-13"""
    bout = Bout()
    bout.hero.begin_attack()
    bout.run(1)
    bout.dummy.components.bodies.position[bout.dummy.components.slot, 2] = 1.2
    assert [(miss.reason, miss.by) for miss in bout.finish().of("miss")] == [
        ("out-of-reach", pytest.approx(0.2))
    ]


@pytest.mark.parametrize("swept", [False, True])
def test_ai_13_a_wall_hides_a_victim(swept):
    """AI-13"""
    bout = Bout(gap=1.3, reach=2, length=2, swept=swept, level=wall(1.0))
    bout.swing()
    assert (bout.count("hit"), bout.one("miss").reason) == (0, "behind-wall")


def test_ai_13_ai_considers_only_its_target():
    """AI-13"""
    bout = Bout(gap=None, reach=3)
    bout.add_dummy(0.2, 35)
    target = bout.add_dummy(1.2)
    bout.hero.attack(target)
    assert bout.until("hit").of("hit")[0].victim is target


def test_a_fighter_whose_attack_order_is_over_can_hit_anyone_again():
    bout = Bout()
    bout.hero.attack(bout.add_dummy(9, 10))
    bout.hero.max_speed = 0
    bout.run(0.5)
    bout.hero.stop()
    assert bout.swing().of("hit", victim=bout.dummy)


def test_friendly_fire_is_a_setting():
    bout = Bout(rules={"friendly_fire": True})
    bout.hero.team = bout.dummy.team = "blue"
    assert bout.swing().of("hit")


@pytest.mark.kernel
@pytest.mark.parametrize("margin", [-1, 1])
def test_ai_14_the_aim_must_be_near_the_victim(margin):
    """AI-14"""
    bout = Bout()
    head = math.sin(math.atan2(0.15 * bout.hero.height, bout.dummy.pos.y))
    bout.hero.pitch = math.degrees(math.asin(head + 2 / 3)) + margin
    misses = [(miss.reason, miss.by) for miss in bout.swing().of("miss")]
    assert misses == ([("aimed-high", pytest.approx(1, abs=0.01))] if margin > 0 else [])


@pytest.mark.parametrize("medium", [Medium.WATER, Medium.AIR])
def test_ai_14_aiming_at_the_ground_misses_a_far_victim_unless_swimming_or_flying(medium):
    """AI-14"""
    bout = Bout(gap=6, reach=7)
    bout.hero.pitch = -80
    assert bout.swing().of("miss", reason="aimed-low")
    bout.hero.begin_attack()
    bout.run(1)
    bout.hero.components.bodies.medium[bout.hero.components.slot] = medium
    assert bout.finish().of("hit")


def test_ai_13_ai_does_not_choose_a_target_that_has_died():
    """AI-13"""
    bout = Bout()
    bout.hero.components.combatant.targets = [bout.dummy.components.combatant]
    bout.dummy.health = 0
    assert [miss.reason for miss in bout.swing().of("miss")] == ["no-target"]


@pytest.mark.parametrize("margin", [-1, 1])
def test_ai_14_the_aim_may_lie_as_far_below_the_feet_as_above_the_head(margin):
    """AI-14"""
    bout = Bout(gap=6, reach=7)
    feet = math.sin(math.atan2(-0.85 * bout.hero.height, bout.dummy.pos.y))
    bout.hero.pitch = math.degrees(math.asin(feet - 2 / 3)) - margin
    assert [miss.reason for miss in bout.swing().of("miss")] == (["aimed-low"] if margin > 0 else [])


def guarded(bearing=0, weapon="longsword"):
    """A bout in which the dummy blocks whenever it can, with the hero `bearing` degrees to its left."""
    bout = Bout(rules={"block_chance": 100})
    bout.dummy.equip(weapon)
    bout.dummy.heading = 180 - bearing
    bout.dummy.block(True)
    return released(bout)


@pytest.mark.parametrize(("bearing", "blocks"), [(0, 1), (89, 1), (91, 0), (-29, 1), (-31, 0), (180, 0)])
def test_ai_15_a_shield_covers_the_front_and_the_left(bearing, blocks):
    """AI-15"""
    assert len(guarded(bearing).finish().of("block")) == blocks


@pytest.mark.parametrize(
    ("type", "shield", "blocks"),
    [("one-handed", True, 1), ("one-handed", False, 0), ("two-handed", True, 0), ("bow", True, 0)],
)
def test_ai_15_blocking_needs_a_shield_and_a_free_hand(type, shield, blocks):
    """AI-15"""
    events = guarded(weapon=Weapon(type=type, shield=shield)).finish()
    assert (len(events.of("block")), len(events.of("hit"))) == (blocks, 1 - blocks)


@pytest.mark.parametrize(
    "hinder",
    [
        lambda dummy: dummy.damage(1),
        lambda dummy: dummy.knock_down(),
        lambda dummy: dummy.knock_out(True),
        lambda dummy: setattr(dummy, "paralysed", True),
        lambda dummy: dummy.block(False),
    ],
)
def test_ai_15_a_hindered_fighter_cannot_block(hinder):
    """AI-15"""
    bout = guarded()
    hinder(bout.dummy)
    assert bout.finish().of("hit")


def test_the_shield_comes_up_again_after_a_recoil():
    bout = guarded()
    bout.dummy.damage(1)
    bout.finish()
    assert bout.swing().of("block")


@pytest.mark.parametrize(
    ("rating", "strength", "forward", "percent"),
    [(20, 1, 0, 40), (20, 1, 1, 30), (20, 1, -1, 40), (30, 0, 0, 27.5), (0, 1, 0, 10), (90, 1, 0, 50)],
)
def test_ai_16_the_chance_of_a_block(rating, strength, forward, percent):
    """AI-16"""
    bout = Bout(block_rating=rating)
    bout.hero.move(0, forward)
    blocks = sum(bout.hero.components.combatant.guard.stops(strength, 10, 0) for _ in range(5000))
    assert blocks / 50 == pytest.approx(percent, abs=2)


def test_ai_16_a_block_cancels_the_damage_and_jolts_the_shield():
    """AI-16"""
    bout = guarded()
    bout.until("block")
    bout.run(0.1)
    assert (bout.one("block").victim, bout.dummy.health, bout.count("hit")) == (bout.dummy, 1e6, 0)
    assert bout.dummy.states["blocking"] == 1


@pytest.mark.parametrize(("type", "hold", "damage"), [("chop", 0, 10), ("chop", 0.3, 12.5), ("slash", 1, 8)])
def test_atk_42_damage_is_linear_in_strength(type, hold, damage):
    """ATK-42"""
    bout = Bout(swordsman())
    bout.swing(hold, type)
    assert (bout.one("hit").damage, 1e6 - bout.dummy.health) == pytest.approx((damage, damage))


@pytest.mark.parametrize(
    ("damage", "down", "alive"), [(30, False, True), (31, True, True), (100, False, False)]
)
def test_atk_42_a_hit_causes_recoil_knockdown_or_death(damage, down, alive):
    """ATK-42"""
    bout = released(Bout(chop=damage))
    bout.dummy.health = 100
    bout.until("hit")
    assert (bout.dummy.ready, bout.dummy.down, bout.dummy.alive) == (False, down, alive)
    assert [(death.fighter, death.killer) for death in bout.events.of("death")] == [(bout.dummy, bout.hero)][
        alive:
    ]


def test_atk_42_a_game_may_replace_the_resolver():
    """ATK-42"""
    bout = Bout()
    bout.world.set_resolver(lambda hit: hit.damage / 2)
    assert bout.swing().of("hit")[0].damage == 10
    bout.world.set_resolver(lambda hit: Outcome(1, "knockdown"))
    assert bout.swing().of("knockdown", fighter=bout.dummy)
    assert bout.dummy.health == 1e6 - 11


def test_a_resolver_that_fails_does_not_leave_the_attack_stuck():
    bout = Bout()
    bout.world.set_resolver(lambda hit: math.nan)
    with pytest.raises(SwordplayError, match="resolver"):
        bout.swing()
    bout.finish()
    assert bout.dummy.health == 1e6


@pytest.mark.parametrize("swept", [False, True])
@pytest.mark.parametrize("who", ["fighter", "victim"])
def test_a_resolver_may_remove_either_fighter(who, swept):
    bout = released(Bout(swept=swept))
    bout.world.set_resolver(lambda hit: bout.world.remove(getattr(hit, who)) or 1)
    assert len(bout.run(2).of("hit")) == 1


def test_reach_defaults_to_how_far_the_blade_extends():
    reaches = [Bout(type="one-handed", length=length).hero.reach for length in (0.6, 1.6)]
    assert reaches[1] - reaches[0] == pytest.approx(1, abs=0.05)
    assert 0.5 <= Bout(built_in("wolf"), "fangs").hero.reach < 1
