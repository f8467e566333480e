"""Loading egg and bam files with Panda3D, which crashes on some damaged ones and hangs on others."""

import struct
import zlib
from pathlib import Path
from typing import Any

import panda3d.core as p3d

from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.formats import isolation
from swordplay.formats.model import Model
from swordplay.formats.panda.scene import model_of

_BAM = b"pbj\0\n\r"
_LONG = 0xFFFFFFFF  # in place of a length: a 64-bit one follows
_LAST_RECORDS = (b"\1", b"\3")  # by their first byte: the end of an object, or a list of freed ones


def read_model(path: Path) -> Model:
    model: Model = _loaded(path, as_model=True)
    return model


def load_node(path: Path) -> p3d.NodePath:
    """The file's own scene graph."""
    return p3d.NodePath.decode_from_bam_stream(_loaded(path, as_model=False))


def load_here(path: Path, as_model: bool, model_path: list[str]) -> Model | bytes:
    """A `Model` or a bam stream. `model_path` is more folders in which to look for textures."""
    for folder in model_path:
        p3d.get_model_path().append_directory(folder)
    options = p3d.LoaderOptions(p3d.LoaderOptions.LF_no_cache)
    node = p3d.Loader.get_global_ptr().load_sync(files.panda_name(path.resolve()), options)
    if node is None:
        raise _damaged(path)
    return model_of(p3d.NodePath(node), path) if as_model else p3d.NodePath(node).encode_to_bam_stream()


def _loaded(path: Path, as_model: bool) -> Any:
    data = _unpacked(path)
    if not data or (data.startswith(_BAM) and not _is_whole_bam(data)):
        raise _damaged(path)
    if not path.is_file():  # it is in one of the game's own multifiles, which only this process has mounted
        return load_here(path, as_model, [])
    model_path = [folder.get_fullpath() for folder in p3d.get_model_path().directories]
    return isolation.call(path, "panda3d", load_here, path, as_model, model_path)


def _damaged(path: Path) -> SwordplayError:
    return SwordplayError(f"{path}: Panda3D cannot load it; it may be damaged or cut short")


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
