"""Markers at the edges of clips, all the way from a glTF's extras to events."""

import pytest

from support.puppet import Puppet
from swordplay import Animator, load_character
from swordplay.anim import Clip, Graph, State, Transition


def waving(tmp_path, length, time, *, loop=False):
    puppet = Puppet().idle()
    still = puppet.moving("head", dict.fromkeys((0, length), (0, 0, 0)))
    puppet.clip("Wave", still, extras={"markers": {"ding": time}})
    transitions = [Transition("root", "waving", request="wave", direct=True)]
    graph = Graph(
        states={"still": State(play=Clip("Idle")), "waving": State(play=Clip("Wave", loop=loop))},
        transitions=transitions if loop else [*transitions, Transition("waving", "still", when="ended")],
    )
    animator = Animator(load_character(puppet.save(tmp_path / "a.glb")), graph)
    assert animator.request("wave")
    return animator


def firings(animator, seconds, dt=1 / 60):
    return sum(event.kind == "marker" for _ in range(round(seconds / dt)) for event in animator.update(dt))


@pytest.mark.parametrize("tenths", range(1, 21))
def test_a_marker_on_the_last_frame_fires_once(tenths, tmp_path):
    assert firings(waving(tmp_path, tenths / 10, tenths / 10), 3) == 1


@pytest.mark.parametrize("dt", [1 / 60, 0.5, 2.5])
def test_a_marker_at_the_start_of_a_one_second_loop_fires_three_times_in_two_and_a_half(dt, tmp_path):
    assert firings(waving(tmp_path, 1, 0, loop=True), 2.5, dt) == 3


def test_a_marker_at_the_start_fires_again_on_a_restart(tmp_path):
    animator = waving(tmp_path, 1, 0)
    first = firings(animator, 0.1, dt=0.1)
    assert animator.request("wave")
    assert (first, firings(animator, 0.1, dt=0.1)) == (1, 1)


def test_a_clip_of_zero_length_fires_its_markers_once_and_ends(tmp_path):
    animator = waving(tmp_path, 0, 0)
    assert firings(animator, 1) == 1
    assert "waving" not in animator.states
