"""A glTF's materials and their images."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from swordplay.core.arrays import Floats2
from swordplay.core.errors import SwordplayError
from swordplay.formats.gltf import schema
from swordplay.formats.gltf.accessors import Accessors
from swordplay.formats.gltf.container import GltfFile
from swordplay.formats.images import png_or_jpeg
from swordplay.formats.model import CLAMP, MIRROR, REPEAT, Image, Material, TextureMap

_NEAREST = 9728
_WRAPS = (REPEAT, CLAMP, MIRROR)
_ALPHA_MODES: dict[str, Literal["opaque", "mask", "blend"]] = {
    "OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend",
}  # fmt: skip


class Materials:
    """Reads each material and image once, however many meshes share it."""

    def __init__(self, gltf: GltfFile, accessors: Accessors) -> None:
        self._gltf = gltf
        self._accessors = accessors
        self._materials: dict[int | None, Material] = {None: Material()}
        self._textures: dict[int, Image | None] = {}
        self._images: dict[int, Image] = {}

    def get(self, index: int | None) -> Material:
        if index is not None and index not in self._materials:
            self._materials[index] = self._read(index)
        return self._materials[index]

    def uvs(self, primitive: schema.Primitive) -> tuple[Floats2 | None, dict[TextureMap, Floats2]]:
        """The coordinates of the base colour's texture, and of each other map that has its own."""
        material = self._source(primitive["material"]) if "material" in primitive else {}
        surface = _surface(material)
        base = self._coordinates(primitive, surface.get("baseColorTexture") or {"index": -1})
        uses: dict[TextureMap, schema.TextureUse | None] = {
            "metallic_roughness": surface.get("metallicRoughnessTexture"),
            "normal": material.get("normalTexture"),
            "emission": material.get("emissiveTexture"),
        }
        own = {name: self._coordinates(primitive, use) for name, use in uses.items() if use}
        return base, {
            name: uvs
            for name, uvs in own.items()
            if uvs is not None and (base is None or not np.array_equal(uvs, base))
        }

    def is_toon(self, index: int | None) -> bool:
        """Whether it is VRM's MToon, which ignores the colours of vertices."""
        if index is None:
            return False
        try:
            return bool(
                self._gltf.json["extensions"]["VRM"]["materialProperties"][index]["shader"] == "VRM/MToon"
            )
        except (LookupError, TypeError):
            return "VRMC_materials_mtoon" in self._source(index).get("extensions", {})

    def _coordinates(self, primitive: schema.Primitive, use: schema.TextureUse) -> Floats2 | None:
        """With the texture's transform applied."""
        transform = use.get("extensions", {}).get("KHR_texture_transform", {})
        accessor = primitive["attributes"].get(
            f"TEXCOORD_{transform.get('texCoord', use.get('texCoord', 0))}"
        )
        if accessor is None:
            return None
        uvs = self._accessors.floats(accessor, "texture coordinates", 2)
        if not transform:
            return uvs
        cos, sin = math.cos(angle := transform.get("rotation", 0)), math.sin(angle)
        turned = (uvs * np.array(transform.get("scale", (1, 1)))) @ np.array([[cos, -sin], [sin, cos]])
        return np.asarray(turned + transform.get("offset", (0, 0)), np.float32)

    def _source(self, index: int) -> schema.Material:
        return self._gltf.pick(self._gltf.json.get("materials"), index, "material")

    def _read(self, index: int) -> Material:
        material, toon = self._source(index), self.is_toon(index)
        surface, unlit = _surface(material), "KHR_materials_unlit" in material.get("extensions", {})
        if unlit or toon:  # lit matte is the nearest that we draw
            surface = {**surface, "metallicFactor": 0.0, "roughnessFactor": 1.0}
        # An unlit material's emission is only its colour again, for viewers that lack the extension.
        glow: schema.Material = {} if unlit and not toon else material
        emission_image = self._texture(glow.get("emissiveTexture"))
        if emission_image is None and glow.get("emissiveTexture", {"index": -1})["index"] >= 0:
            glow = {}  # without its map, the whole mesh would glow
        return Material(
            name=material.get("name") or "",
            base_color=surface.get("baseColorFactor", (1.0, 1.0, 1.0, 1.0)),
            metallic=surface.get("metallicFactor", 1.0),
            roughness=surface.get("roughnessFactor", 1.0),
            emission=glow.get("emissiveFactor", (0.0, 0.0, 0.0)),
            base_color_image=self._texture(surface.get("baseColorTexture")),
            metallic_roughness_image=self._texture(surface.get("metallicRoughnessTexture")),
            normal_image=self._texture(material.get("normalTexture")),
            emission_image=emission_image,
            alpha_mode=_ALPHA_MODES[material.get("alphaMode", "OPAQUE")],
            alpha_cutoff=material.get("alphaCutoff", 0.5),
            double_sided=material.get("doubleSided", False),
        )

    def _texture(self, use: schema.TextureUse | None) -> Image | None:
        if use is None or use["index"] < 0:
            return None
        index = use["index"]
        if index not in self._textures:
            try:
                self._textures[index] = self._read_texture(index)
            except SwordplayError as error:
                cause = str(error).removeprefix(f"{self._gltf.path}: ")
                self._gltf.notice(f"texture {index} is missing, so it is drawn without: {cause}", loud=True)
                self._textures[index] = None
        return self._textures[index]

    def _read_texture(self, index: int) -> Image:
        texture = self._gltf.pick(self._gltf.json.get("textures"), index, "texture")
        extensions = texture.get("extensions", {})
        choices = texture, extensions.get("EXT_texture_webp", {}), extensions.get("KHR_texture_basisu", {})
        source = next((each["source"] for each in choices if "source" in each), None)
        if source is None:
            raise SwordplayError("it has no image that swordplay reads; re-export it with PNG or JPEG")
        if source not in self._images:
            self._images[source] = self._read_image(source)
        samplers = dict(enumerate(self._gltf.json.get("samplers", [])))
        sampler = samplers.get(texture.get("sampler", -1), {})
        s, t = (code if code in _WRAPS else REPEAT for code in (sampler.get("wrapS"), sampler.get("wrapT")))
        return replace(self._images[source], wrap=(s, t), nearest=sampler.get("magFilter") == _NEAREST)

    def _read_image(self, index: int) -> Image:
        image = self._gltf.pick(self._gltf.json.get("images"), index, "image")
        if "bufferView" in image:
            view = self._accessors.view(image["bufferView"])[0]
            self._gltf.spend(len(view) // 16)
            data = bytes(view)
        else:
            data = self._gltf.fetch(image.get("uri", "data:,"))
        name = image.get("name") or f"image_{index}"
        return Image(name, png_or_jpeg(name, data))


def _surface(material: schema.Material) -> schema.MetallicRoughness:
    """The metallic-roughness description, made from the older one that Sketchfab wrote where need be."""
    extensions = material.get("extensions", {})
    surface = material.get("pbrMetallicRoughness", {})
    older = extensions.get("KHR_materials_pbrSpecularGlossiness")
    if older is None or "baseColorTexture" in surface:
        return surface
    surface = {
        "baseColorFactor": older.get("diffuseFactor", (1.0, 1.0, 1.0, 1.0)),
        "metallicFactor": 0.0,
        "roughnessFactor": 1 - older.get("glossinessFactor", 1.0) / 2,
    }
    if "diffuseTexture" in older:
        surface["baseColorTexture"] = older["diffuseTexture"]
    return surface
