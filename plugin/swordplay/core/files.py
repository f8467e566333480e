"""Reading files as people really save them, and writing without ever losing one."""

import codecs
import os
import shutil
import sys
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias

from swordplay.core.errors import SwordplayError
from swordplay.core.names import unknown

File: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 1 << 30
MAX_TEXT_BYTES = 16 << 20

# A frozen game has no package folder, so it keeps our data beside its executable.
_FROZEN = getattr(sys, "frozen", False)
_PACKAGE = Path(sys.executable).parent / "swordplay" if _FROZEN else Path(__file__).resolve().parent.parent


def content(folder: str) -> Path:
    """One of the built-in folders: inside an installed package, or at the top of a checkout."""
    installed = _PACKAGE / "content" / folder
    return installed if _FROZEN or installed.is_dir() else _PACKAGE.parent.parent / folder


def built_in(folder: str, suffix: str) -> dict[str, Path]:
    """The built-in files of one kind, by name."""
    return {path.name.removesuffix(suffix): path for path in sorted(content(folder).glob(f"*{suffix}"))}


def shader_source(name: str) -> str:
    """One of our own GLSL files, by name."""
    return read_text(content("shaders") / name)


def locate(file: File) -> Path:
    """The file that `file` names, allowing for the letter case and accents of another system."""
    if not isinstance(file, str | os.PathLike):
        raise SwordplayError(f"expected a file name, not {file!r}")
    path = Path(file)
    try:
        found = _respelled(path)
        if found.is_file():
            return found
        if found.is_dir():
            raise SwordplayError(f"{path}: this is a folder; name a file in it")
        if found.exists():
            raise SwordplayError(f"{path}: this is not an ordinary file")
        siblings = [other.name for other in _children(found.parent) if other.suffix == path.suffix]
    except (OSError, ValueError) as error:
        raise SwordplayError(f"{path}: cannot be opened: {error}") from error
    hint = f" ({unknown('file', path.name, siblings)})" if siblings else ""
    raise SwordplayError(f"{path}: no such file{hint}")


def read_bytes(file: File, limit: int = MAX_FILE_BYTES) -> bytes:
    path = locate(file)
    try:
        if (size := path.stat().st_size) > limit:
            raise SwordplayError(f"{path}: the file has {size >> 20:,} MB; the limit is {limit >> 20:,} MB")
        data = path.read_bytes()
    except OSError as error:
        raise SwordplayError(f"{path}: cannot be read: {error.strerror}") from error
    if data.startswith(b"version https://git-lfs"):
        raise SwordplayError(f"{path}: this is a Git LFS pointer, not the file; run `git lfs pull`")
    return data


def read_text(file: File, limit: int = MAX_TEXT_BYTES) -> str:
    return decode(read_bytes(file, limit))


def decode(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16 with its mark, or Windows' old code page."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(file: File, data: bytes | str) -> None:
    with replacing(file) as stream:
        stream.write(data.encode() if isinstance(data, str) else data)


@contextmanager
def replacing(file: File) -> Iterator[IO[bytes]]:
    """A stream that replaces `file` in one step, so that a crash or a full disk leaves the old one whole."""
    if not isinstance(file, str | os.PathLike) or "\0" in str(file):
        raise SwordplayError(f"expected a file name, not {file!r}")
    try:
        if Path(file).exists() and not Path(file).is_file():  # such as /dev/stdout; a folder is refused here
            with Path(file).open("wb") as stream:
                yield stream
            return
        path = Path(file).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.parent / f".{uuid.uuid4().hex[:12]}.tmp"
        try:
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SwordplayError(f"{file}: cannot be written: {error.strerror}") from error


def _respelled(path: Path) -> Path:
    if path.exists() or path.parent == path:
        return path
    parent = _respelled(path.parent)
    wanted = _comparable(path.name)
    if (parent / path.name).exists():
        return parent / path.name
    return next((child for child in _children(parent) if _comparable(child.name) == wanted), path)


def _children(folder: Path) -> list[Path]:
    return sorted(folder.iterdir()) if folder.is_dir() else []


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
