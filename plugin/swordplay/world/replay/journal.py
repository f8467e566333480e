"""Noting everything that a game does to a world, so that a replay can do it again."""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast

from swordplay.core.bodies import Bodies
from swordplay.core.events import Event
from swordplay.world.events import as_record

_Method = TypeVar("_Method", bound=Callable[..., Any])

# What a replay may call, by name. Nothing else in a replay file is ever run.
INPUTS: dict[str, Callable[..., Any]] = {}


class Call(NamedTuple):
    tick: int  # the tick that it comes before
    during: int | None  # or the consultation that made it
    name: str
    arguments: list[Any]  # encoded; the first is the world or the fighter
    keywords: dict[str, Any]


class Journal:
    """The game's inputs, the answers of its callbacks, and a checksum of each tick."""

    def __init__(self, encode: Callable[[Any], Any]) -> None:
        self.calls: list[Call] = []
        self.answers: dict[int, Any] = {}  # by consultation, where the answer was not None or False
        self.ticks = array("d")  # seconds
        self.checksums = array("I")
        self._encode = encode
        self._consultations = 0
        self._during: int | None = None
        self._inside_call = False

    def note(
        self, name: str, method: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        """Call `method` and, unless it refuses, note the call. What it calls in turn is not noted."""
        if self._inside_call:
            return method(*arguments, **keywords)
        self._inside_call = True
        try:
            result = method(*arguments, **keywords)
        finally:
            self._inside_call = False
        encode = self._encode
        encoded = (
            [encode(value) for value in arguments],
            {key: encode(value) for key, value in keywords.items()},
        )
        self.calls.append(Call(len(self.ticks), self._during, name, *encoded))
        return result

    def consult(self, callback: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Run one of the game's callbacks. A replay has no code, so it keeps what that did and said."""
        number, outer = self._consultations, (self._during, self._inside_call)
        self._consultations += 1
        self._during, self._inside_call = number, False
        try:
            answer = callback(*arguments)
        finally:
            self._during, self._inside_call = outer
        if answer is not None and answer is not False:
            self.answers[number] = self._encode(answer)
        return answer

    def end_tick(self, seconds: float, checksum: int) -> None:
        self.ticks.append(seconds)
        self.checksums.append(checksum)


def checksum(bodies: Bodies, events: Iterable[Event]) -> int:
    """A number that changes if anybody stands elsewhere or anything else happened."""
    happened = repr([as_record(event) for event in events]).encode()
    return zlib.crc32(happened, zlib.crc32(bodies.heading.data, zlib.crc32(bodies.position.data)))


class Inputs:
    """The one way in for a game's calls, and the one way out to its callbacks."""

    def __init__(self) -> None:
        self.journal: Journal | None = None

    def consult(self, callback: Callable[..., Any], *arguments: Any) -> Any:
        return self.journal.consult(callback, arguments) if self.journal else callback(*arguments)


def recorded(name: str) -> Callable[[_Method], _Method]:
    """Marks an input: a method that changes the fight. Its object's `accept_input` may refuse it.

    Replay files hold `name`, so it never changes, whatever the method comes to be called.
    """

    def mark(method: _Method) -> _Method:
        @wraps(method)
        def noting(self: Any, *arguments: Any, **keywords: Any) -> Any:
            journal = self.accept_input().journal
            if journal is None:
                return method(self, *arguments, **keywords)
            return journal.note(name, method, (self, *arguments), keywords)

        assert name not in INPUTS, name
        INPUTS[name] = noting
        return cast(_Method, noting)

    return mark
