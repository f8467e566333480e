"""A level file as a node to look at. Navigation reads the same file for itself."""

from collections import defaultdict

import numpy as np
import panda3d.core as p3d

from swordplay.core import files, names
from swordplay.core.arrays import Doubles3
from swordplay.formats.model import Material, Mesh, StaticMesh
from swordplay.formats.panda.loading import load_node
from swordplay.formats.reading import is_z_up, read_static
from swordplay.nav.sources.parts import TAG
from swordplay.nav.sources.reading import read_geometry
from swordplay.render.materials import MaterialMode
from swordplay.render.merged_meshes import Submesh, make_submesh
from swordplay.render.props import make_prop, z_up_submeshes

MOST_NAMED = 64  # nodes that keep a child, and so a draw call, of their own

_STONE = Material("stone", (0.42, 0.40, 0.37, 1.0), metallic=0.0)


def load_level_node(file: files.File, *, pbr: bool = False) -> p3d.NodePath:
    """A glTF, OBJ, egg or bam level, Z up.

    A glTF has a child for each name among its meshes' nodes. If those are many, it has one for each
    door, one for water and one for all the rest. `pbr` says that simplepbr will shade it.
    """
    path = files.locate(file)
    if is_z_up(path):
        return load_node(path)
    if path.suffix.lower() == ".obj":
        geometry = read_geometry(path)
        children = {
            path.stem: [faceted(np.asarray(geometry.vertices[geometry.triangles], np.float64), _STONE)]
        }
    else:
        children = {name: z_up_submeshes(group) for name, group in _grouped(read_static(path)).items()}
    level = p3d.NodePath(path.stem)
    for name, submeshes in children.items():
        level.attach_new_node(make_prop(name, submeshes, MaterialMode(pbr, linear=pbr)))
    return level


def _grouped(static: list[StaticMesh]) -> dict[str, list[StaticMesh]]:
    few = len({each.name for each in static}) <= MOST_NAMED
    groups = defaultdict(list)
    for each in static:
        tag = names.fold(str(each.extras.get(names.find(TAG, each.extras) or TAG)))
        is_water = "water" in (tag + each.name.casefold())
        groups[each.name if few or tag == "door" else "water" if is_water else "level"].append(each)
    return groups


def faceted(corners: Doubles3, material: Material) -> Submesh:
    """Flat-shaded triangles, from (triangles, corners, 3)."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).repeat(3, axis=0)
    positions = corners.reshape(-1, 3).astype(np.float32)
    triangles = np.arange(len(normals), dtype=np.int32).reshape(-1, 3)
    mesh = Mesh("level", 0, positions, normals.astype(np.float32), triangles, material)
    return make_submesh(mesh)
