"""Fuzzes graph files and plays those that load: `python tools/fuzz/graph.py -max_total_time=60`.

It needs atheris. With `SWORDPLAY_KERNELS=interpreted`, every index in the kernels is checked too.
"""

import copy
import sys
import tomllib
from pathlib import Path

import atheris
import numpy as np

sys.path.pop(0)  # this folder, whose gltf.py would hide panda3d-gltf
with atheris.instrument_imports(include=["swordplay.anim"]):
    from swordplay import SwordplayError, load_character
    from swordplay.anim import Graph, load_graph
    from swordplay.anim.graph import diagram
    from swordplay.anim.graph.lint import graph_faults
    from swordplay.anim.runtime.system import AnimationSystem
    from swordplay.config.document import Document

SEED = tomllib.loads(
    (Path(__file__).parents[2] / "tests/released/files/v1.graph.toml").read_text(encoding="utf-8")
)
del SEED["format"], SEED["extends"]
BASE, RIG = load_graph("biped"), load_character("soldier").rig
NUMBERS = [0, -1, 1, 0.5, 1e-300, 1e9, -1e9, 3600, float("nan"), True]


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def mutated(choose):
    """The seed, with some values removed or replaced by others of their type."""
    data = copy.deepcopy(SEED)
    for _ in range(choose([1, 2, 3])):
        spots = list(places(data))
        owner, key = choose(spots)
        alike = [other[at] for other, at in spots if type(other[at]) is type(owner[key])]
        if choose([False, False, True]):
            del owner[key]
        else:
            owner[key] = copy.deepcopy(choose(NUMBERS if type(owner[key]) in (int, float) else alike))
    return data


def test_one_input(data):
    choose = atheris.FuzzedDataProvider(data).PickValueInList
    system = AnimationSystem(lambda event: None)
    try:
        graph = Graph.from_document(Document("fuzz", mutated(choose)), BASE)
        diagram.mermaid(graph), diagram.dot(graph), graph_faults(graph)
        instance = system.add(RIG, graph, slot=0, owner=None)
    except SwordplayError:
        return
    for _ in range(12):
        instance.request(choose(graph.requests), persistent=choose([False, True]))
        instance.parameters[choose(list(instance.parameters))] = choose(NUMBERS[:-2])
        clock, clip = choose(["action", "gesture"]), choose(list(RIG.clips))
        instance.show(clock, clip, choose(NUMBERS[:-2]), at=system.time, rate=choose([1, 0, -1]), until=1)
        system.advance(choose([0, 0.01, 0.1, 1]))
        system.update_poses(ago=choose([0, 0.005]))
        assert np.isfinite(instance.joint_positions()).all()
        assert all(0 <= weight <= 1 for weight in instance.states.values())


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-len_control=0", "-max_len=128"], test_one_input)
    atheris.Fuzz()
