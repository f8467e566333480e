"""Finding a character's files."""

import os
from pathlib import Path

from swordplay.character.build import build_character
from swordplay.character.character import Character
from swordplay.character.character_file import SUFFIX, Choices, find_file
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError


def load_character(file_or_name: files.File) -> Character:
    """Load a glTF, a character file, or a built-in ("soldier", "wolf").

    A glTF takes the character file, marker file and text keys that lie beside it under its own name.
    Whatever they do not say is guessed.
    """
    return build_character(_choices(_locate(file_or_name)))


def _locate(file_or_name: files.File) -> Path:
    if isinstance(file_or_name, str) and not set(file_or_name) & set("./\\"):
        built_in = files.built_in("models", SUFFIX)
        if found := names.find(file_or_name, built_in):
            return built_in[found]
        if not os.path.isfile(file_or_name):  # noqa: PTH113, since Path raises on a name that is too long
            refusal = names.unknown("character", file_or_name, built_in)
            raise SwordplayError(f"{refusal} (or give the path of a glTF)")
    return files.locate(file_or_name)


def _choices(path: Path) -> Choices:
    if path.suffix.lower() == ".toml":
        return Choices.read(path)
    beside = find_file(path.with_name(path.stem + SUFFIX))
    if beside and (choices := Choices.read(beside)).model.samefile(path):
        return choices
    return Choices.none(path)
