"""A game's own brain or behaviour, and the state that it keeps in snapshots and saved games (SAVE-06)."""

from copy import deepcopy
from typing import Any

from swordplay.core.state import GameObject, State


class GameCode(State):
    """After a load `instance` is None, and `saved` waits until the game supplies the object again."""

    def __init__(self, instance: Any, class_name: str | None = None, saved: Any = None) -> None:
        self._game_object = GameObject(instance)
        self.class_name = class_name or type(instance).__qualname__
        self.saved = saved

    @property
    def instance(self) -> Any:
        return self._game_object.value

    def current_state(self) -> Any:
        get_state = getattr(self.instance, "get_state", None)
        return self.saved if self.instance is None else deepcopy(get_state()) if get_state else None

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"saved": self.current_state()}

    def supply(self, instance: Any) -> None:
        self._game_object, self.class_name = GameObject(instance), type(instance).__qualname__
        self.hand_over_state()

    def hand_over_state(self) -> None:
        if self.instance is not None:
            saved, self.saved = self.saved, None
            if saved is not None and hasattr(self.instance, "set_state"):
                self.instance.set_state(deepcopy(saved))
