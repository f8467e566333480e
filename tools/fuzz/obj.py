"""Fuzzes the OBJ reader and the baker: `python tools/fuzz/obj.py -len_control=0 -max_len=600`, with atheris.

Half the inputs are raw bytes after a sound floor. The rest are lines built from awkward numbers.
"""

import sys
import warnings

import atheris

sys.path.pop(0)  # this folder, whose gltf.py would hide panda3d-gltf
with atheris.instrument_imports(include=["swordplay.nav.sources", "swordplay.nav.baking"]):
    from swordplay import SwordplayError, SwordplayWarning
    from swordplay.core.files import decode
    from swordplay.nav import bake
    from swordplay.nav.sources.obj import read_obj

FLOOR = b"v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nf 1 2 3 4\n"
NUMBERS = ["0", "1", "2", "4", "-3", "0.25", "0.2500001", "1e-300", "1e-7", "3.999", "0.125", "9"]
HEIGHTS = [*NUMBERS, "999999", "-999999"]


def built(choices):
    lines = []
    while choices.remaining_bytes():
        if choices.ConsumeBool():
            lines.append(
                " ".join(["v", *(choices.PickValueInList(among) for among in (NUMBERS, NUMBERS, HEIGHTS))])
            )
        else:
            corners = (
                str(-choices.ConsumeIntInRange(1, 4 + len(lines) // 4))
                for _ in range(choices.ConsumeIntInRange(3, 7))
            )
            lines.append(" ".join(["f", *corners]))
    return "\n".join(lines).encode()


def test_one_input(data):
    text = decode(FLOOR + (data if len(data) % 2 else built(atheris.FuzzedDataProvider(data))))
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", SwordplayWarning)
        try:
            part = read_obj(text, "fuzzed.obj")
            bake(part[:2], radius=0.1, cell=0.25, tile_cells=16, workers=1, focus=((0, 0, 0), 6))
        except SwordplayError:
            pass


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
