import json
import tomllib

import numpy as np
import pytest

from support.puppet import Puppet, own_clips, times_of
from swordplay import load_character
from swordplay.cli import main


@pytest.fixture
def swordplay(capsys):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def model(tmp_path):
    puppet = Puppet("mixamo", size=100).idle("Armature|Idle").walk('Walk "slow" [v2]')
    puppet.prop("Sword é", "hand.R")
    return puppet.save(tmp_path / "my man.glb")


def test_import_writes_a_short_commented_file_and_reports_guesses_and_gaps(swordplay, model):
    guessed, borrowed = swordplay("import", model).split("Borrowed")
    text = model.with_suffix(".character.toml").read_text("utf-8")
    written = tomllib.loads(text)
    assert {
        "height",
        "facing",
        "body",
        "masks",
        "sockets",
        "attachments",
        "roles",
        "markers",
    } <= written.keys()
    assert len(text.splitlines()) < 50
    assert "mixamorig:RightHand" in guessed
    assert all(word in borrowed for word in ("soldier", "one-handed-chop", "death", "--clips"))
    assert written["roles"].keys() == {"idle", "walk"}
    model.with_suffix(".character.toml").write_text('model = "my man.glb"\nborrow = false')
    assert all(
        word in swordplay("import", model).split("Missing")[1] for word in ("attack", "death", "--clips")
    )


@pytest.mark.parametrize("name", ["Rogue.glb", "Snake.glb", "cesium_man.gltf", "rigged_simple.gltf"])
def test_the_written_file_gives_the_character_that_was_guessed(name, swordplay, samples, tmp_path):
    swordplay("import", samples / "characters" / name, "-o", tmp_path / "out/hero.toml")
    guessed, filed = load_character(samples / "characters" / name), load_character(tmp_path / "out/hero.toml")
    assert (filed.roles, filed.default_weapon) == (guessed.roles, guessed.default_weapon)
    assert np.allclose(filed.rig.fit, guessed.rig.fit, atol=1e-3)
    assert filed.rig.masks["upper"] == pytest.approx(guessed.rig.masks["upper"])
    for ours, theirs in zip(own_clips(filed), own_clips(guessed), strict=True):
        assert (ours.markers, ours.marker_source) == (theirs.markers, theirs.marker_source)
    for socket in guessed.sockets:
        assert np.allclose(filed.sockets[socket].matrix, guessed.sockets[socket].matrix, atol=1e-3)


def test_a_guessed_marker_line_works_once_uncommented(swordplay, model):
    swordplay("import", model)
    file = model.with_suffix(".character.toml")
    file.write_text(file.read_text("utf-8").replace('# "Walk', '"Walk'), "utf-8")
    clip = load_character(model).clips['Walk "slow" [v2]']
    assert (clip.marker_source, list(times_of(clip))) == ("marker-file", ["footstep"])


def test_running_it_again_keeps_the_users_edits(swordplay, model, tmp_path):
    swordplay("import", model)
    file = model.with_suffix(".character.toml")
    edited = file.read_text("utf-8").replace("height = 1.8", "# a giant\nheight = 3.5").encode("utf-8-sig")
    file.write_bytes(edited)
    assert "Kept" in swordplay("import", model)
    assert file.read_bytes() == edited
    donor = Puppet("mixamo").swing("Slash").fall("Oof").save(tmp_path / "more.glb")
    for source in (model, file):
        swordplay("import", source, "--clips", donor, "--role", "death=Oof")
    assert set(edited.decode("utf-8-sig").splitlines()) <= set(file.read_text("utf-8").splitlines())
    character = load_character(model)
    assert (character.roles["one-handed-slash"], character.roles["death"]) == ("Slash", "Oof")
    assert (character.height, len(own_clips(character))) == (pytest.approx(3.5), 4)


def test_text_keys_can_be_named(swordplay, model, tmp_path):
    (tmp_path / "keys.txt").write_text("attack1: start 0\nattack1: hit 0.5\nattack1: stop 1")
    swordplay("import", model, "--text-keys", tmp_path / "keys.txt")
    assert load_character(model).clips["attack1"].marker_source == "text-keys"


def test_a_failed_import_writes_nothing(swordplay, model, tmp_path):
    assert "unknown clip 'Nope'" in swordplay("import", model, "--role", "idle=Nope", status=2)
    assert ".toml" in swordplay("import", model, "-o", model, status=2)
    assert list(tmp_path.iterdir()) == [model]


@pytest.mark.parametrize("text", ["model = [", 'model = "other.glb"'])
def test_a_file_that_is_broken_or_for_another_model_is_left_alone(text, swordplay, model):
    Puppet().save(model.with_name("other.glb"))
    file = model.with_suffix(".character.toml")
    file.write_text(text)
    assert file.name in swordplay("import", model, status=2)
    assert file.read_text() == text


def test_inspect_says_where_each_marker_came_from(swordplay, tmp_path):
    puppet = Puppet().walk("[bold]Walk").swing(extras={"markers": {"hit": 0.58}})
    path = puppet.save(tmp_path / "a.glb")
    (tmp_path / "a.character.toml").write_text('model = "a.glb"\nborrow = false')
    facts = json.loads(swordplay("inspect", path, "--json"))
    assert [joint["name"] for joint in facts["joints"]] == list(puppet.names.values())
    assert facts["clips"][1]["markers"] == [{"name": "hit", "time": 0.58, "source": "gltf", "guessed": False}]
    assert [marker["guessed"] for marker in facts["clips"][0]["markers"]] == [True, True]
    rows = [line.split() for line in swordplay("inspect", path).splitlines()]
    assert ["Attack", "gltf", "hit", "0.58"] in rows
    assert ["hand.R", "forearm.R", "1"] in rows
    assert ["rightLowerArm", "forearm.R"] in rows
    assert any(row[:2] == ["[bold]Walk", "guess"] for row in rows)
