"""Rigs and clips as Mixamo, VRoid, Maya, 3ds Max and motion capture studios really deliver them.

The rules tested here are RIG-01, RIG-02, RIG-03.
"""

import numpy as np
import pytest

from support.exported_rigs import RIGS, biped
from support.gltf_writer import Gltf
from support.humanoids import Variant, bone_points
from swordplay import load_character
from swordplay.anim.pose.sampler import Sampler
from swordplay.core.transforms import unit

CHOP, TIMES = "one-handed-chop", (0, 0.4, 0.65)


def poses(character, role=CHOP, times=TIMES):
    return Sampler(character.rig).matrices(character.roles.get(role, role), times)


def skin_through_chop(character):
    """(times, vertices, 3) of the first mesh, which one joint each moves."""
    mesh = character.model.meshes[0]
    matrices = (mesh.skin.inverse_binds @ poses(character)[:, mesh.skin.nodes])[:, mesh.bones[:, 0]]
    return np.einsum("vi,fvij->fvj", mesh.positions, matrices[..., :3, :3]) + matrices[..., 3, :3]


@pytest.fixture(scope="module")
def plain_skin(sample, tmp_path_factory):
    path = Variant(sample("Worker")).save(tmp_path_factory.mktemp("plain") / "a.glb")
    return skin_through_chop(load_character(path))


@pytest.mark.parametrize("tool", RIGS)
def test_rig_01_rig_02_each_tools_rig_moves_the_skin_as_a_plain_one_does(tool, plain_skin, sample, tmp_path):
    variant = RIGS[tool](Variant(sample("Worker")))
    character = load_character(variant.save(tmp_path / "a.glb"))
    assert character.humanoid == variant.names
    apart = np.linalg.norm(skin_through_chop(character)[:, : plain_skin.shape[1]] - plain_skin, axis=2)
    assert apart.max() < 0.12


def test_a_twist_joint_is_masked_with_the_bone_that_it_follows(sample, tmp_path):
    character = load_character(biped(Variant(sample("Worker"))).save(tmp_path / "a.glb"))
    upper = dict(zip(character.model.skeleton.names, character.rig.masks["upper"], strict=True))
    assert (upper["Bip01 LThighTwist"], upper["Bip01 LUpArmTwist"]) == (0, 1)


def test_a_models_own_sword_swings_as_the_soldiers_does_however_it_was_put_in_the_hand(sample, tmp_path):
    variant = Variant(sample("Worker"))
    variant.with_box(
        "Prop", on="rightHand", centre=(-0.1, 0, 0.4), size=(0.05, 0.01, 1), turn=(20, 40, 10), mesh="Sword"
    )
    ways = []
    for character in (load_character(variant.save(tmp_path / "a.glb")), sample("soldier")):
        blade = character.blade("one-handed", CHOP)
        ways.append(unit((blade.tip - blade.base) @ poses(character)[:, blade.node, :3, :3]))
    assert np.einsum("fi,fi->f", *ways).min() > np.cos(np.radians(10))


def test_a_fist_is_ready_for_clips_that_leave_the_hand_open(sample, tmp_path):
    variant = Variant(sample("Worker")).playing("Walk", "walk", open_hands=True)
    character = load_character(variant.save(tmp_path / "a.glb"))
    borrowed = poses(character)[0]
    for fist in (character.rig.fists[side] for side in ("left", "right")):
        assert fist.matrices @ borrowed[fist.hand] == pytest.approx(borrowed[fist.nodes], abs=1e-4)
    assert not sample("Worker").rig.fists


def test_of_an_arsenal_in_one_hand_only_the_weapon_in_use_is_shown(samples, tmp_path):
    gltf = Gltf.from_glb(samples / "characters/Rogue.glb")
    next(node for node in gltf.json["nodes"] if node["name"] == "handslot.r")["name"] = "Index1.R"
    next(node for node in gltf.json["nodes"] if node["name"] == "Throwable")["name"] = "Revolver"
    assert load_character(gltf.save(tmp_path / "a.glb")).attachments["Revolver"].use == "hidden"


def with_pack(worker, folder, roles):
    (pack := folder / "pack").mkdir()
    for name, role in roles.items():
        Variant(worker).named("mixamo").playing("mixamo.com", role).save(pack / f"{name}.glb")
    return load_character(Variant(worker).named("mixamo").save(folder / "a.glb"), clips_from=pack)


def test_rig_03_the_gaits_of_a_mixamo_pack_go_by_their_motion(sample, tmp_path):
    files = {
        "great sword run": "walk-back", "great sword run (2)": "run",
        "great sword strafe": "strafe-right", "great sword strafe (2)": "strafe-left",
        "great sword slash": "two-handed-slash",
    }  # fmt: skip
    spare = {
        "great sword crouch": "land",
        "great sword slash (2)": "slam",
        "standing dive forward": "dodge-forward",
    }
    roles = with_pack(sample("Worker"), tmp_path, files | spare).own_roles
    assert {roles[role]: role for role in files.values()} == files
    assert "sneak" not in roles
    assert "standing dive forward" not in roles.values()


@pytest.mark.parametrize("borrowed", [False, True])
def test_a_capture_is_played_without_its_t_pose_and_facing_forwards(borrowed, sample, tmp_path):
    worker = sample("Worker")
    file = (
        Variant(worker)
        .playing("Take 001", "walk", heading=110, t_pose_first=True)
        .save(tmp_path / "Walking.glb")
    )
    character = load_character(sample("zombie").path, clips_from=file) if borrowed else load_character(file)
    clip = character.own_roles["walk"]
    right, forward = character.rig.strides[clip]
    assert forward > 4 * abs(right)
    assert character.rig.loops[clip][0] > 0
    hand = character.rig.humanoid["leftHand"]
    first, second = poses(character, "walk", [0, 0.04])[:, hand, 3]
    assert np.linalg.norm(second - first) < 0.05
    assert np.linalg.norm(np.diff(bone_points(character, clip, [0, 0.04])["leftHand"], axis=0)) > 0.2


def test_a_real_capture_of_a_jump_is_no_attack_and_turns_only_as_the_actor_did(sample, samples):
    worker = load_character(sample("Worker").path, clips_from=samples / "formats/mocap_91_48.fbx")
    assert worker.own_roles == sample("mocap_91_48").own_roles == {}
    assert np.abs(worker.rig.root_motion["mocap_91_48"].turns[:30]).max() < 5
