"""Fuzzes the navmesh reader: `python tools/fuzz/navmesh.py -max_total_time=60`, with atheris.

The checksum would turn away every random change, so inputs alter a good file's contents and seal them
again. A file must be refused with a `SwordplayError`, or else answer queries. With
SWORDPLAY_KERNELS=interpreted, every index that the kernels use is checked too.
"""

import json
import sys
from pathlib import Path
from random import Random

import atheris
import numpy as np

sys.path.pop(0)  # this folder, whose gltf.py would hide panda3d-gltf
with atheris.instrument_imports(include=["swordplay.nav.io"]):
    from swordplay import KERNELS, SwordplayError
    from swordplay.nav.io import envelope
    from swordplay.nav.io.storage import from_bytes, to_bytes

TESTS = Path(__file__).parents[2] / "tests"
SEEDS = [
    (TESTS / name).read_bytes() for name in ("released/files/yard-1.navmesh", "released/files/yard-2.navmesh")
]
NUMBERS = [0, 1, 2, 3, -1, -2, 32, 255, 2**15, 2**31 - 1, -(2**31), 0.005, 50, 1e6, 1e308, np.nan, np.inf]
VALUES = [*NUMBERS[:-2], None, True, 10**400, "", "gate", "water", "\ud800", [], {}, [0, 0, 0], [[]]]
FOCUS = {"x": 0, "y": 0, "radius": 5}


def places(value):
    """Each (container, key) in a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def alter_array(array, choices):
    place = choices.ConsumeIntInRange(0, array.size - 1)
    nudged = float(array.flat[place]) + choices.ConsumeIntInRange(-3, 3)
    with np.errstate(all="ignore"):
        array.flat[place] = np.float64(
            nudged if choices.ConsumeBool() else choices.PickValueInList(NUMBERS)
        ).astype(array.dtype)


def altered(choices):
    fields, arrays = envelope.unpack(choices.PickValueInList(SEEDS))
    for _ in range(choices.ConsumeIntInRange(1, 4)):
        if choices.ConsumeIntInRange(0, 4):
            alter_array(choices.PickValueInList(list(arrays.values())), choices)
        else:
            container, key = choices.PickValueInList(list(places(fields)))
            container[key] = json.loads(json.dumps(choices.PickValueInList([*VALUES, FOCUS])))
    contents = bytearray(envelope.unseal(envelope.pack(fields, arrays)))
    if choices.ConsumeIntInRange(0, 9) == 9:
        contents[choices.ConsumeIntInRange(0, contents.index(b"\n"))] = choices.ConsumeUInt(1)
    return envelope.seal(bytes(contents))


def query(mesh):
    rng = Random(0)
    ends = [mesh.random_point(rng) for _ in range(4)] + [(0, -8, 0), (-3, 5, 3)]
    for start, goal in zip(ends, ends[::-1], strict=True):
        assert np.isfinite(mesh.find_path(start, goal, speeds={"water": 0}).points).all()
        assert np.isfinite(mesh.find_path(start, goal, exact=True).points).all()
        assert np.isfinite(mesh.move_along_surface(start, goal)).all()
        mesh.raycast(start, goal)
        mesh.sight.cast(start, goal)
        if mesh.sight.floors is not None:
            mesh.sight.floors.surface_below(start[0], start[1], 10, -10)


def test_one_input(data):
    try:
        mesh = from_bytes(altered(atheris.FuzzedDataProvider(data)), "fuzzed")
        to_bytes(mesh)
        query(mesh)
        if KERNELS == "compiled":  # uncompiled, one rebake would take seconds
            mesh.set_door("gate", open=True)
            mesh.update()
            query(mesh)
    except SwordplayError:
        pass


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-len_control=0", "-max_len=40"], test_one_input)
    atheris.Fuzz()
