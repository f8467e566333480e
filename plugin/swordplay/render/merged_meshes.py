"""Meshes made ready to draw: moved into place, merged by material, and packed into Panda3D's arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from swordplay.core import transforms
from swordplay.core.arrays import Floats, Floats2, Floats3, Ints2
from swordplay.core.names import fold
from swordplay.core.transforms import Reals
from swordplay.formats.model import Material, Mesh, TextureMap
from swordplay.render.materials import MaterialMode

WIDTH = 16  # numbers in a vertex: position, normal, tangent, colour and texture coordinates
MAPS: tuple[TextureMap, ...] = get_args(TextureMap)

_CONTENTS: dict[str, Any] = {
    "vertex": p3d.Geom.C_point,
    "normal": p3d.Geom.C_normal,
    "tangent": p3d.Geom.C_vector,
    "color": p3d.Geom.C_color,
    "texcoord": p3d.Geom.C_texcoord,
}


@dataclass(frozen=True, eq=False)
class Submesh:
    """The triangles of one draw call."""

    material: Material
    triangles: Ints2  # (triangles, 3)
    positions: Floats2  # (vertices, 3)
    normals: Floats2  # (vertices, 3)
    tangents: Floats2  # (vertices, 4) the last is the handedness
    uvs: Floats2  # (vertices, 2) Panda3D's way up
    colors: Floats2  # (vertices, 4) linear, with the material's base colour in them
    map_uvs: Floats3  # (vertices, maps, 2) for each of MAPS
    tint_shares: Floats  # (vertices,) how much of a figure's tint each takes, 0 to 1
    morph_ranges: Ints2  # (vertices, 2) the first of its entries in a `MorphTable`, and their number
    bones: Ints2  # (vertices, influences) heaviest first
    weights: Floats2  # (vertices, influences)


def takes_team_color(material: Material) -> bool:
    return fold(material.name).partition(".")[0] == "team"  # Blender numbers copies: "Team.001"


def make_submesh(mesh: Mesh) -> Submesh:
    """`mesh` where it is, with no tint and on no bone."""
    count, material = len(mesh.positions), mesh.material
    own = {name: _upward(uvs) for name, uvs in mesh.map_uvs.items()}
    base = np.zeros((count, 2), np.float32) if mesh.uvs is None else _upward(mesh.uvs)
    map_uvs = np.stack([own.get(name, base) for name in MAPS], axis=1)
    colors = np.tile(np.array(material.base_color, np.float32), (count, 1))
    if mesh.colors is not None:
        colors *= mesh.colors
    if material.alpha_mode == "opaque":
        colors[:, 3] = 1
    normals, mapped = _unit(mesh.normals), mesh.triangles if material.normal_image else mesh.triangles[:0]
    return Submesh(
        material=material,
        triangles=mesh.triangles,
        positions=np.asarray(mesh.positions, np.float32),
        normals=normals,
        tangents=_tangents(mesh.positions, normals, own.get("normal", base), mapped),
        # A game's shader gives a prop one set of coordinates, so let that be one which a texture uses.
        uvs=base if material.base_color_image else next(iter(own.values()), base),
        colors=colors,
        map_uvs=map_uvs,
        tint_shares=np.zeros(count, np.float32),
        morph_ranges=np.zeros((count, 2), np.int32),
        bones=np.zeros((count, 0), np.int32),
        weights=np.zeros((count, 0), np.float32),
    )


def placed(submesh: Submesh, matrices: Reals) -> Submesh:
    """A copy at each of (copies, 4, 4). A mirrored copy still faces outward."""
    bases, count = matrices[:, :3, :3], len(submesh.positions)
    mirrored = np.linalg.det(bases) < 0
    firsts = count * np.arange(len(matrices), dtype=np.int32)[:, None, None]
    triangles = np.where(mirrored[:, None, None], submesh.triangles[:, ::-1], submesh.triangles) + firsts
    handedness = np.outer(np.where(mirrored, -1, 1), submesh.tangents[:, 3]).reshape(-1, 1)
    moved: dict[str, Any] = {
        "positions": (submesh.positions @ bases + matrices[:, 3:, :3]).reshape(-1, 3).astype(np.float32),
        "normals": _unit((submesh.normals @ transforms.for_normals(matrices)).reshape(-1, 3)),
        "tangents": np.hstack(
            [_unit((submesh.tangents[:, :3] @ bases).reshape(-1, 3)), handedness], dtype=np.float32
        ),
    }
    same = {
        name: np.concatenate([values] * len(matrices))
        for name, values in _columns(submesh).items()
        if name not in moved
    }
    return Submesh(submesh.material, triangles.reshape(-1, 3), **moved, **same)


def merge(submeshes: Iterable[Submesh], pbr: bool, maps: bool = False) -> list[Submesh]:
    """One for each set whose materials differ only in name, colour, and what the shading ignores."""
    groups: dict[tuple[object, ...], list[Submesh]] = {}
    for submesh in submeshes:
        if len(submesh.triangles):
            surface = replace(submesh.material, name="", base_color=(1, 1, 1, 1))
            if not pbr:
                surface = replace(surface, metallic=0, roughness=0, metallic_roughness_image=None)
            if not (pbr or maps):
                surface = replace(surface, normal_image=None)
            groups.setdefault(tuple(vars(surface).values()), []).append(submesh)
    return [_join(group) for group in groups.values()]


def vertex_data(submesh: Submesh, material_mode: MaterialMode, **more: NDArray[Any]) -> p3d.GeomVertexData:
    columns = {
        "vertex": submesh.positions,
        "normal": submesh.normals,
        "tangent": submesh.tangents,
        "color": material_mode.colors(submesh.colors),
        "texcoord": submesh.uvs,
        **more,
    }
    layout = array_format({name: values.shape[1] for name, values in columns.items()})
    data = p3d.GeomVertexData("", p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_static)
    fill(data.modify_array(0), np.hstack(list(columns.values()), dtype=np.float32))
    return data


def array_format(widths: dict[str, int]) -> p3d.GeomVertexArrayFormat:
    """Interleaved float32 columns."""
    layout = p3d.GeomVertexArrayFormat()
    for name, width in widths.items():
        layout.add_column(name, width, p3d.Geom.NT_float32, _CONTENTS.get(name, p3d.Geom.C_other))
    return layout


def with_array(
    data: p3d.GeomVertexData,
    layout: p3d.GeomVertexArrayFormat,
    animation: p3d.GeomVertexAnimationSpec | None = None,
) -> p3d.GeomVertexData:
    """`data`, sharing its array, with an empty second one."""
    extended = p3d.GeomVertexFormat(data.format)
    extended.add_array(layout)
    if animation is not None:
        extended.animation = animation
    result = p3d.GeomVertexData("", p3d.GeomVertexFormat.register_format(extended), p3d.Geom.UH_static)
    result.set_array(0, data.get_array(0))
    return result


def fill(array: p3d.GeomVertexArrayData, rows: NDArray[Any]) -> None:
    array.modify_handle().copy_data_from(np.ascontiguousarray(rows).reshape(-1).view(np.uint8).data)


def make_geom(data: p3d.GeomVertexData, triangles: Ints2, *, wide: bool = False) -> p3d.Geom:
    """`wide` asks for 32-bit indices even if there are few vertices."""
    primitive = p3d.GeomTriangles(p3d.Geom.UH_static)
    small = data.get_num_rows() < 0xFFFF and not wide
    primitive.set_index_type(p3d.Geom.NT_uint16 if small else p3d.Geom.NT_uint32)
    fill(primitive.modify_vertices(), triangles.astype(np.uint16 if small else np.uint32))
    geom = p3d.Geom(data)
    geom.add_primitive(primitive)
    return geom


def _join(submeshes: list[Submesh]) -> Submesh:
    starts = np.cumsum([0, *(len(submesh.positions) for submesh in submeshes[:-1])])
    triangles = [submesh.triangles + start for submesh, start in zip(submeshes, starts, strict=True)]
    columns = {
        name: np.concatenate([getattr(each, name) for each in submeshes]) for name in _columns(submeshes[0])
    }
    return Submesh(submeshes[0].material, np.concatenate(triangles, dtype=np.int32), **columns)


def _columns(submesh: Submesh) -> dict[str, Any]:
    """Those of its fields that have a row for each vertex."""
    return {name: values for name, values in vars(submesh).items() if name not in ("material", "triangles")}


def _upward(uvs: Floats2) -> Floats2:
    return np.asarray(uvs * (1, -1) + (0, 1), np.float32)


def _unit(vectors: NDArray[Any]) -> Floats2:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(lengths > 1e-30, vectors / np.maximum(lengths, 1e-30), (0, 0, 1)).astype(np.float32)


def _tangents(positions: Floats2, normals: Floats2, uvs: Floats2, triangles: Ints2) -> Floats2:
    """The direction of growing u, by Lengyel's method.

    A vertex outside `triangles` gets any tangent, since a shader with normal maps turned on
    draws black without one.
    """
    edges = positions[triangles[:, 1:]] - positions[triangles[:, :1]]  # (triangles, 2, 3)
    steps = uvs[triangles[:, 1:]] - uvs[triangles[:, :1]]  # (triangles, 2, 2)
    side = np.sign(np.linalg.det(steps))[:, None]
    along_u, along_v = np.zeros((2, len(positions), 3))
    np.add.at(along_u, triangles.T, side * (edges[:, 0] * steps[:, 1, 1:] - edges[:, 1] * steps[:, 0, 1:]))
    np.add.at(along_v, triangles.T, side * (edges[:, 1] * steps[:, 0, :1] - edges[:, 0] * steps[:, 1, :1]))
    across = np.cross(normals, along_u)
    unmapped = ~across.any(axis=1)
    across[unmapped] = np.cross(normals[unmapped], np.eye(3)[np.abs(normals[unmapped]).argmin(axis=1)])
    handedness = np.where((across * along_v).sum(axis=1) < 0, -1, 1)
    return np.column_stack([_unit(np.cross(across, normals)), handedness]).astype(np.float32)
