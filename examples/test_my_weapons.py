"""A user's own tests. Run them with `pytest examples`; installing swordplay provides the fixtures."""

from swordplay.testing import run_until, strike


def test_an_axe_kills_a_wolf_in_three_hits(world):
    hunter = world.spawn("soldier", (0, 0, 0), weapon="axe")
    wolf = world.spawn("wolf", (0, 1.5, 0))
    deaths = [len(strike(hunter, "chop").of("death", fighter=wolf)) for _ in range(3)]
    assert deaths == [0, 0, 1]


def test_a_full_wind_up_deals_the_most_damage(make_world):
    world = make_world(weapons={"weapons": {"cleaver": {"type": "one-handed", "chop": [5, 20]}}})
    butcher = world.spawn("soldier", (0, 0, 0), weapon="cleaver")
    world.spawn("soldier", (0, 1.2, 0))
    assert strike(butcher, "chop").of("hit").total("damage") == 20


def test_a_duel_ends_within_two_minutes(make_world):
    run_until(make_world(scene="duel"), "death", limit=120)
