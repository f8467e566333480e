"""Fuzzes the glTF reader and the guesses: `python tools/fuzz/gltf.py -max_total_time=60`, with atheris.

Random bytes would never get past the JSON, so the input is a list of changes to a sound file.
"""

import copy
import sys
import tempfile
import warnings
from pathlib import Path

import atheris
import numpy as np

sys.path[0] = str(Path(__file__).parents[2] / "tests")  # in place of this folder, which would hide `gltf`
with atheris.instrument_imports(include=["swordplay.formats", "swordplay.character"]):
    import swordplay
    from support.puppet import Puppet
    from swordplay.character.description import describe
    from swordplay.character.template import template
    from swordplay.formats.gltf.reader import read_level, read_static

ODD_VALUES = [
    None, True, -1, 0, 1, 2, 3, 4, 5, 17, 5121, 5123, 5126, 2**31, 1e-30, 1e14, -1e14, "", "Sword", "hand.R",
    "Attack", "Walk", "Shoot", "Bow", "CUBICSPLINE", "STEP", "VEC4", "SCALAR", "scale", "weights",
    [], [0], {}, [0, 0, 0], [1e14] * 3, [0, 0, 0, 0],
]  # fmt: skip
ODD_KEYS = ["scale", "translation", "rotation", "mesh", "skin", "children", "name", "mode", "byteStride"]


def sound_file():
    puppet = Puppet(root=True).idle()
    puppet.walk("Walk", puppet.moving("hips", {0: (0, 0, 0), 1: (0, 0, 1)}))
    puppet.swing("Attack", puppet.moving("root", {0: (0, 0, 0), 1: (0, 0, 1)}))
    puppet.swing("Throw", extras={"markers": [{"name": "release", "time": 0.5}]})
    puppet.prop("Sword", "hand.R")
    face = {"POSITION": puppet.accessor([(0, 0, 0), (1, 0, 0), (0, 1, 0)])}
    mask = puppet.node(mesh=puppet.mesh(face, targets=[face, face]), weights=[0.5, 0])
    puppet.clip("Grin", (mask, "weights", [0, 1], [0, 0, 1, 1]))
    puppet.accessor([(1, 2, 3)] * 8, layout="sparse")
    return puppet


def change(gltf, choose):
    if choose.ConsumeIntInRange(0, 4) == 0:
        at = 4 * choose.ConsumeIntInRange(0, len(gltf.binary) // 4 - 1)
        gltf.binary[at : at + 4] = choose.ConsumeBytes(4).ljust(4)
        return
    place = gltf.json
    while place:
        key = choose.PickValueInList(list(place) if isinstance(place, dict) else list(range(len(place))))
        if isinstance(place[key], dict | list) and place[key] and choose.ConsumeIntInRange(0, 5):
            place = place[key]
        elif choose.ConsumeIntInRange(0, 5) == 0:
            del place[key]
            return
        else:
            added = isinstance(place, dict) and choose.ConsumeIntInRange(0, 3) == 0
            place[choose.PickValueInList(ODD_KEYS) if added else key] = copy.deepcopy(
                choose.PickValueInList(ODD_VALUES)
            )
            return


def use(file):
    read_level(file)
    read_static(file)
    character = swordplay.load_character(file)
    describe(character)
    template(character, {})
    for clip in character.clips:
        character.joint_positions(clip, 0.3)
    swordplay.Figure(character).set_morphs(dict.fromkeys(character.morph_names, 1))
    world = swordplay.World()
    fighter = world.spawn(character, (0, 0, 0), weapon="longsword")
    fighter.move(0, 1)
    fighter.begin_attack()
    fighter.release_attack()
    world.step(0.3)
    world.update_poses()
    assert np.isfinite(tuple(fighter.pos)).all()


def test_one_input(data):
    gltf, choose = copy.deepcopy(SOUND), atheris.FuzzedDataProvider(data)
    for _ in range(choose.ConsumeIntInRange(1, 4)):
        change(gltf, choose)
    try:
        use(gltf.save(Path(FOLDER, "fuzz.glb")))
    except swordplay.SwordplayError:
        return


if __name__ == "__main__":
    warnings.simplefilter("ignore", swordplay.SwordplayWarning)
    SOUND = sound_file()
    with tempfile.TemporaryDirectory() as FOLDER:
        atheris.Setup([*sys.argv, "-len_control=0", "-max_len=64"], test_one_input)
        atheris.Fuzz()
