"""Where markers come from, and what is guessed."""

import numpy as np
import pytest

from support.gltf_writer import Gltf
from support.puppet import BLOW, TOP, Puppet, own_clips, times_of
from swordplay import Marker, SwordplayError, load_character
from swordplay.core.errors import SwordplayWarning

# The top of the wind-up and the fastest hand, from the samples' own table.
KNIGHT = {
    "1H_Melee_Attack_Chop": (0.52, 0.58),
    "1H_Melee_Attack_Slice_Diagonal": (0.32, 0.38),
    "1H_Melee_Attack_Slice_Horizontal": (0.18, 0.25),
    "1H_Melee_Attack_Stab": (0.32, 0.38),
    "2H_Melee_Attack_Chop": (0.58, 0.72),
    "Unarmed_Melee_Attack_Punch_A": (0.32, 0.42),
}


@pytest.mark.parametrize("clip", KNIGHT)
def test_the_knights_guessed_strikes_are_within_a_tenth_of_a_second(clip, knight):
    times = times_of(knight.clips[clip])
    assert (times["max attack"], times["hit"]) == pytest.approx(KNIGHT[clip], abs=0.1)
    assert times["start"] < times["min attack"] < times["max attack"] < times["min hit"] < times["hit"]
    assert knight.clips[clip].marker_source == "guess"


@pytest.mark.parametrize("clip", ["1H_Ranged_Shoot", "2H_Ranged_Shoot"])
def test_a_crossbow_is_raised_before_it_shoots(clip, knight):
    assert 0.25 < times_of(knight.clips[clip])["release"] < 0.4


@pytest.mark.parametrize("drawn", [0.3, 0.7])
def test_a_bow_shoots_as_the_hand_flies_from_the_string_however_fast_the_draw(drawn, tmp_path):
    puppet = Puppet()
    forward = {0: 0, 0.15: 0.5, drawn: 0, 1: 0, 1.08: -0.15, 1.2: -0.15, 1.6: 0}
    puppet.clip("Bow_Shoot", puppet.moving("hand.R", {time: (0, 0, z) for time, z in forward.items()}))
    times = times_of(load_character(puppet.save(tmp_path / "a.glb")).clips["Bow_Shoot"])
    assert times["release"] == pytest.approx(1, abs=0.04)
    assert times["min attack"] < times["max attack"] < times["release"]


def test_the_limb_that_strikes_is_the_one_that_goes_forwards(knight, samples):
    snake = load_character(samples / "characters/Snake.glb")
    strikers = [(knight, "fists-chop"), (knight, "fists-thrust"), (snake, "attack1")]
    names = [each.model.skeleton.names[each.blade("fists", role).node] for each, role in strikers]
    assert names == ["hand.r", "foot.r", "mouth_extension"]
    assert 0.4 < times_of(snake.clips["Bite"])["hit"] < 0.55


@pytest.mark.parametrize(
    ("name", "side"), [("Attack", "R"), ("Attack", "L"), ("Punch", "L"), ("Take 1", "R")]
)
def test_a_strike_is_guessed_from_either_hand(name, side, tmp_path):
    times = times_of(load_character(Puppet().swing(name, side=side).save(tmp_path / "a.glb")).clips[name])
    assert (times["max attack"], times["hit"]) == pytest.approx((TOP, BLOW), abs=0.04)


def test_in_a_huge_library_the_clips_with_roles_are_still_guessed(tmp_path):
    puppet = Puppet().swing("Wave").swing()
    wave, attack = puppet.json["animations"]
    puppet.json["animations"] = [*(wave | {"name": f"Wave {number}"} for number in range(600)), attack]
    character = load_character(puppet.save(tmp_path / "a.glb"))
    assert character.clips["Attack"].marker_source == "guess"


def test_footsteps_are_guessed_from_foot_contact(tmp_path):
    character = load_character(Puppet().idle().walk().save(tmp_path / "a.glb"))
    assert [marker.name for marker in character.clips["Walk"].markers] == ["footstep"] * 2
    assert [marker.time for marker in character.clips["Walk"].markers] == pytest.approx((0.25, 0.75), abs=0.1)
    assert character.clips["Idle"].markers == ()


def test_marching_on_the_spot_has_footsteps_and_no_stride(tmp_path):
    puppet, up, down = Puppet(), (0, 0.2, 0), (0, 0, 0)
    left, right = {0: down, 0.2: up, 0.4: down, 1: down}, {0: down, 0.5: down, 0.7: up, 0.9: down}
    puppet.clip("Walk", puppet.moving("foot.L", left), puppet.moving("foot.R", right))
    character = load_character(puppet.save(tmp_path / "a.glb"))
    assert [marker.time for marker in character.clips["Walk"].markers] == pytest.approx((0.4, 0.9), abs=0.04)
    assert "Walk" not in character.rig.strides


def test_each_of_the_knights_gaits_has_two_evenly_spaced_footsteps(knight):
    for clip in (clip for name, clip in knight.clips.items() if name.startswith(("Walk", "Run"))):
        first, second = clip.markers
        assert (second.time - first.time) / clip.duration == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    "written",
    [
        [{"name": "hit", "time": 0.58}, {"name": "Min_Attack", "time": 0.1}],
        {"hit": 0.58, "Min_Attack": [0.1]},
        '{"hit": 0.58, "Min_Attack": 0.1}',
    ],
)
def test_extras_hold_a_list_or_a_map(written, tmp_path):
    character = load_character(Puppet().swing(extras={"markers": written}).save(tmp_path / "a.glb"))
    assert character.clips["Attack"].markers == (Marker("Min_Attack", 0.1), Marker("hit", 0.58))


def test_a_marker_outside_its_clip_moves_to_the_end_with_a_warning(tmp_path):
    with pytest.warns(SwordplayWarning, match="in frames"):
        character = load_character(Puppet().swing(extras={"markers": {"hit": 14}}).save(tmp_path / "a.glb"))
    assert times_of(character.clips["Attack"]) == pytest.approx({"hit": 1.2})


def test_later_sources_win_clip_by_clip(tmp_path):
    puppet = Puppet().swing("Attack A")
    for letter in "BCD":
        puppet.swing(f"Attack {letter}", extras={"markers": {"hit": 0.2, "shout": 0.1}})
    (tmp_path / "a.txt").write_text("attack c: hit 0.3\nattack d: hit 0.3")
    (tmp_path / "a.markers.toml").write_text("[markers.attack_d]\nhit = 0.4")
    clips = own_clips(load_character(puppet.save(tmp_path / "a.glb")))
    assert [clip.marker_source for clip in clips] == ["guess", "gltf", "text-keys", "marker-file"]
    assert [times_of(clip) for clip in clips[1:]] == [{"shout": 0.1, "hit": 0.2}, {"hit": 0.3}, {"hit": 0.4}]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[markers.Atack]\nhit = 1", r"toml:1.*did you mean 'Attack'"),
        ("[markers.Attack]\nhit = true", "toml:2.*number"),
        ("[markers.Attack]\nhit = nan", "toml:2"),
        ("fps = 0", "fps"),
        ("format = 2", "upgrade"),
    ],
)
def test_a_faulty_marker_file_is_refused(text, fault, tmp_path):
    (tmp_path / "a.markers.toml").write_text(text)
    with pytest.raises(SwordplayError, match=fault):
        load_character(Puppet().swing().save(tmp_path / "a.glb"))


def test_saved_markers_are_found_by_the_next_load(tmp_path):
    path = Puppet().swing("Armature|Attack.001").walk().save(tmp_path / "a.glb")
    markers = (Marker("shout", 0.1), Marker("max attack", 0.3), Marker("shout", 0.9))
    load_character(path).save_markers("Armature|Attack.001", markers)
    load_character(path).save_markers("Walk", [])
    assert [clip.markers for clip in own_clips(load_character(path))] == [markers, ()]


def test_saving_keeps_comments_frames_line_ends_and_other_clips(tmp_path):
    text = (
        "# mine\nfps = 20\n[Markers.walk]\nfootstep = 5 # heel\n[Markers.attack]\nhit = 4\nshout = 2 # loud\n"
    )
    (tmp_path / "a.markers.toml").write_text(text, newline="\r\n")
    character = load_character(Puppet().swing().walk().save(tmp_path / "a.glb"))
    saved = character.save_markers("Attack", [Marker("hit", 0.5), Marker("shout", 0.1)])
    assert saved.read_bytes().decode() == text.replace("hit = 4", "hit = 10").replace("\n", "\r\n")


def test_footsteps_guessed_for_the_built_ins_are_near_those_that_they_were_made_with(tmp_path):
    for name in ("soldier", "wolf"):
        made = load_character(name)
        gltf = Gltf.from_glb(made.model.path)
        for animation in gltf.json["animations"]:
            animation.pop("extras", None)
        guessed = load_character(gltf.save(tmp_path / "a.glb"))
        for clip in ("walk", "run", "walk-back"):
            times, length = (
                np.array([marker.time for marker in guessed.clips[clip].markers]),
                made.clips[clip].duration,
            )
            for marker in made.clips[clip].markers:
                assert np.abs((times - marker.time + length / 2) % length - length / 2).min() < 0.06
