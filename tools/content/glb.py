"""Writes shapes, skeletons and clips as binary glTF, which is Y up."""

import json
import struct

import numpy as np

from content.clips import FPS
from content.palette import MATERIALS
from content.shapes import weights
from content.skeleton import Posture
from content.space import quaternion, turn

Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
ABOUT_FACE = turn(180).round()  # a glTF character faces +Z, which is our -Y
COMPONENTS = {"uint8": 5121, "uint16": 5123, "float32": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963


def static_model(shapes, tags=None):
    """A node for each named shape. `tags` gives some of them a `nav` extra."""
    document = _Document()
    for name, shape in shapes.items():
        extras = {"extras": {"nav": tags[name]}} if name in (tags or {}) else {}
        document.append("nodes", {"name": name, "mesh": document.mesh(name, shape, Y_UP), **extras})
    return document.pack(roots=range(len(shapes)))


def character_model(name, shape, joints, solve, clips):
    """`solve` turns one pose of a clip into a Posture."""
    document, names, rest = _Document(), list(joints), Posture(joints)
    for joint in names:
        translation, rotation = _local(rest, joint)
        node = {"name": joint, "translation": _rounded(translation), "rotation": _rounded(rotation)}
        children = [index for index, child in enumerate(names) if joints[child].parent == joint]
        document.append("nodes", node | ({"children": children} if children else {}))
    binds = document.accessor([_inverse_bind(joint) for joint in joints.values()])
    skin = document.append("skins", {"joints": list(range(len(names))), "inverseBindMatrices": binds})
    mesh = document.mesh(name, shape, Y_UP @ ABOUT_FACE, names)
    body = document.append("nodes", {"name": name, "mesh": mesh, "skin": skin})
    for role, clip in clips.items():
        document.animation(role, clip, [solve(pose) for pose in clip.poses], rest, names)
    return document.pack(roots=[0, body])


class _Document:
    def __init__(self):
        self._json = {"asset": {"version": "2.0", "generator": "swordplay tools/make_content.py"}}
        self._binary = bytearray()
        self._accessors = {}
        self._materials = {}

    def append(self, table, entry):
        self._json.setdefault(table, []).append(entry)
        return len(self._json[table]) - 1

    def accessor(self, values, dtype="float32", *, target=None, bounds=False, **extra):
        # Rounding hides the last bits, which differ between machines; adding 0 clears a minus zero.
        values = (np.round(np.array(values, float), 6) + 0).astype(dtype).reshape(len(values), -1)
        key = (values.tobytes(), values.shape, dtype, target)
        if key not in self._accessors:
            view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": values.nbytes}
            self._binary += _padded(values.tobytes(), b"\0")
            if bounds:
                extra |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
            entry = {
                "bufferView": self.append("bufferViews", view | ({"target": target} if target else {})),
                "componentType": COMPONENTS[dtype],
                "count": len(values),
                "type": TYPES[values.shape[1]],
            }
            self._accessors[key] = self.append("accessors", entry | extra)
        return self._accessors[key]

    def mesh(self, name, shape, axes, joint_names=None):
        primitives = [
            self._primitive(material, faces, axes, joint_names) for material, faces in shape.faces.items()
        ]
        return self.append("meshes", {"name": name, "primitives": primitives})

    def animation(self, name, clip, postures, rest, joint_names):
        times = self.accessor(np.arange(len(postures)) / FPS, bounds=True)
        samplers, channels = [], []
        for node, joint in enumerate(joint_names):
            translations, rotations = zip(*(_local(posture, joint) for posture in postures), strict=True)
            tracks = {"translation": translations, "rotation": _unflipped(rotations)}
            for (path, values), at_rest in zip(tracks.items(), _local(rest, joint), strict=True):
                if not np.allclose(values, at_rest, atol=1e-5):
                    channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
                    samplers.append({"input": times, "output": self.accessor(values)})
        entry = {"name": name, "samplers": samplers, "channels": channels}
        if clip.markers:
            markers = [{"name": key, "time": round(frame / FPS, 6)} for key, frame in clip.markers]
            entry["extras"] = {"markers": markers}
        self.append("animations", entry)

    def pack(self, roots):
        self._json["scene"] = self.append("scenes", {"nodes": list(roots)})
        self.append("buffers", {"byteLength": len(self._binary)})
        text = _padded(json.dumps(self._json, separators=(",", ":")).encode(), b" ")
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self._binary), b"BIN\0") + self._binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _primitive(self, material, faces, axes, joint_names):
        if material not in self._materials:
            self._materials[material] = self.append("materials", {"name": material, **MATERIALS[material]})
        sizes = [len(face.points) for face in faces]
        starts = np.cumsum([0, *sizes[:-1]])
        fans = [
            (start, start + corner, start + corner + 1)
            for start, size in zip(starts, sizes, strict=True)
            for corner in range(1, size - 1)
        ]
        positions = np.concatenate([face.points for face in faces]) @ axes.T
        normals = np.repeat([face.normal for face in faces], sizes, axis=0) @ axes.T
        attributes = {
            "POSITION": self.accessor(positions, target=VERTICES, bounds=True),
            "NORMAL": self.accessor(normals, target=VERTICES),
            "COLOR_0": self.accessor(np.concatenate([face.colors for face in faces]), target=VERTICES),
        }
        if joint_names:
            attributes |= self._skinning([bones for face in faces for bones in face.bones], joint_names)
        indices = self.accessor(np.ravel(fans), "uint16", target=INDICES)
        return {"attributes": attributes, "indices": indices, "material": self._materials[material]}

    def _skinning(self, corners, joint_names):
        joints, amounts = np.zeros((2, len(corners), 4))
        for corner, bones in enumerate(corners):
            for column, (name, weight) in enumerate(weights(bones).items()):
                joints[corner, column], amounts[corner, column] = joint_names.index(name), weight
        return {
            "JOINTS_0": self.accessor(joints, "uint8", target=VERTICES),
            "WEIGHTS_0": self.accessor(amounts, target=VERTICES),
        }


def _local(posture, joint):
    translation, rotation = posture.local(joint)
    if joint == "root":
        translation, rotation = ABOUT_FACE @ translation, ABOUT_FACE @ rotation
    return Y_UP @ translation, quaternion(Y_UP @ rotation @ Y_UP.T)


def _inverse_bind(joint):
    bind = np.eye(4)
    bind[:3, :3] = Y_UP @ ABOUT_FACE @ joint.rotation @ Y_UP.T
    bind[:3, 3] = Y_UP @ ABOUT_FACE @ joint.position
    return np.linalg.inv(bind).T.ravel()


def _unflipped(quaternions):
    """The same rotations, each on its predecessor's side of the sphere, for players that do not check."""
    quaternions = np.array(quaternions)
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=1) < 0, -1, 1)
    return quaternions * np.cumprod([1, *flips])[:, None]


def _rounded(values):
    return (np.round(values, 7) + 0).tolist()


def _padded(data, filler):
    return data + filler * (-len(data) % 4)
