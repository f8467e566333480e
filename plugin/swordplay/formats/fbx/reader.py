"""Reading an `.fbx`: its scene in a child process, and then the textures that lie beside it."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from swordplay.core import files
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats import isolation
from swordplay.formats.fbx.scene import read_scene
from swordplay.formats.images import png_or_jpeg, with_opacity
from swordplay.formats.model import Image, Material, Model

_USUAL_SUFFIXES = (".png", ".jpg", ".jpeg", ".tga")  # a download may have converted the artist's files


def read_model(path: Path) -> Model:
    data = files.read_bytes(path)
    if not data:
        raise SwordplayError(f"{path}: the file is empty")
    model = isolation.call(path, "ufbx", read_scene, path, data)
    textures = _Textures(path)
    materials = {
        each: textures.filled(each) for each in dict.fromkeys(mesh.material for mesh in model.meshes)
    }
    return replace(
        model,
        meshes=tuple(replace(mesh, material=materials[mesh.material]) for mesh in model.meshes),
        notices=(*model.notices, *textures.notices),
        files=(path, *textures.files),
    )


class _Textures:
    """The scene's images are named for their files, and have no data unless they were embedded."""

    def __init__(self, path: Path) -> None:
        self.files: list[Path] = []
        self.notices: list[str] = []
        self._path = path
        self._images: dict[Image, Image | None] = {}

    def filled(self, material: Material) -> Material:
        maps = {name: each for name, each in vars(material).items() if isinstance(each, Image)}
        for image in maps.values():
            if image not in self._images:
                self._images[image] = self._read(image)
        found: dict[str, Any] = {name: self._images[image] for name, image in maps.items()}
        if material.emission_image and not found["emission_image"]:  # or the whole mesh would glow
            found["emission"] = 0.0, 0.0, 0.0
        return _cut_out(replace(material, **found))

    def _read(self, image: Image) -> Image | None:
        try:
            return replace(image, data=png_or_jpeg(image.name, image.data or self._beside(image.name)))
        except SwordplayError as error:
            self.notices.append(f"a texture is missing, so it is drawn without: {error}")
            warn(f"{self._path}: {self.notices[-1]}")
            return None

    def _beside(self, name: str) -> bytes:
        """An FBX names its textures as they lay on the artist's machine, so try where downloads put them."""
        written, folder = PureWindowsPath(name), self._path.parent
        usual = (".", f"{self._path.stem}.fbm", "textures", "../textures")
        converted = [start + end for start in (written.stem, written.name) for end in _USUAL_SUFFIXES]
        places = [folder / each / file for file in (written.name, *converted) for each in usual]
        if not written.anchor:
            places.insert(0, folder / written.as_posix())
        found = next((files.locate(place) for place in places if files.exists(place)), None)
        if found is None:
            raise SwordplayError(
                f"put {written.name!r} beside the model, or export it with its textures embedded"
            )
        self.files.append(found)
        return files.read_bytes(found)


def _cut_out(material: Material) -> Material:
    """Mixamo's opacity map is usually the colour's own file. Character Creator's and Daz's are apart."""
    color, opacity = material.base_color_image, material.opacity_image
    if (
        opacity
        and opacity is not color
        and (data := with_opacity(color.data if color else None, opacity.data))
    ):
        color = replace(color or opacity, data=data)
    return replace(material, base_color_image=color, opacity_image=None)
