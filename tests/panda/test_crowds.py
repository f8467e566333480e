"""Many fighters in a window."""

import numpy as np
import panda3d.core as p3d
import pytest

import swordplay
from support.window import differing, in_own_process, open_window, photograph
from swordplay.anim.pose.selection_kernel import WITH_IK
from swordplay.panda.level_of_detail import due_for_posing
from swordplay.render.shading import Graphics


def parade(base, instanced):
    """Different weapons, headings, tints and poses, some spawned after others have left."""
    world = swordplay.init(base, instanced=instanced)
    weapons, teams = ["longsword", "bow", "greatsword"], ["red", "blue"]
    for index in range(14):
        if index == 12:
            world.remove(world.fighters[0])
            world.remove(world.fighters[4])
        place = 1.5 * (index % 5 - 2), 2 * (index // 5), 0
        fighter = world.spawn(
            "soldier", place, team=teams[index % 2], weapon=weapons[index % 3], heading=50 * index
        )
        fighter.begin_attack()
        world.step(0.05)
    world.display.figure(fighter).flash = 0.5
    return world


def draw_calls(base):
    return sum(path.node().get_num_geoms() for path in base.render.find_all_matches("**/+GeomNode"))


@in_own_process
def test_a_crowd_draws_what_nodes_draw_in_a_few_calls():
    base = open_window()
    base.cam.set_pos(0, -9, 6)
    base.cam.look_at(0, 2, 0.5)
    empty, pictures, calls, hands, rearmed = photograph(base), [], [], [], []
    for instanced in False, True:
        world = parade(base, instanced)
        hand = world.display.figure(world.fighters[1]).socket("weapon")
        pictures.append(photograph(base, frames=2))
        calls.append(draw_calls(base))
        hands.append(hand.get_pos(base.render))
        for fighter, weapon in zip(world.fighters, ["greatsword", "longsword"] * 3, strict=False):
            fighter.equip(weapon)
        rearmed.append(photograph(base, frames=2))
        world.destroy()
    assert differing(*rearmed) < 20 < differing(rearmed[0], pictures[0])
    assert hands[0].almost_equal(hands[1])
    assert differing(pictures[0], empty) > 1500
    assert differing(*pictures) < 20
    assert calls == [12, 4], calls  # one for each weapon, and for a bow with an arrow on it
    assert differing(photograph(base), empty) == 0


@in_own_process
def test_fighters_follow_a_change_of_shading_and_leave_the_lights_as_they_were():
    base, sun = open_window(), p3d.DirectionalLight("sun")
    base.cam.set_pos(0, -4, 1)
    world = swordplay.init(base)
    fighter = world.spawn("soldier", (0, 0, 0))
    world.paused = True
    bright = photograph(base)
    sun.color = (0.1, 0.1, 0.1, 1)
    sun.set_shadow_caster(True, 64, 64)
    base.render.set_light(base.render.attach_new_node(sun))
    dark = photograph(base)
    assert differing(dark, bright) > 500
    assert fighter.node.get_tight_bounds()[0].z == pytest.approx(0, abs=0.02)  # with its sword in its hand
    base.render.set_shader_auto()
    assert differing(photograph(base, frames=3), dark) < 50
    fighter.node.set_light_off()
    assert differing(photograph(base), bright) < 50
    swordplay.init(base).destroy()
    photograph(base)
    assert sun.tag_state_key
    world.destroy()
    assert not sun.tag_state_key


@pytest.mark.kernel
def test_distant_and_unseen_fighters_are_posed_less_often_and_take_turns():
    render = p3d.NodePath("render")
    graphics = Graphics(cameras=(render.attach_new_node(p3d.Camera("camera")),))
    feet = np.array([[0, y, 0, 0] for y in (10, 120, 400, -30)], float).repeat(16, axis=0)
    due = np.array(
        [due_for_posing(feet, np.full(len(feet), 1.8), render, graphics, frame) for frame in range(8)]
    )
    assert (due == WITH_IK).any(axis=0).tolist() == np.repeat([True, False, False, False], 16).tolist()
    assert np.count_nonzero(due, axis=0).tolist() == np.repeat([8, 4, 2, 1], 16).tolist()
    assert set(np.count_nonzero(due, axis=1).tolist()) == {30}
