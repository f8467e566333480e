"""The rules tested here are RIG-02, RIG-04."""

import numpy as np
import pytest

from support.humanoids import Variant, bone_points, limb_directions, limb_errors
from support.poses import X_AXIS, turn
from support.puppet import BLOW, Puppet, times_of
from swordplay import SwordplayError, load_character
from swordplay.anim.pose.sampler import Sampler
from swordplay.core.errors import SwordplayWarning


def lending(folder, borrower, *donors):
    borrower.save(folder / "man.glb")
    names = [donor.save(folder / f"clips{number}.glb").name for number, donor in enumerate(donors)]
    (folder / "man.character.toml").write_text(f'model = "man.glb"\nclips_from = {names}')
    return load_character(folder / "man.glb")


def crouching(puppet):
    return puppet.swing("Attack", puppet.moving("hips", {0: (0, 0, 0), 1: (0, -0.3 * puppet.size, 0)}))


def own_pose(tmp_path, time):
    return load_character(crouching(Puppet()).save(tmp_path / "own.glb")).joint_positions("Attack", time)


def test_joints_match_by_name_and_the_unmatched_are_listed(tmp_path):
    donor = Puppet(root=True)  # so that every node has another index
    tail = donor.node(donor.at["hips"], name="tail")
    donor.json["nodes"][donor.at["head"]]["name"] = "skull"
    donor.swing(
        "Attack", (tail, "scale", [0], [(1, 1, 1)]), donor.moving("hips", {0: (0, 0, 0), 1: (0, -0.3, 0)})
    )
    with pytest.warns(SwordplayWarning, match=r"clips0\.glb.*match none.*: tail"):
        character = lending(tmp_path, Puppet(), donor)
    assert character.joint_positions("Attack", 0.47) == pytest.approx(own_pose(tmp_path, 0.47), abs=1e-5)
    assert character.notices[-1].endswith("stay at rest in its clips: head")
    assert times_of(character.clips["Attack"])["hit"] == pytest.approx(BLOW, abs=0.05)


def test_namespaces_and_letter_case_do_not_matter(tmp_path):
    donor = crouching(Puppet())
    for node in donor.json["nodes"]:
        node["name"] = "mixamorig9:" + node["name"].upper().replace(".", "_")
    borrowed = lending(tmp_path, Puppet(), donor).joint_positions("Attack", 0.47)
    assert borrowed == pytest.approx(own_pose(tmp_path, 0.47), abs=1e-5)


@pytest.mark.parametrize("armature_scale", [1, 0.01])
def test_clips_in_centimetres_keep_the_borrowers_size(armature_scale, tmp_path):
    donor = crouching(Puppet(size=100))
    donor.json["nodes"][0]["scale"] = [armature_scale] * 3
    borrowed = lending(tmp_path, Puppet(), donor).joint_positions("Attack", 0.8)
    assert borrowed == pytest.approx(own_pose(tmp_path, 0.8), abs=1e-4)


def test_a_turned_armature_does_not_tip_the_borrower_over(tmp_path):
    donor = Puppet()
    donor.json["nodes"][0]["rotation"] = turn(X_AXIS, 90).tolist()
    donor.json["nodes"][donor.at["hips"]] |= {
        "rotation": turn(X_AXIS, -90).tolist(),
        "translation": [0, 0, -0.95],
    }
    upright = donor.turning("hips", X_AXIS, {0: -90})
    donor.swing("Attack", upright, donor.moving("hips", {0: (0, 0, 0), 1: (0, 0, 0.3)}))
    borrowed = lending(tmp_path, Puppet(), donor).joint_positions("Attack", 0.8)
    assert borrowed == pytest.approx(own_pose(tmp_path, 0.8), abs=1e-4)


def test_a_file_of_clips_needs_no_mesh_or_skin(tmp_path):
    donor = crouching(Puppet())
    del donor.json["skins"], donor.json["nodes"][-1], donor.json["scenes"][0]["nodes"][-1]
    borrowed = lending(tmp_path, Puppet(), donor).joint_positions("Attack", 0.8)
    assert np.abs(borrowed - own_pose(tmp_path, 0.8)).max() < 1e-5


def test_mixamos_clips_are_named_after_their_files_and_known_by_their_motion(tmp_path):
    donors = Puppet("mixamo").swing("mixamo.com"), Puppet("mixamo").walk("mixamo.com")
    character = lending(tmp_path, Puppet("mixamo"), *donors)
    assert (character.roles["one-handed-chop"], character.roles["walk"]) == ("clips0", "clips1")


CHOP = "1H_Melee_Attack_Chop"


@pytest.fixture(scope="module", params=["Worker", "zombie", "cartoon"])
def pupil(request, samples):
    """A humanoid with the Knight's clips."""
    knight = samples / "characters/Knight.glb"
    return load_character(samples / f"humanoids/{request.param}.glb", clips_from=[knight])


def test_rig_02_limbs_point_as_the_knights_do_and_no_bone_changes_length(pupil, knight):
    assert pupil.roles["one-handed-chop"] == CHOP
    assert limb_errors(pupil, knight, CHOP).mean(axis=0).max() < 10
    skeleton = pupil.model.skeleton
    joints = skeleton.joints.tolist()
    inner = [
        node for node in joints if skeleton.parents[node] in joints and node != pupil.rig.humanoid["hips"]
    ]
    poses = np.array([pupil.joint_positions(CHOP, time) for time in np.linspace(0, 1, 9)])
    ends = (poses[:, [joints.index(node) for node in nodes]] for nodes in (inner, skeleton.parents[inner]))
    rest = skeleton.rest_pose()[:, 3, :3]
    lengths = np.linalg.norm(rest[inner] - rest[skeleton.parents[inner]], axis=1)
    assert np.abs(np.linalg.norm(np.subtract(*ends), axis=2) - lengths).max() < 1e-4


def test_rig_02_markers_carry_over(pupil, knight, sample):
    assert pupil.clips[CHOP].markers == knight.clips[CHOP].markers
    assert pupil.clips["slam"].markers == sample("soldier").clips["slam"].markers


@pytest.mark.parametrize("name", ["Worker", "cartoon"])
def test_rig_02_travel_scales_with_leg_length(name, sample):
    def travel_in_legs(character):
        leg = [
            bone_points(character, "idle", [0])[f"left{part}"] for part in ("UpperLeg", "LowerLeg", "Foot")
        ]
        length = np.linalg.norm(np.diff(leg, axis=0), axis=-1).sum()
        return (
            np.array([*character.rig.root_motion["dodge-back"].offsets[-1], character.rig.strides["walk"][1]])
            / length
        )

    assert travel_in_legs(sample(name)) == pytest.approx(
        travel_in_legs(sample("soldier")), rel=0.07, abs=0.01
    )


def posed_skin(character, clip, bone=None):
    """(9, points, 3) in body space through a clip: all of the skin, or one bone's own."""
    node = character.rig.humanoid.get(bone)
    poses = Sampler(character.rig).matrices(clip, np.linspace(0, character.clips[clip].duration, 9))
    return np.array([character.body.shape.skin(pose, bone and range(node, node + 1)) for pose in poses])


@pytest.mark.parametrize("name", ["Worker", "zombie", "cartoon"])
def test_borrowed_clips_stand_and_lie_on_the_floor(name, sample):
    assert np.abs(posed_skin(sample(name), "walk")[..., 2].min(axis=1)).max() < 0.04
    assert -0.15 < np.quantile(posed_skin(sample(name), "death")[-1, :, 2], 0.05) < 0.1


@pytest.mark.parametrize("name", ["zombie", "cartoon"])
@pytest.mark.parametrize("clip", ["one-handed-chop", "two-handed-chop", "bow-shoot", "cast-self"])
def test_hands_stay_out_of_a_large_head(name, clip, sample):
    character = sample(name)
    head = character.rig.humanoid["head"]
    skin = character.body.shape.skin(
        character.body.pose, character.body.shape.below(head)[: 1 + (name == "zombie")]
    )
    poses = Sampler(character.rig).matrices(clip, np.linspace(0, character.clips[clip].duration, 100))
    at_rest = np.linalg.inv(poses[:, head]) @ character.body.pose[head]
    for bone in ("leftHand", "rightHand"):
        hand = (poses[:, character.rig.humanoid[bone], 3:] @ at_rest)[:, 0, :3]
        from_middle = (hand - (skin.min(axis=0) + skin.max(axis=0)) / 2) / (np.ptp(skin, axis=0) / 2)
        assert np.linalg.norm(from_middle, axis=1).min() > 1


@pytest.mark.parametrize("name", ["zombie", "cartoon"])
def test_a_two_handed_weapon_stays_out_of_a_large_head(name, sample):
    character = sample(name)
    head, socket = character.rig.humanoid["head"], character.sockets["weapon"]
    skin = character.body.shape.skin(character.body.pose, range(head, head + 1 + (name == "zombie")))
    poses = Sampler(character.rig).matrices("two-handed-chop", np.linspace(0, 1, 60))
    blade = np.linspace((0, 0, 0, 1), (0, 0, 1, 1), 12) @ socket.matrix @ poses[:, socket.node]
    at_rest = (blade @ np.linalg.inv(poses[:, head]) @ character.body.pose[head])[..., :3]
    from_middle = (at_rest - (skin.min(axis=0) + skin.max(axis=0)) / 2) / (np.ptp(skin, axis=0) / 2)
    assert np.linalg.norm(from_middle, axis=2).min() > 0.95


def test_hands_stay_out_of_a_large_belly(sample, tmp_path):
    variant = Variant(sample("Worker"))
    for bone in ("hips", "spine", "chest"):
        variant.swollen(bone, (2.8, 1, 3.5))
    character = load_character(variant.save(tmp_path / "a.glb"))
    belly = np.ptp(posed_skin(character, "idle", "spine")[0, :, 0]) / 2
    hands = (bone_points(each, "idle", [0])["rightHand"][0, 0] for each in (sample("Worker"), character))
    assert next(hands) < 0.8 * belly < next(hands)


def test_fingers_close_round_the_grip(sample):
    worker = sample("Worker")
    pose, socket = Sampler(worker.rig).matrices("one-handed-idle", [0])[0], worker.sockets["weapon"]
    into_weapon = np.linalg.inv(socket.matrix @ pose[socket.node])
    names = worker.model.skeleton.names
    for finger in ("Index", "Middle", "Ring"):
        nodes = [names.index(f"{finger}{joint}") for joint in ("2.R", "3.R", "4.R", "4.R_end")]
        x, y = (pose[nodes, 3] @ into_weapon)[:, :2].T
        assert np.hypot(x, y).max() < 0.06
        assert np.ptp(np.unwrap(np.arctan2(y, x))) > np.pi * 0.8


def test_a_mirrored_humanoid_keeps_its_shape_and_dodges_the_right_way(sample, tmp_path):
    plain, mirrored = (
        sample("Worker"),
        load_character(Variant(sample("Worker")).save(tmp_path / "a.glb", mirrored=True)),
    )
    ours, theirs = (limb_directions(each, "one-handed-slash", [0.5]) for each in (mirrored, plain))
    assert ours * (-1, 1, 1) == pytest.approx(theirs, abs=0.02)
    assert mirrored.rig.root_motion[mirrored.roles["dodge-left"]].offsets[-1, 0] < -1


def test_the_same_names_with_other_bone_axes_are_retargeted_and_not_copied(samples, sample, tmp_path):
    path = Variant(sample("Knight")).with_any_axes(1).save(tmp_path / "a.glb")
    character = load_character(path, clips_from=samples / "characters/Knight.glb")
    assert limb_errors(character, sample("Knight"), "Running_A").max() < 5


def test_a_rig_that_shares_only_some_names_is_retargeted_and_not_half_copied(tmp_path):
    donor = Puppet("unreal").swing().save(tmp_path / "b.glb")
    character = load_character(Puppet().save(tmp_path / "a.glb"), clips_from=[donor])
    assert limb_errors(character, load_character(donor), "Attack").mean() < 1


def test_a_capture_with_no_mesh_plays_on_a_humanoid(samples):
    file = samples / "formats/mocap_91_48.fbx"
    worker, capture = (
        load_character(samples / "humanoids/Worker.glb", clips_from=[file]),
        load_character(file),
    )
    assert limb_errors(worker, capture, next(iter(capture.clips)), "mocap_91_48").mean(axis=0).max() < 5
    assert np.abs(posed_skin(worker, "mocap_91_48")[1:, :, 2].min(axis=1)).min() < 0.05


@pytest.mark.parametrize(("model", "donor"), [("Fox", "soldier"), ("Worker", "Fox"), ("Fox", "Snake")])
def test_rig_04_clips_that_fit_in_no_way_are_refused_with_both_rigs_named(model, donor, samples):
    model_file, donor_file = (next(samples.glob(f"*/{name}.glb"), name) for name in (model, donor))
    with pytest.raises(SwordplayError, match=rf"{donor}\.glb.*do not fit {model}\.glb"):
        load_character(model_file, clips_from=[donor_file])


def test_rig_04_a_creature_with_the_same_names_and_other_axes_is_refused(tmp_path):
    (tmp_path / "a.character.toml").write_text('model = "a.glb"\nbody = "creature"')
    man = load_character(Puppet().swing().save(tmp_path / "man.glb"))
    with pytest.raises(SwordplayError, match="rest poses differ"):
        load_character(Variant(man).with_any_axes(1).save(tmp_path / "a.glb"), clips_from=[man.path])
