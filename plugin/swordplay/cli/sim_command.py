"""`swordplay sim`: a scene without a window."""

import argparse
import json
from contextlib import ExitStack

from swordplay.cli.options import add_scene_arguments, scene_from
from swordplay.core import checks, files
from swordplay.world.report import Report

MAX_SECONDS = 1e6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--seconds", type=float, default=60, metavar="T", help="simulated time (default 60)")
    parser.add_argument("--log", metavar="FILE", help="write every event as JSON Lines")
    parser.add_argument("--record", metavar="FILE", help="save a replay")
    parser.add_argument("--json", action="store_true", help="print the outcome as JSON")


def run(arguments: argparse.Namespace) -> None:
    seconds = checks.number(arguments.seconds, "--seconds", 0, MAX_SECONDS)
    world = scene_from(arguments)
    recording = world.record() if arguments.record else None
    with ExitStack() as stack:
        report = Report(world, stack.enter_context(files.replacing(arguments.log)) if arguments.log else None)
        report.run(seconds)
    if recording:
        recording.save(arguments.record)
    print(json.dumps(report.summary()) if arguments.json else report.text())
