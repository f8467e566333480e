"""Buttons are sent as Panda3D's events here. tests/arena/test_app.py presses real ones."""

from types import SimpleNamespace

import panda3d.core as p3d
import pytest

import swordplay
from support.showbase import run_frames
from swordplay.kit import PlayerControls, ThirdPersonCamera


def send(base, events, then=1):
    for event in events.split():
        base.messenger.send(event)
    run_frames(base, then)


class Gamepad:
    """Stands in for an `InputDevice`, which only a driver can make."""

    connected = True

    def __init__(self, *pressed, **axes):
        self.buttons = [SimpleNamespace(handle=p3d.ButtonHandle(name), pressed=True) for name in pressed]
        self.axes = [SimpleNamespace(axis=p3d.InputDevice.Axis[name], value=at) for name, at in axes.items()]

    def poll(self):
        pass


@pytest.fixture
def controls(base, hero):
    return PlayerControls(base, hero)


def test_forward_is_where_the_camera_looks(base, hero, controls):
    ThirdPersonCamera(base, hero).turn(90, 0)
    send(base, "w", then=60)
    assert hero.pos.x < -3
    assert hero.pos.y == pytest.approx(0, abs=1e-6)


def test_walking_is_slower_and_a_diagonal_is_no_faster(base, hero, controls):
    speeds = []
    for events in ["w", "d", "w-up d-up shift shift-w", "w-up"]:
        send(base, events, then=45)
        speeds.append(hero.velocity.length())
    assert speeds[0] + 1e-4 >= speeds[1] > speeds[2] > speeds[3] == 0


def test_walking_outpaces_a_patrol_and_is_not_heard(base, world, hero, controls):
    guard = world.spawn("soldier", (3, 4, 0), team="red", ai=swordplay.Temperament(fov=1, hearing=12))
    guard.patrol([(3, 50, 0), (3, 4, 0)])
    send(base, "shift shift-w", then=90)
    assert hero.velocity.length() > guard.velocity.length() > 0
    assert guard.activity.doing == "patrolling"
    send(base, "shift-up", then=45)
    assert guard.activity.doing != "patrolling"


def test_the_fallen_do_not_turn_with_the_camera(base, hero, controls):
    hero.knock_down()
    ThirdPersonCamera(base, hero).turn(90, 0)
    run_frames(base, 2)
    assert hero.heading == 0


@pytest.mark.parametrize(("weapon", "pitch"), [("longsword", 0), ("bow", 20)])
def test_only_a_ranged_weapon_takes_the_cameras_pitch(base, hero, controls, weapon, pitch):
    hero.equip(weapon)
    ThirdPersonCamera(base, hero).turn(0, 20)
    run_frames(base, 1)
    assert hero.pitch == pytest.approx(pitch)


def test_a_click_draws_a_sheathed_weapon_and_then_strikes(base, world, hero, controls):
    send(base, "x x-up")
    world.step(2)
    assert hero.attack_state == "sheathed"
    send(base, "mouse1")
    world.step(2)
    send(base, "mouse1-up", then=0)
    assert [event.strength for event in world.step(1) if event.kind == "swish"] == [1]


def test_locked_on_the_fighter_circles_its_enemy(base, world, hero, controls):
    enemy = world.spawn("soldier", (0, 3, 0), team="red")
    ThirdPersonCamera(base, hero)
    send(base, "z d", then=100)
    assert hero.pos.x > 2
    assert (hero.pos - enemy.pos).length() == pytest.approx(3, abs=0.5)


def test_a_number_uses_an_ability_on_the_locked_target_or_heals_the_player(base, world, hero, controls):
    hero.abilities, hero.health, used = ["fireball", "heal"], 50, []
    world.on("ability", used.append)
    enemy = world.spawn("soldier", (6, 6, 0), team="red")
    ThirdPersonCamera(base, hero)
    send(base, "z 4 4-up 1", then=90)
    assert not used, "a fireball charges while its key is held"
    send(base, "1-up", then=60)
    send(base, "2 2-up", then=60)
    assert [(event.name, event.strength, event.target) for event in used] == [
        ("fireball", 1, enemy),
        ("heal", 1, None),
    ]
    assert hero.health == 85 > enemy.health


def test_after_a_restore_the_fighter_obeys_the_buttons_as_they_are_now(base, world, hero, controls):
    send(base, "w mouse1", then=20)
    saved = world.snapshot()
    send(base, "w-up mouse1-up", then=5)
    world.restore(saved)
    run_frames(base, 90)
    assert (hero.attack_state, hero.velocity.length()) == ("ready", 0)


def test_the_player_jumps_to_the_height_that_is_set(base, world, hero, controls):
    controls.jump_height, landings = 1.5, []
    world.on("landed", landings.append)
    send(base, "v", then=90)
    assert [event.height for event in landings] == [pytest.approx(1.5, abs=0.01)]


def test_a_stunned_fighter_does_not_turn_with_the_camera(base, hero, controls):
    hero.add_effect("stunned")
    ThirdPersonCamera(base, hero).turn(90, 0)
    run_frames(base, 30)
    assert hero.heading == 0
    run_frames(base, 40)
    assert hero.heading == 90


def test_a_rebound_button_leaves_its_old_action_and_survives_being_stored(base, world, hero):
    first = PlayerControls(base, hero, bindings={"Dodge": "W"})
    first.bind("forward", "i")
    first.destroy()
    controls, dodges = PlayerControls(base, hero, bindings=dict(first.bindings)), []
    world.on("dodge", dodges.append)
    send(base, "space arrow_up", then=5)
    assert (dodges, hero.pos) == ([], (0, 0, 0))
    send(base, "w", then=5)
    assert len(dodges) == 1
    assert controls.bindings["forward"] == ("i",)


def test_a_games_own_action_works_from_a_key_and_a_gamepad(base, controls):
    calls = []
    controls.add_action("open", lambda: calls.append(1), "e", "gamepad-face_x")
    controls.gamepad = Gamepad("face_x")
    send(base, "e", then=5)
    assert calls == [1, 1]


@pytest.mark.parametrize(
    ("action", "button", "message"),
    [
        ("doge", "q", "did you mean 'dodge'"),
        ("dodge", "spcae", "unknown button"),
        ("dodge", "face_a", "gamepad-"),
    ],
)
def test_unknown_names_are_refused_and_change_nothing(controls, action, button, message):
    before = dict(controls.bindings)
    with pytest.raises(swordplay.SwordplayError, match=message):
        controls.bind(action, button)
    assert dict(controls.bindings) == before


def test_a_gamepad_moves_turns_and_strikes_and_unplugging_it_lets_go(base, hero, controls):
    controls.gamepad = Gamepad(left_x=0.1, right_x=-0.15)
    run_frames(base, 10)
    assert (hero.pos, hero.heading) == ((0, 0, 0), 0)
    controls.gamepad = Gamepad(left_y=0.6, right_x=-1, right_trigger=1)
    run_frames(base, 30)
    assert hero.heading == pytest.approx(100, abs=1)
    assert 1 < hero.velocity.length() < 0.6 * hero.max_speed
    assert hero.attack_state == "wind-up"
    controls.gamepad.connected = False
    run_frames(base, 60)
    assert (hero.attack_state, hero.velocity.length()) == ("ready", 0)


def test_the_ai_plays_until_the_first_order(base, hero):
    hero.ai = True
    PlayerControls(base, hero)
    send(base, "wheel_up z")
    assert hero.ai
    send(base, "a")
    assert hero.ai is False


@pytest.mark.parametrize(
    "stop", [PlayerControls.destroy, lambda controls: setattr(controls, "enabled", False)]
)
def test_the_fighter_stops_when_the_controls_do(base, hero, controls, stop):
    send(base, "w mouse1", then=30)
    stop(controls)
    send(base, "d mouse1-up space", then=90)
    assert (hero.attack_state, hero.velocity.length(), hero.pos.x) == ("ready", 0, 0)


def test_a_replay_holds_all_that_the_player_did(base, tmp_path):
    world = swordplay.init(base)
    recording, hero = world.record(), world.spawn("soldier", (0, 0, 0), team="blue")
    world.spawn("soldier", (2, 4, 0), team="red", ai=True)
    PlayerControls(base, hero), ThirdPersonCamera(base, hero)
    for events in ["w d mouse1", "z mouse1-up", "mouse3 w-up", "mouse3-up space"]:
        send(base, events, then=30)
    recording.save(tmp_path / "play.replay")
    replay = swordplay.load_replay(tmp_path / "play.replay")
    replay.step(3)
    assert replay.finished
    assert [each.pos for each in replay.fighters] == [each.pos for each in world.fighters]
    replay.destroy()
