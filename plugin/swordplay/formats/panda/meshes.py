"""Panda3D's geoms and render states as meshes and materials."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import panda3d.core as p3d
import PIL.Image
from numpy.typing import NDArray

from swordplay.core import transforms
from swordplay.core.arrays import Doubles2, Floats2
from swordplay.core.errors import SwordplayError
from swordplay.formats import meshes
from swordplay.formats.colors import to_linear
from swordplay.formats.model import (
    CLAMP,
    MIRROR,
    REPEAT,
    Image,
    Material,
    Mesh,
    Morph,
    Skin,
    TextureMap,
    finite,
)

Joint: TypeAlias = tuple[int, Doubles2]  # its node in the skeleton, and its inverse bind matrix

_Stage = p3d.TextureStage
_MAPS: dict[int, Literal["base_color"] | TextureMap] = {
    **dict.fromkeys(
        (
            _Stage.M_modulate,
            _Stage.M_replace,
            _Stage.M_decal,
            _Stage.M_modulate_glow,
            _Stage.M_modulate_gloss,
        ),
        "base_color",
    ),
    **dict.fromkeys((_Stage.M_normal, _Stage.M_normal_height, _Stage.M_normal_gloss), "normal"),
    _Stage.M_selector: "metallic_roughness",
    _Stage.M_emission: "emission",
}
_WRAPS: dict[int, int] = {p3d.SamplerState.WM_clamp: CLAMP, p3d.SamplerState.WM_mirror: MIRROR}


class Meshes:
    """`joints` are by the address of each CharacterJoint."""

    def __init__(self, joints: Mapping[int, Joint]) -> None:
        self.files: list[Path] = []  # of textures
        self._bones = {joint: bone for bone, joint in enumerate(joints)}
        nodes = np.array([node for node, _ in joints.values()], np.int32)
        self._skin = Skin(nodes, np.array([bind for _, bind in joints.values()], np.float32))
        self._images: dict[p3d.Texture, Image | None] = {}
        self._blends: dict[int, tuple[Any, Any]] = {}  # bones and weights, by the address of their table

    def on(self, path: Any, node: int) -> Iterator[Mesh]:
        for geom, own_state in zip(path.node().get_geoms(), path.node().get_geom_states(), strict=True):
            state, data = path.get_net_state().compose(own_state), geom.get_vertex_data()
            faces = [each.decompose() for each in geom.primitives if each.primitive_type == each.PT_polygons]
            corners = np.array([index for each in faces for index in each.get_vertex_list()], np.int32)
            positions, normals = _column(data, "vertex", 3), _column(data, "normal", 3)
            if positions is None or not len(corners):
                continue
            if not 0 <= corners.min() <= corners.max() < len(positions):
                raise SwordplayError(f"a triangle of {path.name!r} points past its vertices; export it again")
            given = positions if normals is None else transforms.unit(normals)
            mesh = Mesh(path.name or "mesh", node, positions, given, corners.reshape(-1, 3), Material())
            mesh = self._with_material(replace(mesh, morphs=tuple(_morphs(data))), data, state)
            mesh = self._skinned(mesh, data)
            yield meshes.flat_shaded(mesh) if normals is None else meshes.without_unused_vertices(mesh)

    def _skinned(self, mesh: Mesh, data: Any) -> Mesh:
        table, blend_of_vertex = data.get_transform_blend_table(), _column(data, "transform_blend", 1)
        if table is None or blend_of_vertex is None:
            return mesh
        if address(table) not in self._blends:
            listed = [
                (number, self._bones[address(transform.get_joint())], blend.get_weight(index))
                for number, blend in enumerate(table.get_blends())
                for index, transform in enumerate(blend.get_transforms())
                if isinstance(transform, p3d.JointVertexTransform)
                and address(transform.get_joint()) in self._bones
            ]
            numbers, bones, weights = np.nan_to_num(np.reshape(listed, (-1, 3)), posinf=0).T
            self._blends[address(table)] = meshes.heaviest_weights(
                numbers.astype(np.int32), bones.astype(np.int32), weights, table.get_num_blends()
            )
        bones, weights = (
            each.take(blend_of_vertex[:, 0].astype(int), axis=0, mode="clip")
            for each in self._blends[address(table)]
        )
        lost = ~weights.any(axis=1)
        if lost[mesh.triangles].all():
            return mesh
        mesh = replace(mesh, skin=self._skin, bones=bones, weights=weights)
        return meshes.following_neighbours(mesh, lost) if lost.any() else mesh

    def _with_material(self, mesh: Mesh, data: p3d.GeomVertexData, state: Any) -> Mesh:
        textures, matrices = state.get_attrib(p3d.TextureAttrib), state.get_attrib(p3d.TexMatrixAttrib)
        images: dict[str, Any] = {}
        uvs: dict[Any, Floats2] = {}
        for stage in reversed(textures.get_on_stages()) if textures else ():  # the first of a kind wins
            coordinates = _column(data, stage.texcoord_name.name, 2)
            if stage.mode in _MAPS and coordinates is not None:
                placement = finite(np.array(matrices.get_mat(stage))) if matrices else np.eye(4)
                placed = coordinates @ placement[:2, :2] + placement[3, :2]
                uvs[_MAPS[stage.mode]] = np.asarray(placed * (1, -1) + (0, 1), np.float32)
                images[f"{_MAPS[stage.mode]}_image"] = self._image(textures.get_on_texture(stage))
        base = uvs.pop("base_color", None)
        material, colors = _surface(state, _column(data, "color", 4))
        map_uvs = {name: each for name, each in uvs.items() if base is None or not np.array_equal(each, base)}
        return replace(mesh, material=replace(material, **images), uvs=base, map_uvs=map_uvs, colors=colors)

    def _image(self, texture: p3d.Texture) -> Image | None:
        if texture not in self._images:
            self._images[texture] = _as_image(texture)
            names = texture.fullpath, texture.alpha_fullpath
            self.files += [Path(name.to_os_specific()) for name in names if name and name.is_regular_file()]
        return self._images[texture]


def address(wrapper: Any) -> int:
    """What identifies a Panda3D object, which gets a new Python wrapper each time that it is fetched."""
    return int(wrapper.this)


def _as_image(texture: p3d.Texture) -> Image | None:
    if texture.texture_type != p3d.Texture.TT_2d_texture or not texture.get_uncompressed_ram_image():
        return None
    channels = "RGBA" if texture.num_components in (2, 4) else "RGB"
    pixels = np.frombuffer(texture.get_ram_image_as(channels).get_data(), np.uint8)[
        texture.component_width - 1 :: texture.component_width
    ]
    png = io.BytesIO()
    PIL.Image.fromarray(pixels.reshape(texture.y_size, texture.x_size, -1)[::-1]).save(
        png, "PNG", compress_level=1
    )
    wrap = _WRAPS.get(texture.wrap_u, REPEAT), _WRAPS.get(texture.wrap_v, REPEAT)
    return Image(texture.name, png.getvalue(), wrap, texture.magfilter == p3d.SamplerState.FT_nearest)


def _surface(state: Any, colors: Floats2 | None) -> tuple[Material, Floats2 | None]:
    """The material without its images, and the vertices' colours if they show."""
    attrib, flat, scale = (
        state.get_attrib(kind) for kind in (p3d.MaterialAttrib, p3d.ColorAttrib, p3d.ColorScaleAttrib)
    )
    surface = (attrib.material if attrib else None) or p3d.Material()
    color: NDArray[Any] = np.array([tuple(scale.scale) if scale else (1, 1, 1, 1)], np.float32)
    if surface.has_base_color() or surface.has_diffuse():
        color = color * (surface.base_color if surface.has_base_color() else surface.diffuse)
        colors = colors if surface.has_base_color() else None
    elif flat and flat.color_type == p3d.ColorAttrib.T_flat:
        color, colors = color * flat.color, None
    if not surface.has_base_color():  # only a PBR material's colours are linear already
        color, colors = to_linear(color), None if colors is None else to_linear(colors)
    blending, test, culling = (
        state.get_attrib(kind) for kind in (p3d.TransparencyAttrib, p3d.AlphaTestAttrib, p3d.CullFaceAttrib)
    )
    glow = surface.get_emission()
    mode = blending.mode if blending else p3d.TransparencyAttrib.M_none
    material = Material(
        name=surface.name,
        base_color=tuple(finite(color)[0].tolist()),
        metallic=surface.metallic if surface.has_metallic() else 0.0,
        roughness=surface.roughness if surface.has_roughness() else 1.0,
        emission=(glow.x, glow.y, glow.z),
        alpha_mode="mask"
        if test or mode == p3d.TransparencyAttrib.M_binary
        else "blend"
        if mode
        else "opaque",
        alpha_cutoff=test.reference_alpha if test else 0.5,
        double_sided=bool(culling) and culling.effective_mode == p3d.CullFaceAttrib.M_cull_none,
    )
    return material, colors


def _morphs(data: p3d.GeomVertexData) -> Iterator[Morph]:
    layout, still = data.format, np.zeros((data.get_num_rows(), 3), np.float32)
    offsets: dict[str, dict[str, Any]] = {}
    for index in range(layout.get_num_morphs()):
        column = _column(data, layout.get_morph_delta(index).name, 3)
        offsets.setdefault(layout.get_morph_slider(index).name, {})[layout.get_morph_base(index).name] = (
            column
        )
    for name, columns in offsets.items():
        yield meshes.sparse_morph(name, columns.get("vertex", still), columns.get("normal", still))


def _column(data: p3d.GeomVertexData, name: str, width: int) -> Floats2 | None:
    """Panda3D converts it from whatever type it is stored in."""
    if (column := data.format.get_column(name)) is None:
        return None
    layout = p3d.GeomVertexArrayFormat(column.get_name(), width, p3d.Geom.NT_float32, column.get_contents())
    array = data.convert_to(p3d.GeomVertexFormat.register_format(layout)).get_array(0)
    stored = np.frombuffer(array.get_handle().get_data(), np.float32).reshape(data.get_num_rows(), -1)
    return finite(stored[:, :width].copy())
