import pytest

from support.fights import dummy, gap, warrior, watch
from swordplay import Rules, SwordplayError, Temperament
from swordplay.testing import run_for, run_until, strike


def test_nobody_picks_a_fight_with_a_friend_an_ally_or_a_neutral(make_world):
    world = make_world(rules=Rules(allies=[["blue", "green"]]))
    for index, team in enumerate(["blue", "blue", "green", None]):
        warrior(world, (2 * index, 0, 0), team=team)
    assert not run_for(world, 4).of("swish")
    world.set_hostile("blue", "green")
    assert {hit.victim.team for hit in run_for(world, 8).of("hit")} == {"blue", "green"}


def test_a_change_of_team_ends_a_fight(world):
    attacker, target = warrior(world, (0, 0, 0)), dummy(world, (0, 2, 0))
    run_until(world, "hit")
    target.team = "blue"
    run_for(world, 2)
    assert attacker.target is None
    assert not run_for(world, 4).of("swish")


def test_it_ignores_enemies_beyond_its_sight_until_one_hits_it(world):
    guard = warrior(world, (0, 0, 0), ai=Temperament(sight_range=5))
    archer = dummy(world, (0, 12, 0), weapon="bow")
    run_for(world, 2)
    assert guard.activity == ("idle", "no enemy is in range")
    archer.ai = True
    run_until(world, "hit", victim=archer)


def test_it_does_not_see_the_invisible(world):
    attacker, sneak = warrior(world, (0, 0, 0)), dummy(world, (0, 3, 0))
    sneak.invisible = True
    run_for(world, 2)
    assert attacker.target is None
    sneak.invisible = False
    run_until(world, "hit", victim=sneak)


def test_an_order_to_go_comes_before_fighting(world):
    runner, enemy = warrior(world, (0, 0, 0)), dummy(world, (2, 5, 0))
    runner.go_to((0, 15, 0))
    assert not run_until(world, "arrived").of("swish")
    run_until(world, "hit", victim=enemy)


def test_a_follower_keeps_up_and_stops_when_the_leader_is_gone(world):
    leader, follower = dummy(world, (0, 0, 0)), dummy(world, (0, -8, 0))
    follower.follow(leader, gap=2)
    leader.go_to((15, 0, 0), pace=0.5)
    run_for(world, 9)
    assert 0.5 < gap(follower, leader) < 2.2
    assert follower.activity.doing == "following"
    world.remove(leader)
    assert follower.activity.doing == "idle"


def test_a_patrol_goes_round_and_resumes_after_a_fight(world):
    guard, corners = warrior(world, (0, 0, 0)), [(6, 0, 0), (6, 6, 0), (0, 0, 0)]
    world.spawn("soldier", (13, 3, 0), team="red").health = 1
    guard.patrol(corners, pace=1)
    events = run_for(world, 20)
    assert len(events.of("death")) == 1
    assert [event.destination for event in events.of("arrived")][:6] == 2 * corners


def test_an_order_to_attack_needs_no_ai_and_no_hostility(world):
    thug, friend = dummy(world, (0, 0, 0)), world.spawn("soldier", (0, 6, 0), team="red")
    thug.attack(friend)
    run_until(world, "death", fighter=friend, limit=60)
    assert thug.activity.doing == "idle"


def test_a_brain_decides_and_keeps_the_movement_and_attacks(world):
    class Assassin:
        def react(self, fighter):
            if fighter.target is None:
                fighter.attack(mark)

    warrior(world, (0, 0, 0), ai=Assassin()), dummy(world, (0, 2, 0))
    mark = dummy(world, (0, -9, 0))
    assert {hit.victim for hit in run_for(world, 10).of("hit")} == {mark}


def test_a_brain_may_remove_its_own_fighter(world):
    class Deserter:
        def react(self, fighter):
            world.remove(fighter)

    warrior(world, (0, 0, 0), ai=Deserter())
    run_for(world, 1)
    assert world.fighters == []


def test_an_error_in_a_brain_reaches_the_game_and_the_world_goes_on(world, capfd):
    class Clumsy:
        calls = 0

        def react(self, fighter):
            self.calls += 1
            if self.calls == 1:
                raise KeyError("oops")

    warrior(world, (0, 0, 0), ai=(brain := Clumsy()))
    with pytest.raises(KeyError, match="oops"):
        run_for(world, 1)
    run_for(world, 1)
    assert brain.calls > 2
    assert capfd.readouterr().err == ""


def test_a_fighter_says_what_it_is_doing_and_why(world):
    attacker, _ = warrior(world, (0, 0, 0)), dummy(world, (0, 12, 0))
    said, _ = watch(world, 5, lambda: str(attacker.activity))
    assert {"chasing: the target is out of range", "attacking: the target is in range"} <= set(said)


def test_orders_need_another_fighter_of_the_same_world(make_world):
    fighter, stranger = dummy(make_world(), (0, 0, 0)), dummy(make_world(), (0, 0, 0))
    for order in (fighter.attack, fighter.follow):
        for subject in (fighter, stranger, None):
            with pytest.raises(SwordplayError, match="another fighter of the same world"):
                order(subject)


def test_an_order_to_attack_the_dead_is_over_at_once(world):
    attacker, corpse = dummy(world, (0, 0, 0)), dummy(world, (0, 1.5, 0))
    corpse.health = 0
    attacker.attack(corpse)
    assert not run_for(world, 2).of("swish")


@pytest.mark.parametrize("ordered", [False, True])
def test_ai_12_a_blow_meant_for_a_removed_target_spares_who_takes_its_place(world, ordered):
    """AI-12"""
    attacker, target = warrior(world, (0, 0, 0), ai=not ordered), dummy(world, (0, 1.2, 0))
    if ordered:
        attacker.attack(target)
    run_until(world, lambda: attacker.attack_state == "wind-up")
    world.remove(target)
    dummy(world, target.pos, team=None)
    assert not run_for(world, 2).of("hit")


def test_the_target_of_an_old_order_does_not_narrow_whom_a_player_can_hit(world):
    hero = dummy(world, (0, 0, 0), team="blue")
    hero.max_speed = 0
    hero.attack(dummy(world, (0, 20, 0)))
    run_for(world, 0.3)
    hero.patrol([hero.pos])
    other = dummy(world, (0, 1.2, 0))
    assert strike(hero).of("hit", victim=other)


def test_a_fighter_taken_from_the_ai_aims_level_again(world):
    attacker = warrior(world, (0, 0, 0))
    dummy(world, (0, 1.2, 0))
    run_until(world, lambda: attacker.pitch < 0)
    attacker.ai = False
    assert attacker.pitch == 0
