"""`swordplay view`: look at a character's clips, and move its markers."""

import argparse
import sys

from swordplay.arena.viewer.session import Session
from swordplay.character.loading import load_character
from swordplay.core import checks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model, a character file or a built-in")
    add("--clip", action="append", default=[], metavar="NAME", help="a clip or role; repeat it for a sheet")
    add("--sheet", metavar="FILE.png", help="draw the pose at each marker, with no window")
    add("--frames", type=int, metavar="N", help="exit after N frames")
    add("--screenshot", metavar="FILE", help="save the last frame")


def run(arguments: argparse.Namespace) -> None:
    character = load_character(arguments.model)
    if arguments.sheet:
        from swordplay.arena.viewer.sheet import save_sheet

        print(f"Drew {save_sheet(character, arguments.sheet, arguments.clip)} poses in {arguments.sheet}")
        return
    from swordplay.arena.viewer.app import view

    frames = None if arguments.frames is None else checks.whole_number(arguments.frames, "--frames", 1)
    session = Session(character, next(iter(arguments.clip), None))
    view(session, frames, arguments.screenshot)
    if session.unsaved:
        print(f"swordplay: changes to {', '.join(session.unsaved)} were not saved", file=sys.stderr)
