"""Choosing the reader for a source, and turning what it yields to metres with Z up."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from swordplay.core import files, names
from swordplay.core.checks import number
from swordplay.core.errors import SwordplayError
from swordplay.formats.gltf.reader import read_level
from swordplay.nav.sources.geometry import Geometry
from swordplay.nav.sources.obj import read_obj
from swordplay.nav.sources.parts import Part, assemble, tag_in

_Y_UP_SUFFIXES = (".glb", ".gltf", ".obj")
_PANDA_SUFFIXES = (".egg", ".bam", ".pz", ".gz")


def read_geometry(source: Any, *, up: str | None = None, scale: float | None = None) -> Geometry:
    """The triangles of a NodePath, a GeoMipTerrain, a level file or `(vertices, triangles)`.

    `up` is "y" or "z". It is "y" for glTF and OBJ files and "z" otherwise, unless given.
    """
    if up is not None and names.find(str(up), "yz") is None:
        raise SwordplayError(f'up must be "y" or "z", not {up!r}')
    geometry, usual_up = _as_given(source)
    if (up or usual_up).strip().lower() == "y":
        x, y, z = geometry.vertices.T
        geometry = replace(geometry, vertices=np.column_stack([x, 0 - z, y]))
    return geometry if scale is None else geometry.scaled([number(scale, "scale", 1e-6, 1e6)] * 3)


def _as_given(source: Any) -> tuple[Geometry, str]:
    if isinstance(source, Geometry):
        return source, "z"
    if isinstance(source, tuple | list) and len(source) == 2:
        return assemble([_from_arrays(*source)], "the level's arrays"), "z"
    if isinstance(source, str | os.PathLike):
        path = files.locate(source)
        return assemble(_from_file(path), str(path)), "y" if path.suffix.lower() in _Y_UP_SUFFIXES else "z"
    from swordplay.nav.sources import scene_graph  # only this reader needs Panda3D

    root = scene_graph.root_of(source)
    return assemble(scene_graph.parts_under(root), f"the node {root.name!r}"), "z"


def _from_file(path: Path) -> Iterator[Part]:
    suffix = path.suffix.lower()
    if suffix == ".obj":
        yield read_obj(files.read_text(path, files.MAX_FILE_BYTES), str(path))
    elif suffix in _Y_UP_SUFFIXES:
        for part in read_level(path):
            yield Part(part.vertices, part.triangles, tag_in(part.extras, f"{path}: {part.name}"), part.name)
    elif suffix in _PANDA_SUFFIXES:
        from swordplay.formats.panda.loading import load_node
        from swordplay.nav.sources import scene_graph

        yield from scene_graph.parts_under(load_node(path))
    else:
        raise SwordplayError(f"{path}: a level must be a .glb, .gltf, .obj, .egg or .bam file")


def _from_arrays(vertices: Any, triangles: Any) -> Part:
    points, corners = _rows(vertices, "vertices"), _rows(triangles, "triangles")
    whole = corners.dtype.kind != "f" or np.all(corners == np.floor(corners))
    if corners.size and not (whole and corners.min() >= 0 and corners.max() < len(points)):
        raise SwordplayError(
            f"triangles must hold whole numbers from 0 to {len(points) - 1}, one for each vertex, "
            f"but they run from {corners.min():g} to {corners.max():g}"
        )
    return Part(points.astype(np.float64, copy=False), corners.astype(np.int32, copy=False))


def _rows(value: Any, what: str) -> np.ndarray[Any, Any]:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise SwordplayError(f"{what} must be rows of three numbers: {error}") from error
    flat = array.ndim == 1 and array.size % 3 == 0
    if array.dtype.kind not in "iuf" or not (flat or array.shape[1:] == (3,)):
        raise SwordplayError(f"{what} must be rows of three numbers, not {array.shape} of {array.dtype}")
    return array.reshape(-1, 3)
