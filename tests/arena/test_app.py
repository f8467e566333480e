"""The arena in a window, played with real key and mouse events."""

import os
import shutil
import time
from pathlib import Path

import pytest

import swordplay
from support.arena import RunningArena
from support.window import differing, in_own_process
from swordplay.arena import app
from swordplay.arena.overlays import OVERLAYS, timeline
from swordplay.arena.overlays.view import View
from swordplay.core import files
from swordplay.kit.drawing.sketch import SHADOW_PASS, Sketch
from swordplay.kit.on_screen import OnScreen
from swordplay.world.replay.playback import Replay

pytestmark = pytest.mark.usefixtures("private_screen")


def sparring(**overrides):
    """A duel whose enemy stands still, a step in front of the player."""
    world = swordplay.load_scene("duel", **overrides)
    hero, enemy = world.fighters
    hero.ai = enemy.ai = False
    enemy.pos = (hero.pos.x, hero.pos.y + 1.4, 0)
    return world


def recorded(world, kind):
    events = []
    world.on(kind, events.append)
    return events


@in_own_process
def test_the_keys_and_the_mouse_move_look_and_fight():
    play = RunningArena(swordplay.load_scene("duel"))
    hero, enemy = play.world.fighters
    enemy.ai = False
    swishes, dodges = recorded(play.world, "swish"), recorded(play.world, "dodge")
    play.xdotool("mousemove 320 180")
    assert hero.ai, "under --frames the AI plays until the player does"

    play.xdotool("keydown w mousedown 1", then=45)
    assert (hero.ai, hero.attack_state, hero.charge) == (False, "wind-up", 1)
    assert hero.pos.y > -2
    play.xdotool("keyup w mouseup 1", then=60)
    assert [(swish.type, swish.strength) for swish in swishes] == [("thrust", 1)]
    assert hero.velocity.length() == 0

    heading = hero.heading
    for _ in range(4):  # far enough for the pointer to be put back in the middle
        play.xdotool("mousemove_relative 100 0")
    assert hero.heading == pytest.approx(heading - 400 * play.arena.match.controls.sensitivity, abs=1)

    play.xdotool("keydown Shift_L keydown a key space", then=60)
    assert [dodge.direction for dodge in dodges] == ["left"]
    assert 0 < hero.velocity.length() < 2
    play.xdotool("keyup a keyup Shift_L mousedown 3")
    assert hero.components.combatant.guard.is_up
    play.xdotool("mouseup 3 key b key e", then=90)
    assert (hero.components.combatant.guard.is_up, hero.best_attack, hero.weapon.name) == (False, True, "axe")
    play.xdotool("key Tab")
    assert hero.ai


@in_own_process
def test_the_keys_stage_pause_step_slow_save_and_restart_a_fight(tmp_path):
    os.chdir(tmp_path)
    play = RunningArena(swordplay.load_scene("duel"))
    world = play.world
    play.xdotool("mousemove 320 180 key n key f key p")
    assert ([each.team for each in world.fighters], world.doors) == (["blue", "red", "red"], {"door": False})
    paused_at = world.time
    play.xdotool("key o", then=10)
    assert world.time == pytest.approx(paused_at + 1 / 60)
    play.xdotool("key t key p", then=40)
    assert world.time == pytest.approx(paused_at + 11 / 60, abs=0.02)

    play.xdotool("key F9")
    nodes = play.base.render.count_num_descendants()
    play.xdotool("key r")
    assert (len(play.world.fighters), world.fighters) == (2, [])
    assert play.base.render.count_num_descendants() < nodes

    (file,) = Path().glob("arena-*.replay")
    play.arena.switch_to(replay := Replay(file))
    play.xdotool("key n", then=200)
    assert replay.finished
    assert len(replay.fighters) == 3
    play.xdotool("key Escape")
    assert not play.arena.running


@in_own_process
def test_a_quick_load_takes_the_fight_back_to_the_middle_of_a_swing_even_after_a_restart(tmp_path):
    os.chdir(tmp_path)
    play = RunningArena(swordplay.load_scene("boss"))
    play.xdotool("mousemove 320 180 key l")
    assert "there is no boss.save" in " ".join(play.texts())
    play.xdotool("key n keydown d mousedown 1", then=20)
    play.xdotool("key p key k")
    saved = play.world.time, play.hero.pos, play.hero.charge, dict(play.hero.resources), 3
    play.xdotool("keyup d mouseup 1 key p", then=30)
    for keys in ("key p key l", "key r key p key l"):
        play.xdotool(keys)
        hero = play.hero
        assert (
            play.world.time,
            hero.pos,
            hero.charge,
            dict(hero.resources),
            len(play.world.fighters),
        ) == saved
    play.xdotool("key p key F9", then=50)
    assert (hero.attack_state, hero.velocity.length()) == ("ready", 0)


@in_own_process
def test_a_blow_and_every_overlay_can_be_seen_and_no_panel_covers_a_label():
    play = RunningArena(sparring())
    hits = recorded(play.world, "hit")
    play.hero.begin_attack()
    play.frames(40)
    play.hero.release_attack()
    play.frames(40, until=lambda: hits)
    play.xdotool("mousemove 320 180 key p")
    assert play.world.display.figure(hits[0].victim).flash > 0
    assert {"18", "chop", "Longsword"} <= play.texts()

    hits[0].victim.ai = swordplay.Temperament(fov=120, needs_sight=True)
    play.frames(60)  # for the camera to stop shaking
    plain = play.picture()
    for number, name in enumerate(OVERLAYS, 1):
        play.xdotool(f"key F{number}")
        assert differing(play.picture(), plain) > 150, name
        play.xdotool(f"key F{number}")
    assert differing(play.picture(), plain) < 150
    assert play.world.timings is None

    play.xdotool("key F6")
    panels, tags = play.arena.panels, play.arena.tags
    behind_timeline = OnScreen(play.hero, x=400, y=timeline.TOP + timeline.HEIGHT, distance=5)
    view = View(play.world, None, [], [behind_timeline], Sketch(play.base.render, ""), tags, panels)
    OVERLAYS["ai"](play.world, play.base.render).draw(view)
    ((_, _, bottom),) = view.labels
    assert not timeline.TOP < bottom < timeline.TOP + timeline.HEIGHT + 20


@pytest.mark.parametrize("quality", ["low", "high"])
@in_own_process
def test_fighters_wear_their_teams_colour_and_cast_shadows(quality):
    world = sparring()
    world.paused = True
    play = RunningArena(world, quality)
    play.frames(1)
    lit = play.picture()
    red, green, blue = lit[160:320, 240:400].reshape(-1, 3).T
    assert ((blue > 2 * red) & (blue > 100)).sum() > 300
    assert ((red > 3 * green) & (red > 100)).sum() > 30
    for fighter in world.fighters:
        fighter.node.hide(SHADOW_PASS)
    assert ((play.picture() - lit).min(axis=2) > 20).sum() > 300


@in_own_process
def test_a_white_level_with_a_roof_is_neither_dark_nor_glaring(samples):
    level, model = Path(samples, "levels/dungeon.gltf"), Path(samples, "characters/Knight.glb")
    play = RunningArena(swordplay.load_scene("duel", level=level, model=model))
    assert play.base.render.find("match/dungeon").is_hidden(SHADOW_PASS)
    floor = play.picture()[260:320]
    assert floor.mean() > 110
    assert (floor.min(axis=2) > 245).mean() < 0.01


@in_own_process
def test_a_save_reaches_the_running_arena_and_a_broken_one_is_shown(tmp_path):
    weapons, scene = Path(tmp_path, "weapons.toml"), Path(tmp_path, "my.scene.toml")
    weapons.write_text("format = 1\n")
    shutil.copy(files.content("scenes") / "duel.scene.toml", scene)
    play = RunningArena(swordplay.load_scene(scene, weapons=weapons))

    def save(path, text):
        path.write_text(text)
        time.sleep(app.POLL_SECONDS)
        play.frames(2)
        return " ".join(play.texts())

    assert "Reloaded weapons.toml" in save(weapons, "format = 1\n[weapons.longsword]\nspeed = 2\n")
    assert "did you mean 'speed'" in save(weapons, "format = 1\n[weapons.longsword]\nsped = 3.0\n")
    assert play.hero.weapon.speed == 2
    assert "did you mean" not in save(weapons, "format = 1\n")
    save(scene, scene.read_text().replace("axe", "mace").replace('level = "arena"', ""))
    assert (play.world.fighters[1].weapon.name, play.world.navmesh) == ("mace", None)
