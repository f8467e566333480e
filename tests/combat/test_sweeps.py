"""Swept hits: the blade's real path finds the victims."""

import pytest

from support.combat import Bout, wall
from swordplay import load_character


def slashing(**options):
    """The hero has just let go of a full slash, which comes round from its right."""
    bout = Bout(swept=True, dodge=True, length=1.3, gap=None, **options)
    bout.hero.begin_attack("slash")
    bout.run(0.5)
    bout.hero.release_attack()
    return bout


@pytest.mark.kernel
@pytest.mark.parametrize(("cleave", "hit"), [(1, 1), (2, 2), (9, 3)])
def test_a_blade_cleaves_in_the_order_that_it_meets_bodies_each_once(cleave, hit):
    bout = slashing(cleave=cleave)
    dummies = [bout.add_dummy(0.7, bearing) for bearing in (-70, -35, 0, 120)]
    assert [event.victim for event in bout.finish().of("hit")] == dummies[:hit]


def test_a_blade_that_passes_by_misses_whatever_the_reach():
    bout = slashing(reach=5)
    dummy = bout.add_dummy(2.5)
    bout.finish()
    assert (bout.one("miss").reason, bout.one("miss").target) == ("blade-passed", dummy)


@pytest.mark.kernel
def test_a_wall_stops_the_blade_before_it_comes_round():
    bout = slashing(level=wall(1.0, left=0.9))
    bout.add_dummy(0.7, 15)
    bout.finish()
    assert (bout.count("hit"), bout.one("miss").reason) == (0, "hit-level")


def test_a_dodge_closes_the_hit_window():
    """Pitfall: a dodge cancels a swing while its blade is live, and an enemy is touched later."""
    bout = slashing(cleave=2)
    first, second = bout.add_dummy(0.7, -70), bout.add_dummy(0.3)
    bout.until("hit")
    assert bout.hero.dodge("forward")
    bout.finish()
    assert (bout.one("hit").victim, second.health) == (first, 1e6)


@pytest.mark.parametrize("rate", [10, 240])
def test_a_target_that_walks_into_a_live_blade_is_hit_once(rate):
    """Pitfall: out of reach at the release and at `min hit`, it is in the blade's way by `hit`."""
    bout = slashing(dt=1 / rate, cleave=3)
    walker = bout.add_dummy(2.4)
    walker.max_speed = 6
    walker.move(0, 1)
    bout.finish()
    assert bout.one("hit").victim is walker


def test_the_step_size_does_not_change_when_a_blade_lands():
    times = []
    for rate in (10, 240):
        bout = slashing(dt=1 / rate, speed=4)
        bout.add_dummy(0.7, -30)
        times.append(bout.finish().of("hit")[0].time)
    assert times[0] == pytest.approx(times[1])


def test_ai_cleaves_its_targets_team_and_spares_others():
    bout = slashing(cleave=9)
    teams = ["red", "green", "red"]
    dummies = [bout.add_dummy(0.7, -35 * index, team=team) for index, team in enumerate(teams)]
    bout.hero.components.combatant.targets = (dummies[0].components.combatant,)
    assert [hit.victim.team for hit in bout.finish().of("hit")] == ["red", "red"]


def test_a_guessed_hit_waits_for_the_blade_to_come_round(samples):
    """The Knight's two-handed swings are fastest, and so guessed to hit, well to one side of it."""
    bout = Bout(load_character(samples / "characters/Knight.glb"), "greatsword", gap=1.2)
    assert [len(bout.swing(1, type).of("hit")) for type in ("chop", "slash", "thrust")] == [1, 1, 1]
