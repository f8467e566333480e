"""Where a character comes from: all that it takes to load it again."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import panda3d.core as p3d

from swordplay.character.character_file import SUFFIX
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError
from swordplay.formats.reading import is_model_file

LENDER = "soldier"  # the built-in whose clips every humanoid borrows


@dataclass(frozen=True)
class Source:
    """A string is the name of a built-in, and a path is a file."""

    file: Path | str
    clips_from: tuple[Path | str, ...] = ()
    built_ins: Path = field(default_factory=lambda: files.content("models"))
    # Version 1 replays need the guesses that they were recorded with, and no borrowed clips.
    first_release: bool = False

    def relocated(self, move: Callable[[Path], Path]) -> "Source":
        """The same character, once its files and the folder of built-ins have been copied elsewhere."""
        file, *others = (
            move(each) if isinstance(each, Path) else each for each in (self.file, *self.clips_from)
        )
        return replace(self, file=file, clips_from=tuple(others), built_ins=move(self.built_ins))

    def path_of(self, file_or_name: Path | str) -> Path:
        return file_or_name if isinstance(file_or_name, Path) else self.built_ins / (file_or_name + SUFFIX)


def built_in_name(file_or_name: object) -> str | None:
    is_bare = isinstance(file_or_name, str) and not set(file_or_name) & set("./\\")
    return names.find(str(file_or_name), files.built_in("models", SUFFIX)) if is_bare else None


def identify(file_or_name: files.File) -> Path | str:
    """The built-in's name, or the file."""
    if name := built_in_name(file_or_name):
        return name
    if (
        isinstance(file_or_name, str)
        and not set(file_or_name) & set("./\\")
        and not files.exists(file_or_name)
    ):
        refusal = names.unknown("character", file_or_name, files.built_in("models", SUFFIX))
        raise SwordplayError(f"{refusal} (or give the path of a model)")
    return files.locate(file_or_name)


def identify_all(given: Iterable[files.File]) -> list[Path | str]:
    """Like `identify`, where a folder stands for the models in it."""
    found: list[Path | str] = []
    for each in given:
        found += (not built_in_name(each) and models_in(each)) or [identify(each)]
    return found


def models_in(folder: object) -> list[Path]:
    """In order of name, or none if it is no folder. Hidden files, such as macOS adds, are left out."""
    paths = _listing(Path(folder)) if isinstance(folder, str | os.PathLike) else None
    if paths is None:
        return []
    found = [path for path in paths if is_model_file(path) and not path.name.startswith(".")]
    if not found:
        raise SwordplayError(f"{folder}: this folder holds no glTF, FBX, egg or bam files")
    return sorted(found, key=lambda path: (path.stem, path.name))  # so that `walk` comes before `walk (2)`


def _listing(folder: Path) -> list[Path] | None:
    """Of a folder on the disk, on Panda3D's model-path or in a mounted multifile."""
    if os.path.isdir(folder):  # noqa: PTH112, as Path raises on a long name
        return list(folder.iterdir())
    if files.exists(folder) or "\0" in str(folder):
        return None
    system, name = p3d.VirtualFileSystem.get_global_ptr(), files.panda_name(folder)
    system.resolve_filename(name, p3d.get_model_path().value)
    if not system.is_directory(name):
        return None
    return [Path(each.get_filename().to_os_specific()) for each in system.scan_directory(name)]
