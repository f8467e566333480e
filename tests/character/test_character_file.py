import shutil
from pathlib import Path

import numpy as np
import pytest

from support.puppet import Puppet, own_clips, times_of
from swordplay import SwordplayError, load_character
from swordplay.anim.pose.sampler import Sampler


def with_file(folder, text):
    (folder / "a.character.toml").write_text(f'model = "a.glb"\n{text}')
    return load_character(Puppet().idle().swing().save(folder / "a.glb"))


def test_every_key_of_format_1_has_its_effect(tmp_path):
    for name in ("v1.character.toml", "v1.markers.toml", "v1.txt"):
        shutil.copy(Path(__file__).parents[1] / "released/files" / name, tmp_path)
    puppet = Puppet().swing("Take").walk()
    puppet.prop("Sword", "hand.R")
    puppet.save(tmp_path / "puppet.glb")
    Puppet().swing("Swing").save(tmp_path / "more.glb")
    man = load_character(tmp_path / "v1.character.toml")
    assert [clip.name for clip in own_clips(man)] == ["Take", "Walk", "Swing", "idle", "attack1"]
    assert (man.name, man.height, man.radius, man.health) == ("v1", pytest.approx(2.7), 0.5, 250)
    assert (man.default_weapon, man.walk_speed, man.run_speed, man.swims) == ("axe", 2, 5, True)
    assert (man.graph_file, man.roles["one-handed-chop"], man.rig.strides["Walk"]) == (
        "biped",
        "Swing",
        (0, 1.25),
    )
    assert man.attachments["Sword"].kind == "two-handed"
    assert man.rig.masks["upper"][man.rig.landmarks["spine"]] == 0.25
    assert times_of(man.clips["Swing"]) == {"min attack": 0.1, "max attack": 0.4, "hit": 0.5, "shout": 1}
    assert len([path for path in man.files if path.parent == tmp_path]) == 5
    back = man.sockets["back"]
    placed = back.matrix @ Sampler(man.rig).matrices(None, [0])[0, back.node]
    assert placed[2:, :3] == pytest.approx(np.array([(0, 0, -1), (0, -0.2, 1.25 * 1.5 + 0.1)]), abs=1e-5)


def test_every_wrong_name_is_reported_at_once_with_its_line_and_the_nearest(tmp_path):
    text = (
        '[roles]\nidel = "Idle"\ndeath = "Atack"\n[sockets]\nweapon = "hand_R"\n[attachments]\nBdy = "hidden"'
    )
    with pytest.raises(SwordplayError) as caught:
        with_file(tmp_path, text)
    lines = {line.split(".toml:")[1][0]: line for line in str(caught.value).splitlines()}
    for number, nearest in {"3": "idle", "4": "Attack", "6": "hand.R", "8": "Body"}.items():
        assert f"did you mean {nearest!r}" in lines[number]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("hieght = 2", "did you mean 'height'"),
        ("height = 0", "height"),
        ("height = nan", "height"),
        ('facing = "north"', r"\+z"),
        ('clips_from = "gone.glb"', r"toml:2.*gone\.glb"),
        ('marker_file = "gone.toml"', r"toml:2.*gone\.toml"),
        ("format = 2", "upgrade"),
        ('sockets.weapon = { joint = "head", blade = [0, 0, 0] }', "not zero"),
    ],
)
def test_a_wrong_value_is_refused(text, fault, tmp_path):
    with pytest.raises(SwordplayError, match=fault):
        with_file(tmp_path, text)


def test_names_may_be_in_any_letter_case_and_a_game_may_have_roles_of_its_own(tmp_path):
    character = with_file(tmp_path, 'Facing = "-Z"\n[Roles]\nDeath = "attack"\ncast = "idle"\nidle2 = "idle"')
    assert (character.measurements.facing, character.roles["death"], character.roles["cast"]) == (
        180,
        "Attack",
        "Idle",
    )


def test_a_biped_can_be_declared_a_creature(tmp_path):
    character = with_file(tmp_path, 'body = "creature"')
    assert (character.biped, character.roles["attack1"]) == (False, "Attack")


def test_a_character_file_for_another_model_of_the_same_name_is_not_used(tmp_path):
    with_file(tmp_path, "health = 7")
    assert load_character(Puppet().save(tmp_path / "a.gltf")).health == 100
