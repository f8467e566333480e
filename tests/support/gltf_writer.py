"""Writing glTF files for tests, in each of the ways that the specification allows."""

import base64
import json
import struct
from urllib.parse import quote

import numpy as np

_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.binary = bytearray()

    @classmethod
    def from_glb(cls, path):
        data, gltf = path.read_bytes(), cls()
        (length,) = struct.unpack_from("<I", data, 12)
        gltf.json, gltf.binary = json.loads(data[20 : 20 + length]), bytearray(data[28 + length :])
        return gltf

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def node(self, parent=None, **fields):
        index = self.add("nodes", {key: np.asarray(value).tolist() for key, value in fields.items()})
        if parent is None:
            self.json["scenes"][0]["nodes"].append(index)
        else:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def wrap(self, **fields):
        """Put one new node above everything."""
        roots, self.json["scenes"][0]["nodes"] = self.json["scenes"][0]["nodes"], []
        return self.node(children=roots, **fields)

    def view(self, data, **fields):
        self.binary += bytes(-len(self.binary) % 4)
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        self.binary += data
        return self.add("bufferViews", view)

    def accessor(self, values, dtype="float32", *, normalized=False, layout="packed"):
        rows = np.asarray(values, float).reshape(len(values), -1)
        rows = (np.round(rows * np.iinfo(dtype).max) if normalized else rows).astype(dtype)
        accessor = {"componentType": _COMPONENTS[dtype], "count": len(rows), "type": _TYPES[rows.shape[1]]}
        if normalized:
            accessor["normalized"] = True
        if layout == "packed":
            accessor["bufferView"] = self.view(rows.tobytes())
        elif layout == "strided":
            stride = 8 + rows[0].nbytes + -rows[0].nbytes % 4
            data = b"".join((b"\xee" * 4 + row.tobytes()).ljust(stride, b"\xee") for row in rows)
            accessor |= {"bufferView": self.view(data, byteStride=stride), "byteOffset": 4}
        else:
            accessor |= self._sparse(rows, with_base=layout == "sparse")
        return self.add("accessors", accessor)

    def _sparse(self, rows, with_base):
        replaced = np.arange(0, len(rows), 2 if with_base else 1, dtype=np.uint16)
        base = rows.copy()
        base[replaced] = 0
        indices = {"bufferView": self.view(replaced.tobytes()), "componentType": 5123}
        values = {"bufferView": self.view(rows[replaced].tobytes())}
        sparse = {"sparse": {"count": len(replaced), "indices": indices, "values": values}}
        return sparse | {"bufferView": self.view(base.tobytes())} if with_base else sparse

    def mesh(self, attributes, **primitive):
        return self.add("meshes", {"primitives": [{"attributes": attributes, **primitive}]})

    def clip(self, name, *channels, **fields):
        """Each channel is (node, path, times, values), and may go on with its interpolation."""
        animation = {"channels": [], "samplers": [], **({"name": name} if name else {}), **fields}
        for index, (node, path, times, values, *interpolation) in enumerate(channels):
            output = values if isinstance(values, int) else self.accessor(values)
            sampler = {"input": self.accessor(times), "output": output}
            animation["samplers"].append(sampler | dict(zip(["interpolation"], interpolation, strict=False)))
            animation["channels"].append({"sampler": index, "target": {"node": node, "path": path}})
        return self.add("animations", animation)

    def save(self, path, *, embedded=False):
        buffer = {"byteLength": len(self.binary)}
        if path.suffix != ".gltf":
            text = json.dumps(self.json | {"buffers": [buffer]}).encode()
            chunks = _chunk(text, b"JSON", b" ") + _chunk(bytes(self.binary), b"BIN\0", b"\0")
            path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
            return path
        if embedded:
            buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        else:
            path.with_suffix(".bin").write_bytes(self.binary)
            buffer["uri"] = quote(path.with_suffix(".bin").name)
        path.write_text(json.dumps(self.json | {"buffers": [buffer]}), "utf-8")
        return path


def _chunk(data, kind, padding):
    data += padding * (-len(data) % 4)
    return struct.pack("<I4s", len(data), kind) + data
