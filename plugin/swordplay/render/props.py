"""Models that do not bend: weapons, projectiles and levels."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import panda3d.core as p3d

from swordplay.anim.rig import Y_UP_TO_Z_UP
from swordplay.core import files
from swordplay.core.arrays import Doubles2, Doubles3
from swordplay.core.errors import SwordplayError, warn
from swordplay.core.names import unknown
from swordplay.formats.model import Mesh, StaticMesh
from swordplay.formats.reading import is_model_file, is_z_up, read_static
from swordplay.render.materials import MaterialMode, material_state
from swordplay.render.merged_meshes import Submesh, make_geom, make_submesh, merge, placed, vertex_data

_ASKEW = 2.0  # a weapon that reaches this many times as far along another axis was modelled along that one
# For a blade along +X, +Y, +Z, -X, -Y and -Z, the turn that lays it along +Z.
_TURNS = np.array(
    [
        [(0, 0, 1), (0, 1, 0), (-1, 0, 0)],
        [(0, 1, 0), (0, 0, 1), (1, 0, 0)],
        [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
        [(0, 0, -1), (0, 1, 0), (1, 0, 0)],
        [(0, -1, 0), (0, 0, -1), (1, 0, 0)],
        [(-1, 0, 0), (0, 1, 0), (0, 0, -1)],
    ]
)
_UP = 2


@dataclass(frozen=True)
class Item:
    """Something to hold: a built-in model's name or a file, with a weapon's keys for fitting it."""

    model: str
    length: float | None = None
    scale: float | None = None
    grip: tuple[float, ...] | None = None

    @property
    def is_built_in(self) -> bool:
        return not is_model_file(self.model)


def item_submeshes(item: Item | str) -> tuple[Submesh, ...]:
    """In metres, with the grip at the origin and the blade along +Z (RIG-06). Empty if it cannot be read."""
    item = Item(item) if isinstance(item, str) else item
    try:
        path = _built_in(item.model) if item.is_built_in else files.locate(item.model)
        submeshes = _read_item(path.resolve(), path.stat().st_mtime_ns if path.is_file() else 0)
    except SwordplayError as error:
        warn(f"{error}; it is not drawn")
        return ()
    if not submeshes or item == Item(item.model):
        return submeshes
    grip = np.array(item.grip or (0, 0, 0)) @ (np.eye(3) if is_z_up(path) else Y_UP_TO_Z_UP[:3, :3])
    basis = _fit(np.concatenate([each.positions for each in submeshes]) - grip, item)
    matrix = np.column_stack([np.vstack([basis, -grip @ basis]), (0, 0, 0, 1)])
    return tuple(placed(each, matrix[None]) for each in submeshes)


def z_up_submeshes(static: Iterable[StaticMesh]) -> list[Submesh]:
    """One for each mesh, with all its instances in it."""
    instances: dict[Mesh, list[Doubles3]] = {}
    for each in static:
        if len(each.matrices):
            instances.setdefault(each.mesh, []).append(each.matrices)
    return [
        placed(make_submesh(mesh), np.concatenate(matrices) @ Y_UP_TO_Z_UP)
        for mesh, matrices in instances.items()
    ]


def make_prop(name: str, submeshes: Iterable[Submesh], material_mode: MaterialMode) -> p3d.GeomNode:
    node = p3d.GeomNode(name)
    for submesh in merge(submeshes, material_mode.pbr):
        geom = make_geom(vertex_data(submesh, material_mode), submesh.triangles)
        node.add_geom(geom, material_state(submesh.material, material_mode))
    return node


def _fit(points: Doubles2, item: Item) -> Doubles2:
    """(3, 3) that turns and scales `points`, which are measured from the grip."""
    if item.length is None:
        return np.eye(3) * (item.scale or 1)
    reaches = np.concatenate([points.max(axis=0), -points.min(axis=0)])
    blade = int(reaches.argmax()) if reaches.max() > _ASKEW * reaches[_UP] else _UP
    return np.asarray(_TURNS[blade] * (item.scale or item.length / max(reaches[blade], 1e-9)), np.float64)


def _built_in(name: str) -> Path:
    models = files.built_in("models/weapons", ".glb")
    if name not in models:
        raise SwordplayError(unknown("weapon model", name, models))
    return models[name]


@lru_cache(maxsize=64)
def _read_item(path: Path, _version: int) -> tuple[Submesh, ...]:
    return tuple(z_up_submeshes(read_static(path)))
