"""Limbs, facing, size, masks, sockets and attachments, guessed from shape and names."""

import numpy as np
import pytest

from support.gltf_writer import Gltf
from support.poses import X_AXIS, Y_AXIS, turn
from support.puppet import NAMINGS, Puppet
from swordplay import load_character
from swordplay.anim.pose.sampler import Sampler
from swordplay.core import files


def body_pose(character):
    """Each node's matrix in body space, at rest, by name."""
    return dict(
        zip(character.model.skeleton.names, Sampler(character.rig).matrices(None, [0])[0], strict=True)
    )


def name_of(character, node):
    return character.model.skeleton.names[node]


def unnamed(path):
    gltf = Gltf.from_glb(path)
    for node in gltf.json["nodes"]:
        node.pop("name", None)
    return gltf


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize(("heading", "scale"), [(0, 1), (180, 100), (90, 0.01), (-90, 37), (30, 1)])
def test_a_biped_is_stood_up_whatever_its_names_facing_and_units(naming, heading, scale, tmp_path):
    puppet = Puppet(naming).idle().walk()
    puppet.wrap(rotation=turn(Y_AXIS, heading), scale=[scale] * 3)
    character = load_character(puppet.save(tmp_path / "wolf.glb"))
    pose, names = body_pose(character), puppet.names
    assert character.biped
    assert character.height == pytest.approx(1.8)
    assert name_of(character, character.sockets["weapon"].node) == names["hand.R"]
    assert pose[names["hand.R"]][3, :3] == pytest.approx((0.74, 0, 1.45), abs=0.01)
    upper = dict(zip(pose, character.rig.masks["upper"].tolist(), strict=True))
    parts = ["hips", "thigh.L", "foot.R", "spine", "chest", "head", "hand.L"]
    assert [upper[names[part]] for part in parts] == [0, 0, 0, 0.5, 1, 1, 1]


def test_a_figure_that_lies_along_z_is_stood_up(tmp_path):
    puppet = Puppet().idle()
    puppet.wrap(rotation=turn(X_AXIS, 90))
    pose = body_pose(load_character(puppet.save(tmp_path / "a.glb")))
    assert pose["hand.R"][3, :3] == pytest.approx((0.74, 0, 1.45), abs=0.01)


def test_the_clips_decide_where_the_rest_pose_lies_on_its_back(tmp_path):
    puppet = Puppet()
    puppet.json["nodes"][puppet.at["hips"]]["rotation"] = turn(X_AXIS, -90).tolist()
    puppet.clip("Idle", puppet.turning("hips", X_AXIS, {0: 0, 1: 0}))
    character = load_character(puppet.save(tmp_path / "a.glb"))
    assert (character.biped, character.measurements.up, character.measurements.facing) == (True, "+y", 0)


def test_a_figure_far_from_the_origin_is_put_on_it(tmp_path):
    puppet = Puppet()
    puppet.wrap(translation=(5, -0.9, 7))
    assert body_pose(load_character(puppet.save(tmp_path / "a.glb")))["hips"][3, :3] == pytest.approx(
        (0, 0, 0.95), abs=0.07
    )


def test_a_believable_size_is_kept(tmp_path):
    assert load_character(Puppet(size=0.6).save(tmp_path / "a.glb")).height == pytest.approx(1.08)


def test_a_vrms_own_bone_map_names_its_joints(tmp_path):
    puppet = Puppet("numbered")
    bones = {"rightHand": "forearm.R", "leftHand": "forearm.L"}  # not what the shape would suggest
    humanoid = {"humanBones": {bone: {"node": puppet.at[key]} for bone, key in bones.items()}}
    puppet.json["extensions"] = {"VRMC_vrm": {"humanoid": humanoid}}
    character = load_character(puppet.save(tmp_path / "a.vrm"))
    assert name_of(character, character.sockets["weapon"].node) == puppet.names["forearm.R"]


@pytest.mark.parametrize(
    ("name", "biped", "facing", "height"),
    [("Fox.glb", False, 0, 0.79), ("Snake.glb", False, 0, 1.25), ("cesium_man.gltf", True, 90, 1.51)],
)
def test_the_samples_bodies(name, biped, facing, height, samples):
    character = load_character(samples / "characters" / name)
    assert (character.biped, character.measurements.facing) == (biped, facing)
    assert character.height == pytest.approx(height, abs=0.01)


@pytest.mark.parametrize("name", ["soldier", "wolf", "Fox", "Knight"])
def test_shape_alone_finds_the_front_and_the_hand(name, samples, tmp_path):
    path = (samples / "characters" if name.istitle() else files.content("models")) / f"{name}.glb"
    gltf = unnamed(path)
    gltf.json["animations"] = [
        clip for clip in gltf.json["animations"] if clip["name"].lower() in ("idle", "walk")
    ]
    gltf.wrap(rotation=turn(Y_AXIS, 180))
    character = load_character(gltf.save(tmp_path / "a.glb"))
    assert (character.biped, character.measurements.facing) == (name in ("soldier", "Knight"), 180)
    if character.biped:
        node = int(name_of(character, character.sockets["weapon"].node).removeprefix("node_"))
        assert Gltf.from_glb(path).json["nodes"][node]["name"].lower() in ("hand.r", "wrist.r")


@pytest.mark.parametrize("scale", [1, 100])
def test_a_weapon_is_held_in_the_fist_at_its_own_size(scale, tmp_path):
    puppet = Puppet("mixamo")
    puppet.wrap(scale=[scale] * 3)
    character = load_character(puppet.save(tmp_path / "a.glb"))
    held = character.sockets["weapon"].matrix @ body_pose(character)["mixamorig:RightHand"]
    edge, blade, grip = held[1:, :3]
    assert np.array([edge, blade, grip]) == pytest.approx(
        np.array([(1, 0, 0), (0, 1, 0), (0.8, 0, 1.45)]), abs=0.02
    )


def test_the_knight_shows_one_weapon_and_keeps_his_helmet(knight):
    shown = [name for name, attachment in knight.attachments.items() if attachment.visible]
    assert shown == ["1H_Sword", "Knight_Helmet", "Knight_Cape"]
    assert knight.default_weapon == "longsword"
    assert name_of(knight, knight.sockets["weapon"].node) == "handslot.r"


def test_a_characters_own_mesh_is_used_for_a_weapon_like_it(knight):
    asked = [
        ("one-handed", "longsword"),
        ("one-handed", "excalibur"),
        ("two-handed", "greatsword"),
        ("shield", ""),
    ]
    assert [knight.attachment_for(*each).name for each in asked] == [
        "1H_Sword",
        "1H_Sword",
        "2H_Sword",
        "Badge_Shield",
    ]
    assert knight.attachment_for("one-handed", "axe") is None


def test_a_shield_and_a_crossbow_face_the_enemy_while_in_use(knight):
    for name, role, axis in [("shield", "block", 1), ("crossbow", "crossbow-shoot", 2)]:
        socket = knight.sockets[name]
        pose = Sampler(knight.rig).matrices(knight.roles[role], [0.3])[0]
        assert (socket.matrix @ pose[socket.node])[axis, 1] > 0.7


def test_meshes_under_one_named_weapon_are_one_attachment_and_a_glove_stays(tmp_path):
    puppet = Puppet().swing()
    axe = puppet.node(puppet.at["hand.R"], name="BattleAxe")
    for name, parent in [("Object_1", axe), ("Object_2", axe), ("Glove", "hand.R"), ("Sword", "chest")]:
        puppet.prop(name, parent, 0.1 if name == "Glove" else 0.8)
    character = load_character(puppet.save(tmp_path / "a.glb"))
    uses = {name: (each.use, len(each.meshes)) for name, each in character.attachments.items()}
    assert uses == {"BattleAxe": ("two-handed", 2), "Glove": ("shown", 1), "Sword": ("shown", 1)}
    assert np.linalg.norm(character.blade("two-handed", None).tip) == pytest.approx(0.8, abs=0.02)


def test_limbs_that_hang_on_controls_beside_the_spine_are_found(tmp_path):
    """Blender exports a Rigify rig so, unless it is told to leave out all but the deforming bones."""
    puppet = Puppet("numbered")
    nodes, torso = puppet.json["nodes"], puppet.node(puppet.at[None], translation=(0, 1.05, 0))
    for trunk, limb, height in (("hips", "thigh", 0.95), ("chest", "arm", 1.25)):
        control = puppet.node(puppet.node(puppet.node(torso)))
        holder = puppet.node(control, translation=(0, height - 1.05, 0))
        nodes[holder]["children"] = [puppet.at[f"{limb}.{side}"] for side in "LR"]
        own = nodes[puppet.at[trunk]]
        own["children"] = [child for child in own["children"] if child not in nodes[holder]["children"]]
    character = load_character(puppet.save(tmp_path / "a.glb"))
    assert name_of(character, character.sockets["weapon"].node) == puppet.names["hand.R"]
    assert name_of(character, character.rig.landmarks["hips"]) == puppet.names["hips"]


def test_of_several_long_things_in_the_hand_only_one_is_shown_whatever_their_names(tmp_path):
    puppet = Puppet().swing()
    for name in ("Excalibur", "Durendal"):
        puppet.prop(name, "hand.R")
    attachments = load_character(puppet.save(tmp_path / "a.glb")).attachments.values()
    assert [(each.kind, each.visible) for each in attachments] == [
        ("one-handed", True),
        ("one-handed", False),
    ]


def test_a_bare_skeleton_with_one_named_arm_holds_a_weapon(tmp_path):
    gltf, joints = Gltf(), [None]
    for name, offset in {
        "Hips": (0, 1, 0),
        "Spine": (0, 0.4, 0),
        "Arm.R": (-0.2, 0, 0),
        "Hand.R": (-0.5, 0, 0),
    }.items():
        joints.append(gltf.node(joints[-1], name=name, translation=offset))
    gltf.add("skins", {"joints": [*joints[1:], gltf.node(joints[2], name="Head", translation=(0, 0.3, 0))]})
    character = load_character(gltf.save(tmp_path / "a.glb"))
    assert name_of(character, character.sockets["weapon"].node) == "Hand.R"
    assert character.rig.masks["upper"].tolist() == [0, 1, 1, 1, 1]


def test_a_snake_whose_body_hangs_on_its_head_faces_head_first(samples, tmp_path):
    gltf = Gltf.from_glb(samples / "characters/Snake.glb")
    gltf.wrap(rotation=turn(Y_AXIS, 180))
    assert load_character(gltf.save(tmp_path / "a.glb")).measurements.facing == 180


def test_under_a_placeholder_mesh_the_skeleton_shows_the_limbs(tmp_path):
    puppet = Puppet(root=True)
    on_the_root = [(len(puppet.names), 0, 0, 0)] * 8 * len(puppet.names)
    puppet.json["meshes"][0]["primitives"][0]["attributes"]["JOINTS_0"] = puppet.accessor(
        on_the_root, "uint8"
    )
    character = load_character(puppet.save(tmp_path / "a.glb"))
    body_parts = character.measurements.body_parts
    assert character.biped
    assert [name_of(character, node) for node in (body_parts.hips, body_parts.hands["right"])] == [
        "hips",
        "hand.R",
    ]
    assert character.height == pytest.approx(1.8)


def test_a_body_with_no_legs_has_its_hips_where_they_are_named(tmp_path):
    gltf = Gltf()
    root = gltf.node(name="Root")
    hips = gltf.node(root, name="Hips", translation=(0, 1, 0))
    gltf.add("skins", {"joints": [root, hips, gltf.node(hips, name="Head", translation=(0, 0.7, 0))]})
    character = load_character(gltf.save(tmp_path / "a.glb"))
    assert name_of(character, character.measurements.body_parts.hips) == "Hips"


def test_one_arm_with_no_hand_is_enough_to_hold_a_weapon(tmp_path):
    gltf = Gltf()
    hips = gltf.node(name="Hips", translation=(0, 1, 0))
    spine = gltf.node(hips, name="Spine", translation=(0, 0.4, 0))
    arm = gltf.node(spine, name="Arm", translation=(-0.3, 0.2, 0))
    gltf.add("skins", {"joints": [hips, spine, arm, gltf.node(hips, name="Leg", translation=(0, -1, 0))]})
    character = load_character(gltf.save(tmp_path / "a.glb"))
    assert character.biped
    assert name_of(character, character.sockets["weapon"].node) == "Arm"


def test_a_stocky_biped_has_a_wider_body_than_a_slim_one(samples):
    knight, man = (
        load_character(samples / "characters" / name) for name in ("Knight.glb", "cesium_man.gltf")
    )
    assert knight.radius == 0.4
    assert man.radius < 0.21 * man.height
