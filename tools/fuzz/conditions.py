"""Fuzzes the expression reader: `python tools/fuzz/conditions.py -max_total_time=60`, with atheris."""

import sys
import warnings

import atheris
import numpy as np

sys.path.pop(0)  # this folder, whose gltf.py would hide panda3d-gltf
with atheris.instrument_imports(include=["swordplay.anim"]):
    from swordplay import SwordplayError
    from swordplay.anim import Empty, Graph, State, Transition
    from swordplay.anim.rig import Rig
    from swordplay.anim.runtime.system import AnimationSystem
    from swordplay.formats.model import Skeleton

WORDS = [
    "a", "b", "ended", " and ", " or ", "not ", "(", ")", ",", "+", "-", "*", "/", "<", ">=", "==", "!=", "0",
    "1.5", "1e9", "1e-320", "min(", "abs(", "clamp(", "ease(", "hypot(", "true", "é", "ª", " if ", " in ",
]  # fmt: skip
NODE = np.float32([[0, 0, 0]]), np.float32([[0, 0, 0, 1]]), np.float32([[1, 1, 1]])
RIG = Rig(Skeleton(("node",), np.int32([-1]), *NODE, np.int32([0])), {})


def test_one_input(data):
    text = "".join(WORDS[byte % len(WORDS)] if byte > 127 else chr(byte) for byte in data)
    rules = [Transition("s", "s", request="go", when=text), Transition("s", "s", when=text)]
    try:
        graph = Graph({"s": State(Empty())}, rules, parameters={"a": 1e9, "b": 0})
    except SwordplayError:
        return
    system = AnimationSystem(lambda event: None)
    instance = system.add(RIG, graph, slot=0, owner=None)
    instance.parameters["b"] = -1e-300
    instance.request("go", persistent=True)
    system.advance(0.1)
    assert np.isfinite(instance.batch.arrays.values).all()


if __name__ == "__main__":
    warnings.simplefilter("error")
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
