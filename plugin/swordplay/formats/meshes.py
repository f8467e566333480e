"""What every reader does to a mesh: choosing vertices, mending weights and normals, and posing it."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swordplay.core import transforms
from swordplay.core.arrays import Floats2, Ints, Ints2
from swordplay.core.transforms import Reals
from swordplay.formats.model import Mesh, Morph

_MOST_DISTANCES = 20_000_000  # measured between vertices without weights and those with them
_ATTRIBUTES = ("positions", "normals", "uvs", "colors", "bones", "weights")


def attributes(mesh: Mesh) -> dict[str, NDArray[Any]]:
    """Those of its fields that have a row for each vertex."""
    return {name: values for name in _ATTRIBUTES if (values := getattr(mesh, name)) is not None}


def with_vertices(mesh: Mesh, vertices: Ints, corners: NDArray[Any]) -> Mesh:
    """A mesh of only those vertices, which may repeat. `corners` are its triangles, into `vertices`."""
    chosen: dict[str, Any] = {name: values[vertices] for name, values in attributes(mesh).items()}
    return replace(
        mesh,
        triangles=corners.reshape(-1, 3).astype(np.int32),
        map_uvs={name: uvs[vertices] for name, uvs in mesh.map_uvs.items()},
        morphs=tuple(_morph_of(morph, vertices, len(mesh.positions)) for morph in mesh.morphs),
        **chosen,
    )


def without_unused_vertices(mesh: Mesh) -> Mesh:
    used = np.zeros(len(mesh.positions), bool)
    used[mesh.triangles] = True
    if used.all():
        return mesh
    renumbered = np.cumsum(used, dtype=np.int32) - 1
    return with_vertices(mesh, np.flatnonzero(used).astype(np.int32), renumbered[mesh.triangles])


def face_normals(mesh: Mesh) -> Reals:
    """(triangles, 3), each as long as twice its triangle's area."""
    corners = mesh.positions[mesh.triangles].astype(np.float64)
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def flat_shaded(mesh: Mesh) -> Mesh:
    apart = with_vertices(mesh, mesh.triangles.ravel(), np.arange(mesh.triangles.size))
    return replace(apart, normals=transforms.unit(face_normals(mesh)).repeat(3, axis=0).astype(np.float32))


def sparse_morph(name: str, positions: Floats2, normals: Floats2, weight: float = 0.0) -> Morph:
    """From an offset for every vertex."""
    moved = np.flatnonzero(positions.any(axis=1) | normals.any(axis=1)).astype(np.int32)
    return Morph(name, moved, positions[moved], normals[moved], weight)


def heaviest_weights(
    vertices: Ints, bones: Ints, weights: Reals, count: int, most: int = 12
) -> tuple[Ints2, Floats2]:
    """Rows of bones and weights for `count` vertices, from a flat list. Rows without any are all zero."""
    order = np.lexsort((-weights, vertices))
    order = order[weights[order] > 0]
    vertices = vertices[order]
    ranks = np.arange(len(order)) - np.searchsorted(vertices, vertices)
    kept = ranks < most
    shape = count, max(int(ranks[kept].max(initial=0)) + 1, 4)
    row_bones, row_weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    row_bones[vertices[kept], ranks[kept]] = bones[order[kept]]
    row_weights[vertices[kept], ranks[kept]] = weights[order[kept]]
    return row_bones, row_weights / np.maximum(row_weights.sum(axis=1, keepdims=True), np.float32(1e-30))


def following_neighbours(mesh: Mesh, lost: NDArray[Any]) -> Mesh:
    """Give each `lost` vertex the weights of the nearest that shares a triangle, or else of any other."""
    assert mesh.bones is not None
    assert mesh.weights is not None
    if lost.all():
        weights = np.zeros_like(mesh.weights)
        weights[:, 0] = 1
        return replace(mesh, weights=weights)
    source, points = np.arange(len(lost)), mesh.positions
    takers, givers = (
        mesh.triangles[:, (0, 0, 1, 1, 2, 2)].ravel(),
        mesh.triangles[:, (1, 2, 0, 2, 0, 1)].ravel(),
    )
    useful = lost[takers] & ~lost[givers]
    takers, givers = takers[useful], givers[useful]
    nearest_last = np.argsort(-np.linalg.norm(points[takers] - points[givers], axis=1))
    source[takers[nearest_last]] = givers[nearest_last]
    if len(apart := np.flatnonzero(lost[source])):
        sound = np.flatnonzero(~lost)
        sound = sound[:: 1 + len(sound) * len(apart) // _MOST_DISTANCES]
        distances = np.square(points[sound]).sum(axis=1) - 2 * points[apart] @ points[sound].T
        source[apart] = sound[distances.argmin(axis=1)]
    return replace(mesh, bones=mesh.bones[source], weights=mesh.weights[source])


def is_mirrored(mesh: Mesh, pose: Reals) -> bool:
    """Whether `pose`, which is (nodes, 4, 4), turns most of the mesh into its mirror image."""
    if mesh.skin is None or mesh.bones is None or mesh.weights is None:
        return bool(np.linalg.det(pose[mesh.node, :3, :3]) < 0)
    signs = np.sign(np.linalg.det((mesh.skin.inverse_binds @ pose[mesh.skin.nodes])[:, :3, :3]))
    return bool((signs < 0).any() and (signs[mesh.bones] * mesh.weights).sum() < 0)


def reversed_winding(mesh: Mesh) -> Mesh:
    return replace(mesh, triangles=mesh.triangles[:, ::-1].copy())


def facing_outward(mesh: Mesh, pose: Reals) -> Mesh:
    """With its triangles counter-clockwise once posed, given that they are so now."""
    return reversed_winding(mesh) if is_mirrored(mesh, pose) else mesh


def posed(mesh: Mesh, pose: Reals) -> Mesh:
    """A rigid mesh with its vertices where `pose` puts them."""
    if mesh.skin is None or mesh.bones is None or mesh.weights is None:
        matrices = pose[mesh.node][None]
    else:
        joints = mesh.skin.inverse_binds @ pose[mesh.skin.nodes]
        matrices = np.einsum("vi,vijk->vjk", mesh.weights, joints[mesh.bones])
    positions = (mesh.positions[:, None] @ matrices[:, :3, :3])[:, 0] + matrices[:, 3, :3]
    normals = transforms.unit((mesh.normals[:, None] @ transforms.for_normals(matrices))[:, 0])
    return replace(
        mesh,
        positions=positions.astype(np.float32),
        normals=normals.astype(np.float32),
        skin=None,
        bones=None,
        weights=None,
        morphs=(),
    )


def _morph_of(morph: Morph, vertices: Ints, count: int) -> Morph:
    rows = np.full(count, -1)
    rows[morph.vertices] = np.arange(len(morph.vertices))
    moved = np.flatnonzero(rows[vertices] >= 0).astype(np.int32)
    rows = rows[vertices[moved]]
    return replace(morph, vertices=moved, positions=morph.positions[rows], normals=morph.normals[rows])
