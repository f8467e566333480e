"""Turning the player's input into orders. All go through the public interface, so replays hold them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

import panda3d.core as p3d

from swordplay.core import names
from swordplay.core.errors import SwordplayError
from swordplay.kit.camera import REST_PITCH, ThirdPersonCamera, active_camera, heading_of
from swordplay.kit.input.buttons import GAMEPAD, Bindings, press_events
from swordplay.kit.input.gamepad import GamepadState, first_gamepad, read_gamepad
from swordplay.kit.input.pointer import Pointer
from swordplay.kit.part import INPUT_SORT, KitPart, checked_fighter
from swordplay.world.fighter.fighter import Fighter

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

DEFAULT_BINDINGS = {
    "forward": ("w", "arrow_up"),
    "back": ("s", "arrow_down"),
    "left": ("a", "arrow_left"),
    "right": ("d", "arrow_right"),
    "walk": ("shift", "gamepad-lstick"),
    "attack": ("mouse1", "gamepad-rshoulder", "gamepad-rtrigger"),
    "block": ("mouse3", "gamepad-lshoulder", "gamepad-ltrigger"),
    "dodge": ("space", "gamepad-face_b"),
    "jump": ("v", "gamepad-face_a"),
    "ability-1": ("1", "gamepad-dpad_up"),
    "ability-2": ("2", "gamepad-dpad_right"),
    "ability-3": ("3", "gamepad-dpad_down"),
    "ability-4": ("4", "gamepad-dpad_left"),
    "sheathe": ("x", "gamepad-face_y"),
    "lock-on": ("mouse2", "z", "gamepad-rstick"),
    "zoom-in": ("wheel_up",),
    "zoom-out": ("wheel_down",),
    "free-mouse": ("escape",),
}
MOVES = {"forward": (0, 1), "back": (0, -1), "left": (-1, 0), "right": (1, 0)}
ABILITY_SLOTS = 4  # for the first names in `Fighter.abilities`
WALKING = 0.5  # of a run: faster than a default patrol, and too slow to be heard whatever the character
STICK_TURN_RATE = 200.0  # degrees a second with the stick fully over
ZOOM_STEP = 1.15


class PlayerControls(KitPart):
    """Lets the player move, look and fight as `fighter`, with the keyboard, the mouse and a gamepad.

    The fighter faces where its `ThirdPersonCamera` looks. With any other camera, the mouse turns the fighter
    itself. If the AI is playing the fighter, the player's first order takes it over.

    `bindings` replaces the buttons of some actions, as `bind` does. `sensitivity` is in degrees for a pixel.
    While `enabled` is False the fighter gets no orders. `gamepad` is an `InputDevice`, or None for the first.
    """

    def __init__(
        self, base: ShowBase, fighter: Fighter, *, bindings: Mapping[str, str | Iterable[str]] | None = None
    ) -> None:
        self._bindings = Bindings(DEFAULT_BINDINGS)
        for action, buttons in (bindings or {}).items():
            self._bindings.assign(self._known(action), [buttons] if isinstance(buttons, str) else buttons)
        super().__init__(base, checked_fighter(fighter).world, INPUT_SORT)
        self.fighter = fighter
        self.enabled = True
        self.sensitivity = 0.16
        self.invert_pitch = False
        self.jump_height = 1.0  # metres
        self.gamepad: p3d.InputDevice | None = None
        self._pressed: set[str] = set()  # buttons
        self._pad = GamepadState()
        self._move: tuple[float, float] | None = (0.0, 0.0)  # as last given to the fighter
        self._releases: dict[str, Callable[[], object]] = {}  # what ends each action that is being held
        self._focused = False
        self._orders: dict[str, Callable[[], Callable[[], object] | None]] = {
            "attack": self._attack,
            "block": self._block,
            "dodge": self._dodge,
            "jump": self._jump,
            "sheathe": self._toggle_sheathed,
            **{f"ability-{index + 1}": partial(self._use_ability, index) for index in range(ABILITY_SLOTS)},
        }
        self._commands: dict[str, Callable[[], object]] = {  # these work without a fighter to command
            "lock-on": lambda: self._camera.toggle_lock() if self._camera else None,
            "zoom-in": lambda: self._camera.zoom(1 / ZOOM_STEP) if self._camera else None,
            "zoom-out": lambda: self._camera.zoom(ZOOM_STEP) if self._camera else None,
            "free-mouse": lambda: self._pointer.capture(False),
        }
        self._pointer = Pointer(base.win)
        self._pointer.capture(fighter.ai is False)
        self._undo.callback(self._pointer.capture, False)
        self._undo.callback(self._release_all)
        self._messages.accept("window-event", self._release_if_unfocused)
        self._accept_buttons()

    @property
    def bindings(self) -> Mapping[str, tuple[str, ...]]:
        """The buttons of each action, as `bind` takes them."""
        return self._bindings

    @property
    def mouse_captured(self) -> bool:
        """Whether the mouse is hidden and looks round. Escape frees it, and the next order captures it."""
        return self._pointer.captured

    @mouse_captured.setter
    def mouse_captured(self, captured: bool) -> None:
        self._pointer.capture(bool(captured))

    def bind(self, action: str, *buttons: str) -> None:
        """Replace an action's buttons, such as "q", "mouse3" or "gamepad-face_a". With none it is off."""
        self._bindings.assign(self._known(action), buttons)
        self._accept_buttons()

    def add_action(self, action: str, function: Callable[[], object], *buttons: str) -> None:
        """Add an action of the game's own, such as opening a door. A press of a button calls `function`."""
        if not callable(function):
            raise SwordplayError(f"the action {action!r} needs a function to call, not {function!r}")
        if names.find(action, self._bindings):
            raise SwordplayError(
                f"there is an action named {action!r} already; use bind to change its buttons"
            )
        self._bindings.assign(action, buttons)
        self._commands[action] = function
        self._accept_buttons()

    def _known(self, action: str) -> str:
        if (found := names.find(str(action), self._bindings)) is None:
            raise SwordplayError(names.unknown("action", str(action), self._bindings))
        return found

    def _accept_buttons(self) -> None:
        for buttons in self._bindings.values():
            for button in (button for button in buttons if not button.startswith(GAMEPAD)):
                self._messages.accept(f"{button}-up", self._release, [button])
                for event in press_events(button):
                    self._messages.accept(event, self._press, [button])

    @property
    def _camera(self) -> ThirdPersonCamera | None:
        camera = active_camera(self._base)
        return camera if camera and camera.fighter is self.fighter else None

    @property
    def _can_order(self) -> bool:
        return self.enabled and not self.fighter.components.removed

    def _is_held(self, action: str) -> bool:
        return not self._pressed.isdisjoint(self._bindings[action])

    def _press(self, button: str) -> None:
        self._pressed.add(button)
        action = self._bindings.action_of(button)
        if action in self._commands:
            self._commands[action]()
        elif self._can_order and (action in self._orders or action in MOVES):
            self._pointer.capture()
            self._take_over()
            self._steer()  # keys pressed in this same frame choose the type of attack and the way to dodge
            if action in self._orders and action not in self._releases and (end := self._orders[action]()):
                self._releases[action] = end

    def _release(self, button: str) -> None:
        self._pressed.discard(button)
        for action in [action for action in self._releases if not self._is_held(action)]:
            end = self._releases.pop(action)
            if not self.fighter.components.removed:
                end()

    def _release_all(self) -> None:
        for button in list(self._pressed):
            self._release(button)
        self._send_move((0.0, 0.0))

    def _release_if_unfocused(self, window: p3d.GraphicsWindow) -> None:
        """Let go of every button when another window takes the focus, since its release goes there."""
        if window == self._base.win:
            was_focused, self._focused = self._focused, bool(window.get_properties().foreground)
            if was_focused and not self._focused:
                self._pointer.capture(False)
                self._release_all()

    def _restored(self) -> None:
        """The fighter may have been saved with other buttons held, so give it the present ones."""
        if self._can_order and self.fighter.ai is False:
            self._move = None
            self.fighter.block(self._is_held("block"))
            if not self._is_held("attack"):
                self.fighter.release_attack()

    def _update(self, dt: float) -> None:
        before, self._pad = self._pad.pressed, read_gamepad(self.gamepad or first_gamepad())
        for button in sorted(before - self._pad.pressed):
            self._release(button)
        for button in sorted(self._pad.pressed - before):
            self._press(button)
        if self._can_order and self._pad.move.length():
            self._take_over()
        right, down = self._pointer.movement() * self.sensitivity
        stick = self._pad.look * STICK_TURN_RATE * dt
        self._look(-right - stick.x, (stick.y - down) * (-1 if self.invert_pitch else 1))
        self._steer()

    def _take_over(self) -> None:
        if self.fighter.ai is not False:
            self.fighter.ai = False
            self.fighter.stop()
            self._move = (0.0, 0.0)

    @property
    def _can_turn(self) -> bool:
        fighter = self.fighter
        playing = self._can_order and fighter.ai is False and fighter.alive and not self._world.paused
        return playing and not fighter.components.bodies.move_locked[fighter.components.slot]

    def _look(self, left: float, up: float) -> None:
        if camera := self._camera:
            camera.turn(left, up)
        elif (left or up) and self._can_turn:
            self._face(self.fighter.heading + left, self.fighter.pitch + up)

    def _steer(self) -> None:
        """Move by the held keys and the stick, and face where the camera looks."""
        move = sum(
            (p3d.LVector2(*way) for action, way in MOVES.items() if self._is_held(action)), self._pad.move
        )
        move = move * ((WALKING if self._is_held("walk") else 1.0) / max(1.0, move.length()))
        self._send_move((move.x, move.y) if self.enabled else (0.0, 0.0))
        if not ((camera := self._camera) and self._can_turn):
            return
        if camera.target is None:
            self._face(camera.heading, 0.0 if camera.overhead else camera.pitch - REST_PITCH)
        else:
            offset = camera.target.pos - self.fighter.pos
            self._face(heading_of(offset), math.degrees(math.atan2(offset.z, offset.xy.length())))

    def _send_move(self, move: tuple[float, float]) -> None:
        if move != self._move and self.fighter.ai is False and not self.fighter.components.removed:
            self._move = move
            self.fighter.move(*move)

    def _face(self, heading: float, pitch: float) -> None:
        """Only changes are sent, since a replay keeps every call."""
        fighter = self.fighter
        if node := fighter.driven_by:  # its heading comes from there
            node.set_h(self._base.render, heading)
        elif fighter.heading != heading:
            fighter.heading = heading
        if fighter.pitch != (pitch := pitch if fighter.weapon.ranged or fighter.casting else 0.0):
            fighter.pitch = pitch

    def _attack(self) -> Callable[[], None]:
        self.fighter.draw()
        self.fighter.begin_attack()
        return self.fighter.release_attack

    def _block(self) -> Callable[[], None]:
        self.fighter.block(True)
        return partial(self.fighter.block, False)

    def _use_ability(self, index: int) -> Callable[[], None] | None:
        """An ability whose damage or healing grows with its strength charges while its button is held."""
        fighter, camera = self.fighter, self._camera
        if index >= len(fighter.abilities) or not (
            ability := self._world.abilities.get(fighter.abilities[index])
        ):
            return None
        charges = ability.damage[0] < ability.damage[1] or ability.heal[0] < ability.heal[1]
        target = camera.target if camera and not self._world.weapons.helps(ability) else None
        return fighter.release_attack if fighter.use(ability.name, target, hold=charges) and charges else None

    def _dodge(self) -> None:
        self.fighter.dodge()

    def _jump(self) -> None:
        self.fighter.jump(self.jump_height)

    def _toggle_sheathed(self) -> None:
        if self.fighter.attack_state in ("sheathed", "sheathing"):
            self.fighter.draw()
        else:
            self.fighter.sheathe()
