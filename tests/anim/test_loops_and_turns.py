import dataclasses

import numpy as np
import pytest

from support.graphs import Solo, heard
from support.poses import HIPS, clip, rig_of
from swordplay.anim import Clip, Graph, State
from swordplay.anim.rig import RootMotion
from swordplay.formats.model import Channel, Marker

ONLY = Graph({"only": State(Clip("c"))})


def sliding(start, end, **markers):
    """The hips are as many metres to the right as the clip's clock shows seconds."""
    times = np.array([start, end], np.float32)
    channel = Channel(HIPS, "translation", "linear", times, np.outer(times, [1, 0, 0]).astype(np.float32))
    named = tuple(Marker(time=time, name=name.replace("_", " ")) for name, time in markers.items())
    return dataclasses.replace(clip("c"), channels=(channel,), duration=end, markers=named)


@pytest.mark.kernel
def test_a_loop_whose_keys_start_late_repeats_only_its_keys():
    solo = Solo(ONLY, rig=rig_of(sliding(8, 9, step=8.5), loops={"c": (8, 9)}))
    assert heard(solo.run(2.25)) == [("step", 0.5), ("step", 1.5)]
    assert solo.x == pytest.approx(8.25)


@pytest.mark.parametrize("steps", [[3.25], [0.25] * 13])
def test_a_text_key_loop_plays_its_lead_in_once_and_never_its_tail(steps):
    source = sliding(0, 3, begin=0.5, loop_start=1, step=1.5, loop_stop=2, tail=2.5)
    solo = Solo(ONLY, rig=rig_of(source, loops={"c": (1, 2)}))
    assert solo.x == 0
    events = [event for event in heard(solo.run(*steps)) if "loop" not in event[0]]
    assert events == [("begin", 0.5), ("step", 1.5), ("step", 2.5)]
    assert solo.x == pytest.approx(1.25)


@pytest.mark.kernel
@pytest.mark.parametrize("step", [0.1, 0.75, 3])
def test_a_root_that_walks_an_arc_turns_the_body_along_it(step):
    angles = np.linspace(0, np.pi / 2, 61)
    arc = RootMotion(
        angles / angles[-1], np.column_stack([np.cos(angles) - 1, np.sin(angles)]), np.degrees(angles)
    )
    solo = Solo(ONLY, rig=rig_of(sliding(0, 1), root_motion={"c": arc}))
    place, heading = 0j, 0.0
    for _ in range(round(3 / step)):
        solo.run(step)
        solo.system.collect_travel(travel := np.zeros((1, 3)))
        place += complex(*travel[0, :2]) * np.exp(1j * np.radians(heading))
        heading += travel[0, 2]
    assert (place, heading) == pytest.approx((-1 - 1j, 270), abs=1e-3)
