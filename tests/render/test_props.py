"""The rule tested here is RIG-06."""

import numpy as np
import pytest

import swordplay
from support.gltf_writer import Gltf
from support.showbase import run_frames, windowless_base
from support.skinning import vertices_under
from swordplay.render.props import Item, item_submeshes

BLADE = np.array([(-0.5, -1, 0), (0.5, -1, 0), (0, 5, 0)])


def points_of(item):
    return np.concatenate([each.positions for each in item_submeshes(item)])


def sword(path, points=BLADE):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh({"POSITION": gltf.accessor(points)}))
    return str(gltf.save(path))


@pytest.mark.parametrize(
    ("keys", "butt", "tip"),
    [
        ({}, -1, 5),
        ({"length": 1}, -0.2, 1),
        ({"length": 1, "scale": 0.5}, -0.5, 2.5),
        ({"length": 1, "grip": (0, 1, 0)}, -0.5, 1),
    ],
)
def test_rig_06_a_model_is_scaled_to_its_length_and_held_at_its_grip(keys, butt, tip, tmp_path):
    heights = points_of(Item(sword(tmp_path / "a.glb"), **keys))[:, 2]
    assert (heights.min(), heights.max()) == pytest.approx((butt, tip))


@pytest.mark.parametrize("order", [(1, 0, 2), (0, 2, 1), (0, 1, 2)])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_blade_that_was_modelled_along_any_axis_points_up(order, sign, tmp_path):
    heights = points_of(Item(sword(tmp_path / "a.glb", sign * BLADE[:, order]), length=1))[:, 2]
    assert (heights.min(), heights.max()) == pytest.approx((-0.2, 1))


def test_rig_06_a_fighter_holds_the_claymore_at_its_length(samples):
    claymore = {"type": "two-handed", "model": str(samples / "weapons/Claymore.glb"), "length": 1.3}
    with windowless_base() as base:
        world = swordplay.init(base, weapons={"claymore": claymore})
        fighter = world.spawn("soldier", (0, 0, 0), weapon="claymore")
        run_frames(base, 2)
        held = vertices_under(fighter.node, world.display.figure(fighter).socket("weapon"))
    assert held[:, 2].max() == pytest.approx(1.3, abs=0.01)


def test_a_skinned_weapon_is_placed_by_its_joints_and_not_by_its_node(tmp_path):
    gltf = Gltf()
    armature = gltf.node(scale=[0.01] * 3)
    bind = gltf.accessor([np.diag([100, 100, 100, 1])])
    skin = gltf.add("skins", {"joints": [gltf.node(armature)], "inverseBindMatrices": bind})
    weights = {
        "JOINTS_0": gltf.accessor(np.zeros((3, 4)), "uint8"),
        "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 3),
    }
    gltf.node(armature, mesh=gltf.mesh({"POSITION": gltf.accessor(BLADE), **weights}), skin=skin)
    assert points_of(str(gltf.save(tmp_path / "a.glb")))[:, 2].max() == pytest.approx(5)
