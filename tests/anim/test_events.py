import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.graphs import Solo, heard, lettered, playing
from support.poses import clip, holding, rig_of
from swordplay import World
from swordplay.anim import Blend, Clip, Graph, Input, Masked, Point, Space, State, Transition
from swordplay.anim.runtime.system import AnimationSystem

GAITS = holding("idle", 0), holding("walk", 1, footstep=0.5), holding("run", 2, footstep=0.5)


@pytest.mark.kernel
def test_graph_18_markers_fire_once_a_pass_in_order_across_a_long_frame():
    """GRAPH-18"""
    solo = playing(Clip("beat", speed=2), clip("beat", first=0, middle=0.5, last=1))
    events = solo.run(1.1)
    passes = [("first", 0), ("middle", 0.25), ("last", 0.5), ("first", 0.5), ("middle", 0.75), ("last", 1)]
    assert heard(events) == [*passes, ("first", 1)]
    assert {(event.clip, event.fighter) for event in events} == {("beat", solo)}


@pytest.mark.parametrize("loop", [False, True])
def test_a_marker_on_the_last_frame_fires_once_for_any_length(loop):
    for length in np.linspace(0.1, 2, 20):
        solo = playing(Clip("c", loop=loop), clip("c", float(np.float32(length)), end=length))
        assert len(solo.run(*[1 / 60] * round(length * 60 + 3))) == 1


def test_a_loop_with_a_marker_at_zero_fires_three_times_in_two_and_a_half_passes():
    solo = playing(Clip("c"), clip("c", top=0))
    assert heard(solo.run(0, *[0.1] * 25)) == [("top", 0), ("top", 1), ("top", 2)]


def test_a_restart_fires_a_marker_at_zero_again():
    solo = Solo(Graph({"a": State(Clip("c"))}, [Transition("a", "a", request="again")]), clip("c", top=0))
    solo.run(0.1)
    solo.request("again")
    solo.run(0.1)
    assert heard(solo.events) == [("top", 0), ("top", 0.1)]


@pytest.mark.parametrize("loop", [False, True])
def test_a_clip_of_no_length_fires_its_markers_once_and_ends(loop):
    states = {"a": State(Clip("flash", loop=loop, signal="over")), "b": State(Clip("idle"))}
    solo = Solo(Graph(states, [Transition("a", "b", when="ended")]), clip("flash", 0, one=0, two=0), *GAITS)
    events = solo.run(0.1, 0.1)
    assert (heard(events), heard(events, "signal")) == ([("one", 0), ("two", 0)], [("over", 0)])
    assert list(solo.states) == ["b"]
    assert len(playing(Clip("flash", loop=loop), clip("flash", 0, one=0)).run(1, 1)) == 1


def test_a_clip_played_backwards_meets_its_markers_backwards():
    solo = playing(Clip("c", speed=-1, loop=False), clip("c", first=0, middle=0.2, last=1))
    assert heard(solo.run(3)) == [("last", 0), ("middle", 0.8), ("first", 1)]


@given(st.integers(0, 2**32), st.lists(st.floats(0, 4), max_size=60))
def test_graph_18_any_slicing_of_time_gives_the_same_events(seed, cuts):
    """GRAPH-18"""
    rng = np.random.default_rng(seed)
    clips = []
    for name in "abcd":
        length = float(rng.choice([0.25, 0.5, rng.uniform(0.1, 1)]))
        times = rng.choice([0, length, length / 2, *rng.uniform(0, length, 2)], 3)
        clips.append(clip(name, length, **{f"{name}{index}": time for index, time in enumerate(times)}))
    gaits = Space([Point("a", 1), Point("b", 3)], "ease(pace, 4)", ground=True, ease=3, signal="gait")
    states = {
        "move": State(
            Blend([Input(gaits, "ease(pace, 2)"), Input(Clip("c", signal="wrap"), 0.7)], signal="lead")
        ),
        "stop": State(Clip("c", loop=False, speed="1 + ease(pace, 1)")),
        "sit": State(Clip("d")),
        "side": State(Clip("d", speed=-1.3), detached=True, weight="ease(pace, 1) - 0.5"),
    }
    rules = [
        Transition("move", "stop", fade=0.3),
        Transition("stop", "sit", request="sit", when="ended", fade=0.2),
    ]
    graph, pace = Graph(states, rules, parameters={"pace": 0}), rng.uniform(0, 4)

    def events_when_cut_at(times):
        solo = Solo(graph, *clips)
        solo.parameters["pace"] = pace
        for time in sorted({*times, 2.0, 4.0}):
            solo.run(max(time - solo.system.time, 0))
            if time == 2.0:
                solo.request("sit")
        return solo.events

    whole = events_when_cut_at([])
    for sliced in (events_when_cut_at(cuts), events_when_cut_at((np.arange(240) / 60).tolist())):
        assert [event.time for event in sliced] == pytest.approx([event.time for event in whole], abs=1e-5)
        for kind in ("marker", "signal"):
            names = [[event.name for event in events if event.kind == kind] for events in (sliced, whole)]
            assert names[0] == names[1]


@pytest.mark.kernel
def test_graph_19_a_walk_and_a_run_at_equal_weights_give_one_footstep():
    """GRAPH-19"""
    assert len(playing(Blend([Input(Clip("walk")), Input(Clip("run"))]), *GAITS).run(1)) == 1
    assert len(playing(Space([Point("walk", 0), Point("run", 1)], 0.5), *GAITS).run(1)) == 1


def test_graph_19_only_the_heaviest_input_is_heard_and_it_does_not_catch_up():
    """GRAPH-19: idle and walk blended at speed 0 give no footstep."""
    solo = playing(
        Blend([Input(Clip("idle"), "1 - speed"), Input(Clip("walk"), "speed")]),
        *GAITS,
        parameters={"speed": 0},
    )
    assert solo.run(2.7) == []
    solo.parameters["speed"] = 0.6
    assert heard(solo.run(1)) == [("footstep", 3.5)]


def test_graph_19_clips_that_fade_out_or_have_no_weight_are_silent():
    """GRAPH-19"""
    states = {"walk": State(Clip("walk")), "run": State(Clip("run"))}
    solo = Solo(Graph(states, [Transition("walk", "run", request="run", fade=10, silent=True)]), *GAITS)
    solo.request("run")
    assert [event.clip for event in solo.run(1)] == ["run"]
    for weight, expected in [(0, ["walk"]), (0.1, ["walk", "run"])]:
        layered = playing(Masked(Clip("run"), Clip("walk"), "upper", weight=weight), *GAITS)
        assert [event.clip for event in layered.run(1)] == expected
    assert playing(Clip("walk", markers=False), *GAITS).run(1) == []


@pytest.mark.kernel
@pytest.mark.parametrize(("loop", "times"), [(True, [0.5, 1, 1.5]), (False, [0.5])])
def test_graph_20_a_signalling_clip_emits_when_it_wraps_or_ends(loop, times):
    """GRAPH-20"""
    solo = playing(Clip("idle", speed=2, loop=loop, signal="done"), *GAITS)
    assert heard(solo.run(1.7), "signal") == [("done", time) for time in times]
    assert heard(playing(Clip("walk"), *GAITS).run(3), "signal") == []


def test_graph_20_a_signalling_blend_emits_when_its_heaviest_input_changes():
    """GRAPH-20"""
    inputs = [Input(Clip("idle"), 1), Input(Clip("run"), "speed", name="fast")]
    solo = playing(Blend(inputs, signal="gait"), *GAITS, parameters={"speed": 0})
    for speed in (0.5, 2, 3, 0):
        solo.parameters["speed"] = speed
        solo.run(1)
    signals = [(event.name, event.source, event.time) for event in solo.events if event.kind == "signal"]
    assert signals == [("gait", "fast", 1), ("gait", "idle", 3)]


def test_graph_21_a_cut_starts_and_finishes_at_once():
    """GRAPH-21"""
    solo = lettered("ab", Transition("a", "b", request="b", signal="sit"))
    solo.request("b")
    assert [(e.phase, e.signal, e.time) for e in solo.run(0.5)] == [("start", "sit", 0), ("finish", "sit", 0)]


def test_graph_21_a_transition_reports_its_start_and_its_finish_or_interruption():
    """GRAPH-21"""
    rules = [
        Transition("a", "b", request="b", fade=1, signal="sit"),
        Transition("b", "c", request="c", fade=0.25),
    ]
    solo = lettered("abc", *rules)
    for request in "bc":
        solo.request(request)
        solo.run(0.5)
    assert [(e.phase, e.signal, e.source, e.target, e.time) for e in solo.events] == [
        ("start", "sit", "a", "b", 0),
        ("interrupt", "sit", "a", "b", 0.5),
        ("start", None, "b", "c", 0.5),
        ("finish", None, "b", "c", 0.75),
    ]


def test_graph_22_events_of_all_characters_arrive_in_time_order_after_the_step_with_no_pose():
    """GRAPH-22"""
    arrivals = []
    system = AnimationSystem(
        lambda event: arrivals.append((event.fighter, round(event.time, 6), system.time))
    )
    graph = Graph({"a": State(Clip("c"))})
    late, early = (rig_of(clip("c", tick=time)) for time in (0.8, 0.3))
    instances = [
        system.add(rig, graph, slot=slot, owner=slot) for slot, rig in enumerate([late, early, early])
    ]
    system.advance(1.5)
    assert arrivals == [(1, 0.3, 1.5), (2, 0.3, 1.5), (0, 0.8, 1.5), (1, 1.3, 1.5), (2, 1.3, 1.5)]
    assert not any(instance.batch.poses.plan_lengths.any() for instance in instances)


def test_graph_22_a_listeners_request_takes_effect_in_the_next_update():
    """GRAPH-22"""
    world = World()
    fighter = world.spawn("soldier", (0, 0, 0))
    world.on("marker", lambda event: fighter.request("jump"))
    fighter.move(0, 1)
    first = world.step(1)
    assert {event.kind for event in first} == {"marker"}
    start = next(event for event in world.step(0.1) if event.kind == "transition")
    assert (start.target, start.time) == ("jump", pytest.approx(1))
