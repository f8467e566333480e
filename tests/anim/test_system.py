import dataclasses
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from support.graphs import LETTERS, Solo, playing
from support.poses import HIPS, clip, rig_of
from swordplay import KERNELS, SwordplayError, load_character
from swordplay.anim import Blend, Clip, Clock, Graph, Input, State, Transition, load_graph
from swordplay.anim.compile import tables
from swordplay.anim.runtime.system import AnimationSystem

BLEND = Graph({"s": State(Blend([Input(Clip("a"), "1 - x"), Input(Clip("b"), "x")]))}, parameters={"x": 0})


def crowd(count, graph=BLEND):
    system, rig = AnimationSystem(lambda event: None), rig_of(*LETTERS)
    return system, [system.add(rig, graph, slot=slot, owner=None) for slot in range(count)]


def hips(instances):
    return [float(each.batch.matrices[each.row, HIPS, 3, 0]) for each in instances]


@pytest.mark.kernel
def test_each_slot_is_fed_its_own_value_and_only_wanted_slots_are_posed():
    system, instances = crowd(5)
    system.feed("x", np.array([[0.25, 9], [0.5, 9], [np.nan, 9], [np.inf, 9]], np.float32)[:, 0])
    system.feed("unknown", np.ones(5, bool))
    system.advance(0.1)
    system.update_poses(wanted=np.array([0, 1], np.uint8))
    assert hips(instances) == [0, 0.5, 0, 0, 0]
    system.update_poses()
    assert hips(instances) == [0.25, 0.5, 0, 1, 0]


def test_a_character_in_a_crowd_does_what_it_does_alone():
    rig, graph, rng = load_character("soldier").rig, load_graph("biped"), random.Random(1)
    heard = [[] for _ in range(5)]
    crowded, *lonely = (AnimationSystem(events.append) for events in heard)
    twins = [
        (crowded.add(rig, graph, slot=slot, owner=slot), system.add(rig, graph, slot=0, owner=slot))
        for slot, system in enumerate(lonely)
    ]
    for _ in range(60):
        pair, value = rng.choice(twins), rng.choice([0, 1, 2, rng.uniform(-3, 3)])
        name = rng.choice(["right", "forward", "forward", "stance", "sneaking", "flinch", "jump", "land"])
        for instance in pair:
            if name in instance.parameters:
                instance.parameters[name] = value
            else:
                instance.request(name)
        dt = rng.choice([1 / 60, 1 / 60, 0.007, 0.1])
        for system in (crowded, *lonely):
            system.advance(dt)
            system.update_poses(ago=0.005)
        assert all(np.array_equal(one.joint_positions(), two.joint_positions()) for one, two in twins)
    assert all(heard)
    assert [[event for event in heard[0] if event.fighter == slot] for slot in range(4)] == heard[1:]


def test_a_row_that_is_used_again_keeps_nothing_of_the_one_before():
    rules = [Transition("a", "b", request="go", fade=1), Transition("b", "a", request="back", when="x")]
    graph = Graph({name: State(Clip(name)) for name in "ab"}, rules, parameters={"x": 0})
    old = Solo(graph)
    old.request("go")
    old.request("back", persistent=True)
    old.parameters["x"] = 5
    old.system.remove(old.instance)
    new = old.system.add(old.rig, graph, slot=3, owner=None)
    assert (new.row, new.states, new.parameters["x"]) == (0, {"a": 1}, 0)
    new.parameters["x"] = 1
    assert old.run(2) == []
    assert old.request("go").reason == "the character has been removed"
    with pytest.raises(SwordplayError, match="removed"):
        old.parameters["x"] = 1


def test_characters_keep_their_state_as_their_batch_grows():
    system, (first,) = crowd(1)
    first.parameters["x"] = 0.75
    system.advance(0.1)
    others = [system.add(first.batch.compiled.rig, BLEND, slot=slot, owner=None) for slot in range(1, 30)]
    system.update_poses()
    assert hips([first, *others]) == [0.75] + [0] * 29


@pytest.mark.skipif(KERNELS != "compiled", reason="interpreted kernels are Python")
def test_a_frame_in_which_nothing_happens_runs_no_python_for_each_character():
    def calls(count):
        system, _ = crowd(count, None)
        system.update_poses()
        seen = []
        sys.setprofile(lambda *call: seen.append(call))
        system.feed("forward", np.ones(count))
        system.advance(1 / 60)
        system.update_poses()
        sys.setprofile(None)
        return len(seen)

    assert calls(200) == calls(2)


@pytest.mark.parametrize("dt", [-1, float("nan"), float("inf"), 1e9])
def test_a_bad_step_is_refused(dt):
    with pytest.raises(SwordplayError, match="dt must be"):
        Solo(BLEND).run(dt)


def test_an_absurd_speed_is_capped():
    solo = playing(Clip("c", speed="x * x"), clip("c", tick=0.5), parameters={"x": 1e9})
    assert len(solo.run(1)) == 1000


@pytest.mark.parametrize(("arguments", "message"), [(["aa"], "did you mean 'a'"), (["a", np.nan], "finite")])
def test_a_bad_setting_of_a_clock_is_refused(arguments, message):
    with pytest.raises(SwordplayError, match=message):
        playing(Clock("outside")).show(*arguments)


def test_the_c_structs_and_enums_are_those_of_the_python_tables():
    declared = Path(tables.__file__).with_suffix(".pxd").read_text()
    for name, body in re.findall(r"cdef struct (\w+):\n((?:    .*\n)+)", declared):
        fields = [
            (field, kind)
            for kind, line in re.findall(r"(int|double) (.*)", body)
            for field in line.split(", ")
        ]
        c_names = {int: "int", float: "double"}
        assert fields == [
            (field.name, c_names[field.type]) for field in dataclasses.fields(getattr(tables, name))
        ]
    for body in re.findall(r"cdef enum:\n((?:    .*\n)+)", declared):
        for index, (name, value) in enumerate(re.findall(r"([A-Z_]+)(?: = (-?\d+))?", body)):
            assert getattr(tables, name) == int(value or index)


def test_threads_change_no_pose():
    system, instances = crowd(250)
    system.feed("x", np.linspace(0, 1, 250))
    system.advance(0.1)
    system.threads = 2
    system.update_poses()
    assert hips(instances) == pytest.approx(np.linspace(0, 1, 250), abs=1e-6)


def test_a_pose_lists_the_clips_that_it_blends():
    solo = Solo(BLEND)
    solo.parameters["x"] = 0.25
    solo.run(0.5)
    solo.system.update_poses()
    assert [(name, weight) for name, _, weight in solo.instance.posed_clips()] == [("a", 0.75), ("b", 0.25)]
