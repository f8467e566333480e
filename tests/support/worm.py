"""A generated character: an upright square tube on a chain of joints, with a clip that bends it."""

import base64
import json
from pathlib import Path

import numpy as np

HEIGHT, WIDTH = 2.0, 0.15
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def write_worm(folder, *, joints=8, influences=4, scale=1.0, material=None, image=None):
    """Its clip "bend" curls it by 120° in a second, and "stretch" throws its upper half 6 m along +X."""
    file = {"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": []}

    def accessor(values, dtype=np.float32):
        rows = np.asarray(values, dtype).reshape(len(values), -1)
        number = len(file["accessors"])
        file["buffers"].append({"byteLength": rows.nbytes, "uri": _uri(rows.tobytes())})
        file["bufferViews"].append({"buffer": number, "byteLength": rows.nbytes})
        entry = {"bufferView": number, "count": len(rows), "type": _TYPES[rows.shape[1]]}
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        file["accessors"].append(entry | limits | {"componentType": 5126 if dtype is np.float32 else 5123})
        return number

    def clip(name, nodes, path, values):
        sampler = {"input": accessor([0, 1]), "output": accessor(values)}
        channels = [{"sampler": 0, "target": {"node": node, "path": path}} for node in nodes]
        return {"name": name, "samplers": [sampler], "channels": channels}

    step = HEIGHT / joints / scale
    binds = np.tile(np.diag([1 / scale] * 3 + [1]), (joints, 1, 1))
    binds[:, 3, 1] = -step * np.arange(joints)
    chain = [
        {"name": f"j{at}", "translation": [0, step * (at > 0), 0], "children": [at + 1]}
        for at in range(joints)
    ]
    del chain[-1]["children"]
    armature = {"name": "armature", "scale": [scale] * 3, "children": [0]}
    columns, triangles = _tube(joints, influences)
    attributes = {
        name: accessor(rows, np.uint16 if "JOINTS" in name else np.float32) for name, rows in columns.items()
    }
    half = np.radians(120) / joints / 2
    file |= {
        "nodes": [*chain, armature, {"name": "worm", "mesh": 0, "skin": 0}],
        "scenes": [{"nodes": [joints, joints + 1]}],
        "skins": [{"joints": list(range(joints)), "inverseBindMatrices": accessor(binds)}],
        "materials": [
            material or {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2, 0, 1], "metallicFactor": 0}}
        ],
        "meshes": [
            {
                "primitives": [
                    {"attributes": attributes, "indices": accessor(triangles, np.uint16), "material": 0}
                ]
            }
        ],
        "animations": [
            clip("bend", range(joints), "rotation", [[0, 0, 0, 1], [0, 0, np.sin(half), np.cos(half)]]),
            clip("stretch", [joints // 2], "translation", [[0, step, 0], [6 / scale, step, 0]]),
        ],
    }
    if image is not None:
        file |= {"images": [{"name": "skin", "uri": _uri(image)}], "textures": [{"source": 0}]}
    path = Path(folder, f"worm-{joints}-{influences}.gltf")
    path.write_text(json.dumps(file))
    return path


def _tube(joints, influences):
    rings = np.arange(joints + 1).repeat(4)
    sides = np.tile([[1, 0, 0], [0, 0, -1], [-1, 0, 0], [0, 0, 1]], (joints + 1, 1))
    columns = {
        "POSITION": WIDTH * sides + np.outer(rings, [0, HEIGHT / joints, 0]),
        "NORMAL": sides,
        "TEXCOORD_0": np.column_stack([np.full(len(rings), 0.5), 1 - rings / joints]),
    }
    for first in range(0, influences, 4):
        columns[f"JOINTS_{first // 4}"] = (rings[:, None] - 1 - first - np.arange(4)) % joints
        columns[f"WEIGHTS_{first // 4}"] = np.where(rings[:, None] > first + np.arange(4), 1.0, 0.0)
    columns["JOINTS_0"][:4, 0], columns["WEIGHTS_0"][:4, 0] = 0, 1
    corner = np.arange(4 * joints)
    beside = corner - corner % 4 + (corner + 1) % 4
    return columns, np.column_stack([corner, beside, beside + 4, corner, beside + 4, corner + 4]).ravel()


def _uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()
