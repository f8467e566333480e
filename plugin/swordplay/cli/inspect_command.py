"""`swordplay inspect`: a character's joints, clips and markers."""

import argparse
import json
import math
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from swordplay.character.description import describe
from swordplay.character.loading import load_character


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model, a character file or a built-in's name")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")


def run(arguments: argparse.Namespace) -> None:
    facts = describe(load_character(arguments.model))
    if arguments.json:
        print(json.dumps(facts, indent=2))
        return
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 240  # so that a name is never split across lines
    console.print(f"{facts['name']}: a {facts['body']}, {facts['height']:g} m tall, facing {facts['facing']}")
    if facts["size_guessed"]:
        console.print("Its size is a guess; set `height` in its character file to change it.")
    console.print()
    joints = ((joint["name"], joint["parent"] or "", f"{joint['upper']:g}") for joint in facts["joints"])
    console.print(_table("Joints", ("Name", "Parent", "Upper body"), joints))
    if facts["humanoid"]:
        console.print(_table("Humanoid", ("Bone", "Joint"), facts["humanoid"].items()))
    headings = "Name", "Seconds", "Travel", "Roles", "Source"
    console.print(_table("Clips", headings, map(_clip_row, facts["clips"])))
    markers = (row for clip in facts["clips"] for row in _marker_rows(clip))
    console.print(_table("Markers", ("Clip", "Source", "Times"), markers))
    for what, result in facts["missing"].items():
        console.print(f"Missing {what}: {result}.")
    for notice in facts["notices"]:
        console.print(f"Note: {notice}.")


def _table(title: str, headings: Iterable[str], rows: Iterable[Iterable[str]]) -> Table:
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    return table


def _clip_row(clip: dict[str, Any]) -> tuple[str, ...]:
    travel = f"{math.hypot(*clip['stride']):.2f} m/s" if clip["stride"] else ""
    if clip["root_motion"]:
        travel = f"moves {math.hypot(*clip['root_motion']):.2f} m"
    source = f"borrowed from {clip['borrowed_from']}" if clip["borrowed_from"] else ""
    return clip["name"], f"{clip['duration']:.2f}", travel, ", ".join(clip["roles"]), source


def _marker_rows(clip: dict[str, Any]) -> Iterable[tuple[str, ...]]:
    for source, markers in groupby(clip["markers"], lambda marker: marker["source"]):
        yield clip["name"], source, ", ".join(f"{marker['name']} {marker['time']:.2f}" for marker in markers)
