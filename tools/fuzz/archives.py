"""Fuzzes the readers of replays and saved games, with atheris.

    python tools/fuzz/archives.py replay -max_total_time=60
    python tools/fuzz/archives.py save -max_total_time=60

A zip's checksums would turn away nearly every random change, so most inputs alter the JSON inside it.
"""

import io
import json
import sys
import warnings
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

sys.path.pop(0)  # this folder, whose gltf.py would hide panda3d-gltf
with atheris.instrument_imports(include=["swordplay.world"]):
    from swordplay import SwordplayError, load_replay, load_world
    from swordplay.world.replay.journal import INPUTS

SEED_NAME, DOCUMENT, LOAD = {
    "replay": ("fight-2.replay", "replay.json", lambda file: load_replay(file, strict=False)),
    "save": ("fight-1.save", "game.json", load_world),
}[sys.argv.pop(1)]
SEED = Path(__file__).parents[2] / "tests/released/files" / SEED_NAME
VALUES = [
    None, True, 0, 1, -1, 2**63, 10**400, 0.5, 1e308, float("nan"), "", "red", "wolf", "\0", "../x", [], {},
    [0, 0, 0], [[0, 0, 0]], {"world": None}, {"fighter": 0}, {"fighter": 1}, {"character": 0},
    {"callback": None}, {"mapping": {}}, {"outcome": [1, "none"]}, {"weapons": {}},
    {"level": "navmesh/0.navmesh"}, *INPUTS,
]  # fmt: skip

with zipfile.ZipFile(SEED) as archive:
    ENTRIES = {name: archive.read(name) for name in archive.namelist()}


def places(value):
    """Each (container, key) in a JSON value, leaving out the long list of checksums."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        if key not in ("checksums", "weapons"):
            yield from places(value[key])


def altered(choices):
    if choices.ConsumeIntInRange(0, 7) == 0:
        data = bytearray(SEED.read_bytes())
        while choices.remaining_bytes():
            data[-choices.ConsumeIntInRange(1, 600)] = choices.ConsumeUInt(1)  # the zip's directory
        return bytes(data)
    document = json.loads(ENTRIES[DOCUMENT])
    for _ in range(choices.ConsumeIntInRange(1, 3)):
        container, key = choices.PickValueInList(list(places(document)))
        container[key] = json.loads(json.dumps(choices.PickValueInList(VALUES)))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as writer:
        for name, data in (ENTRIES | {DOCUMENT: json.dumps(document)}).items():
            writer.writestr(name, data)
    return stream.getvalue()


def test_one_input(data):
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        (file := Path(folder, "fuzzed")).write_bytes(altered(atheris.FuzzedDataProvider(data)))
        try:
            world = LOAD(file)
            world.step(3)
            world.destroy()
        except SwordplayError:
            pass


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
