"""Drawn frames of Knights under simplepbr with shadows, against stock `Actor`.

Mesa's GALLIUM_NOOP accepts every draw call and rasterises nothing, which leaves the CPU work that a
game with a real GPU would wait for. Each side runs in a process of its own, and needs a display.
"""

import os
import subprocess
import sys

from benchmarks.actor import actor_pose_seconds
from benchmarks.harness import Row, best_of, sample

KNIGHTS, COLUMNS, SPACING = 200, 20, 2.0
BATTLE_KNIGHTS, BATTLE_WARM_UP = 2000, 20  # and simulated seconds, by which the armies have met
LOWER, UPPER = ("Walking_A", "Running_A"), ("1H_Melee_Attack_Chop", "Idle")
CONFIG = "gl-version 3 2\nwindow-type offscreen\naudio-library-name null\nsync-video 0\nmodel-cache-dir"


def rows():
    actor = _measured("actor")
    for mode, target in (("nodes", 10), ("instanced", 50)):
        work = f"A drawn frame of {KNIGHTS} Knights, not rasterised: {mode}"
        yield Row(work, _measured(mode), actor, "ms", "Actor, hardware skinning", target)
    each, peer = 1000 * _measured("battle") / BATTLE_KNIGHTS, 1e6 * actor_pose_seconds()
    work = f"A whole fighter in `battle`, {BATTLE_KNIGHTS:,} Knights, drawn instanced, not rasterised"
    yield Row(work, each, peer, "µs", "Actor's pose alone", 9.5)


def _measured(mode):
    command = [sys.executable, "-m", "benchmarks.drawing", mode]
    done = subprocess.run(command, env=os.environ | {"GALLIUM_NOOP": "1"}, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{done.stderr}\nDrawing needs a display; try xvfb-run -a.")
    return float(done.stdout.split()[-1])


def _scene():
    """A window that sees every Knight, with one light that casts all their shadows."""
    import panda3d.core as p3d
    import simplepbr
    from direct.showbase.ShowBase import ShowBase

    p3d.load_prc_file_data("", CONFIG)
    base = ShowBase()
    base.clock.mode, base.clock.dt = p3d.ClockObject.M_non_real_time, 1 / 60
    simplepbr.init(max_lights=1, msaa_samples=0)
    base.cam.set_pos(0, -100, 60)
    base.cam.look_at(0, 0, 0)
    sun = p3d.DirectionalLight("sun")
    sun.set_shadow_caster(True, 1024, 1024)
    sun.get_lens().set_film_size(100, 100)
    sun.get_lens().set_near_far(-100, 100)
    light = base.render.attach_new_node(sun)
    light.set_hpr(30, -60, 0)
    base.render.set_light(light)
    return base


def _places():
    for index in range(KNIGHTS):
        row, column = divmod(index, COLUMNS)
        yield SPACING * (column - COLUMNS / 2), SPACING * (row - KNIGHTS / COLUMNS / 2), 0


def _actors(base):
    """Each blends two clips on its legs and two above them, and shows one sword and one shield."""
    import gltf
    import panda3d.core as p3d
    from direct.actor.Actor import Actor

    model = p3d.NodePath(gltf.load_model(str(sample("characters/Knight.glb"))))
    for spare in ("1H_Sword_Offhand", "2H_Sword", "Badge_Shield", "Rectangle_Shield", "Spike_Shield"):
        model.find(f"**/{spare}").remove_node()
    bundles = {path.node().bundle.name: path for path in model.find_all_matches("**/+AnimBundleNode")}
    for path in bundles.values():
        path.detach_node()
    actors = []
    for index, place in enumerate(_places()):
        actor = Actor(model, {clip: bundles[clip] for clip in LOWER + UPPER})
        actor.reparent_to(base.render)
        actor.set_pos(place)
        actor.make_subpart("upper", ["spine"])
        actor.make_subpart("lower", ["root"], ["spine"])
        actor.set_blend(animBlend=True, frameBlend=True)
        for part, clips in (("lower", LOWER), ("upper", UPPER)):
            for clip in clips:
                actor.set_control_effect(clip, 0.5, partName=part)
                actor.pose(clip, index % 20, partName=part)
                actor.loop(clip, restart=False, partName=part)
        actors.append(actor)
    return actors


def _fighters(base, instanced):
    """Each walks with its weapon raised. The world's step is in the frame, and no pose is skipped."""
    import swordplay

    world = swordplay.World()
    swordplay.attach(base, world, instanced=instanced).pose_all = True
    knight = swordplay.load_character(sample("characters/Knight.glb"))
    for place in _places():
        fighter = world.spawn(knight, place, weapon="longsword")
        fighter.move(0, 0.6)
        fighter.begin_attack("chop")
    return world


def _battle(base):
    """The whole fight is in the frame, with every pose."""
    import swordplay

    knight = swordplay.load_character(sample("characters/Knight.glb"))
    world = swordplay.load_scene("battle", model=knight, fighters=BATTLE_KNIGHTS)
    world.step(BATTLE_WARM_UP)
    swordplay.attach(base, world, instanced=True).pose_all = True
    return world


def _frame_time(mode):
    base = _scene()
    if mode == "battle":
        base.drawn = _battle(base)
    else:
        base.drawn = _actors(base) if mode == "actor" else _fighters(base, mode == "instanced")
    frames = 3 if mode == "actor" else 20

    def draw():
        for _ in range(frames):
            base.task_mgr.step()

    draw()
    return best_of(draw, repeat=20 if mode == "battle" else 7) / frames * 1000


if __name__ == "__main__":
    print(_frame_time(sys.argv[1]))
