"""What a navmesh file holds: a bake, the level that it was made from, and the game's links."""

from collections.abc import Iterable
from dataclasses import astuple
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field, ValidationError

from swordplay.config import document as config
from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayError
from swordplay.nav.baking.inputs import BakeInput
from swordplay.nav.io import envelope
from swordplay.nav.io.envelope import Arrays, UnreadableError, require, take
from swordplay.nav.io.tile_storage import read_tiles, tile_arrays
from swordplay.nav.mesh.alterations import Alterations
from swordplay.nav.mesh.baked import BakedMesh
from swordplay.nav.mesh.links import MAX_LINKS, Link, LinkChanges, checked_link
from swordplay.nav.settings import BakeSettings
from swordplay.nav.sources.areas import BUILT_IN_AREAS
from swordplay.nav.sources.geometry import Geometry

LinkRows: TypeAlias = Annotated[
    tuple[tuple[Point, Point, str, bool, float], ...], Field(max_length=MAX_LINKS)
]


class _Level(config.Table):
    digest: str  # for other programs; ours hash the stored triangles afresh
    area_names: tuple[str, ...]
    door_names: tuple[str, ...]


class _Header(config.Table):
    settings: BakeSettings
    level: _Level | None
    alterations: Alterations
    links: LinkRows
    found_links: LinkRows = ()  # this and the next came with format 2
    removed_links: LinkRows = ()


def encode(baked: BakedMesh, links: LinkChanges) -> bytes:
    arrays = tile_arrays([baked.tiles[place] for place in sorted(baked.tiles)])
    level = None
    if (geometry := baked.geometry) is not None:
        level = _Level(digest=geometry.digest, area_names=geometry.area_names, door_names=geometry.door_names)
        arrays |= {
            "level vertices": geometry.vertices,
            "level triangles": geometry.triangles,
            "level areas": geometry.areas,
            "level doors": geometry.doors_of,
        }
    header = _Header(
        settings=baked.settings,
        level=level,
        alterations=baked.alterations,
        links=rows_of(links.added),
        found_links=rows_of(baked.links),
        removed_links=rows_of(links.removed),
    )
    return envelope.pack(header.model_dump(mode="json"), arrays)


def decode(data: bytes, origin: str) -> tuple[BakedMesh, LinkChanges]:
    try:
        fields, arrays = envelope.unpack(data)
        return _mesh(_header(fields), arrays, origin)
    except UnreadableError as error:
        raise SwordplayError(f"{origin}: {error}") from error


def rows_of(links: Iterable[Link]) -> LinkRows:
    return tuple(astuple(link) for link in links)


def links_of(rows: LinkRows) -> list[Link]:
    return [checked_link(*row) for row in rows]


def _header(fields: object) -> _Header:
    try:
        return _Header.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise envelope.damaged(f"{'.'.join(map(str, fault['loc'])):.60}: {fault['msg']}") from error


def _mesh(header: _Header, arrays: Arrays, origin: str) -> tuple[BakedMesh, LinkChanges]:
    try:
        geometry = _geometry(header.level, arrays, origin) if header.level else None
        found, added, removed = map(links_of, (header.found_links, header.links, header.removed_links))
    except SwordplayError as error:
        raise envelope.damaged(str(error).removeprefix(f"{origin}: ")) from error
    tiles = read_tiles(arrays, header.settings, len(geometry.area_names if geometry else BUILT_IN_AREAS))
    inputs = None if geometry is None else BakeInput(geometry, header.settings, header.alterations)
    baked = BakedMesh(header.settings, inputs, {(tile.x, tile.y): tile for tile in tiles}, found)
    return baked, LinkChanges(added, removed)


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
