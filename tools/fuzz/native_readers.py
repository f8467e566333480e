"""Fuzzes one native reader: `python tools/fuzz/native_readers.py fbx -max_total_time=600`, with atheris.

The readers are fbx, egg, bam, draco, meshopt and ktx2. Each input is a list of changes to a sound file, and
goes through the real child process, so only a few run in a second.
"""

import re
import sys
import tempfile
import warnings
from functools import cache, partial
from pathlib import Path

import atheris
import numpy as np

sys.path[0] = str(Path(__file__).parents[2] / "tests")  # in place of this folder, which would hide `gltf`
with atheris.instrument_imports(include=["swordplay.formats"]):
    import swordplay
    from support import small_models
    from support.fbx_writer import Fbx
    from swordplay.formats.panda.actors import actor_file
    from swordplay.formats.panda.loading import load_node

ODD_WORDS = ["0", "1", "-1", "2", "7", "1001", "1003", "1e14", "1e-30", "1e39", "nan", "2147483648", ""]


def changed_bytes(choose, data):
    data = bytearray(data)
    for _ in range(choose.ConsumeIntInRange(1, 4)):
        data[choose.ConsumeIntInRange(0, len(data) - 1)] ^= choose.ConsumeIntInRange(1, 255)
    return bytes(data)


def changed_numbers(choose, text):
    pieces = re.split(r"(-?\b\d[\d.]*)", text)
    for _ in range(choose.ConsumeIntInRange(1, 4)):
        pieces[2 * choose.ConsumeIntInRange(0, len(pieces) // 2 - 1) + 1] = choose.PickValueInList(ODD_WORDS)
    return "".join(pieces).encode()


def sound_fbx():
    fbx = Fbx(texture="cloth.png")
    curves = (
        (fbx.arm, "Lcl Rotation", "X", {0: 0, 1: 90}),
        (fbx.smile, "DeformPercent", "DeformPercent", {0: 0, 1: 50}),
    )
    return fbx.take("Idle", 0, 1, *curves).text()


@cache
def sound_bam(folder):
    (egg := folder / "sound.egg").write_text(small_models.FACE)
    return actor_file(load_node(egg)).read_bytes()


def write(reader, choose, folder):
    if reader in ("draco", "meshopt", "ktx2"):
        return getattr(small_models, f"with_{reader}")(partial(changed_bytes, choose)).save(
            folder / "fuzz.glb"
        )
    path = folder / f"fuzz.{reader}"
    if reader == "bam":
        path.write_bytes(changed_bytes(choose, sound_bam(folder)))
    else:
        path.write_bytes(changed_numbers(choose, sound_fbx() if reader == "fbx" else small_models.FACE))
    return path


def test_one_input(reader, folder, data):
    try:
        animator = swordplay.Animator(write(reader, atheris.FuzzedDataProvider(data), folder))
        animator.figure.set_morphs(dict.fromkeys(animator.character.morph_names, 0.5))
        animator.update(0.3)
    except swordplay.SwordplayError:
        return
    assert np.isfinite(tuple(animator.node.get_pos())).all()


if __name__ == "__main__":
    warnings.simplefilter("ignore", swordplay.SwordplayWarning)
    chosen = sys.argv.pop(1)
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(
            [*sys.argv, "-len_control=0", "-max_len=32"], partial(test_one_input, chosen, Path(scratch))
        )
        atheris.Fuzz()
