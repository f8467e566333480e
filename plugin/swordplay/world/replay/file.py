"""The replay file: a zip of one JSON script, the navmeshes, and each character's files."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, Field

from swordplay.core import files
from swordplay.world.archive import Archive
from swordplay.world.replay.characters import StoredCharacter, entries_named
from swordplay.world.rules import Rules
from swordplay.world.scenes.look import Look

FORMAT = 2  # format 1 named only a character's own file, and its checksum covered less
SUFFIX = ".replay"
MAX_TICKS = 50_000_000

Count = Annotated[int, Field(ge=0, le=MAX_TICKS)]
Seconds = Annotated[float, Field(gt=0, le=0.02)]


class Script(BaseModel):
    format: int = FORMAT
    made_with: str  # the version, system and kernels; a fight repeats exactly only on the same
    seed: int
    rules: Rules
    weapons: dict[str, Any]
    look: Look | None
    meshes: list[str]  # entries of the zip, in the order of first use
    one_mesh_for_all: bool
    characters: list[StoredCharacter | str]
    ticks: list[tuple[Count, Seconds]]  # runs of equal ticks
    calls: list[tuple[Count, int | None, str, list[Any], dict[str, Any]]]  # see `journal.Call`
    answers: dict[int, Any]
    checksums: list[int]  # one a tick


_REPLAY = Archive("replay", "record or copy it again", Script, "replay.json", FORMAT)
write, damaged = _REPLAY.write, _REPLAY.damaged


def read(file: files.File) -> tuple[Script, dict[str, bytes]]:
    script, entries = _REPLAY.read(file)
    if sum(count for count, _ in script.ticks) != len(script.checksums):
        raise damaged(file, "its ticks and checksums differ in number")
    named = [*script.meshes, *(name for stored in script.characters for name in entries_named(stored))]
    if absent := [name for name in named if name not in entries]:
        raise damaged(file, f"{absent[0]} is missing from it")
    return script, entries


def extract(file: files.File, entries: Mapping[str, bytes], folder: Path) -> None:
    """Write the entries under `folder`, and never outside it."""
    for name, data in entries.items():
        parts = PurePosixPath(name).parts
        if not parts or parts[0].startswith("/") or ".." in parts or set(name) & set("\\:\0"):
            raise damaged(file, f"{name!r} is not a plain relative name")
        try:
            path = folder.joinpath(*parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise damaged(file, f"{name!r} cannot be unpacked: {error.strerror}") from error
