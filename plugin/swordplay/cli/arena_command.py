"""`swordplay arena`: play a scene in a window, or without a display, run it and say how it went."""

import argparse
import sys

from swordplay.arena.app import SCREENSHOT_FRAMES, Options, play
from swordplay.arena.overlays import OVERLAYS
from swordplay.arena.window import QUALITIES
from swordplay.cli.options import add_scene_arguments, scene_from
from swordplay.core.errors import warn
from swordplay.world.report import Report
from swordplay.world.world import TICK, World

LONGEST_UNSEEN = 120  # seconds of a fight without a window, if nobody has won by then
ENDLESS_UNSEEN = 30  # the same where the fallen respawn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scene_arguments(parser)
    add = parser.add_argument
    add("--frames", type=int, metavar="N", help="exit after N frames of 1/60 s; the AI plays until you do")
    add(
        "--screenshot",
        metavar="FILE",
        help=f"save the last frame (without --frames: frame {SCREENSHOT_FRAMES})",
    )
    add("--record", metavar="FILE", help="save a replay on exit")
    add("--quality", choices=QUALITIES, help="default: low on a software renderer, otherwise high")
    add("--show", nargs="+", choices=OVERLAYS, default=(), metavar="OVERLAY", help=", ".join(OVERLAYS))


def run(arguments: argparse.Namespace) -> None:
    options = Options(
        arguments.frames, arguments.screenshot, arguments.record, arguments.quality, tuple(arguments.show)
    )
    world = scene_from(arguments)
    for path in {each.character.path for each in world.fighters if not each.character.model.meshes}:
        warn(f"{path}: it has no mesh to draw; give it to a model with `swordplay import MODEL --clips FILE`")
    if not play(world, options):
        print("There is no display, so the fight runs without a window.", flush=True)
        if options.screenshot is not None:
            print(f"swordplay: warning: {options.screenshot} is not saved; try xvfb-run", file=sys.stderr)
        _run_unseen(world, options)


def _run_unseen(world: World, options: Options) -> None:
    recording, report = world.record() if options.record else None, Report(world)
    if options.frames is not None:
        report.run(options.frames * TICK)
    elif world.rules.respawn is not None:
        report.run(ENDLESS_UNSEEN)
    else:
        while world.time < LONGEST_UNSEEN and len({each.team for each in world.fighters if each.alive}) > 1:
            report.run(1)
    if recording and options.record:
        recording.save(options.record)
    print(report.text())
