import numpy as np
import pytest

from support.graphs import Solo, entered
from support.poses import ARM, HEAD, HIPS, LEG, Z_AXIS, channel, clip, holding, rig_of, sliding, turn
from swordplay import load_character
from swordplay.anim import load_graph


def bent(name, degrees, to=None):
    keys = {0: turn(Z_AXIS, degrees), 1: turn(Z_AXIS, degrees if to is None else to)}
    return clip(name, 1, channel(ARM, "rotation", keys), channel(LEG, "rotation", keys))


def actor(*clips, biped=True):
    """Each clip has the role of its name."""
    return Solo(None, rig=rig_of(*clips, roles={each.name: each.name for each in clips}, biped=biped))


def striking(solo, forward):
    solo.parameters["forward"] = forward
    solo.request("act")
    solo.instance.show("action", "strike", 0, at=0, rate=0, until=0)
    solo.run(1)
    return solo


@pytest.mark.parametrize(
    ("biped", "forward", "expected"),
    [(True, 0, [60, 60]), (True, 2, [60, 10]), (False, 0, [60, 60]), (False, 2, [10, 10])],
)
def test_atk_39_walking_overrides_an_attack_on_a_bipeds_legs_and_all_of_a_creature(biped, forward, expected):
    """ATK-39"""
    solo = striking(actor(bent("idle", 0), bent("walk", 10), bent("strike", 60), biped=biped), forward)
    assert [solo.yaw(ARM), solo.yaw(LEG)] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("parameter", "time"), [("turn", 0.3), ("sneaking", 0.8), ("swimming", 0.8)])
def test_atk_40_idle_restarts_after_an_attack_unless_sneaking_or_swimming(parameter, time):
    """ATK-40"""
    solo = actor(sliding("idle"), clip("strike"))
    solo.parameters[parameter] = 1
    striking(solo, 0).run(0.5)
    solo.request("relax")
    solo.run(0.3)
    assert solo.y == pytest.approx(time, abs=1e-5)


def test_atk_33_a_flinch_during_an_attack_plays_on_the_legs_alone():
    """ATK-33"""
    clips = bent("idle", 0), bent("hit", 5, 45), bent("strike", 60)
    for solo, expected in [(actor(*clips), [20, 20]), (striking(actor(*clips), 0), [60, 80])]:
        solo.request("flinch")
        solo.run(0.5)
        assert [solo.yaw(ARM), solo.yaw(LEG)] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("requests", "expected"),
    [
        (["die"], ["dying", "dead"]),
        (["knockdown", "die"], ["falling", "dead"]),
        (["knockout", "get-up"], ["falling", "unconscious", "rising", "move"]),
        (["knockdown", "dodge-left"], ["falling", "rising", "dodge-left", "move"]),
        (["die", "knockdown", "get-up", "jump", "dodge-back", "die"], ["dying", "dead"]),
        (["die", "revive"], ["dying", "dead", "move"]),
        (["jump", "land"], ["jump", "fall", "land", "move"]),
    ],
)
def test_requests_take_the_routes_that_make_sense(requests, expected):
    solo = actor(*(clip(role) for role in ("idle", "death", "knockdown", "get-up")))
    for request in requests:
        solo.request(request)
        solo.run(3, 3)
    assert [target for target, _ in entered(solo.events)] == expected


def test_one_who_is_knocked_out_dies_without_waiting_for_the_loop():
    solo = actor(clip("idle"), clip("death"), sliding("knockout"))
    solo.request("knockout")
    solo.run(1.4)
    assert solo.y == pytest.approx(0.4, abs=1e-5)
    solo.request("die")
    assert "dead" in solo.states


def test_a_character_with_no_death_clip_topples_and_one_with_no_idle_holds_its_walk():
    solo = actor(holding("walk", 0.25))
    assert solo.x == 0.25
    solo.request("die")
    solo.run(1)
    assert solo.matrices[HEAD, 3, 2] - solo.matrices[HIPS, 3, 2] < 0.1


@pytest.mark.parametrize("name", ["soldier", "wolf"])
def test_no_request_or_parameter_makes_the_pose_jump(name):
    rig, rng = load_character(name).rig, np.random.default_rng(1)
    solo = Solo(None, rig=rig)
    requests = [each for each in load_graph("biped").requests if each != "revive"]
    for _ in range(400):
        before = solo.matrices[:, 3]
        if rng.random() < 0.3:
            solo.parameters[rng.choice(list(solo.parameters))] = rng.choice([-3, 0, 0, 1, 2])
        elif "dead" not in solo.states:
            solo.request(rng.choice(requests))
        solo.instance.show("action", rng.choice(list(rig.clips)), 0.2, at=solo.system.time, rate=1, until=0.6)
        solo.run(1e-4)
        assert np.abs(solo.matrices[:, 3] - before).max() < 0.03
        solo.run(rng.uniform(0.03, 0.3))
        if "dead" in solo.states:
            solo.request("revive")
