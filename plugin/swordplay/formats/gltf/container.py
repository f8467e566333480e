"""Opening a glTF: the container, its JSON, and the files that it names."""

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
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats.gltf import schema
from swordplay.formats.model import LARGEST_NUMBER

MAX_NUMBERS = 200_000_000  # read or made from one file, however often it reuses its data
MAX_JSON_OBJECTS = 4_000_000

_Item = TypeVar("_Item")

_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_URL = re.compile(r"\s*([A-Za-z][\w+.-]+:|[/\\]{2})")
_EXTENSIONS = {
    "EXT_mesh_gpu_instancing", "EXT_texture_webp", "KHR_lights_punctual", "KHR_materials_unlit", "VRM",
    "KHR_materials_pbrSpecularGlossiness", "KHR_mesh_quantization", "KHR_texture_transform", "VRMC_vrm",
    "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_texture_basisu",
}  # fmt: skip
_OTHER_FORMATS = (".blend", ".dae", ".obj", ".usdz", ".nif", ".zip")


class GltfFile:
    """A glTF whose JSON has the right shape. Every index goes through a check here."""

    def __init__(self, file: files.File) -> None:
        self.path = files.locate(file)
        self.files = [self.path]
        self.notices: list[str] = []
        self._numbers = 0
        text, self.binary_chunk = self._split(files.read_bytes(self.path))
        self.json = self._parse(files.decode(text).rstrip("\0"))
        for extension in self.json.get("extensionsRequired", []):
            if extension not in _EXTENSIONS:
                raise self.fault(
                    f"it needs {extension}, which swordplay lacks; re-export it without that extension"
                )

    def fault(self, cause: str) -> SwordplayError:
        return SwordplayError(f"{self.path}: {cause}")

    def damaged(self, cause: str) -> SwordplayError:
        return self.fault(f"{cause}; the file is damaged, so export or download it again")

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

    def check_finite(self, values: NDArray[np.floating[Any]], what: str) -> None:
        if not (np.abs(values) <= LARGEST_NUMBER).all():
            raise self.damaged(f"{what} holds NaN, infinite or huge numbers")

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
