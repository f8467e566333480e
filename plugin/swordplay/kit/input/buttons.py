"""Buttons by name, and which action each is bound to."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

import panda3d.core as p3d

from swordplay.core.errors import SwordplayError

GAMEPAD = "gamepad-"
_MODIFIERS = ("shift-", "control-", "alt-", "meta-")  # in the order that Panda3D joins them
_PREFIXES = ["".join(held) for count in range(5) for held in combinations(_MODIFIERS, count)]


class Bindings(Mapping[str, tuple[str, ...]]):
    """The buttons of each action. A button has at most one action."""

    def __init__(self, defaults: Mapping[str, tuple[str, ...]]) -> None:
        self._buttons = dict(defaults)

    def __getitem__(self, action: str) -> tuple[str, ...]:
        return self._buttons[action]

    def __iter__(self) -> Iterator[str]:
        return iter(self._buttons)

    def __len__(self) -> int:
        return len(self._buttons)

    def __repr__(self) -> str:
        return repr(self._buttons)

    def action_of(self, button: str) -> str | None:
        return next((action for action, buttons in self._buttons.items() if button in buttons), None)

    def assign(self, action: str, buttons: Iterable[str]) -> None:
        """Replace an action's buttons, taking them from any other action."""
        chosen = tuple(dict.fromkeys(map(_checked_button, buttons)))
        for other, old in self._buttons.items():
            self._buttons[other] = tuple(button for button in old if button not in chosen)
        self._buttons[action] = chosen


def press_events(button: str) -> list[str]:
    """Panda3D calls a press of W "shift-w" while Shift is held. Releases have no such prefix."""
    return [prefix + button for prefix in _PREFIXES]


def _checked_button(button: str) -> str:
    name = str(button).lower()
    bare = name.removeprefix(GAMEPAD).removeprefix("raw-")
    is_known = p3d.ButtonRegistry.ptr().find_button(bare) != p3d.ButtonHandle.none()
    if not is_known or name.startswith(GAMEPAD) != hasattr(p3d.GamepadButton, bare):
        raise SwordplayError(
            f"unknown button {button!r}; use Panda3D's names, such as 'q', 'space', 'arrow_up', 'mouse1', "
            "'wheel_up', 'gamepad-face_a' or 'gamepad-rtrigger'"
        )
    return name
