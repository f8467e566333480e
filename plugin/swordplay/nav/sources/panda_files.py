"""Loading egg and bam files. Panda3D's own reader never returns from a bam that is cut short."""

import struct
import zlib
from pathlib import Path

import panda3d.core as p3d

from swordplay.core import files
from swordplay.core.errors import SwordplayError

_BAM = b"pbj\0\n\r"
_LONG = 0xFFFFFFFF  # in place of a length: a 64-bit one follows
_LAST_RECORDS = (b"\1", b"\3")  # by their first byte: the end of an object, or a list of freed ones


def load(path: Path) -> p3d.NodePath:
    data, node = _unpacked(path), None
    if data and (not data.startswith(_BAM) or _is_whole_bam(data)):
        options = p3d.LoaderOptions(p3d.LoaderOptions.LF_no_cache)
        node = p3d.Loader.get_global_ptr().load_sync(
            p3d.Filename.from_os_specific(str(path.resolve())), options
        )
    if node is None:
        raise SwordplayError(f"{path}: Panda3D cannot load it; it may be damaged or cut short")
    return p3d.NodePath(node)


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
