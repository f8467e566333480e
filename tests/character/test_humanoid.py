"""Finding a humanoid's bones in any rig.

The rules tested here are RIG-01, RIG-02.
"""

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from support.gltf_writer import Gltf
from support.humanoids import MAIN_BONES, NAMINGS, Variant, bone_points, limb_errors
from support.puppet import Puppet
from swordplay import SwordplayError, load_character


def main_bones(humanoid):
    return {bone: humanoid.get(bone) for bone in MAIN_BONES}


def test_rig_01_the_samples_bones_are_found(sample):
    expected = {
        "Knight": ("hips", "upperarm.l", "hand.r", "lowerleg.r", "toes.l"),
        "zombie": ("pelvis", "upperarm_l", "hand_r", "calf_r", "ball_l"),
        "cartoon": ("Hips", "UpperArm.L", "Fist.R", "LowerLeg.R", None),
        "cesium_man": ("node_2", "node_16", "node_15", "node_4", "node_10"),
    }
    asked = ("hips", "leftUpperArm", "rightHand", "rightLowerLeg", "leftToes")
    assert {name: tuple(map(sample(name).humanoid.get, asked)) for name in expected} == expected
    assert sample("Worker").humanoid["leftLittleDistal"] == "Pinky4.L"
    assert sample("Fox").humanoid == sample("wolf").humanoid == {}


@pytest.mark.parametrize("naming", NAMINGS)
def test_rig_01_every_bone_is_found_under_each_tools_names(naming, sample, tmp_path):
    variant = Variant(sample("Worker")).named(naming)
    assert load_character(variant.save(tmp_path / "a.glb")).humanoid == variant.names


@settings(max_examples=15, phases=[Phase.generate])
@given(
    body=st.sampled_from(["Worker", "zombie", "cartoon"]),
    naming=st.sampled_from([*NAMINGS, "none", "none"]),
    lowered=st.sampled_from([0, 45, 70]),
    elbow=st.sampled_from([0, 30]),
    axes=st.none() | st.integers(0, 99),
    twists=st.sampled_from([None, True, False]),
    hung=st.sampled_from([None, "feet", "limbs"]),
    scale=st.sampled_from([1, 100, 0.01]),
    heading=st.sampled_from([0, 180, 90]),
)
def test_rig_01_rig_02_any_rig_of_a_body_makes_the_same_swing(
    body, naming, lowered, elbow, axes, twists, hung, scale, heading, sample, tmp_path_factory
):
    variant = Variant(sample(body)).bent("LowerArm", (0, 1, 0), -elbow).bent("UpperArm", (0, 0, 1), -lowered)
    variant.named(naming)
    if twists is not None:
        variant.with_twists(in_line=twists)
    if hung == "feet":
        variant.with_feet_on_controls()
    elif hung == "limbs" and naming != "none":
        variant.with_limbs_on_controls()
    if axes is not None:
        variant.with_any_axes(axes)
    if naming == "none":
        variant.named(naming)
    character = load_character(
        variant.save(tmp_path_factory.mktemp("rig") / "a.glb", scale=scale, heading=heading)
    )
    assert main_bones(character.humanoid) == main_bones(variant.names)
    assert limb_errors(character, sample("soldier"), "one-handed-thrust").mean(axis=0).max() < 10
    ours, originals = (bone_points(each, "one-handed-thrust", [0.6]) for each in (character, sample(body)))
    for bone in MAIN_BONES:
        assert ours[bone] / character.measurements.scale / scale == pytest.approx(
            originals[bone], abs=0.12
        ), bone


@pytest.mark.parametrize("version", [0, 1])
def test_rig_01_a_vrms_map_comes_before_names(version, sample, tmp_path):
    variant = Variant(sample("zombie")).named("mixamo")
    left, right = variant.bones["leftLowerLeg"], variant.bones["rightLowerLeg"]
    left.name, right.name = right.name, left.name
    path = variant.save(tmp_path / "a.vrm", vrm=version, heading=0 if version else 180)
    assert load_character(path).humanoid == variant.names


def test_rig_01_the_character_file_corrects_any_bone(tmp_path):
    path, file = Puppet().save(tmp_path / "a.glb"), tmp_path / "a.character.toml"
    file.write_text('model = "a.glb"\njoints.head = "chest"\n[humanoid]\nleft_upper_leg = "shin.L"')
    humanoid = load_character(path).humanoid
    assert (humanoid["head"], humanoid["leftUpperLeg"], humanoid["rightUpperLeg"]) == (
        "chest",
        "shin.L",
        "thigh.R",
    )
    assert len(set(humanoid.values())) == len(humanoid)
    file.write_text('model = "a.glb"\n[humanoid]\nleftUperArm = "arm.L"\nneck = "nek"')
    with pytest.raises(SwordplayError, match=r"(?s)toml:3.*'leftUpperArm'.*toml:4.*unknown joint 'nek'"):
        load_character(path)


def test_an_eyeball_is_no_toe_and_a_kneecap_no_shin(sample, tmp_path):
    variant = Variant(sample("Worker")).named("ready-player-me")
    variant.with_leaf("L_EyeBall", on="head", at="head").with_leaf(
        "LeftKnee", on="leftUpperLeg", at="leftLowerLeg"
    )
    assert load_character(variant.save(tmp_path / "a.glb")).humanoid == variant.names


@pytest.mark.parametrize("part", ["Hand", "UpperLeg"])
def test_rig_01_bones_inside_a_mitten_or_a_robe_are_found_though_they_move_no_skin(part, sample, tmp_path):
    variant = Variant(sample("Worker")).named("mixamo").bare(part)
    assert main_bones(load_character(variant.save(tmp_path / "a.glb")).humanoid) == main_bones(variant.names)


def test_rig_01_long_ears_are_not_taken_for_arms_that_hang_to_the_floor(sample, tmp_path):
    variant = Variant(sample("cartoon")).named("none").bent("UpperArm", (0, 0, 1), -85)
    assert main_bones(load_character(variant.save(tmp_path / "a.glb")).humanoid) == main_bones(variant.names)


def test_a_toy_with_one_bone_for_each_limb_still_swings(tmp_path):
    puppet = Puppet()
    joints = puppet.json["skins"][0]["joints"]
    for side in "LR":
        for top, lower in (("arm", "forearm"), ("arm", "hand"), ("thigh", "shin"), ("thigh", "foot")):
            joints[joints.index(puppet.at[f"{lower}.{side}"])] = puppet.node(puppet.at[f"{top}.{side}"])
    owners = {"forearm": "arm", "hand": "arm", "shin": "thigh", "foot": "thigh"}
    keys = list(puppet.names)
    merged = [keys.index(key.replace(key[:-2], owners.get(key[:-2], key[:-2]))) for key in keys]
    attributes = puppet.json["meshes"][0]["primitives"][0]["attributes"]
    attributes["JOINTS_0"] = puppet.accessor(np.outer(np.repeat(merged, 8), (1, 0, 0, 0)), "uint8")
    toy = load_character(puppet.save(tmp_path / "a.glb"))
    assert {"rightUpperArm", "leftUpperLeg"} <= toy.humanoid.keys()
    assert not {"rightLowerArm", "rightHand", "leftFoot"} & toy.humanoid.keys()
    assert toy.clips[toy.roles["one-handed-chop"]].channels


def test_a_rest_pose_that_is_a_frame_of_some_clip_does_not_twist_borrowed_clips(sample, samples, tmp_path):
    gltf = Gltf.from_glb(samples / "humanoids/Worker.glb")
    for node in gltf.json["nodes"]:
        if node["name"] in ("Head", "Torso", "Foot.L", "Hand.R"):
            node["rotation"] = [0.1, 0.25, 0, 0.963]
    posed = load_character(gltf.save(tmp_path / "a.glb"))
    ours, plain = (each.joint_positions("idle", 0) for each in (posed, sample("Worker")))
    assert np.abs((ours - ours[1]) - (plain - plain[1]))[1:].max() < 0.01


def test_panda3ds_own_panda_whose_every_part_hangs_on_the_root_stays_in_one_piece():
    panda = load_character("models/panda.egg")
    assert [panda.humanoid[bone] for bone in ("hips", "head", "leftFoot")] == [
        "jnt3_1",
        "jnt3_4",
        "jnt2_1",
    ]
    names, upper = (
        panda.joint_names,
        dict(zip(panda.model.skeleton.names, panda.rig.masks["upper"], strict=True)),
    )
    for loose, bone in (("joint-head_parts", "head"), ("jnt23_1", "rightHand")):
        pair = [names.index(loose), names.index(panda.humanoid[bone])]
        gaps = [
            np.linalg.norm(np.subtract(*panda.joint_positions("slam", time)[pair])) for time in (0, 0.8, 1)
        ]
        assert np.ptp(gaps) < 1e-3
        assert upper[loose] == 1
