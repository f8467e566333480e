"""`swordplay path`: find a path over a saved navmesh."""

import argparse
import json
import pathlib
import re
from typing import Any

from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.nav.io.storage import load
from swordplay.nav.query.path import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # argparse takes -1e-16 for an option, and has no public way to say otherwise.
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # noqa: SLF001
    place: dict[str, Any] = {"nargs": 3, "type": float, "required": True, "metavar": ("X", "Y", "Z")}
    parser.add_argument("file", metavar="FILE", help="a navmesh from `swordplay bake`")
    parser.add_argument("--from", dest="start", help="the start, in metres with Z up", **place)
    parser.add_argument("--to", dest="goal", help="the goal", **place)
    parser.add_argument("--max-range", type=float, metavar="METRES", help="plan no farther than this")
    parser.add_argument(
        "--speed",
        type=_area_speed,
        action="append",
        default=[],
        metavar="AREA=SPEED",
        help="such as water=0.5, where ground is 1 and 0 keeps out; may be repeated",
    )
    parser.add_argument("--exact", action="store_true", help="the shortest path, not one within 5%% of it")
    parser.add_argument("--png", metavar="FILE", help="draw the mesh and the path from above")
    parser.add_argument("--json", action="store_true", help="print the path as JSON")


def run(arguments: argparse.Namespace) -> None:
    if arguments.png and pathlib.Path(arguments.png).resolve() == files.locate(arguments.file).resolve():
        raise SwordplayError(f"{arguments.png}: the picture would replace the navmesh; give it another name")
    mesh = load(arguments.file)
    start, speeds = arguments.start, dict(arguments.speed)
    path = mesh.find_path(
        start, arguments.goal, max_range=arguments.max_range, speeds=speeds, exact=arguments.exact
    )
    if arguments.png:
        mesh.save_picture(arguments.png, [path])
    if arguments.json:
        fields = {
            name: getattr(path, name) for name in ("status", "reason", "length", "start", "goal", "links")
        }
        print(json.dumps(fields | {"points": path.points.tolist()}))
    elif path.status != "failed":
        print(_described(path))
    else:
        nearest = mesh.nearest_point(start, speeds=speeds)
        hint = "; the nearest is at {:.2f} {:.2f} {:.2f} (Z is up)".format(*nearest) if nearest else ""
        print(f"failed: {path.reason}{hint}")


def _described(path: Path) -> str:
    lines = [f"{path.status}: {path.length:.2f} m through {len(path.points)} points"]
    if path.reason:
        lines[0] += f"; {path.reason}"
    links = dict(path.links)
    for index, (x, y, z) in enumerate(path.points):
        lines.append(f"{x:10.2f}{y:10.2f}{z:10.2f}  {links.get(index, '')}".rstrip())
    return "\n".join(lines)


def _area_speed(text: str) -> tuple[str, float]:
    area, _, speed = text.rpartition("=")
    try:
        return area, float(speed)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not AREA=SPEED, such as water=0.5") from None
