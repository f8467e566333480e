"""Which attack a fighter makes, creatures and tools included."""

from collections import Counter

import pytest

from support.combat import KEYS, Bout, actor, built_in
from swordplay import SwordplayError, load_character
from swordplay.core.bodies import Medium


def shares(bout, attack, count=600):
    """How often each type comes up in `count` attacks, each released and then cancelled."""
    for _ in range(count):
        attack()
        bout.hero.release_attack()
        bout.run(0.003)
        bout.hero.components.combatant.controller.reset()
    types = Counter(swish.type for swish in bout.events.of("swish"))
    return [types[type] / count for type in ("chop", "slash", "thrust")]


@pytest.mark.parametrize(
    ("right", "forward", "type"),
    [
        (0, 0, "chop"), (0, 1, "thrust"), (0, -1, "thrust"), (1, 0, "slash"), (-1, 0, "slash"),
        (1, 1, "chop"), (0, 0.19, "chop"), (0.5, 0.69, "chop"), (0.69, 0.5, "chop"),
        (0.5, 0.71, "thrust"), (0.71, -0.5, "slash"), (0.79, 1, "thrust"),
    ],
)  # fmt: skip
def test_atk_19_the_type_follows_movement_input(right, forward, type):
    """ATK-19"""
    bout = Bout(gap=None)
    bout.hero.max_speed = 0  # it is the input that counts
    bout.hero.move(right, forward)
    bout.run(0.1)
    assert bout.swing(0).of("swish")[0].type == type


@pytest.mark.parametrize(
    ("chop", "slash", "thrust", "type"),
    [
        ([0, 20], [9, 9], [1, 2], "chop"), (1, 5, 2, "slash"), (5, 5, 5, "slash"),
        (5, 1, 5, "thrust"), (1, 5, 5, "thrust"), (5, 5, 1, "slash"),
    ],
)  # fmt: skip
def test_atk_20_best_attack_takes_the_highest_average(chop, slash, thrust, type):
    """ATK-20"""
    bout = Bout(chop=chop, slash=slash, thrust=thrust)
    bout.hero.best_attack = True
    assert bout.swing(0).of("hit")[0].type == type


def test_atk_20_best_attack_with_fists_is_uniform():
    """ATK-20"""
    bout = Bout(type="fists", chop=50, speed=100, gap=None)
    bout.hero.best_attack = True
    assert shares(bout, bout.hero.begin_attack) == pytest.approx([1 / 3] * 3, abs=0.07)


@pytest.mark.parametrize(("damage", "expected"), [((6, 3, 1), (0.6, 0.3, 0.1)), ((0, 0, 0), (1 / 3,) * 3)])
def test_atk_21_ai_draws_a_type_by_average_damage(damage, expected):
    """ATK-21"""
    bout = Bout(speed=100, gap=None, **dict(zip(("chop", "slash", "thrust"), damage, strict=True)))
    assert shares(bout, lambda: bout.hero.components.combatant.attack(0)) == pytest.approx(expected, abs=0.07)


def test_atk_21_a_script_names_a_type_or_draws_uniformly():
    """ATK-21"""
    bout = Bout(speed=100, gap=None)
    bout.hero.components.combatant.targets = ()
    assert shares(bout, bout.hero.begin_attack) == pytest.approx([1 / 3] * 3, abs=0.07)
    assert bout.swing(0, "Thrust").of("swish")[0].type == "thrust"


def test_an_unknown_type_is_refused_with_the_nearest():
    with pytest.raises(SwordplayError, match="did you mean 'slash'"):
        Bout().hero.begin_attack("slahs")


@pytest.mark.parametrize("weapon", ["fists", "longsword", "bow"])
def test_atk_22_a_creature_draws_from_its_three_attacks(weapon):
    """ATK-22"""
    bout = Bout(built_in("wolf"), weapon, gap=None)
    assert shares(bout, bout.hero.begin_attack, 300) == pytest.approx([1 / 3] * 3, abs=0.09)


def test_atk_22_the_three_attacks_deal_chop_slash_and_thrust_damage():
    """ATK-22"""
    bout = Bout(built_in("wolf"), type="fists", chop=1, slash=2, thrust=3, speed=10, gap=0.1)
    bout.hero.begin_attack()
    events = bout.run(2)
    clips = [marker.clip for marker in events.of("marker", name="hit")]
    pairs = set(zip(clips, (hit.damage for hit in events.of("hit")), strict=True))
    assert pairs == {("attack1", 1), ("attack2", 2), ("attack3", 3)}


def test_atk_22_a_creature_in_water_prefers_its_swimming_attacks():
    """ATK-22"""
    bout = Bout(actor({"attack1": {}, "swim-attack2": {}}, body="wolf"), "fists")
    bout.hero.components.bodies.medium[bout.hero.components.slot] = Medium.WATER
    bout.hero.begin_attack()
    assert bout.timeline.clip == "swim-attack2"


def test_atk_22_a_creature_with_a_weapon_clip_wields_its_weapon():
    """ATK-22"""
    bout = Bout(actor({"attack1": {}, "one-handed-chop": KEYS}, body="wolf"))
    bout.hero.begin_attack()
    assert (bout.hero.attack_state, bout.timeline.clip) == ("wind-up", "one-handed-chop")


@pytest.mark.parametrize(
    ("role", "body", "type"), [("attack1", "wolf", "fists"), ("tool-use", "soldier", "tool")]
)
@pytest.mark.parametrize("hold", [0, 0.9])
@pytest.mark.filterwarnings("ignore:.*no attack clip")
def test_atk_23_creatures_and_tools_play_through_whatever_the_input(role, body, type, hold):
    """ATK-23"""
    bout = Bout(actor({role: {"start": 0.2, "max attack": 0.5, "stop": 1.2}}, body=body), type=type)
    bout.hero.begin_attack()
    bout.run(0.01)
    assert bout.hero.attack_state == "follow-through"
    bout.swing(hold)
    assert bout.ready_since == pytest.approx(1.0)


@pytest.mark.parametrize(("times", "time"), [({"start": 0.2, "hit": 0.7}, 0.5), ({"start": 0.2}, 0)])
def test_atk_24_a_creature_strikes_at_hit_or_else_at_start(times, time):
    """ATK-24"""
    bout = Bout(actor({"attack1": times}, body="wolf"), type="fists", reach=1)
    bout.swing(0)
    hit = bout.one("hit")
    assert (hit.time, hit.victim, hit.strength) == (
        pytest.approx(time),
        bout.dummy,
        bout.one("swish").strength,
    )


def test_held_input_does_not_repeat_a_bite_that_takes_no_time():
    bout = Bout(actor({"attack1": {}}, body="wolf", seconds=0), type="fists", reach=1)
    bout.hero.begin_attack()
    assert len(bout.run(1).of("hit")) == 1


@pytest.mark.parametrize("roles", [{"tool-use": {"hit": 0.5}}, {"one-handed-chop": KEYS}])
@pytest.mark.filterwarnings("ignore:.*no attack clip")
def test_atk_25_a_tool_takes_effect_once_and_never_strikes(roles):
    """ATK-25"""
    bout = Bout(actor(roles), "lockpick")
    bout.swing(5)
    assert (bout.one("use").target, bout.one("use").time) == (bout.dummy, 0)
    assert bout.count("hit") == bout.count("miss") == 0


def test_the_snake_bites(samples):
    bout = Bout(load_character(samples / "characters/Snake.glb"), None, gap=0.2)
    bout.swing(0)
    assert bout.one("hit").damage > 0
    assert bout.one("hit").time > 0.1
