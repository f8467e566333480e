"""An FBX's polygons, skins, blend shapes and materials. Only a child process runs this."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swordplay.core import transforms
from swordplay.core.arrays import Doubles2, Floats2, Ints, Ints2
from swordplay.formats import meshes
from swordplay.formats.fbx.bindings import elements, matrix, rows
from swordplay.formats.model import CLAMP, REPEAT, Image, Material, Mesh, Morph, Skin, TextureMap

_PLAIN = Material(base_color=(0.6, 0.6, 0.6, 1.0), metallic=0.0)


def mesh_name(node: Any) -> str:
    if node.is_scale_helper:  # ufbx adds these, and clips from other files find them by name
        return f"{mesh_name(node.parent)} scale helper"
    return str(node.name or f"node_{node.typed_id}")


def morph_name(channel: Any) -> str:
    """Maya writes `blendShape1.smile`."""
    return str(
        channel.name.partition(".")[2] if channel.name.lower().startswith("blendshape") else ""
    ) or str(channel.name)


def blend_channels(mesh: Any) -> list[Any]:
    channels = (each for deformer in elements(mesh.blend_deformers) for each in elements(deformer.channels))
    return [channel for channel in channels if channel.target_shape is not None]


class Meshes:
    """`places` gives the skeleton's nodes by ufbx's `typed_id`."""

    def __init__(self, places: Mapping[int, int]) -> None:
        self._places = places
        self._materials: dict[int, Material] = {}
        self._images: dict[tuple[str, bytes, tuple[int, int]], Image] = {}

    def on(self, node: Any) -> Iterator[Mesh]:
        """One mesh for each material on the node."""
        source = node.mesh
        points, point_of_corner = rows(source.vertices, 3), np.fromiter(source.vertex_indices, np.int32)
        corners, faces = triangulate(points[point_of_corner], rows(source.faces, 2).astype(np.int32))
        if not len(corners):
            return
        # FBX gives positions, weights and shapes to points, and all else to the corners of faces.
        whole = self._of_points(node, points.astype(np.float32), point_of_corner[corners])
        whole = meshes.with_vertices(whole, point_of_corner, corners)
        whole = replace(whole, normals=_of_corners(source.vertex_normal, 3))
        materials = elements(node.materials)
        slots = np.fromiter(source.face_material, np.int64)[faces] if len(source.face_material) else 0 * faces
        for slot in np.unique(slots).tolist():
            mesh = replace(whole, triangles=whole.triangles[slots == slot])
            mesh = self._with_material(mesh, source, materials[slot] if slot < len(materials) else None)
            mesh = _welded(mesh, point_of_corner)
            yield mesh if mesh.skin else _moved(mesh, matrix(node.geometry_to_node))

    def _of_points(self, node: Any, points: Floats2, triangles: Ints2) -> Mesh:
        morphs = tuple(_morph(channel, len(points)) for channel in blend_channels(node.mesh))
        for morph in morphs:
            points[morph.vertices] += morph.weight * morph.positions
        mesh = Mesh(
            mesh_name(node), self._places[node.typed_id], points, points, triangles, _PLAIN, morphs=morphs
        )
        clusters = [
            cluster
            for deformer in elements(node.mesh.skin_deformers)[:1]
            for cluster in elements(deformer.clusters)
            if cluster.bone_node is not None and cluster.bone_node.typed_id in self._places
        ]
        if not clusters:
            return mesh
        nodes = np.array([self._places[each.bone_node.typed_id] for each in clusters], np.int32)
        binds = np.array([matrix(each.geometry_to_bone) for each in clusters], np.float32)
        listed = rows(
            (
                (vertex, bone, weight)
                for bone, each in enumerate(clusters)
                for vertex, weight in zip(each.vertices, each.weights, strict=False)
                if vertex < len(points) and 0 < weight < np.inf
            ),
            3,
        )
        vertices, bones = listed[:, :2].T.astype(np.int32)
        row_bones, weights = meshes.heaviest_weights(vertices, bones, listed[:, 2], len(points))
        mesh = replace(mesh, skin=Skin(nodes, binds), bones=row_bones, weights=weights)
        lost = weights.sum(axis=1) == 0
        return meshes.following_neighbours(mesh, lost) if lost.any() else mesh

    def _with_material(self, mesh: Mesh, source: Any, material: Any) -> Mesh:
        textures = _textures(material) if material is not None else {}
        uvs = _coordinates(source, textures.get("base_color"))
        names: tuple[TextureMap, ...] = ("normal", "emission")
        own = {name: _coordinates(source, textures[name]) for name in names if name in textures}
        map_uvs = {
            name: each
            for name, each in own.items()
            if each is not None and uvs is not None and not np.array_equal(each, uvs)
        }
        # Textured models often carry masks or black in their vertex colours, which no viewer shows.
        painted = source.vertex_color.exists and "base_color" not in textures
        colors = _of_corners(source.vertex_color, 4) if painted else None
        if material is not None and material.typed_id not in self._materials:
            self._materials[material.typed_id] = self._material(material, textures)
        return replace(
            mesh,
            material=_PLAIN if material is None else self._materials[material.typed_id],
            uvs=uvs,
            map_uvs=map_uvs,
            colors=colors if colors is not None and colors[:, :3].any() else None,
        )

    def _material(self, material: Any, textures: Mapping[str, Any]) -> Material:
        """A texture replaces the colour that it is connected to, where in glTF it would multiply it."""
        pbr = material.pbr
        images = {name: self._image(texture) for name, texture in textures.items()}
        color = _value(pbr.base_color, _PLAIN.base_color) if "base_color" not in images else (1.0,) * 4
        glow = _value(pbr.emission_color, (0.0,) * 4) if "emission" not in images else (1.0,) * 4
        strength = _value(pbr.emission_factor, (1.0,) * 4)[0]
        cut_out = "opacity" in images
        return Material(
            name=material.name,
            base_color=(color[0], color[1], color[2], 1.0),
            metallic=_value(pbr.metalness, (0.0,) * 4)[0],
            roughness=_value(pbr.roughness, (1.0,) * 4)[0],
            emission=(glow[0] * strength, glow[1] * strength, glow[2] * strength),
            base_color_image=images.get("base_color"),
            normal_image=images.get("normal"),
            emission_image=images.get("emission"),
            opacity_image=images.get("opacity"),
            alpha_mode="mask" if cut_out else "opaque",
            double_sided=cut_out,
        )

    def _image(self, texture: Any) -> Image:
        """Exporters write a texture for each use of a file, and the file should be decoded once."""
        name = texture.relative_filename or texture.absolute_filename or texture.name
        wrap = CLAMP if texture.wrap_u else REPEAT, CLAMP if texture.wrap_v else REPEAT
        fields = name, bytes(texture.content), wrap
        return self._images.setdefault(fields, Image(*fields))


def triangulate(corners: Doubles2, faces: Ints2) -> tuple[Ints2, Ints]:
    """Triangles of corners, and the face of each. `faces` has each one's first corner and their number."""
    counts = np.maximum(faces[:, 1] - 2, 0)
    face = np.repeat(np.arange(len(faces), dtype=np.int32), counts)
    first = faces[face, 0]
    second = first + 1 + np.arange(len(face)) - (np.cumsum(counts) - counts)[face]
    fans = np.column_stack([first, second, second + 1]).astype(np.int32)
    normals = np.cross(corners[second] - corners[first], corners[second + 1] - corners[first])
    of_faces = np.zeros((len(faces), 3))
    np.add.at(of_faces, face, normals)
    for concave in np.unique(face[(normals * of_faces[face]).sum(axis=1) < 0]).tolist():
        start, count = faces[concave].tolist()
        if len(ears := _clip_ears(corners[start : start + count])) == count - 2:
            fans[np.searchsorted(face, concave) :][: count - 2] = start + np.array(ears)
    return fans, face


def _clip_ears(outline: Doubles2) -> list[list[int]]:
    """Each triangle is wound as the outline is, since its corners are in the outline's order."""
    from panda3d.core import Triangulator3  # slow to import, and seldom needed

    cutter = Triangulator3()
    for point in outline.tolist():
        cutter.add_polygon_vertex(cutter.add_vertex(*point))
    cutter.triangulate()
    corners = cutter.get_triangle_v0, cutter.get_triangle_v1, cutter.get_triangle_v2
    return [sorted(corner(index) for corner in corners) for index in range(cutter.get_num_triangles())]


def _of_corners(attribute: Any, width: int) -> Floats2:
    return rows(attribute.values, width)[np.fromiter(attribute.indices, np.int64)].astype(np.float32)


def _morph(channel: Any, points: int) -> Morph:
    shape = channel.target_shape
    vertices = np.fromiter(shape.offset_vertices, np.int64)
    positions, normals = np.zeros((2, points, 3), np.float32)
    valid = vertices < points
    positions[vertices[valid]] = rows(shape.position_offsets, 3)[valid]
    if len(shape.normal_offsets) == len(vertices):
        normals[vertices[valid]] = rows(shape.normal_offsets, 3)[valid]
    return meshes.sparse_morph(morph_name(channel), positions, normals, rows([[channel.weight]], 1).item())


def _textures(material: Any) -> dict[str, Any]:
    pbr = material.pbr
    maps = {"base_color": pbr.base_color, "normal": pbr.normal_map, "emission": pbr.emission_color}
    opacities = pbr.opacity, material.fbx.transparency_color, material.fbx.transparency_factor
    maps["opacity"] = next((each for each in opacities if each.texture is not None), pbr.opacity)
    layers = {
        name: elements(each.texture.file_textures) for name, each in maps.items() if each.texture is not None
    }
    return {name: found[0] for name, found in layers.items() if found}


def _coordinates(mesh: Any, texture: Any) -> Floats2 | None:
    sets = elements(mesh.uv_sets)
    named = [each for each in sets if texture is not None and each.name == texture.uv_set]
    if not sets or not (chosen := (named or sets)[0].vertex_uv).exists:
        return None
    uvs: NDArray[Any] = _of_corners(chosen, 2)
    if texture is not None and texture.has_uv_transform:
        # Despite ufbx's names this one is the file's scaling, which Unreal and three.js take for tiling.
        placement = matrix(texture.texture_to_uv)
        uvs = uvs @ placement[:2, :2] + placement[3, :2]
    return np.asarray(uvs * (1, -1) + (0, 1), np.float32)


def _value(source: Any, default: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(np.clip(rows([source.value_vec4], 4)[0], 0, 1).tolist()) if source.has_value else default


def _welded(mesh: Mesh, point_of_corner: Ints) -> Mesh:
    """With one vertex for each set of corners that are alike in every way."""
    used = mesh.triangles.ravel()
    columns = (
        point_of_corner.view(np.float32)[:, None],
        mesh.normals,
        mesh.uvs,
        mesh.colors,
        *mesh.map_uvs.values(),
    )
    table = np.hstack([each[used] for each in columns if each is not None])
    _, firsts, corners = np.unique(
        table.view(f"V{table[0].nbytes}").ravel(), return_index=True, return_inverse=True
    )
    mesh = meshes.with_vertices(mesh, used[firsts], corners)
    return replace(mesh, normals=transforms.unit(mesh.normals))


def _moved(mesh: Mesh, geometry: Doubles2) -> Mesh:
    """An FBX node may place its mesh with a transform that its children do not inherit."""
    pose = np.broadcast_to(geometry, (mesh.node + 1, 4, 4))
    basis = geometry[:3, :3].astype(np.float32)
    morphs = tuple(replace(morph, positions=morph.positions @ basis) for morph in mesh.morphs)
    return replace(meshes.posed(meshes.facing_outward(mesh, pose), pose), morphs=morphs)
