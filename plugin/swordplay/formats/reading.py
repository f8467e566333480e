"""Choosing the reader for a model by its suffix. Every reader returns a `Model`."""

from collections.abc import Callable
from pathlib import Path

from swordplay.core import files
from swordplay.formats.gltf import reader as gltf
from swordplay.formats.model import Model

_READERS: dict[str, Callable[[Path], Model]] = {
    ".glb": gltf.read_model,
    ".gltf": gltf.read_model,
    ".vrm": gltf.read_model,
}

SUFFIXES = tuple(_READERS)


def read_model(file: files.File) -> Model:
    """A file with an unknown suffix is tried as a glTF."""
    path = files.locate(file)
    return _READERS.get(_suffix(path), gltf.read_model)(path)


def is_model_file(file: files.File) -> bool:
    return bool(_suffix(Path(file)))


def model_name(path: Path) -> str:
    """The file's name without its suffix, which may have two parts: `ralph` for `ralph.egg.pz`."""
    return path.name[: -len(suffix)] if (suffix := _suffix(path)) else path.stem


def _suffix(path: Path) -> str:
    return next((suffix for suffix in SUFFIXES if path.name.lower().endswith(suffix)), "")
