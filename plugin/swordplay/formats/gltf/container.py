"""Opening a glTF: the container, its JSON, its buffers, and the arrays in them."""

import base64
import re
import struct
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from swordplay.core import files
from swordplay.core.arrays import Floats2, Ints2
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats.gltf import schema

MAX_NUMBERS = 200_000_000  # read or made from one file, however often it reuses its data
MAX_JSON_OBJECTS = 4_000_000

_Item = TypeVar("_Item")

_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_COMPONENTS: dict[int, np.dtype[Any]] = {
    code: np.dtype(name)
    for code, name in {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}.items()
}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_URL = re.compile(r"\s*([A-Za-z][\w+.-]+:|[/\\]{2})")
_EXTENSIONS = {
    "EXT_mesh_gpu_instancing", "EXT_texture_webp", "KHR_lights_punctual", "KHR_materials_unlit", "VRM",
    "KHR_materials_pbrSpecularGlossiness", "KHR_mesh_quantization", "KHR_texture_transform", "VRMC_vrm",
}  # fmt: skip
_DECOMPRESS = "`npx @gltf-transform/cli copy in.glb out.glb`"
_RE_EXPORT = {
    "KHR_draco_mesh_compression": f"with Draco compression off, or run {_DECOMPRESS}",
    "EXT_meshopt_compression": f"with meshopt compression off (gltfpack without -c), or run {_DECOMPRESS}",
    "KHR_meshopt_compression": "with meshopt compression off (gltfpack without -c)",
    "KHR_texture_basisu": "with PNG or JPEG textures instead of KTX2",
}
_OTHER_FORMATS = (".fbx", ".blend", ".dae", ".obj", ".egg", ".bam", ".usdz", ".nif", ".zip")


class GltfFile:
    """A glTF whose JSON has the right shape. Every index and array goes through a check here."""

    def __init__(self, file: files.File) -> None:
        self.path = files.locate(file)
        self.files = [self.path]
        self.notices: list[str] = []
        self._numbers = 0
        self._buffers: dict[int, memoryview] = {}
        text, self._binary_chunk = self._split(files.read_bytes(self.path))
        self.json = self._parse(files.decode(text).rstrip("\0"))
        self._accessors = self.json.get("accessors", [])
        self._views: dict[int, tuple[memoryview, int]] = {}
        for extension in self.json.get("extensionsRequired", []):
            if extension not in _EXTENSIONS:
                raise self.lacks(extension)

    def fault(self, cause: str) -> SwordplayError:
        return SwordplayError(f"{self.path}: {cause}")

    def damaged(self, cause: str) -> SwordplayError:
        return self.fault(f"{cause}; the file is damaged, so export or download it again")

    def lacks(self, extension: str) -> SwordplayError:
        how = _RE_EXPORT.get(extension, "without that extension")
        return self.fault(f"it needs the extension {extension}, which swordplay lacks; re-export it {how}")

    def notice(self, message: str, *, loud: bool = False) -> None:
        if message not in self.notices[-50:]:
            self.notices.append(message)
            if loud:
                warn(f"{self.path}: {message}")

    def pick(self, items: Sequence[_Item] | None, index: int, what: str) -> _Item:
        if items is None or not 0 <= index < len(items):
            raise self.damaged(f"it refers to {what} {index}, but has only {len(items or ())}")
        return items[index]

    def spend(self, numbers: int) -> None:
        """Count numbers before they are allocated, so that a small file cannot ask for all memory."""
        self._numbers += numbers
        if self._numbers > MAX_NUMBERS:
            raise self.fault(f"its meshes and clips pass the limit of {MAX_NUMBERS:,} numbers; simplify it")

    def floats(self, index: int, what: str, *widths: int) -> Floats2:
        values = self.unchecked_floats(index, what, *widths)
        self.check_finite(values, f"accessor {index} ({what})")
        return values

    def unchecked_floats(self, index: int, what: str, *widths: int) -> Floats2:
        """For callers that check many small arrays at once, which is much quicker."""
        values = self._array(index, what, widths)
        if values.dtype.kind == "f":
            return values
        if self._accessors[index].get("normalized") or what == "colours":
            return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1), np.float32)
        return values.astype(np.float32)

    def check_finite(self, values: NDArray[np.floating[Any]], what: str) -> None:
        if not (np.abs(values) <= schema.LARGEST_NUMBER).all():
            raise self.damaged(f"{what} holds NaN, infinite or huge numbers")

    def integers(self, index: int, what: str, width: int) -> Ints2:
        values = self._array(index, what, (width,))
        if values.dtype.kind == "f":
            self.check_finite(values, f"accessor {index} ({what})")
        return np.clip(values.astype(np.int64), -1, 2**31 - 1).astype(np.int32)

    def view(self, index: int) -> tuple[memoryview, int]:
        """A buffer view's bytes, and its stride or 0."""
        if index not in self._views:
            view = self.pick(self.json.get("bufferViews"), index, "buffer view")
            buffer = self._buffer(view["buffer"])
            start = view.get("byteOffset", 0)
            if (end := start + view["byteLength"]) > len(buffer):
                name = self.json["buffers"][view["buffer"]].get("uri", "data:")
                label = view["buffer"] if name.startswith("data:") else repr(name)
                raise self.damaged(f"buffer {label} is truncated: it has {len(buffer):,} of {end:,} bytes")
            self._views[index] = buffer[start:end], view.get("byteStride", 0)
        return self._views[index]

    def fetch(self, uri: str) -> bytes:
        """Embedded data or a file beside this one, but never a URL or a network share."""
        if uri[:5].lower() == "data:":
            try:
                encoded = unquote(uri.partition(",")[2])
                return base64.urlsafe_b64decode(encoded + "==")
            except ValueError as error:
                raise SwordplayError(f"its embedded data is not valid base64 ({error})") from error
        if _URL.match(uri) or _URL.match(unquote(uri)):
            raise SwordplayError(
                f"{uri!r:.100} is a URL, which swordplay never opens; put the file beside it"
            )
        try:
            path = files.locate(self._beside(unquote(uri)))
        except SwordplayError:
            if "%" not in uri:
                raise
            path = files.locate(self._beside(uri))  # some exporters do not escape a per cent sign
        self.files.append(path)
        data = files.read_bytes(path)
        self.spend(len(data) // 16)
        return data

    def _beside(self, name: str) -> Path:
        written = PureWindowsPath(name)  # reads both kinds of slash
        return self.path.parent / (written.name if written.anchor else written.as_posix())

    def _split(self, data: bytes) -> tuple[bytes, bytearray | None]:
        if not data.startswith(b"glTF"):
            return data, None
        if len(data) < _HEADER.size + _CHUNK.size:
            raise self.damaged(f"it is truncated after {len(data)} bytes")
        _, version, length = _HEADER.unpack_from(data)
        if version != 2:
            raise self.fault(f"this is glTF version {version}; re-export it as glTF 2.0")
        if length > len(data):
            raise self.damaged(f"it is truncated: it has {len(data):,} of {length:,} bytes")
        chunks: dict[bytes, memoryview] = {}
        start = _HEADER.size
        while start + _CHUNK.size <= length and len(chunks) < 2:
            size, kind = _CHUNK.unpack_from(data, start)
            start += _CHUNK.size + size
            if start > len(data) or kind in chunks:
                raise self.damaged("one of its chunks is truncated or repeated")
            chunks[kind] = memoryview(data)[start - size : start]
        if b"JSON" not in chunks:
            raise self.damaged("it has no JSON chunk")
        return bytes(chunks[b"JSON"]), bytearray(chunks[b"BIN\0"]) if b"BIN\0" in chunks else None

    def _parse(self, text: str) -> schema.Root:
        if not text.lstrip().startswith("{"):
            if self.path.suffix.lower() in _OTHER_FORMATS:
                raise self.fault("this is not a glTF; open it in Blender and export it as glTF 2.0 (.glb)")
            raise self.fault("this is not a glTF file" if text.strip() else "the file is empty")
        if text.count("{") + text.count("[") > MAX_JSON_OBJECTS:
            raise self.fault(f"its JSON passes the limit of {MAX_JSON_OBJECTS:,} objects; simplify it")
        try:
            root = schema.validator().validate_json(text)
        except ValidationError as error:
            raise self._explain(error, text) from None
        if not str(version := root["asset"]["version"]).startswith("2"):
            raise self.fault(f"this is glTF version {version}; re-export it as glTF 2.0")
        return root

    def _explain(self, error: ValidationError, text: str) -> SwordplayError:
        first = error.errors(include_input=False, include_url=False)[0]
        if first["type"] == "json_invalid":
            state = "truncated" if "EOF" in first["msg"] else "not valid"
            return self.damaged(f"its JSON is {state} ({first['msg'].removeprefix('Invalid JSON: ')})")
        if re.search(r'"version"\s*:\s*"1\.', text):
            return self.fault("this is glTF version 1; re-export it as glTF 2.0")
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        return self.fault(f"not valid glTF 2.0: {place[1:]:.100}: {first['msg'].lower()}; export it again")

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.pick(self.json.get("buffers"), index, "buffer").get("uri")
            try:
                # A bytearray, since kernels refuse arrays that cannot be written.
                data = self._binary_chunk if uri is None else bytearray(self.fetch(uri))
            except SwordplayError as error:
                raise self.fault(f"buffer {index} is missing: {error}") from error
            if data is None:
                raise self.damaged(f"buffer {index} is missing: it has neither a file nor a binary chunk")
            self._buffers[index] = memoryview(data)
        return self._buffers[index]

    def _array(self, index: int, what: str, widths: tuple[int, ...]) -> NDArray[Any]:
        accessor = self.pick(self._accessors, index, "accessor")
        shape = accessor["count"], _WIDTHS[accessor["type"]]
        if shape[1] not in widths:
            raise self.damaged(f"accessor {index} ({what}) has the wrong type, {accessor['type']}")
        self.spend(shape[0] * shape[1])
        component = _COMPONENTS[accessor["componentType"]]
        if "bufferView" in accessor:
            values = self._read(
                index, accessor["bufferView"], accessor.get("byteOffset", 0), component, shape
            )
        else:
            values = np.zeros(shape, component)
        return self._with_sparse(index, values, accessor["sparse"]) if "sparse" in accessor else values

    def _with_sparse(self, index: int, values: NDArray[Any], sparse: schema.Sparse) -> NDArray[Any]:
        def part(where: schema.SparsePart, component: np.dtype[Any], width: int) -> NDArray[Any]:
            self.spend(sparse["count"] * width)
            shape = sparse["count"], width
            return self._read(index, where["bufferView"], where.get("byteOffset", 0), component, shape)

        rows = part(sparse["indices"], _COMPONENTS[sparse["indices"].get("componentType", 5125)], 1)[:, 0]
        if (rows >= len(values)).any():
            raise self.damaged(f"sparse accessor {index} replaces an element that it does not have")
        values = values.copy()
        values[rows] = part(sparse["values"], values.dtype, values.shape[1])
        return values

    def _read(
        self, index: int, view: int, offset: int, component: np.dtype[Any], shape: tuple[int, int]
    ) -> NDArray[Any]:
        data, stride = self.view(view)
        size = component.itemsize
        packed = size * shape[1]
        stride = stride or packed
        if shape[0] == 0:
            return np.zeros(shape, component)
        if stride < packed or offset + stride * (shape[0] - 1) + packed > len(data):
            raise self.damaged(f"accessor {index} runs past the end of buffer view {view}")
        values: NDArray[Any] = np.ndarray(shape, component, data, offset, (stride, size))
        return values if values.flags.carray else values.copy()
