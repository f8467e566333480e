"""Saving a navmesh with the level that it was baked from, and loading it again."""

import os
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, ValidationError

from swordplay.config import document as config
from swordplay.core import files
from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayError
from swordplay.nav.geometry import BUILT_IN_AREAS, Geometry, read_geometry
from swordplay.nav.io import envelope
from swordplay.nav.io.envelope import Arrays, UnreadableError, require, take
from swordplay.nav.io.tile_storage import read_tiles, tile_arrays
from swordplay.nav.mesh.alterations import Alterations
from swordplay.nav.mesh.links import MAX_LINKS, checked_link
from swordplay.nav.mesh.navmesh import NavMesh
from swordplay.nav.settings import BakeSettings

SUFFIX = ".navmesh"


class _Level(config.Table):
    digest: str  # for other programs; ours hash the stored triangles afresh
    area_names: tuple[str, ...]
    door_names: tuple[str, ...]


class _Header(config.Table):
    settings: BakeSettings
    level: _Level | None
    alterations: Alterations
    links: tuple[tuple[Point, Point, str, bool, float], ...] = Field(max_length=MAX_LINKS)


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
    arrays = tile_arrays([mesh.tiles[place] for place in sorted(mesh.tiles)])
    level = None
    if (geometry := mesh.geometry) is not None:
        level = _Level(digest=geometry.digest, area_names=geometry.area_names, door_names=geometry.door_names)
        arrays |= {
            "level vertices": geometry.vertices,
            "level triangles": geometry.triangles,
            "level areas": geometry.areas,
            "level doors": geometry.doors_of,
        }
    links = tuple(astuple(link) for link in mesh.links)
    header = _Header(settings=mesh.settings, level=level, alterations=mesh.alterations, links=links)
    return envelope.pack(header.model_dump(mode="json"), arrays)


def from_bytes(data: bytes, origin: str) -> NavMesh:
    try:
        fields, arrays = envelope.unpack(data)
        return _mesh(_header(fields), arrays, origin)
    except UnreadableError as error:
        raise SwordplayError(f"{origin}: {error}") from error


def _header(fields: object) -> _Header:
    try:
        return _Header.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise envelope.damaged(f"{'.'.join(map(str, fault['loc'])):.60}: {fault['msg']}") from error


def _mesh(header: _Header, arrays: Arrays, origin: str) -> NavMesh:
    try:
        geometry = _geometry(header.level, arrays, origin) if header.level else None
        links = [checked_link(*link) for link in header.links]
    except SwordplayError as error:
        raise envelope.damaged(str(error).removeprefix(f"{origin}: ")) from error
    tiles = read_tiles(arrays, header.settings, len(geometry.area_names if geometry else BUILT_IN_AREAS))
    mesh = NavMesh(tiles, header.settings, geometry, header.alterations)
    mesh._links.update(dict.fromkeys(links))  # unlike `add_link`, this keeps one whose ground is now blocked
    return mesh


def _geometry(level: _Level, arrays: Arrays, origin: str) -> Geometry:
    triangles = take(arrays, "level triangles", np.int32, None, 3)
    geometry = Geometry(
        vertices=take(arrays, "level vertices", np.float64, None, 3),
        triangles=triangles,
        areas=take(arrays, "level areas", np.uint8, len(triangles)),
        doors_of=take(arrays, "level doors", np.int32, len(triangles)),
        area_names=level.area_names,
        door_names=level.door_names,
        origin=origin,
    )
    require(len(set(level.area_names)) == len(level.area_names), "two areas have one name")
    return geometry
