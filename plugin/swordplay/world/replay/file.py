"""The replay file: a zip of one JSON script, the navmeshes, and each character's files."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.world.rules import Rules

FORMAT = 1
SUFFIX = ".replay"
SCRIPT = "replay.json"
MAX_ENTRIES = 10_000
MAX_TICKS = 50_000_000

Count = Annotated[int, Field(ge=0, le=MAX_TICKS)]
Seconds = Annotated[float, Field(gt=0, le=0.02)]
Triple = tuple[float, float, float]


class Look(BaseModel):
    """What a window needs beyond the fight itself."""

    model_config = ConfigDict(allow_inf_nan=False)

    level_file: str | None = None
    level_scale: Triple = (1.0, 1.0, 1.0)
    instanced: bool = False
    colors: dict[str, Triple] = {}
    player: int | None = None


class Script(BaseModel):
    format: int = FORMAT
    made_with: str  # the version, system and kernels; a fight repeats exactly only on the same
    seed: int
    rules: Rules
    weapons: dict[str, Any]
    look: Look | None
    meshes: list[str]  # entries of the zip, in the order of first use
    one_mesh_for_all: bool
    characters: list[str]  # entries of the zip
    ticks: list[tuple[Count, Seconds]]  # runs of equal ticks
    calls: list[tuple[Count, int | None, str, list[Any], dict[str, Any]]]  # see `journal.Call`
    answers: dict[int, Any]
    checksums: list[int]  # one a tick


def write(file: files.File, script: Script, entries: Mapping[str, bytes]) -> None:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, data in {SCRIPT: script.model_dump_json().encode(), **entries}.items():
            writer.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    files.write_atomically(file, archive.getvalue())


def read(file: files.File) -> tuple[Script, dict[str, bytes]]:
    entries = _unzip(file)
    try:
        data = json.loads(entries.pop(SCRIPT))
        if data["format"] > FORMAT:
            raise SwordplayError(f"{file}: it has the newer format {data['format']}; upgrade swordplay")
        script = Script.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(file, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise damaged(file, f"it has no readable {SCRIPT}") from error
    if sum(count for count, _ in script.ticks) != len(script.checksums):
        raise damaged(file, "its ticks and checksums differ in number")
    if absent := [name for name in (*script.meshes, *script.characters) if name not in entries]:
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


def damaged(file: files.File, why: str) -> SwordplayError:
    return SwordplayError(f"{file}: not a whole swordplay replay: {why}; record or copy it again")


def _unzip(file: files.File) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(files.read_bytes(file))) as reader:
            listed = [entry for entry in reader.infolist() if not entry.is_dir()]
            if len(listed) > MAX_ENTRIES or sum(entry.file_size for entry in listed) > files.MAX_FILE_BYTES:
                raise damaged(
                    file, f"it unpacks to over {MAX_ENTRIES:,} files or {files.MAX_FILE_BYTES >> 20} MB"
                )
            if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in listed):
                raise damaged(file, "it is compressed in a way that swordplay never writes")
            return {entry.filename: reader.read(entry) for entry in listed}
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        RuntimeError,
        IndexError,
        OverflowError,
    ) as error:
        raise damaged(file, str(error)) from error
