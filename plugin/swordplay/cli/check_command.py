"""`swordplay check`: every mismatch in a file and in those that it names."""

import argparse
from collections.abc import Callable
from pathlib import Path

from swordplay.anim.graph.file import load_graph
from swordplay.character.character import Character
from swordplay.character.loading import load_character
from swordplay.cli.checking.fighters import check_ability, check_character, check_graph, check_weapon
from swordplay.cli.checking.findings import Findings
from swordplay.cli.checking.scenes import check_navmesh, check_scene
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.config import document as config
from swordplay.core import names
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats.gltf.reader import read_model
from swordplay.formats.markers.marker_file import SUFFIX as MARKER_SUFFIX
from swordplay.formats.markers.marker_file import MarkerTable
from swordplay.formats.markers.text_keys import read_text_keys
from swordplay.nav.api import bake
from swordplay.nav.io.storage import is_navmesh_file
from swordplay.nav.settings import BakeSettings, load_profile
from swordplay.world.replay.playback import Replay
from swordplay.world.scenes.file import find_scene

_KIND_BY_SUFFIX = {
    ".glb": "gltf", ".gltf": "gltf", ".vrm": "character", ".txt": "text keys", ".replay": "replay",
    ".obj": "level", ".egg": "level", ".bam": "level", ".pz": "level", ".fbx": "character",
}  # fmt: skip
# A TOML file that is not named `NAME.KIND.toml` is known by its keys.
_KIND_BY_KEY = {
    "model": "character", "squads": "scene", "level": "scene", "states": "graph", "extends": "graph",
    "transitions": "graph", "markers": "markers", "weapons": "weapons", "combat": "weapons",
    "abilities": "weapons", "effects": "weapons",
    **dict.fromkeys(BakeSettings.model_fields, "profile"),
}  # fmt: skip
_MODEL_SUFFIXES = (".character.toml", ".glb", ".gltf", ".vrm", ".fbx", ".egg", ".bam")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = "a scene, character, model, marker, graph, weapon, level, navmesh or replay file"
    parser.add_argument("file", metavar="FILE", help=kinds)
    parser.add_argument("--model", metavar="FILE", help="the character to check a graph or weapons against")
    parser.add_argument("--weapons", metavar="FILE", help="the weapons to check a character against")


def run(arguments: argparse.Namespace) -> None:
    path, findings = find_scene(arguments.file), Findings()
    findings.attempt(_FileCheck(path, arguments, findings).run)
    for message in findings.warnings:
        warn(message)
    tally = f"{_count(len(findings.errors), 'error')}, {_count(len(findings.warnings), 'warning')}"
    if findings.errors:
        raise SwordplayError("\n".join([f"{path}: {tally}", *findings.errors]))
    print(f"{path}: {tally}")


class _FileCheck:
    def __init__(self, path: Path, arguments: argparse.Namespace, findings: Findings) -> None:
        self._path, self._arguments, self._findings = path, arguments, findings

    def run(self) -> None:
        path = self._path
        checks: dict[str, Callable[[], object]] = {
            "scene": lambda: check_scene(path, self._findings),
            "navmesh": lambda: check_navmesh(path, self._findings),
            "character": lambda: self._character(load_character(path)),
            "gltf": self._gltf,
            "markers": lambda: self._markers(lambda: config.read(path).validate(MarkerTable)),
            "text keys": lambda: self._markers(lambda: read_text_keys(path)),
            "graph": lambda: check_graph(load_graph(path), self._model(), self._findings),
            "weapons": self._weapons,
            "level": lambda: bake(path),
            "profile": lambda: load_profile(path),
            "replay": lambda: Replay(path).destroy(),
        }
        checks[_kind_of(path)]()

    def _model(self) -> Character:
        return load_character(self._arguments.model or "soldier")

    def _character(self, character: Character) -> None:
        weapons = self._findings.attempt(lambda: load_weapons(self._arguments.weapons))
        check_character(character, weapons, self._findings)
        if weapons:
            check_weapon(character, None, weapons, self._findings)

    def _gltf(self) -> None:
        model = read_model(self._path)
        if model.clips or len(model.skeleton.joints):
            self._character(load_character(self._path))
        else:
            bake(self._path)

    def _markers(self, read_alone: Callable[[], object]) -> None:
        """Through the character that they belong to, which knows the clips."""
        name = self._path.name
        stem = name[: -len(MARKER_SUFFIX)] if name.lower().endswith(MARKER_SUFFIX) else self._path.stem
        beside = (self._path.with_name(stem + suffix) for suffix in _MODEL_SUFFIXES)
        owner = self._arguments.model or next(filter(Path.is_file, beside), None)
        read_alone()
        character = load_character(owner) if owner else None
        if character and any(self._path.samefile(file) for file in character.files):
            self._character(character)
        else:
            self._findings.warn(f"{self._path}: no character was found that uses it; name one with --model")

    def _weapons(self) -> None:
        weapons, character = load_weapons(self._path), self._model()
        for name in weapons if self._arguments.model else ():
            check_weapon(character, name, weapons, self._findings)
        built_in = {} if self._arguments.model else load_weapons().abilities
        for name, ability in weapons.abilities.items():
            if ability != built_in.get(name):
                check_ability(character, ability, self._findings)


def _kind_of(path: Path) -> str:
    if is_navmesh_file(path):
        return "navmesh"
    if path.suffix.lower() != ".toml":
        if kind := _KIND_BY_SUFFIX.get(path.suffix.lower()):
            return kind
        raise SwordplayError(f"{path}: this is no kind of file that swordplay reads; see `check --help`")
    named = Path(path.stem).suffix[1:].lower()
    if named in _KIND_BY_KEY.values():
        return named
    keys = config.read(path).data
    return next((kind for key, kind in _KIND_BY_KEY.items() if names.find(key, keys)), "weapons")


def _count(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'' if number == 1 else 's'}"
