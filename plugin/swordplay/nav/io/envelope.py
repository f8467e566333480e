"""The bytes of a navmesh file: a version and a checksum around JSON and named arrays.

    prefix   8 bytes of magic, the format as uint32, the body's size as uint64, the body's SHA-256
    body     zlib: a line of JSON {"fields": ..., "arrays": {name: [type, shape]}}, then each array in turn

Numbers are little-endian. Like PNG's, the magic holds both line endings, to show up a transfer as text.
"""

import hashlib
import json
import math
import struct
import zlib
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Arrays: TypeAlias = Mapping[str, NDArray[Any]]

MAGIC = b"\x89NAV\r\n\x1a\n"
FORMAT = 2
MAX_UNPACKED_BYTES = 1 << 30

_PREFIX = struct.Struct("<8sIQ32s")
_TYPES = ("bool", "uint8", "int16", "int32", "int64", "float32", "float64")


class UnreadableError(Exception):
    """Says what is wrong. The caller knows which file."""


def damaged(fault: str) -> UnreadableError:
    return UnreadableError(f"the navmesh is damaged: {fault}; bake it again")


def require(sound: Any, fault: str) -> None:
    if not np.all(sound):
        raise damaged(fault)


def pack(fields: Mapping[str, Any], arrays: Arrays) -> bytes:
    layout = {name: [array.dtype.name, array.shape] for name, array in arrays.items()}
    header = json.dumps({"fields": fields, "arrays": layout}, allow_nan=False).encode()
    parts = (array.astype(array.dtype.newbyteorder("<")).tobytes() for array in arrays.values())
    return seal(b"".join([header, b"\n", *parts]))


def seal(contents: bytes) -> bytes:
    body = zlib.compress(contents, 3)
    return _PREFIX.pack(MAGIC, FORMAT, len(body), hashlib.sha256(body).digest()) + body


def unseal(data: bytes) -> bytes:
    if not data:
        raise UnreadableError("the file is empty; bake the navmesh again")
    if not data.startswith(MAGIC[:4]):
        raise UnreadableError("this is not a navmesh; make one with `swordplay bake LEVEL -o FILE`")
    require(len(data) >= _PREFIX.size, "the file is cut short")
    magic, version, size, checksum = _PREFIX.unpack_from(data)
    require(magic == MAGIC, "its first bytes were changed, as when Git takes a binary file for text")
    if version > FORMAT:
        raise UnreadableError(
            f"the navmesh has format {version}, but this swordplay reads formats up to {FORMAT}; "
            "upgrade swordplay, or bake it again"
        )
    body = data[_PREFIX.size :]
    require(version > 0, "its format is 0")
    require(len(body) >= size, f"the file is cut short, at {len(data):,} of {size + _PREFIX.size:,} bytes")
    require(len(body) == size and hashlib.sha256(body).digest() == checksum, "its checksum does not match")
    return _inflate(body)


def unpack(data: bytes) -> tuple[Any, Arrays]:
    contents = unseal(data)
    start = contents.find(b"\n") + 1
    arrays = {}
    try:
        header = json.loads(contents[:start])
        for name, (kind, shape) in header["arrays"].items():
            require(
                kind in _TYPES and 0 < len(shape) <= 2 and min(shape) >= 0, f"{name!r:.40} is not an array"
            )
            stored = np.frombuffer(contents, np.dtype(kind).newbyteorder("<"), math.prod(shape), start)
            arrays[name] = stored.astype(kind).reshape(shape)
            start += stored.nbytes
        return header["fields"], arrays
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise damaged("its header cannot be read") from error


def take(arrays: Arrays, name: str, kind: type[np.generic], rows: int | None, *columns: int) -> NDArray[Any]:
    """The array called `name`, which must have this type and shape. Any number of rows suits None."""
    require(name in arrays, f"it has no {name}")
    array = arrays[name]
    shape = (len(array) if rows is None else rows, *columns)
    require(array.dtype == kind and array.shape == shape, f"its {name} have the wrong type or shape")
    return array


def _inflate(body: bytes) -> bytes:
    stream = zlib.decompressobj()
    try:
        contents = stream.decompress(body, MAX_UNPACKED_BYTES)
    except zlib.error as error:
        raise damaged("it cannot be unpacked") from error
    require(stream.eof, f"it is unfinished, or unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20:,} MB")
    return contents
