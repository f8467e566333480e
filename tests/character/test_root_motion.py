import numpy as np
import pytest

from support.poses import Y_AXIS, turn
from support.puppet import Puppet
from swordplay import load_character
from swordplay.anim.pose.sampler import Sampler

TIMES = np.linspace(0, 1, 25)
BOB, SWAY = 0.03 * np.sin(4 * np.pi * TIMES), 0.04 * np.sin(2 * np.pi * TIMES)


def path_in_place(character, clip, joint):
    node = character.model.skeleton.names.index(joint)
    return Sampler(character.rig).matrices(clip, TIMES)[:, node, 3, :3]


def lunger(carrier):
    puppet = Puppet(root=carrier == "root").idle()
    return puppet.swing("Attack", puppet.moving(carrier, {0: (0, 0, 0), 0.4: (0, 0, 0), 0.6: (0, 0, 1)}))


@pytest.mark.parametrize(("heading", "scale"), [(0, 1), (90, 100)])
def test_a_walk_that_travels_on_the_hips_keeps_its_bob_and_sway_in_place(heading, scale, tmp_path):
    puppet = Puppet().idle()
    puppet.walk(
        "Walk",
        puppet.moving("hips", dict(zip(TIMES, np.column_stack([SWAY, BOB, 1.3 * TIMES]), strict=True))),
    )
    puppet.wrap(rotation=turn(Y_AXIS, heading), scale=[scale] * 3)
    character = load_character(puppet.save(tmp_path / "a.glb"))
    expected = np.column_stack([-SWAY, 0 * TIMES, 0.95 + BOB])
    assert path_in_place(character, "Walk", "hips") == pytest.approx(expected, abs=1e-3)
    assert character.rig.strides["Walk"] == pytest.approx((0, 1.3), abs=1e-3)
    assert "Walk" not in character.rig.root_motion
    assert len(character.clips["Walk"].markers) == 2
    as_filed = character.joint_positions("Walk", 1) - character.joint_positions("Walk", 0)
    assert np.linalg.norm(as_filed[0]) == pytest.approx(1.3 * scale, rel=1e-4)


@pytest.mark.parametrize("carrier", ["root", "hips"])
def test_two_lunges_of_a_metre_leave_the_fighter_two_metres_away(carrier, tmp_path, world):
    character = load_character(lunger(carrier).save(tmp_path / "a.glb"))
    assert np.abs(path_in_place(character, "Attack", "hips")[:, :2]).max() < 1e-4
    fighter = world.spawn(character, (0, 0, 0), weapon="longsword")
    for _ in range(2):
        for order in (fighter.begin_attack, fighter.release_attack):
            order()
            for _ in range(15):
                world.step(0.1)
    assert tuple(fighter.pos) == pytest.approx((0, 2, 0), abs=0.02)


@pytest.mark.parametrize(
    ("mode", "moves", "drift"), [("move", True, 0), ("in-place", False, 0), ("keep", False, 1)]
)
def test_the_character_file_chooses_for_each_clip(mode, moves, drift, tmp_path):
    (tmp_path / "a.character.toml").write_text(f'model = "a.glb"\nroot_motion.Attack = "{mode}"')
    character = load_character(lunger("root").save(tmp_path / "a.glb"))
    assert ("Attack" in character.rig.root_motion) == moves
    assert path_in_place(character, "Attack", "hips")[-1, 1] == pytest.approx(drift, abs=1e-4)


def test_a_fall_keeps_its_travel(tmp_path):
    character = load_character(Puppet().idle().fall().save(tmp_path / "a.glb"))
    assert path_in_place(character, "Death", "hips")[-1, 1] == pytest.approx(-0.6)


def test_travel_on_a_spline_is_taken_out_between_its_keys(tmp_path):
    puppet = Puppet(root=True)
    keys = [(0, 0, 0), (0, 0, 0), (3, 0, 0), (0, 0, 4), (0, 0, 2), (0, 0, 0)]
    puppet.clip("Dodge", (puppet.at["root"], "translation", [0, 1], keys, "CUBICSPLINE"))
    character = load_character(puppet.save(tmp_path / "a.glb"))
    assert np.abs(path_in_place(character, "Dodge", "hips")[:, :2]).max() < 0.005
    assert character.rig.root_motion["Dodge"].offsets[-1] == pytest.approx((0, 2), abs=1e-4)


def test_controls_that_travel_beside_the_hips_are_held_back_too(tmp_path):
    puppet = Puppet()
    control = puppet.node(puppet.at[None], name="IK")
    puppet.add("skins", {"joints": [control]})
    ahead = {0: (0, 0, 0), 1: (0, 0, 1.5)}
    puppet.walk("Walk", puppet.moving("hips", ahead), (control, "translation", [0, 1], list(ahead.values())))
    assert np.abs(path_in_place(load_character(puppet.save(tmp_path / "a.glb")), "Walk", "IK")).max() < 1e-4


def test_strides_in_place_are_measured_from_the_feet():
    strides = load_character("soldier").rig.strides
    measured = np.array([strides[clip] for clip in ("walk", "run", "walk-back", "strafe-left")])
    assert measured == pytest.approx(np.array([(0, 1.5), (0, 4.5), (0, -2.2), (-2.7, 0)]), abs=0.05)
