import shutil
from pathlib import Path

import numpy as np
import pytest

from support.puppet import Puppet, own_clips, times_of
from swordplay import SwordplayError, load_character
from swordplay.core.errors import SwordplayWarning
from swordplay.formats.markers.text_keys import parse_text_keys

FIXTURE = Path(__file__).parents[1] / "released/files/v1.txt"


def with_keys(folder, puppet, text):
    (folder / "man.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_character(puppet.save(folder / "man.glb"))


def test_keys_beside_a_model_cut_its_take_into_clips(tmp_path):
    shutil.copy(FIXTURE, tmp_path / "man.txt")
    character = load_character(Puppet().swing("Take 001").save(tmp_path / "man.glb"))
    attack = character.clips["attack1"]
    assert attack.duration == pytest.approx(0.8)
    assert times_of(attack) == pytest.approx({"start": 0, "hit": 0.1, "footstep": 0.2, "stop": 0.8})
    assert attack.marker_source == "text-keys"
    assert (character.roles["idle"], character.roles["one-handed-chop"]) == ("idle", "attack1")
    assert "Take 001" not in character.roles.values()
    assert tmp_path / "man.txt" in character.files


@pytest.mark.parametrize("interpolation", ["LINEAR", "STEP", "CUBICSPLINE"])
def test_a_piece_moves_exactly_as_the_take_did(interpolation, tmp_path):
    puppet = Puppet()
    values = np.random.default_rng(0).normal(0, 1, (15 if interpolation == "CUBICSPLINE" else 5, 3))
    puppet.clip("Take", (puppet.at["head"], "translation", [0, 0.5, 1, 1.5, 2], values, interpolation))
    character = with_keys(tmp_path, puppet, "a: start 0.3\na: stop 1.2\nb: start 1.5\nb: stop 2")
    for name, start, time in [
        ("a", 0.3, 0),
        ("a", 0.3, 0.45),
        ("a", 0.3, 0.9),
        ("b", 1.5, 0),
        ("b", 1.5, 0.5),
    ]:
        whole = character.joint_positions("Take", start + time)
        assert character.joint_positions(name, time) == pytest.approx(whole, abs=2e-3)


def test_a_group_named_as_a_clip_marks_that_clip(tmp_path):
    character = with_keys(tmp_path, Puppet().idle().swing(), "attack: max attack 0.3\nATTACK: hit 0.55")
    assert [clip.name for clip in own_clips(character)] == ["Idle", "Attack"]
    assert times_of(character.clips["Attack"]) == {"max attack": 0.3, "hit": 0.55}
    assert character.clips["Attack"].duration == pytest.approx(1.2)


def test_clips_exported_from_zero_take_their_keys_from_further_along_the_timeline(tmp_path):
    text = "idle: start 0\nidle: stop 2\nattack: start 2.5\nattack: hit 3\nattack: stop 3.7"
    character = with_keys(tmp_path, Puppet().idle().swing(), text)
    assert times_of(character.clips["Attack"]) == pytest.approx({"start": 0, "hit": 0.5, "stop": 1.2})


def test_openmws_groups_get_their_roles_and_the_fighter_strikes_on_the_key(tmp_path, world):
    keys = {"start": 0.1, "min attack": 0.2, "max attack": 0.4, "min hit": 0.45, "hit": 0.5}
    text = "".join(f"WeaponOneHand: Chop {key} {time}\n" for key, time in keys.items())
    groups = ["WalkForward", "RunForward", "WalkBack", "RunLeft", "Idle1h", "Hit1", "Death1", "WeaponOneHand"]
    text += "".join(f"{group}: start 0\n{group}: stop 1\n" for group in groups)
    character = with_keys(tmp_path, Puppet().swing("Take"), text)
    roles = ["walk", "run", "walk-back", "strafe-left", "one-handed-idle", "hit", "death", "one-handed"]
    assert [character.roles[role] for role in roles] == groups
    fighter = world.spawn(character, (0, 0, 0), weapon="longsword")
    fighter.begin_attack("chop")
    world.step(1)
    fighter.release_attack()
    (miss,) = [event for event in world.step(1) if event.kind == "miss"]
    assert miss.time == pytest.approx(1.1, abs=0.02)


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbfa: start 0\r\na: hit 0.5\r\n",
        "a: start 0\na: hit 0.5".encode("utf-16"),
        b"\n  a :\tstart\t0  \n\n// the blow\nA:hit 0,5  # late\n",
        "a:\N{NO-BREAK SPACE}start 0\na: hit 5e-1".encode(),
    ],
)
def test_keys_may_be_saved_and_typed_in_any_usual_way(saved, tmp_path):
    character = with_keys(tmp_path, Puppet().swing("Take"), saved)
    assert times_of(character.clips["a"]) == {"start": 0, "hit": 0.5}


def test_every_bad_line_is_reported_with_its_number():
    text = "a: start 0\nhit 0.5\na: hit soon\na: 0.5\na: hit -1\na: hit 1e999\na: hit nan"
    with pytest.raises(SwordplayError) as caught:
        parse_text_keys(text, Path("keys.txt"))
    assert [line.split(":")[1] for line in str(caught.value).splitlines()] == list("234567")


def test_times_in_frames_are_refused(tmp_path):
    with pytest.raises(SwordplayError, match=r"man\.txt.*not frames"):
        with_keys(tmp_path, Puppet().swing("Take"), "a: start 30\na: stop 60")


def test_a_key_past_the_takes_end_is_moved_to_it_with_a_warning(tmp_path):
    with pytest.warns(SwordplayWarning, match="'stop' at 2 s"):
        character = with_keys(tmp_path, Puppet().swing("Take"), "a: start 0\na: stop 2")
    assert times_of(character.clips["a"])["stop"] == pytest.approx(1.2)


def test_a_licence_beside_the_model_is_not_read_as_keys(tmp_path):
    character = with_keys(tmp_path, Puppet().swing(), "Licence: CC BY 4.0\nVersion: 2\nStop by our shop!")
    assert character.clips["Attack"].marker_source == "guess"


def test_too_many_keys_are_refused():
    with pytest.raises(SwordplayError, match="limit"):
        parse_text_keys("a: hit 1\n" * 10_001, Path("keys.txt"))
