"""`swordplay replay`: watch a recorded fight, or check that it still goes the same way."""

import argparse
import sys

from swordplay.world.replay.playback import DivergenceError, Replay
from swordplay.world.report import Report

DIVERGED = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--check", action="store_true", help="use no window; exit with 1 if it diverges")
    parser.add_argument("--frames", type=int, metavar="N", help="exit after N frames")
    parser.add_argument("--screenshot", metavar="FILE", help="save the last frame")


def run(arguments: argparse.Namespace) -> int:
    try:
        replay = Replay(arguments.file, strict=arguments.check)
        if arguments.check or not _watch(replay, arguments):
            _verify(replay)
    except DivergenceError as error:
        print(f"swordplay: {error}", file=sys.stderr)
        return DIVERGED
    return 0 if replay.diverged_at is None else DIVERGED


def _watch(replay: Replay, arguments: argparse.Namespace) -> bool:
    from swordplay.arena.app import watch  # checking needs none of the arena

    return watch(replay, arguments.frames, arguments.screenshot)


def _verify(replay: Replay) -> None:
    report = Report(replay)
    while not replay.finished:
        report.step()
    print(report.text())
    if replay.diverged_at is None:
        print(f"All {replay.length:,} ticks match the recording.")
