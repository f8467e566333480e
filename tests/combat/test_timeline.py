"""An attack's states and timing, on whole clips and on imperfect ones."""

import gc
import weakref
from dataclasses import replace
from itertools import pairwise

import pytest

from support.combat import KEYS, SHOOT_KEYS, Bout, actor, built_in, keys, prefixed, swordsman

pytestmark = pytest.mark.filterwarnings("ignore:.*no attack clip")
FOLLOW_KEYS = [name for name in KEYS if "follow" in name]


@pytest.mark.parametrize(("type", "shift"), [("chop", 0), ("slash", 2), ("thrust", 4)])
def test_atk_01_each_type_reads_its_own_keys_from_one_take(type, shift):
    """ATK-01"""
    take = prefixed("chop", KEYS) | prefixed("slash", KEYS, 2) | prefixed("thrust", KEYS, 4)
    bout = Bout(actor({"one-handed": take}, seconds=6))
    bout.hero.begin_attack(type)
    bout.run(1)
    assert bout.timeline.time == pytest.approx(0.7 + shift)
    assert [hit.type for hit in bout.finish().of("hit")] == [type]


def test_atk_01_a_ranged_weapon_only_shoots():
    """ATK-01"""
    bout = Bout(actor({"bow": prefixed("shoot", SHOOT_KEYS)}), type="bow", gap=2)
    bout.swing(type="slash")
    assert bout.one("hit").type == "shoot"


@pytest.mark.parametrize("speed", [0.5, 1, 2])
def test_atk_02_three_states_play_at_the_weapons_speed(speed):
    """ATK-02"""
    bout = Bout(swordsman(), speed=speed)
    bout.hero.begin_attack()
    bout.run(0.6 / speed)
    assert (bout.hero.attack_state, bout.hero.charge) == ("wind-up", pytest.approx(1))
    bout.hero.release_attack()
    for state in ("release", "follow-through"):
        bout.run(0.29 / speed)
        assert bout.hero.attack_state == state
        bout.run(0.01 / speed)
    assert bout.hero.attack_state == "ready"
    assert bout.one("hit").time == pytest.approx(0.9 / speed)


def test_atk_03_held_input_waits_until_the_fighter_is_ready():
    """ATK-03"""
    for hinder, free in [
        (lambda hero: hero.damage(1), lambda hero: None),
        (lambda hero: hero.knock_down(), lambda hero: None),
        (lambda hero: hero.knock_out(True), lambda hero: hero.knock_out(False)),
        (lambda hero: hero.sheathe(), lambda hero: hero.draw()),
    ]:
        bout = Bout()
        hinder(bout.hero)
        bout.hero.begin_attack()
        bout.run(0.3)
        assert bout.hero.attack_state != "wind-up"
        free(bout.hero)
        bout.until(lambda hero=bout.hero: hero.attack_state == "wind-up")


def test_atk_03_blocking_does_not_prevent_an_attack():
    """ATK-03"""
    bout = Bout()
    bout.hero.block(True)
    assert len(bout.swing().of("hit")) == 1


def test_atk_04_held_input_freezes_the_clip():
    """ATK-04"""
    bout = Bout(swordsman(), dt=0.5)
    bout.hero.begin_attack()
    bout.run(1)
    assert not bout.run(20).of("marker")
    assert (bout.hero.attack_state, bout.timeline.time) == ("wind-up", 0.7)
    bout.hero.release_attack()
    assert bout.hero.attack_state == "release"


def test_atk_05_charge_follows_the_wind_up_and_strength_is_fixed_at_release():
    """ATK-05"""
    bout = Bout(swordsman(), gap=None)
    bout.hero.begin_attack()
    for seconds, charge in [(0.1, 0), (0.2, 0.25), (0.2, 0.75)]:
        bout.run(seconds)
        assert (bout.hero.charge, bout.hero.strength) == (pytest.approx(charge), None)
    bout.hero.release_attack()
    bout.until("miss")
    assert (bout.hero.attack_state, bout.hero.strength) == ("follow-through", pytest.approx(0.75))


@pytest.mark.parametrize(
    "times",
    [keys(without=["min attack"]), keys(without=["max attack"]), keys(min_attack=0.7), keys(min_attack=0.8)],
)
def test_atk_06_without_a_charge_strength_is_luck(times):
    """ATK-06"""
    bout = Bout(swordsman(times))
    bout.hero.begin_attack()
    assert bout.hero.charge == -1
    hit = bout.finish().of("hit")[0]
    assert hit.charge == -1
    assert 0.1 <= hit.strength <= 1


def test_atk_06_a_creatures_strength_is_a_tenth_more_than_a_uniform_draw():
    """ATK-06"""
    bout = Bout(built_in("wolf"), type="fists", speed=100, gap=None)
    bout.hero.begin_attack()
    strengths = [swish.strength for swish in bout.run(5).of("swish")]
    assert 0.1 <= min(strengths) < 0.12
    assert strengths.count(1) / len(strengths) == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize(
    ("times", "released"), [(KEYS, 0.2), (keys(min_attack=0.8), 0.6), (keys(without=["min attack"]), 0.05)]
)
def test_atk_07_an_early_release_plays_on_to_min_attack(times, released):
    """ATK-07"""
    bout = Bout(swordsman(times))
    bout.swing(0.05)
    assert bout.one("swish").time == pytest.approx(released)
    assert (bout.one("hit").strength == 0) == (times is KEYS)


@pytest.mark.parametrize(
    ("times", "hold", "seconds"),
    [
        (KEYS, 0.6, 0.3),
        (KEYS, 0.4, 0.2),
        (KEYS, 0.1, 0.1),
        (keys(min_hit=0.7), 0.1, 0.3),
        (keys(min_hit=0.6), 0.4, 0.15),
        (keys(min_hit=1.05), 0.4, 0.15),
        (keys(without=["min hit"]), 0.1, 0),
        (keys(without=["min attack"]), 0.1, 0.3),
    ],
)
def test_atk_08_a_weak_attack_skips_the_top_of_the_swing(times, hold, seconds):
    """ATK-08"""
    bout = Bout(swordsman(times))
    bout.swing(hold)
    assert bout.one("hit").time - bout.one("swish").time == pytest.approx(seconds)


@pytest.mark.parametrize(("strength", "seconds"), [(0.32, 0.1), (0.34, 0.2), (0.65, 0.2), (0.67, 0.3)])
def test_atk_09_strength_chooses_the_follow_through(strength, seconds):
    """ATK-09"""
    bout = Bout(swordsman())
    bout.swing(0.2 + 0.4 * strength)
    assert bout.ready_since - bout.one("hit").time == pytest.approx(seconds)


@pytest.mark.parametrize(("rules", "seconds"), [([0, 1], (0.2, 0.3)), ([1, 1], (0.1, 0.3))])
def test_atk_09_a_strength_on_a_threshold_takes_the_larger_size(rules, seconds):
    """ATK-09"""
    bout = Bout(swordsman(), rules={"follow_sizes": rules})
    for hold, expected in zip((0, 1), seconds, strict=True):
        (hit,) = bout.swing(hold).of("hit")
        assert bout.ready_since - hit.time == pytest.approx(expected)


def test_atk_09_a_ranged_follow_through_has_no_size():
    """ATK-09"""
    times = keys(SHOOT_KEYS, large_follow_start=1.8, large_follow_stop=1.9)
    bout = Bout(actor({"bow-shoot": times}), type="bow")
    bout.swing()
    assert bout.ready_since - bout.one("shot").time == pytest.approx(0.5)


@pytest.mark.parametrize("weapon", ["longsword", "fists", "bow", "throwing-knife", "lockpick"])
def test_atk_10_release_breaks_invisibility_once(weapon):
    """ATK-10"""
    bout = Bout(weapon=weapon)
    bout.hero.invisible = True
    bout.hero.begin_attack()
    bout.run(1 if weapon != "lockpick" else 0.1)
    assert bout.hero.invisible == (weapon != "lockpick")
    bout.hero.release_attack()
    assert not bout.hero.invisible
    bout.hero.invisible = True
    bout.finish()
    assert bout.hero.invisible
    assert bout.count("reveal") == 1


def test_atk_11_a_swish_rises_with_strength():
    """ATK-11"""
    bout = Bout(swordsman())
    bout.swing(0.4)
    swish = bout.one("swish")
    assert (swish.time, swish.volume, swish.pitch) == pytest.approx((0.4, 0.99, 0.95))


@pytest.mark.parametrize(
    ("fields", "swishes"),
    [
        ({"type": "tool", "swish": True}, 0),
        ({"type": "bow", "swish": True}, 0),
        ({"type": "crossbow"}, 0),
        ({"type": "thrown"}, 0),
        ({"type": "thrown", "swish": True}, 1),
    ],
)
def test_atk_11_tools_and_ranged_weapons_are_silent(fields, swishes):
    """ATK-11"""
    assert len(Bout(**fields).swing().of("swish")) == swishes


def test_atk_13_stray_strike_keys_are_ignored():
    """ATK-13"""
    take = prefixed("chop", keys(hit=[0.5, 1.0, 1.0, 1.7])) | {"slash hit": 0.8}
    bout = Bout(actor({"one-handed": take}))
    bout.swing(type="chop")
    assert bout.one("hit").time == pytest.approx(1.3)


def test_atk_14_without_a_clip_it_waits_for_the_input_and_runs_through():
    """ATK-14"""
    bout = Bout(actor({}))
    bout.hero.begin_attack()
    bout.run(1)
    assert bout.hero.attack_state == "wind-up"
    bout.hero.release_attack()
    assert bout.hero.ready


@pytest.mark.parametrize("times", [keys(without=["hit"]), keys(hit=0.5)])
def test_atk_15_without_a_strike_key_it_only_swishes(times):
    """ATK-15"""
    bout = Bout(swordsman(times))
    bout.swing()
    assert [bout.count(kind) for kind in ("swish", "hit", "miss")] == [1, 0, 0]


def test_atk_16_empty_sections_finish_in_one_update():
    """ATK-16"""
    bout = Bout(swordsman(dict.fromkeys(KEYS, 0.5)))
    bout.hero.begin_attack()
    bout.hero.release_attack()
    bout.run(0.001)
    assert bout.hero.ready
    assert bout.one("hit").time == 0


@pytest.mark.parametrize("dt", [1 / 240, 1 / 7, 5])
def test_atk_16_a_strike_has_its_exact_time_at_any_step_size(dt):
    """ATK-16"""
    bout = Bout(swordsman(), dt=dt, speed=1.3)
    bout.swing(0)
    assert bout.one("hit").time == pytest.approx(0.3 / 1.3)


@pytest.mark.parametrize(("state", "seconds", "time"), [("wind-up", 0.3, 0.8), ("release", 0.75, 1.7)])
def test_atk_17_new_clips_take_over_at_the_same_fraction(state, seconds, time):
    """ATK-17"""
    slow = actor({"one-handed-slash": {name: 2 * time for name, time in KEYS.items()}}, seconds=4)
    bout = Bout(swordsman())
    bout.hero.begin_attack("chop")
    bout.run(min(seconds, 0.6))
    if state == "release":
        bout.hero.release_attack()
        bout.run(seconds - 0.6)
    strength = bout.hero.strength
    bout.hero.transform(slow)
    assert (bout.hero.attack_state, bout.hero.strength) == (state, strength)
    assert bout.timeline[:2] == ("one-handed-slash", pytest.approx(time))
    bout.finish()
    assert bout.count("swish") == 1
    assert bout.one("hit").time == pytest.approx(1.05 if state == "release" else 0.6)


def test_atk_17_a_strike_is_not_repeated_in_the_new_clips():
    """ATK-17, ATK-13"""
    bout = Bout(built_in("wolf"), "fangs", gap=0.1)
    bout.hero.begin_attack()
    bout.hero.release_attack()
    bout.until("hit")
    bout.hero.transform(actor({"attack1": {"hit": 1.9}}, body="wolf"))
    bout.finish()
    assert bout.count("hit") == 1


@pytest.mark.parametrize(
    ("type", "clip"),
    [("two-handed", "two-handed-chop"), ("fists", "one-handed-chop"), ("bow", "one-handed-chop")],
)
def test_atk_18_a_weapon_without_clips_borrows_a_swords(type, clip):
    """ATK-18"""
    bout = Bout(actor({"one-handed-chop": KEYS, "two-handed-chop": KEYS}), type=type, clips="spear", reach=1)
    bout.hero.begin_attack()
    assert bout.timeline.clip == clip
    assert bout.finish().of("shot" if type == "bow" else "hit")


def test_a_weapon_prefers_the_clips_that_it_names():
    bout = Bout(actor({"one-handed-chop": KEYS, "rapier-chop": KEYS}), clips="rapier")
    bout.hero.begin_attack()
    assert bout.timeline.clip == "rapier-chop"


def test_combat_does_not_keep_a_character_that_nobody_plays():
    bout = Bout(swordsman(), gap=None)
    bout.swing()
    old = weakref.ref(bout.hero.character)
    bout.world.reload_character(bout.hero.character, swordsman())
    gc.collect()
    assert old() is None


def test_keys_that_someone_marked_beat_those_that_were_guessed():
    character = actor({"one-handed-chop": KEYS, "one-handed": prefixed("chop", KEYS)})
    character.rig.clips["one-handed-chop"] = replace(
        character.clips["one-handed-chop"], marker_source="guess"
    )
    bout = Bout(character)
    bout.hero.begin_attack()
    assert bout.timeline.clip == "one-handed"


def test_a_bow_finds_its_keys_in_a_swords_take():
    bout = Bout(
        actor({"one-handed": prefixed("chop", KEYS) | prefixed("shoot", SHOOT_KEYS, 2)}, seconds=4), "bow"
    )
    bout.hero.begin_attack()
    assert bout.timeline.time == pytest.approx(2.1)


def test_atk_38_nothing_survives_from_the_last_attack():
    """ATK-38"""
    bout = Bout(swordsman())
    bout.hero.begin_attack()
    bout.run(1)
    bout.hero.release_attack()
    bout.hero.knock_down()
    assert bout.timeline is None  # nothing plays on towards the strike
    bout.until(lambda: bout.hero.ready)
    bout.hero.heading = 180
    bout.hero.begin_attack()
    assert (bout.hero.strength, bout.hero.charge) == (None, 0)
    bout.finish()
    assert (bout.count("hit"), bout.one("miss").strength) == (0, 0)


def test_atk_41_key_names_ignore_case_and_separators():
    """ATK-41"""
    bout = Bout(swordsman({"Min_Attack": 0.3, "MAX-ATTACK": 0.7, "Chop_Hit": 1.0}))
    bout.swing(0.5)  # from the first frame, for want of `start`
    assert bout.one("hit").strength == pytest.approx(0.5)


@pytest.mark.parametrize(("more", "seconds"), [({"follow_start": 1.2, "follow_stop": 1.6}, 0.4), ({}, 1.0)])
def test_atk_41_follow_keys_fall_back_to_unsized_ones_and_then_to_the_clips_end(more, seconds):
    """ATK-41"""
    bout = Bout(swordsman(keys(without=FOLLOW_KEYS, **more)))
    bout.swing()
    assert bout.ready_since - bout.one("hit").time == pytest.approx(seconds)


def test_each_marker_that_an_attack_passes_is_reported_once_and_in_order():
    bout = Bout(swordsman(keys(grunt=0.8)))
    markers = bout.swing().of("marker", fighter=bout.hero)
    assert [marker.name for marker in markers] == [
        "start", "min attack", "max attack", "grunt", "min hit", "hit",
        "large follow start", "large follow stop",
    ]  # fmt: skip
    assert all(first.time <= second.time for first, second in pairwise(markers))
