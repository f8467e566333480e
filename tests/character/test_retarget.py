import numpy as np
import pytest

from support.poses import X_AXIS, turn
from support.puppet import BLOW, Puppet, times_of
from swordplay import load_character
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
