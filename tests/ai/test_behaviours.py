"""A game's own behaviours among the built-in ones, and callbacks that do whatever a game can.

The rule tested here is SAVE-06.
"""

import pytest

import swordplay
from support.fights import dummy, gap, tasks, warrior, watch, yard
from support.saving import what_follows
from swordplay import Behaviour, Behaviours, SwordplayError, Temperament
from swordplay.testing import run_for


class Sleep(Behaviour):
    activity = ("sleeping", "nobody has woken it")

    def __init__(self):
        self.woken, self.calls = False, []

    def wants(self, fighter):
        self.woken = self.woken or fighter.health < fighter.max_health
        return not self.woken

    def start(self, fighter):
        self.calls.append("start")

    def stop(self, fighter):
        self.calls.append("stop")

    def get_state(self):
        return self.woken

    def set_state(self, state):
        self.woken = state


class DrinkPotion(Behaviour):
    def wants(self, fighter):
        return fighter.data.get("potions", 0) > 0 and fighter.health < 0.5 * fighter.max_health

    def react(self, fighter):
        fighter.data["potions"] -= 1
        fighter.health = fighter.max_health


class Idler:
    def react(self, fighter):
        pass


def test_a_sleeper_ignores_its_enemy_until_it_is_woken(world):
    sleep = Sleep()
    ogre, thief = warrior(world, (0, 0, 0), ai=Behaviours(sleep)), dummy(world, (0, 4, 0))
    assert not run_for(world, 3).of("swish")
    assert (ogre.pos.length(), ogre.activity, sleep.calls) == (0, Sleep.activity, ["start"])
    ogre.damage(1000)
    assert run_for(world, 5).of("hit")[0].victim is thief
    assert sleep.calls == ["start", "stop"]


def test_a_potion_interrupts_a_fight_which_then_goes_on(world):
    knight, thief = world.spawn("soldier", (0, 0, 0), team="blue", ai=DrinkPotion()), dummy(world, (0, 2, 0))
    knight.data["potions"] = 1
    run_for(world, 1)
    knight.health = 10
    seen, events = watch(world, 4, lambda: knight.activity.doing)
    assert (knight.health, knight.data, knight.target) == (knight.max_health, {"potions": 0}, thief)
    assert "drink potion" in seen
    assert events.of("hit")[-1].time > 2.5


def test_the_games_order_waits_while_a_behaviour_has_control(world):
    class Detour(Behaviour):
        def wants(self, fighter):
            return 1 < world.time < 3

        def start(self, fighter):
            fighter.follow(friend, gap=0.5)

    walker, friend = warrior(world, (0, 0, 0), ai=Detour()), dummy(world, (-4, 3, 0), team="blue")
    walker.go_to((0, 12, 0))
    places, events = watch(world, 9, lambda: gap(walker, friend))
    assert min(places) < 1
    assert [event.destination for event in events.of("arrived")] == [(0, 12, 0)]


def test_a_replaced_behaviour_keeps_the_rest_and_can_order_an_attack(world):
    class Taunt(Behaviour):
        def wants(self, fighter):
            return fighter.target is not None

        def react(self, fighter):
            if world.time > 3 and not fighter.data:
                fighter.data["angry"] = True
                fighter.attack(fighter.target)

    boss = warrior(world, (0, 0, 0), ai=Behaviours(melee=Taunt(), temperament=Temperament(guard_range=5)))
    boss.patrol([(0, 0, 0), (0, 3, 0)])
    thief = dummy(world, (4, 0, 0))
    assert not run_for(world, 3).of("swish")
    assert (boss.activity.doing, boss.target) == ("taunt", thief)
    assert run_for(world, 4).of("hit")
    world.remove(thief)
    run_for(world, 1)
    assert boss.activity.doing == "patrolling"


def test_a_behaviour_that_is_taken_away_never_runs(world):
    coward = Temperament(flee_below=1)
    brave = warrior(world, (0, 0, 0), ai=Behaviours(flee=None, temperament=coward))
    dummy(world, (0, 3, 0))
    brave.damage(1000)
    assert run_for(world, 5).of("hit")


def test_a_replay_repeats_what_behaviours_did(make_world, tmp_path):
    world = make_world()
    recording = world.record()
    for x, team in enumerate(("blue", "red")):
        world.spawn("soldier", (x * 3, 0, 0), team=team, ai=Behaviours(DrinkPotion(), idle=Sleep())).data[
            "potions"
        ] = 2
    hits = len(run_for(world, 25).of("hit"))
    recording.save(tmp_path / "potions.replay")
    assert len(run_for(swordplay.load_replay(tmp_path / "potions.replay"), 26).of("hit")) == hits > 10


def test_save_06_a_restore_hands_a_behaviour_its_state(world):
    sleep = Sleep()
    ogre = warrior(world, (0, 0, 0), ai=Behaviours(sleep))
    dummy(world, (0, 4, 0))
    run_for(world, 1)
    asleep = world.snapshot()

    def wake(world, tick):
        sleep.woken |= tick == 30

    expected = what_follows(world, 3, wake)
    world.restore(asleep)
    assert (sleep.woken, ogre.activity.doing) == (False, "sleeping")
    assert what_follows(world, 3, wake) == expected


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Behaviours(mellee=None), "did you mean 'melee'"),
        (lambda: Behaviours(Sleep), "an instance of a subclass of Behaviour"),
        (lambda: Behaviours(temperament={}), "must be a Temperament"),
    ],
)
def test_bad_behaviours_are_refused(make, message):
    with pytest.raises(SwordplayError, match=message):
        make()


def test_activity_is_true_between_reactions(world):
    hero = warrior(world, (0, 0, 0), ai=Idler())
    run_for(world, 1)
    assert hero.activity == ("idle", "its brain has given no order")
    hero.go_to((0, 1, 0))
    assert hero.activity.doing == "travelling"
    swordplay.testing.run_until(world, "arrived")
    assert hero.activity.doing == "idle"
    hero.move(0, 1)
    assert hero.activity.doing == "moving"
    hero.knock_down()
    assert hero.activity.doing == "helpless"


def test_fleeing_sends_no_arrivals(make_world):
    world = make_world(yard())
    coward = warrior(world, (0, 0, 0), ai=Temperament(flee_below=1))
    dummy(world, (0, 2, 0))
    coward.damage(1000)
    seen, events = watch(world, 15, lambda: coward.activity.doing)
    assert "fleeing" in seen
    assert not events.of("arrived") + events.of("fell-short")


MEDDLING = {
    "removes the enemy": lambda world, fighter, enemy: world.remove(enemy),
    "removes itself": lambda world, fighter, enemy: world.remove(fighter),
    "kills itself": lambda world, fighter, enemy: setattr(fighter, "health", 0),
    "turns off its ai": lambda world, fighter, enemy: setattr(fighter, "ai", False),
    "gives an order": lambda world, fighter, enemy: fighter.go_to((9, 0, 0)),
    "spawns a crowd": lambda world, fighter, enemy: [dummy(world, (50, y, 0), team=None) for y in range(20)],
}


@pytest.mark.parametrize("meddle", MEDDLING)
@pytest.mark.parametrize("callback", ["flees", "stays", "wants", "start", "react", "stop"])
def test_every_callback_may_do_anything_that_a_game_can(world, callback, meddle):
    done = []

    def once(name):
        if name == callback and not done:
            done.append(True)
            MEDDLING[meddle](world, hero, enemy)

    class Meddler(Behaviour):
        def wants(self, fighter):
            once("wants")
            return 0.6 < world.time < 1.2

        def start(self, fighter):
            once("start")

        def react(self, fighter):
            once("react")

        def stop(self, fighter):
            once("stop")

    morale = callback in ("flees", "stays")
    hero, enemy = warrior(world, (0, 0, 0), ai=morale or Meddler()), dummy(world, (0, 2, 0))
    if morale:
        world.set_morale_test(lambda fighter, enemy: once(callback) or callback == "flees")
    events = run_for(world, 6)
    assert done
    assert tasks(world) == sum(bool(fighter.alive and fighter.ai) for fighter in world.fighters)
    if meddle == "gives an order" and callback in ("flees", "stays", "wants", "stop"):
        assert events.of("arrived")[0].destination == (9, 0, 0)


@pytest.mark.parametrize("wrap", [Behaviours, lambda behaviour: behaviour])
def test_save_06_a_load_keeps_the_behaviours_that_are_attached(world, tmp_path, wrap):
    sleep = Sleep()
    ogre = warrior(world, (0, 0, 0), ai=wrap(sleep))
    world.save(tmp_path / "game.save")
    sleep.woken = True
    world.load(tmp_path / "game.save")
    run_for(world, 1)
    assert (sleep.woken, ogre.activity.doing) == (False, "sleeping")
