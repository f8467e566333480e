"""Where a character comes from: all that it takes to load it again."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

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
        found += models_in(Path(each)) if is_folder(each) and not built_in_name(each) else [identify(each)]
    return found


def is_folder(file: object) -> bool:
    return isinstance(file, str | os.PathLike) and os.path.isdir(file)  # noqa: PTH112, as Path raises on a long name


def models_in(folder: Path) -> list[Path]:
    """In order of name. Hidden files, such as those that macOS adds to an archive, are left out."""
    found = [path for path in folder.iterdir() if is_model_file(path) and not path.name.startswith(".")]
    if not found:
        raise SwordplayError(f"{folder}: this folder holds no glTF, FBX, egg or bam files")
    return sorted(found, key=lambda path: (path.stem, path.name))  # so that `walk` comes before `walk (2)`
