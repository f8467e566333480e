"""Saving a navmesh with the level that it was baked from, and loading it again."""

import os
from pathlib import Path
from typing import Any

from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.nav.io import envelope
from swordplay.nav.io.contents import decode, encode
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.sources.reading import read_geometry

SUFFIX = ".navmesh"


def load(
    file: files.File, source: Any = None, *, up: str | None = None, scale: float | None = None
) -> NavMesh:
    """Read a file from `NavMesh.save` or `swordplay bake`.

    Given the level as `source`, as `bake` was given it, it refuses a mesh baked from another.
    """
    mesh = from_bytes(files.read_bytes(file), str(file))
    if source is not None and (fault := staleness(mesh, read_geometry(source, up=up, scale=scale))):
        raise SwordplayError(f"{file}: {fault}")
    return mesh


def staleness(mesh: NavMesh, source: Any) -> str | None:
    """Why a mesh does not belong to a level as it now stands, or None if it does."""
    level = read_geometry(source)
    if mesh.geometry is not None and level.with_areas_of(mesh.geometry).digest == mesh.geometry.digest:
        return None
    return f"the navmesh is stale: it was not baked from {level.origin} as that is now; bake it again"


def is_navmesh_file(value: object) -> bool:
    """Whether `value` names a navmesh and not a level, going by its suffix or its first bytes."""
    if not isinstance(value, str | os.PathLike):
        return False
    if Path(value).suffix.lower() == SUFFIX:
        return True
    try:
        with files.locate(value).open("rb") as stream:
            return stream.read(len(envelope.MAGIC)) == envelope.MAGIC
    except (SwordplayError, OSError):
        return False  # the level's reader will say what is wrong


def to_bytes(mesh: NavMesh) -> bytes:
    return encode(mesh.baked, mesh.link_changes)


def from_bytes(data: bytes, origin: str) -> NavMesh:
    return NavMesh.from_baked(*decode(data, origin))
