"""The triangles beneath a NodePath, in the space of its scene's root."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles2, Ints2
from swordplay.core.errors import SwordplayError
from swordplay.nav.sources.collision import plane_across, solid_shape
from swordplay.nav.sources.parts import IGNORE, TAG, Part, meaning

MAX_NODES = 1_000_000

_INDEX_TYPES = {1: np.uint8, 2: np.uint16, 4: np.uint32}


def root_of(source: Any) -> p3d.NodePath:
    if isinstance(source, p3d.GeoMipTerrain):
        if not source.get_root().get_num_children():
            source.generate()
        return source.get_root()
    if isinstance(source, p3d.PandaNode):
        return p3d.NodePath.any_path(source)
    if not isinstance(source, p3d.NodePath):
        raise SwordplayError(
            f"a level must be a NodePath, a file or (vertices, triangles), not {source!r:.60}"
        )
    if source.is_empty():
        raise SwordplayError("the level is an empty NodePath; did a find() or a load fail?")
    return source


def parts_under(root: p3d.NodePath) -> Iterator[Part]:
    planes, low, high = [], np.full(3, np.inf), np.full(3, -np.inf)
    shapes: dict[int, tuple[Doubles2, Ints2]] = {}  # so that an instanced Geom is read once
    for node, matrix, state, tag, name in _walk(root):
        for shape, culls_front in _shapes_of(node, state, shapes):
            if isinstance(shape, p3d.CollisionPlane):
                planes.append((shape, matrix, tag, name))
            elif len(shape[1]):
                vertices = shape[0] @ matrix[:3, :3] + matrix[3, :3]
                low, high = np.minimum(low, vertices.min(axis=0)), np.maximum(high, vertices.max(axis=0))
                # Reversed culling is how Panda3D shows a mirror, and all that remains of a flattened one.
                reverse = culls_front or np.linalg.det(matrix[:3, :3]) < 0
                yield Part(vertices, shape[1][:, ::-1] if reverse else shape[1], tag, name)
    for plane, matrix, tag, name in planes:
        yield Part(*plane_across(plane, matrix, low, high), tag, name)


def _walk(root: p3d.NodePath) -> Iterator[tuple[p3d.PandaNode, Doubles2, p3d.RenderState, str, str]]:
    """Each node of the level, with its matrix, its state, its nearest tag and the name of that tag's node."""
    above = np.array(root.get_parent().get_net_transform().get_mat() if root.has_parent() else np.eye(4))
    state = root.get_parent().get_net_state() if root.has_parent() else p3d.RenderState.make_empty()
    pending = [(root.node(), above.astype(np.float64), state, "ground", "")]
    for _ in range(MAX_NODES):
        if not pending:
            return
        node, matrix, state, tag, name = pending.pop()
        if node.has_tag(TAG):
            tag, name = meaning(node.get_tag(TAG)), node.name
        if (
            tag == IGNORE
            or isinstance(node, p3d.Character | p3d.LensNode)
            or node.get_transform().is_invalid()
        ):
            continue
        if not node.get_transform().is_identity():
            matrix = np.array(node.get_transform().get_mat(), np.float64) @ matrix
        state = state.compose(node.get_state())
        yield node, matrix, state, tag, name
        pending += [(child, matrix, state, tag, name) for child in reversed(_shown_children(node))]
    raise SwordplayError(f"the node {root.name!r}: it has more than {MAX_NODES:,} nodes; flatten it")


def _shown_children(node: p3d.PandaNode) -> list[p3d.PandaNode]:
    children = list(node.get_children())
    if isinstance(node, p3d.LODNode) and node.get_num_switches():
        return children[node.get_highest_switch() :][:1]
    if isinstance(node, p3d.SwitchNode):
        return children[node.get_visible_child() :][:1]
    return children


def _shapes_of(
    node: p3d.PandaNode, state: p3d.RenderState, known: dict[int, tuple[Doubles2, Ints2]]
) -> Iterator[tuple[tuple[Doubles2, Ints2] | p3d.CollisionPlane, bool]]:
    """Each with whether it is drawn from the side on which its corners run clockwise."""
    if isinstance(node, p3d.GeomNode):
        for geom, own_state in zip(node.get_geoms(), node.get_geom_states(), strict=True):
            address = geom.this  # type: ignore[attr-defined]
            if address not in known:
                known[address] = _triangles_of(geom, node.name)
            yield known[address], _culls_front(state.compose(own_state))
    elif isinstance(node, p3d.CollisionNode):
        for solid in node.get_solids():
            if solid.is_tangible():
                yield solid if type(solid) is p3d.CollisionPlane else solid_shape(solid), False


def _culls_front(state: p3d.RenderState) -> bool:
    culling = state.get_attrib(p3d.CullFaceAttrib)
    return (
        isinstance(culling, p3d.CullFaceAttrib)
        and culling.get_effective_mode() == p3d.CullFaceAttrib.M_cull_counter_clockwise
    )


def _triangles_of(geom: p3d.Geom, name: str) -> tuple[Doubles2, Ints2]:
    data = geom.get_vertex_data()
    skinned = data.get_transform_blend_table() is not None or data.get_transform_table() is not None
    if skinned or geom.get_primitive_type() != p3d.Geom.PT_polygons or not data.has_column("vertex"):
        return np.zeros((0, 3)), np.zeros((0, 3), np.int32)
    plain = data.convert_to(p3d.GeomVertexFormat.get_v3()).get_array(0)
    size = plain.get_array_format().get_column(0).get_component_bytes()
    vertices = np.frombuffer(plain.get_handle().get_data(), f"f{size}").reshape(-1, 3)
    lists = [_indices(primitive.decompose()) for primitive in geom.get_primitives()]
    triangles = np.concatenate([np.zeros((0, 3), np.int64), *lists])
    if triangles.size and triangles.max() >= len(vertices):
        raise SwordplayError(f"the node {name!r}: a triangle names a vertex that its Geom lacks")
    used, triangles = np.unique(triangles, return_inverse=True)  # Geoms may share one large table
    return vertices[used].astype(np.float64), triangles.reshape(-1, 3).astype(np.int32)


def _indices(primitive: p3d.GeomPrimitive) -> np.ndarray[Any, Any]:
    count = primitive.get_num_vertices() // 3 * 3
    if not primitive.is_indexed():
        return primitive.get_first_vertex() + np.arange(count).reshape(-1, 3)
    data = primitive.get_vertices().get_handle().get_data()
    return np.frombuffer(data, _INDEX_TYPES[primitive.get_index_stride()], count).reshape(-1, 3)
