"""The characters of a replay, which carries every file that they use."""

import os
from pathlib import Path

from pydantic import BaseModel

from swordplay.character.character import Character
from swordplay.character.loading import load_source
from swordplay.character.source import Source
from swordplay.core import files

_BUILT_INS = "built-in"


class StoredCharacter(BaseModel):
    """A name with a slash is an entry of the replay, and any other is a built-in's."""

    folder: str
    file: str
    clips_from: list[str] = []
    first_release: bool = False


def store_character(character: Character, folder: str) -> tuple[StoredCharacter, dict[str, bytes]]:
    """The files keep their places relative to each other, since they name each other that way."""
    source = character.source
    given = [each for each in (source.file, *source.clips_from) if isinstance(each, Path)]
    paths = [path.resolve() for path in (character.path, *character.files, *given)]
    built_ins = source.built_ins.resolve()

    def entry(file: Path | str) -> str:
        if isinstance(file, str):
            return file
        if (path := file.resolve()).parent == built_ins:
            return f"{folder}/{_BUILT_INS}/{path.name}"
        beside = [each.parent for each in paths if each.drive == path.drive and each.parent != built_ins]
        drive = sorted({each.drive for each in paths}).index(path.drive)
        return f"{folder}/{drive}/{path.relative_to(os.path.commonpath(beside)).as_posix()}"

    stored = StoredCharacter(
        folder=folder,
        file=entry(source.file),
        clips_from=[entry(each) for each in source.clips_from],
        first_release=source.first_release,
    )
    return stored, {entry(path): files.read_bytes(path) for path in paths if files.exists(path)}


def load_stored(stored: StoredCharacter | str, unpacked: Path) -> Character:
    """Format 1 held only the entry of the character's own file."""
    if isinstance(stored, str):
        return load_source(Source(unpacked / stored, first_release=True))
    file, *others = (unpacked / name if "/" in name else name for name in (stored.file, *stored.clips_from))
    return load_source(
        Source(file, tuple(others), unpacked / stored.folder / _BUILT_INS, stored.first_release)
    )


def entries_named(stored: StoredCharacter | str) -> list[str]:
    if isinstance(stored, str):
        return [stored]
    return [name for name in (stored.file, *stored.clips_from) if "/" in name]
