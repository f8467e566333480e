"""Writing a character file for a model, or adding to the one that it has."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tomlkit import TOMLDocument

from swordplay.character.build import build_character
from swordplay.character.character import Character
from swordplay.character.character_file import SUFFIX, Choices, find_file, is_same_file
from swordplay.character.source import Source, identify_all
from swordplay.character.template import template
from swordplay.config import document as config
from swordplay.config import editing
from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.formats.markers.marker_file import listed
from swordplay.formats.reading import model_name


@dataclass(frozen=True)
class Additions:
    clips: list[str] = field(default_factory=list)
    text_keys: Path | None = None
    roles: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ImportResult:
    character: Character
    choices: Choices  # what had been decided, as against guessed
    is_new: bool
    changed: bool


def import_character(source: files.File, output: files.File | None, additions: Additions) -> ImportResult:
    """Nothing is written unless the character loads, and nothing that the user wrote is lost."""
    model, target = _model_and_target(files.locate(source), output)
    is_new = not target.exists()
    document = editing.parse(target)
    before = document.as_string()
    if is_new:
        document["model"] = _relative(model, target)
    _add(document, additions, target)
    choices = Choices.checked(config.parse(document.as_string(), target), target)
    character = build_character(choices, Source(target))
    changed = document.as_string() != before
    if is_new:
        files.write_atomically(target, template(character, _sources(document)))
    elif changed:
        _list_new_roles(document, character)
        editing.save(target, document)
    return ImportResult(character, choices, is_new, changed)


def _model_and_target(source: Path, output: files.File | None) -> tuple[Path, Path]:
    if source.suffix.lower() == ".toml":
        if output is not None:
            raise SwordplayError(f"{source}: this is a character file already; leave out --output")
        return Choices.read(source).model, source
    target = source.with_name(model_name(source) + SUFFIX) if output is None else Path(output)
    if os.path.isdir(target):  # noqa: PTH112, since Path raises on a name that is too long
        target /= model_name(source) + SUFFIX
    if target.suffix.lower() != ".toml":
        raise SwordplayError(
            f"{target}: a character file's name must end in .toml, as {model_name(source)}{SUFFIX}"
        )
    if existing := find_file(target):
        if not is_same_file(other := Choices.read(existing).model, source):
            raise SwordplayError(f"{existing}: this file is for {other.name}; name another with --output")
        target = existing
    return source, target


def _add(document: TOMLDocument, additions: Additions, target: Path) -> None:
    key = editing.spelling(document, "clips_from")
    for donor in identify_all(additions.clips):
        present = listed(document.get(key, []))
        if (name := donor if isinstance(donor, str) else _relative(donor, target)) not in present:
            if isinstance(document.get(key), list):
                present.append(name)
            else:
                document[key] = [*present, name]
    if additions.text_keys:
        document[editing.spelling(document, "text_keys")] = _relative(
            files.locate(additions.text_keys), target
        )
    for role, clip in additions.roles.items():
        roles = editing.table(document, "roles")
        roles[editing.spelling(roles, role)] = clip


def _list_new_roles(document: TOMLDocument, character: Character) -> None:
    for role, clip in character.own_roles.items():
        roles = editing.table(document, "roles")
        if editing.spelling(roles, role) not in roles:
            roles[role] = clip


def _sources(document: TOMLDocument) -> dict[str, Any]:
    return {key: value for key, value in document.unwrap().items() if key != "roles"}


def _relative(file: Path, target: Path) -> str:
    try:
        return Path(os.path.relpath(file.parent.resolve() / file.name, target.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return file.resolve().as_posix()
