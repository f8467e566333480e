"""Roles, facing, sizes, loops and turns, where the motion or the shape knows better than the names."""

import numpy as np
import pytest

from support.gltf_writer import Gltf
from support.poses import X_AXIS, Y_AXIS, turn
from support.puppet import Puppet, times_of
from swordplay import load_character
from swordplay.anim.pose.sampler import Sampler
from swordplay.core import files


def saved(gltf, tmp_path):
    return load_character(gltf.save(tmp_path / "a.glb"))


def test_swims_are_not_attacks(sample):
    roles = sample("shark").roles
    assert [clip for role, clip in roles.items() if "attack" in role] == ["Bite"]
    assert roles["swim"].startswith("Swim")


def test_a_run_with_a_sword_on_the_right_is_no_strafe_and_a_running_shot_no_standing_one(tmp_path):
    puppet = Puppet().walk("Run_swordRight")
    puppet.walk("Run_Shoot", puppet.turning("arm.R", Y_AXIS, {0: 90, 0.5: 80, 1: 90}))
    roles = saved(puppet, tmp_path).own_roles
    assert "Run_swordRight" in (roles.get("walk"), roles.get("run"))
    assert not roles.keys() & {"strafe-right", "crossbow-shoot", "bow-shoot"}


def test_lay_to_idle_gets_up_and_idle_to_lay_goes_down(tmp_path):
    puppet = Puppet().idle().fall("idle_to_lay")
    up = puppet.moving("hips", {0: (0, -0.8, -0.6), 1: (0, 0, 0)})
    puppet.clip("lay_to_idle", puppet.turning("hips", X_AXIS, {0: -90, 1: 0}), up)
    roles = saved(puppet, tmp_path).own_roles
    assert (roles["get-up"], roles["knockdown"], roles.get("knockout")) == (
        "lay_to_idle",
        "idle_to_lay",
        None,
    )


@pytest.mark.parametrize("name", ["Kick", "Attack"])
def test_a_kick_is_no_sword_slash(name, tmp_path):
    puppet = Puppet().idle()
    puppet.clip(name, puppet.turning("thigh.R", X_AXIS, {0: 0, 0.3: 20, 0.45: -90, 1: 0}))
    character = saved(puppet, tmp_path)
    assert (character.roles["fists-chop"], character.roles["one-handed-slash"]) == (name, "one-handed-slash")
    assert character.default_weapon is None


@pytest.mark.parametrize(
    ("name", "weapon"),
    [("Shoot", "crossbow"), ("Bow_Shoot", "bow"), ("Throw", "throwing-knife"), ("Sword_Slash", "longsword")],
)
def test_a_biped_spawns_with_a_weapon_that_its_only_attack_is_for(name, weapon, tmp_path, world):
    character = saved(Puppet().idle().swing(name), tmp_path)
    assert world.spawn(character, (0, 0, 0)).weapon.name == weapon


def horse():
    """The wolf's body, with its idle, a backward kick and a forward butt."""
    gltf = Gltf.from_glb(files.content("models") / "wolf.glb")
    gltf.json["animations"] = [clip for clip in gltf.json["animations"] if clip["name"] == "idle"]
    wolf, names = load_character("wolf"), [node.get("name") for node in gltf.json["nodes"]]

    def index(node):
        return names.index(wolf.model.skeleton.names[node])

    hind = sorted(wolf.rig.legs, key=lambda leg: wolf.body.pose[leg[0], 3, 1])[:2]
    swing = [turn(X_AXIS, angle) for angle in (0, 0, -80, 0)]
    gltf.clip("Kick", *((index(leg[0]), "rotation", [0, 0.3, 0.45, 1], swing) for leg in hind))
    head = index(wolf.rig.landmarks["head"])
    butt = np.outer((0, 0, 0.3, 0), (0, 0, -1)) + gltf.json["nodes"][head]["translation"]
    gltf.clip("Head_But", (head, "translation", [0, 0.3, 0.45, 1], butt))
    return gltf


def test_a_horse_butts_its_enemy_and_does_not_kick_away_from_it(tmp_path):
    roles = saved(horse(), tmp_path).roles
    assert [clip for role, clip in roles.items() if "attack" in role] == ["Head_But"]


def test_a_tails_blow_lands_when_the_tail_arrives(sample):
    sauropod = sample("Apatosaurus")
    clip, tail = sauropod.clips[sauropod.roles["attack1"]], sauropod.blade("fists", "attack1")
    times = [times_of(clip)["hit"], *np.linspace(0, clip.duration, 50)]
    ahead = (np.append(tail.tip, 1) @ Sampler(sauropod.rig).matrices(clip.name, times)[:, tail.node])[:, 1]
    assert ahead[0] > 0.85 * ahead.max() > 0


@pytest.mark.parametrize("heading", [0, 180])
def test_an_upright_snake_faces_mouth_first(heading, samples, tmp_path):
    gltf = Gltf.from_glb(samples / "creatures/upright_snake.glb")
    gltf.wrap(rotation=turn(Y_AXIS, heading))
    assert saved(gltf, tmp_path).measurements.facing == heading


@pytest.mark.parametrize("walks", [False, True])
@pytest.mark.parametrize("angle", [12, -33])
def test_a_biped_that_stands_at_an_angle_faces_forwards(walks, angle, tmp_path):
    puppet = Puppet(root=True).idle()
    puppet.json["nodes"][puppet.at["hips"]]["rotation"] = turn(Y_AXIS, angle).tolist()
    if walks:
        puppet.walk("Walk", puppet.turning("hips", Y_AXIS, {0: 0}))
    assert saved(puppet, tmp_path).measurements.facing == 0


def test_creatures_of_one_pack_get_sizes_that_a_game_can_use(sample):
    for name in ("Apatosaurus", "upright_snake", "Wasp"):
        assert 1 < sample(name).height < 2
        assert sample(name).measurements.size_is_guessed
    assert not sample("Snake").measurements.size_is_guessed


def test_a_flyer_dies_on_the_floor_and_not_under_it(sample):
    wasp = sample("Wasp")
    death = wasp.clips[wasp.roles["death"]]
    first, last = (
        wasp.body.shape.skin(pose)[:, 2] for pose in Sampler(wasp.rig).matrices(death.name, [0, 9])
    )
    assert abs(first.min()) < 0.05
    assert -0.25 < last.min() < 0


def test_the_knight_holds_his_shield_upright_and_facing_out(knight):
    shield = knight.attachments["Badge_Shield"].node
    pose = Sampler(knight.rig).matrices(knight.roles["one-handed-idle"], [0])[0, shield, :3, :3]
    _, up, face = pose / np.linalg.norm(pose, axis=1, keepdims=True)
    assert up[2] > 0.85
    assert face[1] - face[0] > 0.85  # forwards, or to his left


@pytest.mark.parametrize("start", [8, 1 / 24])
def test_a_loop_runs_over_its_keys_and_its_clock_stays_the_files(start, tmp_path):
    puppet = Puppet()
    nod = puppet.turning("chest", X_AXIS, {start: 0, start + 0.5: 30, start + 1: 0})
    puppet.clip("Idle", nod, extras={"markers": {"nod": start + 0.5}})
    character = saved(puppet, tmp_path)
    assert character.rig.loops["Idle"] == pytest.approx((start, start + 1))
    assert times_of(character.clips["Idle"]) == pytest.approx({"nod": start + 0.5})
    assert np.ptp([character.joint_positions("Idle", start + time) for time in (0, 0.5)], axis=0).max() > 0.1


def test_a_take_that_runs_on_past_its_keys_loops_over_the_keys(sample):
    runner = sample("kenney_character")
    assert runner.rig.loops["Take 001"] == pytest.approx((0, 2 / 3))
    assert runner.clips["Take 001"].duration == pytest.approx(5 / 6)
    borrower = load_character(sample("zombie").path, clips_from=runner.path)
    assert borrower.rig.loops[borrower.roles["run"]] == pytest.approx((0, 2 / 3))


def test_twisting_into_a_stance_is_no_turn(knight, sample):
    assert "2H_Ranged_Aiming" not in knight.rig.root_motion
    assert "2H_Ranged_Shoot" not in knight.rig.root_motion
    assert "one-handed-draw" not in sample("cartoon").rig.root_motion


def test_text_keys_say_what_loops(tmp_path):
    (tmp_path / "a.txt").write_text(
        "walk: start 0\nwalk: loop start 0.25\nwalk: loop stop 0.75\nwalk: stop 1"
    )
    assert saved(Puppet().walk(), tmp_path).rig.loops["Walk"] == (0.25, 0.75)


@pytest.mark.parametrize("carrier", ["root", "hips"])
def test_a_turn_is_root_motion_too(carrier, tmp_path):
    puppet, times = Puppet(root=carrier == "root").idle(), np.linspace(0, 1, 31)
    angles = times * np.pi / 2
    arc = np.column_stack([1 - np.cos(angles), 0 * angles, np.sin(angles)])
    turning = puppet.turning(carrier, Y_AXIS, dict(zip(times, np.degrees(angles), strict=True)))
    puppet.clip("Turn", turning, puppet.moving(carrier, dict(zip(times, arc, strict=True))))
    character = saved(puppet, tmp_path)
    motion = character.rig.root_motion["Turn"]
    assert (*motion.offsets[-1], motion.turns[-1]) == pytest.approx((-1, 1, 90), abs=0.01)
    assert np.ptp(Sampler(character.rig).matrices("Turn", times)[:, 2:-1, 3, :3], axis=0).max() < 0.005
