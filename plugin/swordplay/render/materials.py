"""glTF materials as Panda3D render states.

The base colour is not in the state but in the vertices. Every kind of shading reads it there, and
meshes that differ only in colour can then be drawn in one call.
"""

import math
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import panda3d.core as p3d
import PIL.Image

from swordplay.core.arrays import Floats2
from swordplay.core.errors import warn
from swordplay.formats.colors import to_srgb
from swordplay.formats.model import CLAMP, MIRROR, Image, Material

MOST_PIXELS = 8192 * 8192

_LEAST_RESIZED = 256  # pixels
_WRAP_MODES: dict[int, Any] = {CLAMP: p3d.SamplerState.WM_clamp, MIRROR: p3d.SamplerState.WM_mirror}

_textures: WeakKeyDictionary[Image, dict[bool, p3d.Texture | None]] = WeakKeyDictionary()


def _stage(name: str, mode: Any, sort: int) -> p3d.TextureStage:
    stage = p3d.TextureStage(name)
    stage.mode = mode
    stage.sort = sort
    return stage


_BASE_COLOR = _stage("base color", p3d.TextureStage.M_modulate, 0)
_METALLIC_ROUGHNESS = _stage("metallic roughness", p3d.TextureStage.M_selector, 1)
_NORMAL = _stage("normal", p3d.TextureStage.M_normal, 2)
_EMISSION = _stage("emission", p3d.TextureStage.M_emission, 3)


@dataclass(frozen=True)
class MaterialMode:
    """What the shading expects of colours and textures."""

    pbr: bool  # it reads metalness and roughness, and every map
    linear: bool  # something later turns its output to sRGB
    maps: bool = False  # it reads normal and emission maps, even if it is not `pbr`

    @property
    def reads_maps(self) -> bool:
        return self.pbr or self.maps

    def colors(self, linear: Floats2) -> Floats2:
        """Rows of linear red, green, blue and perhaps alpha, as the shading wants them."""
        return linear if self.linear else to_srgb(linear)


def material_state(material: Material, material_mode: MaterialMode) -> p3d.RenderState:
    state = p3d.RenderState.make(
        p3d.ColorAttrib.make_vertex(),
        p3d.MaterialAttrib.make(_surface(material, material_mode)),
        _texture_attrib(material, material_mode),
    )
    if material.double_sided:
        state = state.add_attrib(p3d.CullFaceAttrib.make(p3d.CullFaceAttrib.M_cull_none))
    if material.alpha_mode == "mask":
        test = p3d.AlphaTestAttrib.make(p3d.RenderAttrib.M_greater_equal, material.alpha_cutoff)
        state = state.add_attrib(test)
    elif material.alpha_mode == "blend":
        state = state.add_attrib(p3d.TransparencyAttrib.make(p3d.TransparencyAttrib.M_alpha))
    return state


def _surface(material: Material, material_mode: MaterialMode) -> p3d.Material:
    surface = p3d.Material(material.name)
    if material_mode.pbr:
        surface.metallic = material.metallic
        surface.roughness = material.roughness
    # Without its map, an emission factor would make the whole mesh glow.
    if material_mode.reads_maps or material.emission_image is None:
        red, green, blue = material_mode.colors(np.array([material.emission], np.float32))[0].tolist()
        surface.emission = p3d.LColor(red, green, blue, 0)
    return surface


def _texture_attrib(material: Material, material_mode: MaterialMode) -> p3d.RenderAttrib:
    maps = [(_BASE_COLOR, material.base_color_image, material_mode.linear)]
    if material_mode.pbr:
        maps.append((_METALLIC_ROUGHNESS, material.metallic_roughness_image, False))
    if material_mode.reads_maps:
        maps += [
            (_NORMAL, material.normal_image, False),
            (_EMISSION, material.emission_image, material_mode.linear),
        ]
    attrib = p3d.TextureAttrib.make()
    for stage, image, srgb in maps:
        if image is None:
            continue
        decoded = _textures.setdefault(image, {})
        if srgb not in decoded:
            decoded[srgb] = _decode(image, srgb)
        if (texture := decoded[srgb]) is not None:
            attrib = attrib.add_on_stage(stage, texture)
    if attrib.on_stages and not attrib.has_on_stage(
        _BASE_COLOR
    ):  # shaders take the first texture for the colour
        attrib = attrib.add_on_stage(_BASE_COLOR, _white())
    return attrib


@cache
def _white() -> p3d.Texture:
    texture = p3d.Texture("white")
    texture.setup_2d_texture(1, 1, p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgba8)
    texture.set_ram_image(b"\xff" * 4)
    return texture


def data_texture(name: str) -> p3d.Texture:
    """One that holds numbers for a shader, which Panda3D must leave as they are."""
    texture = p3d.Texture(name)
    texture.minfilter = texture.magfilter = p3d.SamplerState.FT_nearest
    texture.wrap_u = texture.wrap_v = p3d.SamplerState.WM_clamp
    texture.anisotropic_degree = 1
    texture.compression = p3d.Texture.CM_off
    texture.auto_texture_scale = p3d.ATS_none
    texture.keep_ram_image = True
    return texture


def _decode(image: Image, srgb: bool) -> p3d.Texture | None:
    try:
        pixels = _in_powers_of_two(_pixels(image.data), image.nearest)
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError) as error:
        warn(f"the texture {image.name!r} is left out, since it cannot be read as a PNG or JPEG: {error}")
        return None
    texture = p3d.Texture(image.name)
    layout = p3d.Texture.F_srgb_alpha if srgb else p3d.Texture.F_rgba8
    texture.setup_2d_texture(pixels.width, pixels.height, p3d.Texture.T_unsigned_byte, layout)
    texture.set_ram_image(pixels.tobytes("raw", "BGRA", 0, -1))  # the bottom row first
    texture.wrap_u, texture.wrap_v = (
        _WRAP_MODES.get(code, p3d.SamplerState.WM_repeat) for code in image.wrap
    )
    if image.nearest:
        texture.minfilter = p3d.SamplerState.FT_nearest_mipmap_linear
        texture.magfilter = p3d.SamplerState.FT_nearest
    else:
        texture.minfilter = p3d.SamplerState.FT_linear_mipmap_linear
    return texture


def _pixels(data: bytes) -> PIL.Image.Image:
    picture = PIL.Image.open(BytesIO(data), formats=["PNG", "JPEG"])
    if picture.width * picture.height > MOST_PIXELS:
        raise ValueError(f"it has {picture.width} × {picture.height} pixels; the limit is {MOST_PIXELS:,}")
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        return PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8)).convert("RGBA")
    return picture.convert("RGBA")


def _in_powers_of_two(picture: PIL.Image.Image, nearest: bool) -> PIL.Image.Image:
    """Panda3D's software renderer takes no other size. A small palette grows enough to keep its borders."""
    width, height = (
        side if side.bit_count() == 1 else max(2 ** round(math.log2(side)), _LEAST_RESIZED)
        for side in picture.size
    )
    if (width, height) == picture.size:
        return picture
    method = PIL.Image.Resampling.NEAREST if nearest else PIL.Image.Resampling.BILINEAR
    # Band by band, or Pillow would blacken where alpha is 0, which an opaque material still shows.
    return PIL.Image.merge("RGBA", [band.resize((width, height), method) for band in picture.split()])
