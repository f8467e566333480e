"""The game's own functions that take part in combat. They belong to the game, and not to a snapshot."""

from collections.abc import Callable
from typing import Any

from swordplay.core.errors import SwordplayError

MAX_DEPTH = 32  # of hooks that set off hooks, as when damage is reflected back and forth


class Hooks:
    """Each stage is a tuple that is replaced and never changed, so a hook may add and remove hooks."""

    def __init__(self) -> None:
        self.resolver: Callable[..., Any] | None = None  # takes a `Hit`
        self.start: tuple[Callable[..., Any], ...] = ()  # take a fighter and an action; True vetoes
        self.damage: tuple[Callable[..., Any], ...] = ()  # take a `Damage`
        self._added: dict[int, tuple[str, Callable[..., Any]]] = {}
        self._count = self._depth = 0

    def add(self, stage: str, hook: Callable[..., Any]) -> int:
        """Returns the number that `remove` takes."""
        self._count += 1
        self._added[self._count] = stage, hook
        self._sort_by_stage()
        return self._count

    def remove(self, number: int) -> None:
        self._added.pop(number, None)
        self._sort_by_stage()

    def call(self, hook: Callable[..., Any], *arguments: Any) -> Any:
        if self._depth >= MAX_DEPTH:
            raise SwordplayError(
                f"hooks have set each other off {MAX_DEPTH} times over; one that deals damage or starts "
                "an action must ignore what it causes itself, for example by its `kind`"
            )
        self._depth += 1
        try:
            return hook(*arguments)
        finally:
            self._depth -= 1

    def _sort_by_stage(self) -> None:
        self.start = tuple(hook for stage, hook in self._added.values() if stage == "start")
        self.damage = tuple(hook for stage, hook in self._added.values() if stage == "damage")
