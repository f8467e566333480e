"""Models that do not bend: weapons, projectiles and levels."""

from functools import lru_cache
from pathlib import Path

import panda3d.core as p3d

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.core import files
from swordplay.core.errors import SwordplayError, warn
from swordplay.core.names import unknown
from swordplay.formats.gltf.reader import read_model
from swordplay.render.materials import Finish, material_state
from swordplay.render.merged_meshes import Part, make_geom, make_part, merge, vertex_data

_GLTF_SUFFIXES = (".glb", ".gltf")


def read_parts(file: files.File) -> list[tuple[str, Part]]:
    """Each mesh of a glTF with its node's name, at rest and turned to Z up."""
    model = read_model(file)
    rest = Sampler(Rig(model.skeleton, {})).matrices(None, [0.0])[0]
    return [(mesh.name, make_part(mesh, rest[mesh.node])) for mesh in model.meshes]


def is_built_in(item: str) -> bool:
    return not item.lower().endswith(_GLTF_SUFFIXES)


def item_parts(item: str) -> tuple[Part, ...]:
    """A built-in item or a glTF file. A fight goes on without one that cannot be read."""
    try:
        path = _built_in(item) if is_built_in(item) else files.locate(item)
        return _read_item(path.resolve(), path.stat().st_mtime_ns)
    except SwordplayError as error:
        warn(f"{error}; it is not drawn")
        return ()


def make_prop(name: str, parts: list[Part], finish: Finish) -> p3d.GeomNode:
    node = p3d.GeomNode(name)
    for part in merge(parts, finish.pbr):
        geom = make_geom(vertex_data(part, finish), part.triangles)
        node.add_geom(geom, material_state(part.material, finish))
    return node


def _built_in(item: str) -> Path:
    models = {path.stem: path for path in sorted((files.content("models") / "weapons").glob("*.glb"))}
    if item not in models:
        raise SwordplayError(unknown("weapon model", item, models))
    return models[item]


@lru_cache(maxsize=64)
def _read_item(path: Path, _version: int) -> tuple[Part, ...]:
    return tuple(part for _, part in read_parts(path))
