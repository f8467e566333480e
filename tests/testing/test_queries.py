import pytest

from support.fights import dummy, warrior
from swordplay import Hit, SwordplayError
from swordplay.testing import run_for, run_until, strike


def test_events_are_queried_by_kind_field_and_time(world):
    blue, red = warrior(world, (0, 0, 0)), warrior(world, (0, 2, 0), team="red")
    events = run_for(world, 10)
    taken = events.of(Hit, victim=red)
    assert {hit.fighter for hit in taken} == {blue}
    assert taken.total("damage") == pytest.approx(1e9 - red.health)
    assert taken.between(0, taken[0].time) == taken[:1]


def test_a_misspelt_field_is_an_error_and_not_an_empty_list(world):
    warrior(world, (0, 0, 0)), dummy(world, (0, 2, 0))
    with pytest.raises(SwordplayError, match="did you mean 'victim'"):
        run_until(world, "hit").of("hit", victum=None)


def test_run_until_stops_in_the_step_of_its_goal(world):
    warrior(world, (0, 0, 0)), dummy(world, (0, 2, 0))
    (hit,) = run_until(world, "hit").of("hit")
    assert 0 <= world.time - hit.time <= 1 / 60


def test_run_until_fails_at_its_limit(world):
    with pytest.raises(AssertionError, match="no 'death' event within 2 s"):
        run_until(world, "death", limit=2)
    assert world.time == pytest.approx(2)


@pytest.mark.parametrize("charge", [0, 0.5, 1])
def test_strike_makes_one_attack_of_the_charge_asked_for(world, charge):
    attacker, _ = dummy(world, (0, 0, 0), team="blue"), dummy(world, (0, 1.2, 0))
    (hit,) = strike(attacker, "slash", charge=charge, dt=1 / 240).of("hit")
    assert (hit.type, hit.strength, attacker.ready) == ("slash", pytest.approx(charge, abs=0.03), True)


def test_strike_serves_a_creature_too(world):
    wolf, _ = world.spawn("wolf", (0, 0, 0)), dummy(world, (0, 1.1, 0))
    assert len(strike(wolf).of("hit")) == 1
