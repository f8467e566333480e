"""A level file as a node to look at. Navigation reads the same file for itself."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import panda3d.core as p3d

from swordplay.core import files
from swordplay.core.arrays import Doubles3
from swordplay.formats.model import Material, Mesh
from swordplay.nav.sources import panda_files
from swordplay.nav.sources.reading import read_geometry
from swordplay.render.materials import Finish
from swordplay.render.merged_meshes import Part, make_part
from swordplay.render.props import make_prop, read_parts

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
    for name, part in [(path.stem, _obj_part(path))] if suffix == ".obj" else read_parts(path):
        by_name[name].append(part)
    level = p3d.NodePath(path.stem)
    for name, parts in by_name.items():
        level.attach_new_node(make_prop(name, parts, Finish(pbr, linear=pbr)))
    return level


def _obj_part(path: Path) -> Part:
    geometry = read_geometry(path)
    return faceted(np.asarray(geometry.vertices[geometry.triangles], np.float64), _STONE)


def faceted(corners: Doubles3, material: Material) -> Part:
    """Flat-shaded triangles, from (triangles, corners, 3)."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).repeat(3, axis=0)
    positions = corners.reshape(-1, 3).astype(np.float32)
    triangles = np.arange(len(normals), dtype=np.int32).reshape(-1, 3)
    mesh = Mesh("level", 0, positions, normals.astype(np.float32), triangles, material)
    return make_part(mesh, np.eye(4, dtype=np.float32))
