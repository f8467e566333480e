"""Bows, crossbows, throws and their projectiles."""

import math

import pytest

from support.combat import SHOOT_KEYS, Bout, actor, keys, wall
from swordplay import load_character


def archer(type="bow", times=SHOOT_KEYS, gap=None, **options):
    return Bout(actor({f"{type}-shoot": times}, keep=["one-handed-chop"]), type=type, gap=gap, **options)


def test_atk_26_attach_keys_show_the_projectile():
    """ATK-26"""
    bout = archer(times=keys(SHOOT_KEYS, follow_attach=1.5))
    bout.hero.begin_attack()
    shown = []
    for seconds in (0.09, 0.02, 0.49, 0.29, 0.02, 0.28, 0.02):
        bout.run(seconds)
        shown.append(bout.held.projectile == "arrow")
        if bout.hero.charge == pytest.approx(1):
            bout.hero.release_attack()
    assert shown == [False, True, True, True, False, False, True]


def test_atk_26_a_crossbow_loads_after_drawing_and_shooting_while_it_has_bolts():
    """ATK-26"""
    bout = Bout(type="crossbow", ammunition=2, gap=None)
    bout.hero.sheathe()
    bout.hero.draw()
    while not bout.hero.ready:
        assert bout.held.projectile is None
        bout.run(0.05)
    assert bout.held.projectile == "bolt"
    for after in ("bolt", None):
        bout.swing()
        assert bout.held.projectile == after


@pytest.mark.parametrize(
    ("type", "hold", "speed"),
    [("bow", 0, 5.7), ("bow", 0.4, 24.3), ("crossbow", 1, 42.9), ("thrown", 0, 4.3), ("thrown", 1, 14.3)],
)
def test_atk_27_release_launches_one_round_along_the_aim(type, hold, speed):
    """ATK-27"""
    bout = archer(type, ammunition=3)
    bout.hero.heading, bout.hero.pitch = 90, 30
    bout.swing(hold)
    assert bout.one("shot").velocity == pytest.approx((-speed * math.cos(math.radians(30)), 0, speed / 2))
    assert bout.hero.ammunition == 2


@pytest.mark.kernel
@pytest.mark.parametrize("rate", [10, 60])
def test_a_projectile_falls_as_a_parabola_and_sticks_for_a_while(rate):
    bout = archer(dt=1 / rate, rules={"stuck_time": 0.5})
    bout.hero.begin_attack()
    bout.run(0.6)
    bout.hero.release_attack()
    bout.until("miss")
    seconds = math.sqrt(2 * 0.75 * bout.hero.height / 9.81)
    assert bout.one("miss").time - bout.one("shot").time == pytest.approx(seconds, abs=1e-3)
    (arrow,) = bout.projectiles.stuck
    assert arrow.state[:3] == pytest.approx((0, 42.9 * seconds + bout.one("shot").point[1], 0), abs=0.05)
    assert arrow.state[5] < 0
    assert not bout.projectiles.flights()
    bout.run(0.6)
    assert not bout.projectiles.stuck


@pytest.mark.parametrize("y", [0.62, 5])
def test_no_speed_tunnels_through_a_wall(y):
    bout = archer(projectile_speed=10_000, gap=7, level=wall(y), dt=0.1)
    bout.swing()
    assert bout.one("miss").reason == "hit-level"
    assert bout.projectiles.stuck[0].state[1] == pytest.approx(y, abs=1e-3)


@pytest.mark.kernel
@pytest.mark.parametrize("gap", [0.01, 30])
def test_no_speed_tunnels_through_a_body(gap):
    bout = archer(projectile_speed=10_000, shoot=[3, 9], gap=gap)
    behind = bout.add_dummy(gap + 1)
    bout.swing(0.6)
    assert (bout.one("hit").victim, bout.one("hit").damage, behind.health) == (
        bout.dummy,
        pytest.approx(9),
        1e6,
    )


def test_a_shot_passes_friends_and_those_who_dodge():
    bout = archer(gap=8)
    bout.hero.team = "blue"
    bout.add_dummy(2, team="blue")
    dodger = bout.add_dummy(4)
    bout.hero.begin_attack()
    bout.run(1)
    bout.hero.release_attack()
    bout.until("shot")
    dodger.dodge("back")
    assert bout.finish().of("hit")[0].victim is bout.dummy


def test_a_shield_stops_a_shot_from_the_front():
    bout = archer(gap=5, rules={"block_chance": 100})
    bout.dummy.block(True)
    assert bout.swing().of("block")


def test_a_shot_outlives_its_shooter():
    bout = archer(gap=12)
    bout.hero.begin_attack()
    bout.run(1)
    bout.hero.release_attack()
    bout.until("shot")
    bout.world.remove(bout.hero)
    assert bout.until("hit").of("hit")[0].fighter is bout.hero


def test_many_shots_in_the_air_all_come_down():
    bout = archer(speed=40)
    bout.hero.pitch = 80
    for _ in range(40):
        bout.swing(0.02)
    assert min(z for _, (_, _, z), _ in bout.projectiles.flights()) > 1
    bout.run(9)
    assert bout.count("shot") == len(bout.events.of("miss", reason="hit-level")) == 40


def test_atk_28_no_attack_starts_without_ammunition():
    """ATK-28"""
    bout = archer(ammunition=0)
    assert not bout.hero.components.combatant.attack(1.0)  # as AI starts one
    bout.hero.begin_attack()
    bout.run(1)
    assert bout.hero.attack_state == "ready"


@pytest.mark.parametrize(("released", "state"), [(False, "ready"), (True, "release")])
def test_atk_28_losing_the_ammunition_cancels_only_a_wind_up(released, state):
    """ATK-28"""
    bout = archer()
    bout.hero.begin_attack()
    bout.run(1)
    if released:
        bout.hero.release_attack()
    bout.hero.ammunition = 0
    assert (bout.hero.attack_state, bout.held.projectile) == (state, None)
    assert not bout.finish().of("shot")


def test_atk_29_the_last_throw_follows_through_and_leaves_fists_ready():
    """ATK-29"""
    bout = archer("thrown", ammunition=1)
    bout.hero.begin_attack()
    bout.hero.release_attack()
    bout.until("shot")
    assert (bout.hero.attack_state, bout.hero.weapon.name) == ("follow-through", "test")
    bout.finish()
    assert (bout.hero.weapon.name, bout.ready_since) == ("fists", pytest.approx(0.8))


def test_revival_brings_back_a_weapon_that_ran_out():
    bout = archer("thrown", ammunition=1)
    bout.swing()
    bout.hero.health = 0
    bout.hero.revive()
    assert (bout.hero.weapon.name, bout.hero.ammunition) == ("test", 1)


@pytest.mark.parametrize(
    ("type", "hold", "factors"),
    [
        ("bow", 0.6, {0.1: 0.5, 0.2: 1, 0.6: 1, 0.8: 1, 1.0: 0.8, 1.3: 0.2, 1.5: 0}),
        ("bow", 0.05, {0.05: 0.25, 0.1: 0.5, 0.25: 1}),
        ("crossbow", 0.6, {0.6: 1, 0.925: 0.5, 1.0: 0}),
        ("one-handed", 0.6, {0.3: 0, 0.6: 0, 0.8: 0}),
    ],
)
def test_atk_30_the_torso_takes_up_the_aim_and_lets_it_go(type, hold, factors):
    """ATK-30"""
    bout = archer(type)
    bout.hero.pitch = 40
    bout.hero.begin_attack()
    for time, factor in factors.items():
        bout.run(time - bout.world.time)
        assert bout.world.simulation.combat.torso_pitch()[0] == pytest.approx(40 * factor, abs=1e-6)
        if time == hold:
            bout.hero.release_attack()


def test_atk_30_a_faster_weapon_takes_up_the_aim_sooner():
    """ATK-30"""
    bout = archer(speed=2)
    bout.hero.pitch = 40
    bout.hero.begin_attack()
    bout.run(0.05)
    assert bout.world.simulation.combat.torso_pitch()[0] == pytest.approx(20)


def test_the_rogue_fires_its_crossbow(samples):
    bout = Bout(load_character(samples / "characters/Rogue.glb"), "crossbow", gap=6)
    bout.hero.begin_attack()
    assert "Ranged" in bout.timeline.clip
    bout.run(2)
    bout.finish()
    bout.run(0.5)
    assert (bout.count("shot"), bout.one("hit").victim) == (1, bout.dummy)


def test_a_throw_from_a_hand_held_wide_hits_who_stands_right_ahead(samples):
    bout = Bout(load_character(samples / "characters/Rogue.glb"), "throwing-knife", gap=0.1)
    bout.swing(2)
    assert bout.one("hit").victim is bout.dummy


def test_a_shot_is_drawn_leaving_the_hand():
    bout = archer(dt=1 / 600)
    bout.hero.begin_attack()
    bout.hero.release_attack()
    bout.until("shot")
    assert bout.projectiles.flights()[0][1] == pytest.approx(bout.one("shot").point, abs=0.02)
