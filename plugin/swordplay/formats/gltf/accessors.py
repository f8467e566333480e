"""A glTF's buffers and the arrays in them, whether plain, sparse or compressed."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swordplay.core.arrays import Floats2, Ints2
from swordplay.core.errors import SwordplayError
from swordplay.formats import decoders, isolation
from swordplay.formats.gltf import schema
from swordplay.formats.gltf.container import GltfFile

_COMPONENTS: dict[int, np.dtype[Any]] = {
    code: np.dtype(name)
    for code, name in {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}.items()
}
_FLOAT = 5126
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class Accessors:
    """Every array of a file is read through here, and checked against its buffer."""

    def __init__(self, gltf: GltfFile) -> None:
        self._gltf = gltf
        self._accessors = gltf.json.get("accessors", [])
        self._buffers: dict[int, bytearray] = {}
        self._views: dict[int, tuple[memoryview, int]] = {}

    def floats(self, index: int, what: str, *widths: int) -> Floats2:
        values = self.unchecked_floats(index, what, *widths)
        self._gltf.check_finite(values, f"accessor {index} ({what})")
        return values

    def unchecked_floats(self, index: int, what: str, *widths: int) -> Floats2:
        """For callers that check many small arrays at once, which is much quicker."""
        if (plain := self._plain_floats(index, widths[0])) is not None:
            return plain
        values = self._array(index, what, widths)
        if values.dtype.kind == "f":
            return values
        if self._accessors[index].get("normalized") or what == "colours":
            return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1), np.float32)
        return values.astype(np.float32)

    def integers(self, index: int, what: str, width: int) -> Ints2:
        values = self._array(index, what, (width,))
        if values.dtype.kind == "f":
            self._gltf.check_finite(values, f"accessor {index} ({what})")
        return np.clip(values.astype(np.int64), -1, 2**31 - 1).astype(np.int32)

    def view(self, index: int) -> tuple[memoryview, int]:
        """A buffer view's bytes, and its stride or 0."""
        if index not in self._views:
            view = self._gltf.pick(self._gltf.json.get("bufferViews"), index, "buffer view")
            if _meshopt_of(view):
                self._decode_meshopt()
            else:
                self._views[index] = self._slice(view), view.get("byteStride", 0)
        return self._views[index]

    def _slice(self, view: schema.BufferView | schema.Meshopt) -> memoryview:
        buffer, start = self._buffer(view["buffer"]), view.get("byteOffset", 0)
        if (end := start + view["byteLength"]) > len(buffer):
            name = self._gltf.json["buffers"][view["buffer"]].get("uri", "data:")
            label = view["buffer"] if name.startswith("data:") else repr(name)
            raise self._gltf.damaged(f"buffer {label} is truncated: it has {len(buffer):,} of {end:,} bytes")
        return memoryview(buffer)[start:end]

    def _decode_meshopt(self) -> None:
        """Every compressed view at once, since each call starts a process."""
        views = self._gltf.json["bufferViews"]
        packed = {index: found for index, view in enumerate(views) if (found := _meshopt_of(view))}
        streams = []
        for each in packed.values():
            self._gltf.spend((each["count"] * each["byteStride"] + each["byteLength"]) // 4)
            how = each["count"], each["byteStride"], each["mode"], each.get("filter", "NONE")
            streams.append((bytes(self._slice(each)), *how))
        decoded = isolation.call(self._gltf.path, "meshopt", decoders.meshopt, streams)
        for index, data in zip(packed, decoded, strict=True):
            self._views[index] = memoryview(bytearray(data)), views[index].get("byteStride", 0)

    @cached_property
    def _draco(self) -> dict[int, NDArray[Any]]:
        """The values of each accessor that Draco holds."""
        primitives = [each for mesh in self._gltf.json.get("meshes", []) for each in mesh["primitives"]]
        packed = [
            (each, draco)
            for each in primitives
            if (draco := each.get("extensions", {}).get("KHR_draco_mesh_compression"))
        ]
        streams = {draco["bufferView"]: self.view(draco["bufferView"])[0] for _, draco in packed}
        if not streams:
            return {}
        self._gltf.spend(sum(map(len, streams.values())))
        results = isolation.call(
            self._gltf.path, "DracoPy", decoders.draco, list(map(bytes, streams.values()))
        )
        decoded = dict(zip(streams, results, strict=True))
        arrays = {}
        for primitive, draco in packed:
            corners, attributes = decoded[draco["bufferView"]]
            if "indices" in primitive:
                arrays[primitive["indices"]] = corners
            for name in draco["attributes"].keys() & primitive["attributes"].keys():
                if draco["attributes"][name] not in attributes:
                    raise self._gltf.damaged(f"the Draco data of a mesh lacks its {name}")
                arrays[primitive["attributes"][name]] = attributes[draco["attributes"][name]]
        return arrays

    def _buffer(self, index: int) -> bytearray:
        if index not in self._buffers:
            uri = self._gltf.pick(self._gltf.json.get("buffers"), index, "buffer").get("uri")
            try:
                # A bytearray, since kernels refuse arrays that cannot be written.
                data = self._gltf.binary_chunk if uri is None else bytearray(self._gltf.fetch(uri))
            except SwordplayError as error:
                raise self._gltf.fault(f"buffer {index} is missing: {error}") from error
            if data is None:
                raise self._gltf.damaged(
                    f"buffer {index} is missing: it has neither a file nor a binary chunk"
                )
            self._buffers[index] = data
        return self._buffers[index]

    def _plain_floats(self, index: int, width: int) -> Floats2 | None:
        """The usual accessor in a few steps, since clips have thousands. None for any other or a fault."""
        try:
            accessor = self._accessors[index]
            view = self._gltf.json["bufferViews"][accessor["bufferView"]]
            buffer = self._buffers[view["buffer"]]
        except LookupError:
            return None
        count, offset = accessor["count"], accessor.get("byteOffset", 0)
        start = view.get("byteOffset", 0)
        if (
            accessor["componentType"] != _FLOAT
            or _WIDTHS[accessor["type"]] != width
            or "sparse" in accessor
            or "byteStride" in view
            or "extensions" in view
            or (start + offset) % 4
            or not offset + 4 * count * width <= view["byteLength"] <= len(buffer) - start
        ):
            return None
        self._gltf.spend(count * width)
        return np.ndarray((count, width), _COMPONENTS[_FLOAT], buffer, start + offset)

    def _array(self, index: int, what: str, widths: tuple[int, ...]) -> NDArray[Any]:
        accessor = self._gltf.pick(self._accessors, index, "accessor")
        shape = accessor["count"], _WIDTHS[accessor["type"]]
        if shape[1] not in widths:
            raise self._gltf.damaged(f"accessor {index} ({what}) has the wrong type, {accessor['type']}")
        self._gltf.spend(shape[0] * shape[1])
        component = _COMPONENTS[accessor["componentType"]]
        if "bufferView" in accessor:
            values = self._read(
                index, accessor["bufferView"], accessor.get("byteOffset", 0), component, shape
            )
        elif index in self._draco:
            values = self._draco[index]
            if values.shape[1:] != shape[1:]:
                raise self._gltf.damaged(f"accessor {index} ({what}) does not match its Draco data")
            self._gltf.spend(values.size)
            if values.dtype.kind != "f":  # DracoPy widens integers, whose type says what 1 is
                values = values.astype(component)
        else:
            values = np.zeros(shape, component)
        return self._with_sparse(index, values, accessor["sparse"]) if "sparse" in accessor else values

    def _with_sparse(self, index: int, values: NDArray[Any], sparse: schema.Sparse) -> NDArray[Any]:
        def part(where: schema.SparsePart, component: np.dtype[Any], width: int) -> NDArray[Any]:
            self._gltf.spend(sparse["count"] * width)
            shape = sparse["count"], width
            return self._read(index, where["bufferView"], where.get("byteOffset", 0), component, shape)

        rows = part(sparse["indices"], _COMPONENTS[sparse["indices"].get("componentType", 5125)], 1)[:, 0]
        if (rows >= len(values)).any():
            raise self._gltf.damaged(f"sparse accessor {index} replaces an element that it does not have")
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
            raise self._gltf.damaged(f"accessor {index} runs past the end of buffer view {view}")
        values: NDArray[Any] = np.ndarray(shape, component, data, offset, (stride, size))
        return values if values.flags.carray else values.copy()


def _meshopt_of(view: schema.BufferView) -> schema.Meshopt | None:
    extensions = view.get("extensions")
    return (
        extensions.get("EXT_meshopt_compression", extensions.get("KHR_meshopt_compression"))
        if extensions
        else None
    )
