"""A level file as a node to look at. Navigation reads the same file for itself."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import panda3d.core as p3d

from swordplay.assets.model import Material, Mesh
from swordplay.core import files
from swordplay.nav.geometry import read_geometry
from swordplay.nav.sources import panda_files
from swordplay.skin.materials import Finish
from swordplay.skin.parts import Part, make_part
from swordplay.skin.props import make_prop, read_parts

_STONE = Material("stone", (0.42, 0.40, 0.37, 1.0), metallic=0.0)


def load_level_node(file: files.File, *, pbr: bool = False) -> p3d.NodePath:
    """A glTF, OBJ, egg or bam level, Z up. A glTF has a child for each name among its meshes' nodes.

    `pbr` says that simplepbr will shade it, which wants linear colours.
    """
    path = files.locate(file)
    suffix = path.suffix.lower()
    if suffix not in (".glb", ".gltf", ".obj"):
        return panda_files.load(path)
    by_name: dict[str, list[Part]] = defaultdict(list)
    for name, part in [(path.stem, _faceted(path))] if suffix == ".obj" else read_parts(path):
        by_name[name].append(part)
    level = p3d.NodePath(path.stem)
    for name, parts in by_name.items():
        level.attach_new_node(make_prop(name, parts, Finish(pbr, linear=pbr)))
    return level


def _faceted(path: Path) -> Part:
    geometry = read_geometry(path)
    corners = geometry.vertices[geometry.triangles].astype(np.float32)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).repeat(3, axis=0)
    triangles = np.arange(len(normals), dtype=np.int32).reshape(-1, 3)
    mesh = Mesh(path.stem, 0, corners.reshape(-1, 3), normals, triangles, _STONE)
    return make_part(mesh, np.eye(4, dtype=np.float32))
