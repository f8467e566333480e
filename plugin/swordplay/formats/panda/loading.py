"""Loading egg and bam files with Panda3D, which crashes on some damaged ones and hangs on others."""

import re
import struct
import zlib
from pathlib import Path
from typing import Any

import panda3d.core as p3d

from swordplay.core import files
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats import isolation
from swordplay.formats.model import Model
from swordplay.formats.panda.scene import model_of

_ERROR = re.compile(r"at line \d+, column \d+|(?<=\(error\): )\S.{0,150}")
_MOST_ERRORS = 3
_BAM = b"pbj\0\n\r"
_LONG = 0xFFFFFFFF  # in place of a length: a 64-bit one follows
_LAST_RECORDS = (b"\1", b"\3")  # by their first byte: the end of an object, or a list of freed ones


def read_model(path: Path) -> Model:
    model: Model = _loaded(path, as_model=True)
    return model


def load_node(path: Path) -> p3d.NodePath:
    """The file's own scene graph."""
    return p3d.NodePath.decode_from_bam_stream(_loaded(path, as_model=False))


def _loaded(path: Path, as_model: bool) -> Any:
    data = _unpacked(path)
    if not data or (data.startswith(_BAM) and not _is_whole_bam(data)):
        raise _damaged(path)
    if not path.is_file():  # it is in one of the game's own multifiles, which only this process has mounted
        result, errors = _load(path, as_model), ""
    else:
        model_path = [folder.get_fullpath() for folder in p3d.get_model_path().directories]
        result, errors = isolation.call(path, "panda3d", _load_in_child, path, as_model, model_path)
    if result is None:
        raise _damaged(path, errors)
    if errors:
        warn(f"{path}: {errors}")
    return result


def _load_in_child(path: Path, as_model: bool, model_path: list[str]) -> tuple[Model | bytes | None, str]:
    """With the errors that Panda3D would have printed, such as a missing texture or a line of bad syntax."""
    for folder in model_path:
        p3d.get_model_path().append_directory(folder)
    log = p3d.StringStream()
    p3d.Notify.ptr().set_ostream_ptr(log, False)
    result = _load(path, as_model)
    p3d.Notify.ptr().set_ostream_ptr(None, False)
    errors = _ERROR.findall(log.data.decode(errors="replace"))
    return result, "; ".join(errors[:_MOST_ERRORS])


def _load(path: Path, as_model: bool) -> Model | bytes | None:
    options = p3d.LoaderOptions(p3d.LoaderOptions.LF_no_cache)
    node = p3d.Loader.get_global_ptr().load_sync(files.panda_name(path.resolve()), options)
    if node is None:
        return None
    return model_of(p3d.NodePath(node), path) if as_model else p3d.NodePath(node).encode_to_bam_stream()


def _damaged(path: Path, errors: str = "") -> SwordplayError:
    return SwordplayError(
        f"{path}: Panda3D cannot load it; it may be damaged or cut short{errors and f' ({errors})'}"
    )


def _unpacked(path: Path) -> bytes:
    """Empty if a .pz or .gz file is damaged."""
    data = files.read_bytes(path)
    if path.suffix.lower() not in (".pz", ".gz"):
        return data
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        data = unpacker.decompress(data, files.MAX_FILE_BYTES)
    except zlib.error:
        return b""
    return data if unpacker.eof else b""


def _is_whole_bam(data: bytes) -> bool:
    """A bam is a run of records, each after its length."""
    start = end = len(_BAM)
    try:
        while end < len(data):
            (length,), start = struct.unpack_from("<I", data, end), end + 4
            if length == _LONG:
                (length,), start = struct.unpack_from("<Q", data, start), start + 8
            end = start + length
    except struct.error:
        return False
    return end == len(data) and data.startswith(_LAST_RECORDS, start)
