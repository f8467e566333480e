"""Choosing the reader for a model by its suffix. Every reader returns a `Model`."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from swordplay.core import files
from swordplay.formats import isolation, meshes
from swordplay.formats.fbx import reader as fbx
from swordplay.formats.gltf import reader as gltf
from swordplay.formats.model import Model, StaticMesh
from swordplay.formats.panda import loading as panda
from swordplay.formats.panda.actors import actor_file as actor_file

_READERS: dict[str, Callable[[Path], Model]] = {
    ".glb": gltf.read_model,
    ".gltf": gltf.read_model,
    ".vrm": gltf.read_model,
    ".fbx": fbx.read_model,
    # `build_apps` turns each egg into an .egg.bam.
    **dict.fromkeys(
        (".egg", ".egg.pz", ".egg.gz", ".egg.bam", ".bam", ".bam.pz", ".bam.gz"), panda.read_model
    ),
}

SUFFIXES = tuple(_READERS)


def read_model(file: files.File) -> Model:
    """A file with an unknown suffix is tried as a glTF."""
    path = files.locate(file)
    with collector_paused():
        return _READERS.get(_suffix(path), gltf.read_model)(path)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many small objects. Searching them for cycles would take a third of its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def read_static(file: files.File) -> list[StaticMesh]:
    """The meshes of a level or a prop, at rest."""
    path = files.locate(file)
    if _READERS.get(_suffix(path), gltf.read_model) is gltf.read_model:
        return gltf.read_static(path)
    model = read_model(path)
    rest = model.skeleton.rest_pose()
    return [StaticMesh(mesh.name, meshes.posed(mesh, rest), np.eye(4)[None]) for mesh in model.meshes]


def is_model_file(file: files.File) -> bool:
    return bool(_suffix(Path(file)))


def is_z_up(path: Path) -> bool:
    """Whether the file's own coordinates have Z up. Its `Model` has Y up all the same."""
    return _READERS.get(_suffix(path)) is panda.read_model


def model_name(path: Path) -> str:
    """The file's name without its suffix, which may have two parts: `ralph` for `ralph.egg.pz`."""
    return path.name[: -len(suffix)] if (suffix := _suffix(path)) else path.stem


def _suffix(path: Path) -> str:
    return next((suffix for suffix in SUFFIXES if path.name.lower().endswith(suffix)), "")


isolation.serve_if_child()  # last, so that the readers are whole by then
