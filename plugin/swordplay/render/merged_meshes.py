"""Meshes made ready to draw: moved into place, merged by material, and packed into Panda3D's arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from swordplay.core.arrays import Floats, Floats2, Ints2
from swordplay.core.names import fold
from swordplay.formats.model import Material, Mesh
from swordplay.render.materials import Finish

WIDTH = 16  # numbers in a vertex: position, normal, tangent, colour and texture coordinates

_CONTENTS: dict[str, Any] = {
    "vertex": p3d.Geom.C_point,
    "normal": p3d.Geom.C_normal,
    "tangent": p3d.Geom.C_vector,
    "color": p3d.Geom.C_color,
    "texcoord": p3d.Geom.C_texcoord,
}


@dataclass(frozen=True, eq=False)
class Part:
    """The triangles of one draw call."""

    material: Material
    triangles: Ints2  # (triangles, 3)
    positions: Floats2  # (vertices, 3)
    normals: Floats2  # (vertices, 3)
    tangents: Floats2  # (vertices, 4) the last is the handedness
    uvs: Floats2  # (vertices, 2) Panda3D's way up
    colors: Floats2  # (vertices, 4) linear, with the material's base colour in them
    dye: Floats  # (vertices,) how much of a figure's tint each takes, 0 to 1
    bones: Ints2  # (vertices, influences) heaviest first
    weights: Floats2  # (vertices, influences)


def takes_team_color(material: Material) -> bool:
    return fold(material.name).partition(".")[0] == "team"  # Blender numbers copies: "Team.001"


def make_part(mesh: Mesh, matrix: Floats2) -> Part:
    """`mesh` moved by `matrix`, undyed and on no bone."""
    count = len(mesh.positions)
    basis = matrix[:3, :3].astype(np.float64)
    mirrored = np.linalg.det(basis) < 0
    cofactors = np.cross(basis[[1, 2, 0]], basis[[2, 0, 1]])
    positions = (mesh.positions @ basis + matrix[3, :3]).astype(np.float32)
    normals = _unit(mesh.normals @ (-cofactors if mirrored else cofactors))
    uvs = np.zeros((count, 2), np.float32)
    if mesh.uvs is not None:
        uvs[:] = mesh.uvs * (1, -1) + (0, 1)
    colors = np.tile(np.array(mesh.material.base_color, np.float32), (count, 1))
    if mesh.colors is not None:
        colors *= mesh.colors
    if mesh.material.alpha_mode == "opaque":
        colors[:, 3] = 1
    mapped = mesh.triangles if mesh.material.normal_image else mesh.triangles[:0]
    return Part(
        material=mesh.material,
        triangles=mesh.triangles,
        positions=positions,
        normals=normals,
        tangents=_tangents(positions, normals, uvs, mapped),
        uvs=uvs,
        colors=colors,
        dye=np.zeros(count, np.float32),
        bones=np.zeros((count, 0), np.int32),
        weights=np.zeros((count, 0), np.float32),
    )


def moved(part: Part, matrix: Floats2) -> Part:
    """`matrix` must scale evenly."""
    basis = matrix[:3, :3]
    tangents = np.column_stack([_unit(part.tangents[:, :3] @ basis), part.tangents[:, 3]])
    positions = part.positions @ basis + matrix[3, :3]
    return replace(part, positions=positions, normals=_unit(part.normals @ basis), tangents=tangents)


def merge(parts: Iterable[Part], pbr: bool = True) -> list[Part]:
    """One part for each set whose materials differ only in name, colour, and what the shading ignores."""
    groups: dict[tuple[object, ...], list[Part]] = {}
    for part in parts:
        if len(part.triangles):
            surface = replace(part.material, name="", base_color=(1, 1, 1, 1))
            if not pbr:
                surface = replace(
                    surface, metallic=0, roughness=0, metallic_roughness_image=None, normal_image=None
                )
            groups.setdefault(tuple(vars(surface).values()), []).append(part)
    return [_join(group) for group in groups.values()]


def vertex_data(part: Part, finish: Finish, **more: Floats2) -> p3d.GeomVertexData:
    columns = {
        "vertex": part.positions,
        "normal": part.normals,
        "tangent": part.tangents,
        "color": finish.colors(part.colors),
        "texcoord": part.uvs,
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


def make_geom(data: p3d.GeomVertexData, triangles: Ints2) -> p3d.Geom:
    primitive = p3d.GeomTriangles(p3d.Geom.UH_static)
    small = data.get_num_rows() < 0xFFFF
    primitive.set_index_type(p3d.Geom.NT_uint16 if small else p3d.Geom.NT_uint32)
    fill(primitive.modify_vertices(), triangles.astype(np.uint16 if small else np.uint32))
    geom = p3d.Geom(data)
    geom.add_primitive(primitive)
    return geom


def _join(parts: list[Part]) -> Part:
    starts = np.cumsum([0, *(len(part.positions) for part in parts[:-1])])
    triangles = [part.triangles + start for part, start in zip(parts, starts, strict=True)]
    columns = {
        name: np.concatenate([getattr(part, name) for part in parts])
        for name in vars(parts[0]).keys() - {"material", "triangles"}
    }
    return Part(parts[0].material, np.concatenate(triangles, dtype=np.int32), **columns)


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
