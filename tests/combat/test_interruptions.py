"""Drawing, sheathing, and everything that cuts an action short."""

import pytest

from support.combat import KEYS, Bout, actor, swordsman


def in_state(bout, state):
    """Bring a ready hero to the start of a state."""
    hero = bout.hero
    if state in ("sheathing", "drawing"):
        hero.sheathe()
        if state == "drawing":
            hero.draw()
    else:
        hero.begin_attack()
        bout.run(1)
        if state != "wind-up":
            hero.release_attack()
    bout.until(lambda: hero.attack_state == state)


@pytest.mark.parametrize("state", ["wind-up", "release", "drawing", "sheathing"])
@pytest.mark.parametrize("blow", ["knockdown", "knockout"])
def test_atk_31_a_fall_cancels_any_action_and_leaves_the_weapon_usable(state, blow):
    """ATK-31"""
    bout = Bout()
    in_state(bout, state)
    bout.hero.knock_down() if blow == "knockdown" else bout.hero.knock_out(True)
    assert bout.held.weapon.name == "test"
    bout.hero.knock_out(False)
    assert not bout.finish().of("hit")
    assert len(bout.swing().of("hit")) == 1


def test_atk_32_knockout_lasts_as_long_as_its_cause_even_without_a_clip():
    """ATK-32"""
    bout = Bout(swordsman())
    bout.hero.knock_out(True)
    bout.hero.damage(50)
    bout.run(3)
    assert bout.hero.down
    bout.hero.knock_out(False)
    bout.run(0.01)
    assert bout.hero.ready


@pytest.mark.parametrize("damage", [1, 50])
def test_atk_32_clipless_recoil_and_knockdown_end_on_the_next_update(damage):
    """ATK-32"""
    bout = Bout(swordsman())
    bout.hero.damage(damage)
    assert not bout.hero.ready
    bout.run(0.001)
    assert bout.hero.ready


def test_requests_to_fall_rise_and_die_go_through_the_rules():
    bout = Bout()
    in_state(bout, "release")
    assert bout.hero.request("knockout")
    assert not bout.run(3).of("hit")
    assert bout.hero.request("jump").reason == "the fighter is down"
    assert bout.hero.request("get-up")
    bout.until(lambda: bout.hero.ready)
    assert bout.hero.request("die")
    assert not bout.hero.alive


def test_a_fighter_that_is_down_cannot_walk():
    bout = Bout(gap=None)
    bout.hero.knock_down()
    bout.hero.move(0, 1)
    bout.run(1)
    assert bout.hero.pos.y == pytest.approx(0, abs=0.01)


def test_atk_33_recoil_lets_an_attack_go_on_and_ends_with_it():
    """ATK-33"""
    bout = Bout(actor({"one-handed-chop": KEYS, "hit": {}}))  # a recoil of two seconds
    in_state(bout, "release")
    bout.hero.damage(1)
    bout.finish()
    assert (bout.one("hit").time, bout.ready_since) == pytest.approx((1.3, 1.6))


@pytest.mark.parametrize("recoils", [True, False])
def test_atk_33_a_creature_may_ignore_recoil_in_an_attack(recoils):
    """ATK-33"""
    bout = Bout(actor({"attack1": {}}, body="wolf", keep=["hit"]), "fangs")
    bout.hero.recoils_mid_attack = recoils
    bout.hero.begin_attack()
    bout.hero.damage(1)
    assert bout.hero.components.combatant.status.hindered == recoils
    bout.finish()
    bout.hero.damage(1)
    assert not bout.hero.ready  # between attacks it always recoils


@pytest.mark.parametrize(("damage", "seconds"), [(1, 0.4), (50, 1.8)])
def test_atk_34_sheathing_and_drawing_wait_out_recoil_and_knockdown(damage, seconds):
    """ATK-34"""
    for order, waiting, moving in [("sheathe", "ready", "sheathing"), ("draw", "sheathed", "drawing")]:
        bout = Bout()
        if order == "draw":
            bout.hero.sheathe()
            bout.run(1)
        bout.hero.damage(damage)
        getattr(bout.hero, order)()
        bout.run(seconds - 0.02)
        assert bout.hero.attack_state == waiting
        bout.run(0.04)
        assert bout.hero.attack_state == moving


@pytest.mark.parametrize("state", ["wind-up", "release", "sheathing"])
def test_atk_35_a_forced_change_cancels_the_attack_and_its_input(state):
    """ATK-35"""
    bout = Bout()
    in_state(bout, state)
    bout.hero.equip("spear")
    assert (bout.hero.ready, bout.held.weapon.name) == (True, "spear")
    bout.hero.damage(1)  # input that was still held would start an attack after the recoil
    assert not bout.run(2).of("hit")
    assert bout.hero.ready


@pytest.mark.parametrize(("state", "hits"), [("wind-up", 0), ("release", 1), ("follow-through", 1)])
def test_atk_36_sheathing_abandons_a_wind_up_but_waits_for_the_rest(state, hits):
    """ATK-36"""
    bout = Bout()
    in_state(bout, state)
    bout.hero.sheathe()
    assert bout.hero.attack_state == ("sheathing" if state == "wind-up" else state)
    bout.until(lambda: bout.hero.attack_state == "sheathed")
    assert (bout.count("hit"), bout.held.weapon) == (hits, None)
    bout.hero.draw()
    assert bout.timeline[:2] == ("one-handed-draw", 0)


def test_drawing_another_weapon_puts_the_first_away():
    bout = Bout()
    bout.hero.draw("bow")
    assert bout.timeline.clip == "one-handed-sheathe"
    bout.until(lambda: bout.hero.attack_state == "drawing")
    assert (bout.timeline.clip, bout.hero.weapon.name) == ("bow-draw", "bow")


@pytest.mark.parametrize(("attach", "detach"), [(0.6, 0.4), (0.2, 0.2), (None, None)])
def test_atk_37_attach_and_detach_work_only_in_their_own_sections(attach, detach):
    """ATK-37"""
    take = {"equip start": 0.2, "equip stop": 1.0, "unequip start": 0.2, "unequip stop": 1.0}
    take |= {"equip attach": attach, "unequip detach": detach} if attach else {}
    bout = Bout(actor({"one-handed": take}))
    for order, shown, key in [(bout.hero.sheathe, False, detach), (bout.hero.draw, True, attach)]:
        order()
        if key and key > 0.2:
            bout.run(key - 0.21)
            assert bool(bout.held.weapon) != shown
            bout.run(0.02)
        assert bool(bout.held.weapon) == shown
        bout.run(1)
        assert bool(bout.held.weapon) == shown


@pytest.mark.parametrize("weapon", ["throwing-knife", "crossbow"])
def test_atk_37_a_ranged_weapon_also_comes_and_goes_at_those_keys(weapon):
    """ATK-37"""
    bout = Bout(weapon=weapon)
    shown = []
    for order in (bout.hero.sheathe, bout.hero.draw):
        order()
        for seconds in (0.15, 0.3, 0.3):
            bout.run(seconds)
            shown.append(bout.held.weapon is not None)
    assert shown == [True, False, False, False, True, True]


@pytest.mark.parametrize("end", ["death", "removal", "paralysis"])
def test_no_strike_outlives_its_attacker(end):
    bout = Bout()
    in_state(bout, "release")
    if end == "removal":
        bout.world.remove(bout.hero)
    else:
        setattr(bout.hero, *{"death": ("health", 0), "paralysis": ("paralysed", True)}[end])
    assert not bout.run(2).of("hit")


def test_a_combo_cuts_each_follow_through_short_at_its_marked_window():
    times = KEYS | {"combo start": 1.15, "combo stop": 1.18}
    bout = Bout(swordsman(times), combo=["slash", "thrust"], buffer=1.0)
    for _ in range(4):
        bout.hero.begin_attack()
        bout.hero.release_attack()
        bout.until("swish")
    swishes = bout.events.of("swish")
    assert [swish.type for swish in swishes] == ["chop", "slash", "thrust", "chop"]
    assert [swish.time for swish in swishes] == pytest.approx([0.2, 0.55, 0.9, 1.3])


def test_a_press_after_the_combo_window_waits_for_the_end():
    bout = Bout(swordsman(KEYS | {"combo start": 1.6, "combo stop": 1.7}), combo=["slash"])
    in_state(bout, "follow-through")
    bout.run(0.15)
    bout.hero.begin_attack()
    bout.until(lambda: bout.hero.attack_state == "wind-up")
    assert bout.ready_since == pytest.approx(1.6)
    assert bout.finish().of("swish")[0].type == "chop"


@pytest.mark.parametrize(("buffer", "attacks"), [(0, 1), (0.2, 1), (0.7, 2)])
def test_the_buffer_remembers_an_early_press_for_its_time(buffer, attacks):
    bout = Bout(swordsman(), buffer=buffer)
    in_state(bout, "release")
    bout.hero.begin_attack()
    bout.hero.release_attack()
    bout.run(3)
    assert bout.count("swish") == attacks


def test_markers_say_when_a_dodge_may_cancel():
    times = KEYS | {"cancel start": 1.7, "cancel stop": 1.8}
    bout = Bout(swordsman(times, keep=["dodge-back"]), dodge=True)
    in_state(bout, "follow-through")
    assert not bout.hero.dodge()
    bout.run(0.13)
    assert bout.hero.dodge()
    assert bout.timeline is None


def test_dodging_is_off_by_default():
    assert not Bout().hero.dodge()


@pytest.mark.parametrize(("direction", "way"), [(None, (0, -1)), ("left", (-1, 0)), ("right", (1, 0))])
def test_a_dodge_moves_by_root_motion(direction, way):
    bout = Bout(dodge=True, gap=None)
    bout.hero.dodge(direction)
    bout.finish()
    travel = bout.hero.pos.xy
    assert travel.length() > 1
    assert tuple(travel.normalized()) == pytest.approx(way, abs=0.05)


def test_a_standing_fighter_cannot_be_asked_to_get_up():
    answer = Bout().hero.request("get-up")
    assert (bool(answer), answer.reason) == (False, "the fighter is not down")
