"""The one call that bakes a level."""

import os
from typing import Any

from swordplay.core.checks import Position, whole_number
from swordplay.core.errors import SwordplayError
from swordplay.core.files import File
from swordplay.nav.baking.baker import Progress, bake_tiles
from swordplay.nav.baking.cache import CachedBake
from swordplay.nav.baking.diagnosis import check_ground
from swordplay.nav.baking.inputs import BakeInput
from swordplay.nav.baking.progress import progress_bar
from swordplay.nav.mesh.alterations import Alterations, checked_focus
from swordplay.nav.mesh.baked import BakedMesh
from swordplay.nav.mesh.links import LinkChanges
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.settings import BakeSettings, load_profile, overridden
from swordplay.nav.sources.reading import read_geometry

_USUAL_WORKERS = 8  # at most, unless more are asked for


def bake(
    source: Any,
    *,
    radius: float | None = None,
    height: float | None = None,
    climb: float | None = None,
    slope: float | None = None,
    cell: float | None = None,
    cell_height: float | None = None,
    workers: int | None = None,
    profile: BakeSettings | File | None = None,
    tile_cells: int | None = None,
    two_sided: bool | None = None,
    up: str | None = None,
    scale: float | None = None,
    focus: tuple[Position, float] | None = None,
    progress: Progress | None = None,
    drop: float | None = None,
    jump: float | None = None,
    cache: File | None = None,
) -> NavMesh:
    """Bake a NodePath, a glTF, OBJ, egg or bam file, or `(vertices, triangles)` for one size of body.

    Settings left out come from `profile`: a built-in's name, a file, or by default "human". `up` and
    `scale` turn a source to Z up and metres. With `focus=(point, radius)` only the tiles in that
    circle are baked. `progress(done, total)` is told of tiles. Any number of `workers` gives the same mesh.

    Without `progress`, a long bake shows a bar on the terminal.
    `drop` and `jump` add links down ledges and across gaps of up to that many metres. `cache` is a
    folder that keeps each bake, so that the same level with the same settings is baked only once.
    """
    body = {"radius": radius, "height": height, "climb": climb, "slope": slope}
    detail = {"cell": cell, "cell_height": cell_height, "tile_cells": tile_cells, "two_sided": two_sided}
    settings = overridden(load_profile(profile), body | detail | {"drop": drop, "jump": jump})
    if workers is None:
        workers = min(os.cpu_count() or 1, _USUAL_WORKERS)
    workers = whole_number(workers, "workers", 1, 256)
    if progress is not None and not callable(progress):
        raise SwordplayError(f"progress must be a function of (done, total), not {progress!r}")
    inputs = BakeInput(read_geometry(source, up=up, scale=scale), settings, _at_first(focus))
    inputs.check_size()
    cached = None if cache is None else CachedBake(cache, inputs)
    if cached and (kept := cached.read()):
        return NavMesh.from_baked(BakedMesh(settings, inputs, *kept), LinkChanges())
    with progress_bar() as bar:
        tiles = bake_tiles(
            (inputs.level, inputs.fittings), inputs.grid, inputs.keys, workers, progress or bar
        )
    baked = BakedMesh(settings, inputs, tiles)
    if focus is None:
        check_ground(inputs, baked.surface)
    if cached:
        cached.write(tiles, baked.links)
    return NavMesh.from_baked(baked, LinkChanges())


def _at_first(focus: object) -> Alterations:
    if focus is None:
        return Alterations()
    if not isinstance(focus, tuple | list) or len(focus) != 2:
        raise SwordplayError(f"focus must be (point, radius), not {focus!r}")
    return Alterations(focus=checked_focus(*focus))
