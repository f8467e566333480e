"""The example game is played with no window, by the orders that a player has."""

import math
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from support.needs import missing
from support.showbase import run_frames, windowless_base
from swordplay.kit.controls import WALKING
from swordplay.testing import Events

MAIN = Path(__file__).parent.parent / "examples/dungeon/main.py"
EXAMPLE = runpy.run_path(str(MAIN))
ITEMS = EXAMPLE["CONTENT"]["items"]
STEP = 1 / 20  # seconds between the player's decisions


class Player:
    """Turns, moves, jumps, strikes and casts, as `PlayerControls` do. It finds no paths and never cheats."""

    def __init__(self, seed=0):
        self.dungeon = EXAMPLE["Dungeon"](seed)
        self.world, self.hero, self.events = self.dungeon.world, self.dungeon.hero, Events()

    def step(self):
        self.events += self.world.step(STEP)
        self.dungeon.update()

    def wait(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.step()

    def until(self, done, act=lambda: None, limit=30):
        deadline = self.world.time + limit
        while not done():
            assert self.world.time < deadline, f"stuck at {self.hero.pos} with {self.hero.health} health"
            act()
            self.step()

    def face(self, pos):
        self.hero.heading = math.degrees(math.atan2(self.hero.pos.x - pos[0], pos[1] - self.hero.pos.y))

    def walk(self, *points, pace=1):
        self.hero.move(0, pace)
        for point in points:
            self.until(
                lambda at=point: math.dist(self.hero.pos.xy, at[:2]) < 0.3, lambda at=point: self.face(at)
            )
        self.hero.move(0, 0)

    def steal_the_key(self):
        """It waits for the western guard to pass, and follows him round the crates."""
        guard, _ = self.dungeon.with_role("guard")
        self.until(lambda: guard.pos.x < -6)
        self.walk((-1.2, 10.8), (-8, 12), ITEMS["key"]["at"], pace=WALKING)

    def open_the_gate(self):
        self.walk((-1, 25), (0, 30), pace=WALKING)

    def arm(self):
        self.walk(ITEMS["sword"]["at"], (0.5, 34), ITEMS["book"]["at"])

    def jump_the_lava(self):
        self.walk((0, 42))
        self.hero.move(0, 1)
        self.until(lambda: self.hero.pos.y > 45.2)
        assert self.hero.jump()
        self.until(lambda: not self.hero.airborne)
        self.hero.move(0, 0)

    def blow_up_the_archer(self):
        (archer,) = self.dungeon.with_role("archer")
        self.until(lambda: not archer.alive, lambda: self.hero.use("fireball", archer))

    def fight(self):
        """One decision: heal, keep out of a spell, block a blow, or close in and strike."""
        hero = self.hero
        near = self.world.fighters_within(hero.pos, 20)
        enemy = next((each for each in near if each.team == "red"), self.dungeon.boss)
        gap = (enemy.pos - hero.pos).length() - enemy.radius - hero.radius
        self.face(enemy.pos)
        if self.dungeon.boss.casting:
            hero.move(0.5, -1)
            hero.release_attack()
            return
        hero.move(0, 1 if gap > 0.8 * hero.reach else 0)
        threatened = enemy.attack_state in ("wind-up", "release")
        hero.block(threatened)
        if hero.charge >= 1 or threatened:
            hero.release_attack()
        elif hero.ready and not (hero.health < 70 and hero.use("heal")):
            if gap < hero.reach:
                hero.begin_attack()
            elif gap > 3:
                hero.use("fireball", enemy)

    def reach_the_boss(self):
        self.steal_the_key()
        self.open_the_gate()
        self.arm()
        self.jump_the_lava()
        self.blow_up_the_archer()
        self.walk((0, 65))

    def fight_to_the_end(self):
        self.until(lambda: self.dungeon.outcome, self.fight, limit=120)

    def beat_the_boss(self):
        """Blocks and blows are partly luck, so it saves at the door and allows itself three tries."""
        at_the_door = self.world.snapshot()
        for attempt in range(3):
            self.world.restore(at_the_door)
            self.wait(attempt)
            self.fight_to_the_end()
            if self.dungeon.outcome == "won":
                return


@pytest.fixture
def player():
    return Player()


def test_a_player_can_play_through_to_the_win(player):
    dungeon, hero = player.dungeon, player.hero

    player.steal_the_key()
    player.open_the_gate()
    assert not player.events.of("noticed")

    player.arm()
    assert (hero.weapon.name, list(hero.abilities)) == ("ember-blade", ["heal", "fireball"])

    player.jump_the_lava()
    player.blow_up_the_archer()
    assert player.events.of("shot", fighter=dungeon.with_role("archer")[0])
    assert [barrel.alive for barrel in dungeon.with_role("barrel")[:3]] == [False, False, True]

    player.walk((0, 65))
    player.beat_the_boss()
    assert dungeon.outcome == "won"
    assert player.events.of("hit", fighter=dungeon.companion, victim=dungeon.boss)


def test_the_gate_stops_a_player_who_has_no_key(player):
    player.hero.pos = (0, 26, 0)
    player.hero.move(0, 1)
    player.wait(2)
    assert 27.5 < player.hero.pos.y < 28.6
    assert player.dungeon.message == "The gate is locked."


def test_a_player_who_runs_in_is_seen_and_killed(player):
    player.walk((0, 18))
    player.until(lambda: player.dungeon.message == "You have been seen!")
    player.until(lambda: player.dungeon.outcome, limit=60)
    assert player.dungeon.outcome == "lost"


def test_a_player_who_does_not_jump_dies_in_the_lava_and_the_checkpoint_brings_them_back(player):
    player.steal_the_key()
    player.open_the_gate()
    player.arm()
    player.walk((0, 42))
    player.hero.move(0, 1)
    player.until(lambda: player.dungeon.outcome, limit=5)
    assert player.dungeon.outcome == "lost"

    player.world.restore(player.dungeon.checkpoint)
    assert player.dungeon.outcome is None
    assert player.hero.data["items"] == ["key", "sword", "book"]
    player.jump_the_lava()
    assert player.hero.alive


def test_the_boss_enters_his_second_phase_once_at_half_health(player):
    boss, before = player.dungeon.boss, len(player.world.fighters)

    def hurt_to(share):
        boss.damage(boss.health - share * boss.max_health)
        player.step()
        return "fire-breath" in boss.abilities, len(player.world.fighters) - before

    assert [hurt_to(share) for share in (0.51, 0.49, 0.2)] == [(False, 0), (True, 2), (True, 2)]


def test_a_win_stands_even_if_the_hero_dies_afterwards(player):
    player.dungeon.boss.damage(1000)
    player.step()
    player.hero.damage(1000)
    player.step()
    assert player.dungeon.outcome == "won"


def test_a_game_saved_in_the_last_fight_goes_on_the_same_way_in_a_new_dungeon(player, tmp_path):
    player.reach_the_boss()
    player.until(lambda: "enraged" in player.dungeon.boss.effects, player.fight)
    player.world.save(tmp_path / "slot.save")
    later = Player(seed=5)
    later.world.load(tmp_path / "slot.save")
    assert later.hero.data["items"] == ["key", "sword", "book"]
    assert later.world.doors == {"gate": True}

    for each in (player, later):
        each.fight_to_the_end()
    assert later.world.time == player.world.time
    assert [each.health for each in later.world.fighters] == [each.health for each in player.world.fighters]


def test_the_keys_save_load_pause_and_start_again_and_the_screen_follows(tmp_path):
    with windowless_base() as base:
        dungeon = EXAMPLE["Dungeon"]()
        game, hero = EXAMPLE["Game"](base, dungeon, tmp_path / "slot.save"), dungeon.hero

        def press(key):
            base.messenger.send(key)
            base.messenger.send(f"{key}-up")
            run_frames(base, 2)

        try:
            press("f9")
            assert "slot.save" in game.message.text
            press("f5")
            hero.pos = ITEMS["key"]["at"]
            press("escape")
            assert game.title.text == "PAUSED"
            assert game.scenery.items["key"].is_hidden()

            press("escape")
            hero.damage(1000)
            press("f5")
            assert game.title.text == "YOU DIED"
            press("enter")
            assert (hero.alive, hero.data["items"]) == (True, ["key"])

            press("f9")
            assert game.screen.is_hidden()
            assert not game.scenery.items["key"].is_hidden()

            dungeon.boss.damage(1000)
            run_frames(base, 2)
            assert game.title.text == "VICTORY"
            press("n")
            assert (dungeon.outcome, dungeon.boss.alive) == (None, True)
        finally:
            base.task_mgr.remove("dungeon")
            dungeon.world.destroy()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_with_no_display_it_says_so(monkeypatch, capsys):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr(sys, "argv", ["main.py"])
    with pytest.raises(SystemExit, match="2"):
        EXAMPLE["main"]()
    assert "xvfb-run" in capsys.readouterr().err


def test_it_takes_a_screenshot_from_any_folder(tmp_path):
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        missing("there is no display")
    command = [sys.executable, MAIN, "--frames", "2", "--screenshot", "a shot.png"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert Image.open(tmp_path / "a shot.png").getcolors(1000) is None  # it has more colours than that
