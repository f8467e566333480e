"""`swordplay bake`: bake a level into a navmesh file, and report on it."""

import argparse
import json
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.nav.api import bake
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.settings import BakeSettings, built_in_profiles

_MOST_LISTED = 8
_SETTINGS = {
    "radius": "metres kept from walls and drops",
    "height": "metres of headroom",
    "climb": "the highest step, in metres",
    "slope": "the steepest ground, in degrees",
    "cell": "metres along a cell",
    "cell_height": "metres by which heights may stray",
    "drop": "link ledges to ground up to this many metres below",
    "jump": "link the sides of gaps up to this many metres wide",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", metavar="LEVEL", help="a .glb, .gltf, .obj, .egg or .bam file")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="the navmesh to write; without it, only report"
    )
    parser.add_argument("--png", metavar="FILE", help="draw the mesh from above")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--profile", help=f"a profile file, or one of {', '.join(built_in_profiles())}")
    for name, meaning in _SETTINGS.items():
        usual = BakeSettings.model_fields[name].default
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=float, metavar="N", help=f"{meaning} ({usual:g})"
        )
    parser.add_argument("--two-sided", action="store_true", default=None, help="stand on flipped faces too")
    parser.add_argument("--up", type=str.lower, choices=["y", "z"], help="y for glTF and OBJ, otherwise z")
    parser.add_argument("--scale", type=float, metavar="N", help="metres in one of the file's units")
    parser.add_argument("--workers", type=int, metavar="N", help="threads (one for each core, up to 8)")


def run(arguments: argparse.Namespace) -> None:
    level = files.locate(arguments.level)
    written = [Path(file).resolve() for file in (arguments.output, arguments.png) if file]
    if level.resolve() in written or len(set(written)) < len(written):
        raise SwordplayError(f"{level}: the level, the navmesh and the picture must be three different files")
    start = time.perf_counter()
    mesh = _bake(level, arguments)
    report = _report(mesh, time.perf_counter() - start)
    if arguments.output:
        mesh.save(arguments.output)
    if arguments.png:
        mesh.save_picture(arguments.png)
    print(json.dumps(report) if arguments.json else _described(report, level, arguments.output))


def _bake(level: Path, arguments: argparse.Namespace) -> NavMesh:
    names = (*_SETTINGS, "profile", "two_sided", "up", "scale", "workers")
    return bake(level, **{name: getattr(arguments, name) for name in names})


def _report(mesh: NavMesh, seconds: float) -> dict[str, Any]:
    return {
        "polygons": mesh.polygon_count,
        "tiles": len(mesh.tiles),
        "area": mesh.area,
        "islands": len(mesh.island_areas),
        "island_areas": mesh.island_areas,
        "seconds": seconds,
        "areas": mesh.area_names,
        "doors": list(mesh.doors),
        "links": [asdict(link) for link in mesh.links],
        "gaps": [gap._asdict() for gap in mesh.narrow_gaps()],
        "settings": mesh.settings.model_dump(),
    }


def _described(report: dict[str, Any], level: Path, output: str | None) -> str:
    islands = _listed([f"{area:,.0f}" if area >= 1 else f"{area:.1f}" for area in report["island_areas"]])
    kinds = Counter(link["kind"] for link in report["links"])
    rows = {
        "level": level,
        "settings": ", ".join(f"{name} {report['settings'][name]:g}" for name in _SETTINGS),
        "polygons": f"{report['polygons']:,} in {report['tiles']:,} tiles",
        "area": f"{report['area']:,.1f} square metres",
        "islands": f"{report['islands']:,} ({islands})",
        "own areas": _listed(report["areas"][3:]),
        "doors": _listed(report["doors"]),
        "links": ", ".join(f"{count:,} {kind}" for kind, count in sorted(kinds.items())),
        "time": f"{report['seconds']:.3f} s",
        "saved": output or "no; give -o FILE",
    }
    lines = [f"{name:<10}{value}" for name, value in rows.items() if value]
    for gap in report["gaps"][:_MOST_LISTED]:
        lines.append("closed    at {:.1f} {:.1f} {:.1f}, {}".format(*gap["position"], gap["reason"]))
    if len(report["gaps"]) > _MOST_LISTED:
        lines.append(f"          and {len(report['gaps']) - _MOST_LISTED} more; see --png or --json")
    return "\n".join(lines)


def _listed(words: list[str]) -> str:
    return ", ".join(words[:_MOST_LISTED]) + (", ..." if len(words) > _MOST_LISTED else "")
