"""Delivering events to the game's callbacks."""

from collections.abc import Callable, Iterable
from typing import Any

from swordplay.core import names
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.world.events import event_kinds


class Listeners:
    def __init__(self) -> None:
        # Replaced, never changed, so that a callback may subscribe and unsubscribe.
        self._subscriptions: tuple[tuple[type[Event], Callable[[Any], object]], ...] = ()

    def add(self, kind: str | type[Event], callback: Callable[[Any], object]) -> Callable[[], None]:
        if not callable(callback):
            raise SwordplayError(f"a listener must be a function that takes the event, not {callback!r}")
        subscription = (event_class(kind), callback)
        self._subscriptions += (subscription,)

        def unsubscribe() -> None:
            self._subscriptions = tuple(other for other in self._subscriptions if other is not subscription)

        return unsubscribe

    def clear(self) -> None:
        self._subscriptions = ()

    def deliver(self, events: Iterable[Event]) -> None:
        if not self._subscriptions:
            return
        for event in events:
            for wanted, callback in self._subscriptions:
                if isinstance(event, wanted):
                    callback(event)


def event_class(kind: str | type[Event]) -> type[Event]:
    if isinstance(kind, type) and issubclass(kind, Event):
        return kind
    kinds = event_kinds()
    if name := names.find(str(kind), kinds):
        return kinds[name]
    raise SwordplayError(names.unknown("kind of event", str(kind), kinds))
