"""Opening a level's file, built-in or not."""

from pathlib import Path
from typing import Any

from swordplay.core import files, names
from swordplay.nav.io.storage import load, staleness
from swordplay.nav.sources.reading import read_geometry
from swordplay.world.level import Level

BUILT_IN_LEVELS = ("arena", "field", "fortress")


def built_in_level(level: Any) -> Path | None:
    name = names.find(level, BUILT_IN_LEVELS) if isinstance(level, str) else None
    return files.content("models") / f"{name}.glb" if name else None


def open_level(file: Path, scale: tuple[float, float, float] | None = None) -> Level:
    if scale not in (None, (1.0, 1.0, 1.0)):
        return Level(read_geometry(file).scaled(scale), file=file)
    if file.parent != files.content("models"):
        return Level.of(file)
    # The shipped meshes spare uncompiled kernels a bake, which takes them many seconds.
    geometry = read_geometry(file)
    meshes = map(load, sorted(files.content("navmesh").glob(f"{file.stem}*.navmesh")))
    return Level(geometry, [mesh for mesh in meshes if staleness(mesh, geometry) is None], file)
