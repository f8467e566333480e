"""The glTF 2.0 specification's formulas, one value at a time. It shares no code with the plugin.

Matrices here act on columns, as in the specification.
"""

import base64
import json
import struct
from functools import cache
from urllib.parse import unquote

import numpy as np

_FORMATS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
_LARGEST = {"b": 127, "B": 255, "h": 32767, "H": 65535}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def z_up(points):
    return np.asarray(points)[:, (0, 2, 1)] * (1, -1, 1)


class Oracle:
    def __init__(self, path):
        data, chunk = path.read_bytes(), None
        if data.startswith(b"glTF"):
            (length,) = struct.unpack_from("<I", data, 12)
            data, chunk = data[20 : 20 + length], data[28 + length :]
        self.json = json.loads(data)
        self.buffers = [_fetch(path, buffer.get("uri")) or chunk for buffer in self.json["buffers"]]
        self.nodes = self.json["nodes"]
        self.parents = {
            child: index for index, node in enumerate(self.nodes) for child in node.get("children", [])
        }
        self.joints = list(
            dict.fromkeys(joint for skin in self.json.get("skins", []) for joint in skin["joints"])
        )
        self.accessor = cache(self._accessor)

    def duration(self, clip):
        return max(self.accessor(each["input"]).max() for each in self.json["animations"][clip]["samplers"])

    def joint_positions(self, clip, time):
        world = self.world(clip, time)
        return z_up([world(joint)[:3, 3] for joint in self.joints])

    def corners(self, clip, time):
        """Every triangle's corners, by the index of the node that carries it."""
        world = self.world(clip, time)
        return {
            index: np.concatenate(
                [
                    self._corners(index, primitive, world)
                    for primitive in self.json["meshes"][node["mesh"]]["primitives"]
                ]
            )
            for index, node in enumerate(self.nodes)
            if "mesh" in node
        }

    def world(self, clip, time):
        """A function from a node to its global matrix."""
        posed = [dict(node) for node in self.nodes]
        animation = {"channels": []} if clip is None else self.json["animations"][clip]
        for channel in animation["channels"]:
            target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
            if target["path"] != "weights":
                posed[target["node"]][target["path"]] = self._sample(sampler, target["path"], time)

        @cache
        def matrix(node):
            local = _local(posed[node])
            return matrix(self.parents[node]) @ local if node in self.parents else local

        return matrix

    def _corners(self, index, primitive, world):
        attributes, node = primitive["attributes"], self.nodes[index]
        points = np.pad(self.accessor(attributes["POSITION"]), ((0, 0), (0, 1)), constant_values=1)
        if "skin" in node:
            skin = self.json["skins"][node["skin"]]
            palette = np.array([world(joint) for joint in skin["joints"]])
            if "inverseBindMatrices" in skin:
                palette = palette @ self.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(
                    0, 2, 1
                )
            sets = [number for number in (0, 1) if f"JOINTS_{number}" in attributes]
            joints, weights = (
                np.hstack([self.accessor(attributes[f"{name}_{number}"]) for number in sets])
                for name in ("JOINTS", "WEIGHTS")
            )
            weights = weights / weights.sum(axis=1, keepdims=True)
            points = np.einsum("vk,vkij,vj->vi", weights, palette[joints.astype(int)], points)
        else:
            points = points @ world(index).T
        order = (
            self.accessor(primitive["indices"])[:, 0].astype(int) if "indices" in primitive else slice(None)
        )
        return z_up(points[order])

    def _sample(self, sampler, path, time):
        times, values = self.accessor(sampler["input"])[:, 0], self.accessor(sampler["output"])
        interpolation = sampler.get("interpolation", "LINEAR")
        if interpolation == "CUBICSPLINE":
            arriving, values, leaving = values[0::3], values[1::3], values[2::3]
        if time <= times[0] or time >= times[-1]:
            return values[0 if time <= times[0] else -1]
        k = int(np.flatnonzero(times <= time)[-1])
        span = times[k + 1] - times[k]
        t, a, b = (time - times[k]) / span, values[k], values[k + 1]
        if interpolation == "STEP":
            return a
        if interpolation == "CUBICSPLINE":
            ends = (2 * t**3 - 3 * t**2 + 1) * a + (-2 * t**3 + 3 * t**2) * b
            return ends + span * ((t**3 - 2 * t**2 + t) * leaving[k] + (t**3 - t**2) * arriving[k + 1])
        if path != "rotation":
            return (1 - t) * a + t * b
        sign, angle = np.copysign(1, a @ b), np.arccos(min(abs(a @ b), 1))
        if angle < 1e-6:
            return a
        return (np.sin(angle * (1 - t)) * a + sign * np.sin(angle * t) * b) / np.sin(angle)

    def _accessor(self, index):
        accessor = self.json["accessors"][index]
        letter, width = _FORMATS[accessor["componentType"]], _WIDTHS[accessor["type"]]
        values = np.zeros((accessor["count"], width))
        if "bufferView" in accessor:
            values[:] = self._rows(accessor, letter, width, accessor["count"])
        if sparse := accessor.get("sparse"):
            rows = self._rows(
                sparse["indices"], _FORMATS[sparse["indices"]["componentType"]], 1, sparse["count"]
            )
            values[np.ravel(rows)] = self._rows(sparse["values"], letter, width, sparse["count"])
        return np.maximum(values / _LARGEST[letter], -1) if accessor.get("normalized") else values

    def _rows(self, source, letter, width, count):
        view, row = self.json["bufferViews"][source["bufferView"]], struct.Struct(f"<{width}{letter}")
        start, stride = (
            view.get("byteOffset", 0) + source.get("byteOffset", 0),
            view.get("byteStride", row.size),
        )
        return [
            row.unpack_from(self.buffers[view["buffer"]], start + stride * index) for index in range(count)
        ]


def _fetch(path, uri):
    if uri and uri.startswith("data:"):
        return base64.b64decode(uri.partition(",")[2])
    return uri and (path.parent / unquote(uri)).read_bytes()


def _local(node):
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    *axis, w = np.array(node.get("rotation", (0, 0, 0, 1))) / np.linalg.norm(node.get("rotation", 1))
    cross = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", (1, 1, 1))
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix
