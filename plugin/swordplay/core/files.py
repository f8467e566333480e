"""Reading files as people really save them, and writing without ever losing one."""

import codecs
import json
import os
import shutil
import stat
import sys
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

import panda3d.core as p3d

from swordplay.core.errors import SwordplayError
from swordplay.core.names import unknown

File: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 1 << 30
MAX_TEXT_BYTES = 16 << 20

_MEGABYTE = 1_000_000


def content(folder: str) -> Path:
    """One of the built-in folders: inside an installed package, or at the top of a checkout."""
    if getattr(sys, "frozen", False):
        # It is beside the executable, unless the bundler of a macOS app has moved it.
        beside = Path(sys.executable).parent
        bundled = beside.parent / "Resources" / "swordplay" / "content" / folder
        return bundled if bundled.is_dir() else beside / "swordplay" / "content" / folder
    package = Path(__file__).resolve().parent.parent
    installed = package / "content" / folder
    return installed if installed.is_dir() else package.parent.parent / folder


def built_in(folder: str, suffix: str) -> dict[str, Path]:
    """The built-in files of one kind, by name."""
    return {path.name.removesuffix(suffix): path for path in sorted(content(folder).glob(f"*{suffix}"))}


def shader_source(name: str) -> str:
    """One of our own GLSL files, by name."""
    return read_text(content("shaders") / name)


def locate(file: File) -> Path:
    """The file that `file` names, allowing for the letter case and accents of another system.

    One that is not on the disk is sought as `loader.load_model` would: on Panda3D's model-path and in
    mounted multifiles. Read it with `read_bytes`, since its path may be one that only Panda3D can open.
    """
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
        if virtual := _virtual_file(path):
            return Path(virtual.get_filename().to_os_specific())
        siblings = [other.name for other in _children(found.parent) if other.suffix == path.suffix]
    except (OSError, ValueError) as error:
        raise SwordplayError(f"{path}: cannot be opened: {error}") from error
    hint = f" ({unknown('file', path.name, siblings)})" if siblings else ""
    raise SwordplayError(f"{path}: no such file{hint}")


def exists(file: File) -> bool:
    """Whether `locate` would find it."""
    try:
        return bool(locate(file))
    except SwordplayError:
        return False


def panda_name(path: Path) -> p3d.Filename:
    return p3d.Filename.from_os_specific(str(path))


def read_bytes(file: File, limit: int = MAX_FILE_BYTES) -> bytes:
    path = locate(file)
    try:
        virtual = None if path.is_file() else _virtual_file(path)
        if (size := virtual.get_file_size() if virtual else path.stat().st_size) > limit:
            raise SwordplayError(f"{path}: the file has {_in_words(size)}; the limit is {_in_words(limit)}")
        data = virtual.read_file(False) if virtual else path.read_bytes()
    except OSError as error:
        raise SwordplayError(f"{path}: cannot be read: {error.strerror}") from error
    if data.startswith(b"version https://git-lfs"):
        raise SwordplayError(f"{path}: this is a Git LFS pointer, not the file; run `git lfs pull`")
    return data


def read_text(file: File, limit: int = MAX_TEXT_BYTES) -> str:
    return decode(read_bytes(file, limit))


def decode(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows' old code page."""
    return (
        data.decode(json.detect_encoding(data), "swordplay-cp1252").replace("\r\n", "\n").replace("\r", "\n")
    )


def _rest_as_cp1252(error: Any) -> tuple[str, int]:
    return error.object[error.start :].decode("cp1252", "replace"), len(error.object)


codecs.register_error("swordplay-cp1252", _rest_as_cp1252)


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
        if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
            raise SwordplayError(f"{file}: cannot be written: it is read-only; allow writing or rename it")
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
    except BrokenPipeError:
        raise
    except OSError as error:
        # Windows denies access to a file that another program has open.
        advice = "; check that no other program has it open" if isinstance(error, PermissionError) else ""
        raise SwordplayError(f"{file}: cannot be written: {error.strerror}{advice}") from error


def _virtual_file(path: Path) -> p3d.VirtualFile | None:
    system, extension = (
        p3d.VirtualFileSystem.get_global_ptr(),
        p3d.ConfigVariableString("default-model-extension"),
    )
    for name in panda_name(path), panda_name(path) + ".bam":  # `build_apps` converts each egg so
        if not system.exists(name):
            system.resolve_filename(name, p3d.get_model_path().value, extension.value.lstrip("."))
        if system.is_regular_file(name):
            return system.get_file(name)
    return None


def _in_words(size: int) -> str:
    """Exact too, since a size just over a limit would round to it."""
    return f"{round(size / _MEGABYTE, 1):,g} MB ({size:,} bytes)"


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
