"""Noting everything that a game does to a world, so that a replay can do it again."""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast

_Method = TypeVar("_Method", bound=Callable[..., Any])

# What a replay may call, by name. Nothing else in a replay file is ever run.
INPUTS: dict[str, Callable[..., Any]] = {}


# Inputs that attach the game's callbacks, which stay attached when the fight is restored (SAVE-02).
_ATTACHMENTS = frozenset({"set_resolver", "set_morale_test", "add_hook", "remove_hook"})


class Call(NamedTuple):
    tick: int  # the tick that it comes before
    during: int | None  # or the consultation that made it
    name: str
    arguments: list[Any]  # encoded; the first is the world or the fighter
    keywords: dict[str, Any]


class Position(NamedTuple):
    """A journal as it was at one moment."""

    calls: list[Call]
    answers: dict[int, Any]
    ticks: array[float]
    checksums: array[int]
    consultations: int
    attachments: int


class Journal:
    """The game's inputs, the answers of its callbacks, and a checksum of each tick."""

    def __init__(self, encode: Callable[[Any], Any]) -> None:
        self.calls: list[Call] = []
        self.answers: dict[int, Any] = {}  # by consultation, where the answer was not None or False
        self.ticks = array("d")  # seconds
        self.checksums = array("I")
        self._encode = encode
        self._attachments: list[Call] = []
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
        if name in _ATTACHMENTS:
            self._attachments.append(self.calls[-1])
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

    def position(self) -> Position:
        counts = self._consultations, len(self._attachments)
        return Position(self.calls[:], dict(self.answers), self.ticks[:], self.checksums[:], *counts)

    def rewind(self, position: Position) -> None:
        """Forget what a restore has undone, so that the replay shows only what stands."""
        self.answers, self._consultations = dict(position.answers), position.consultations
        self.ticks, self.checksums = position.ticks[:], position.checksums[:]
        since = self._attachments[position.attachments :]
        self.calls = position.calls + [call._replace(tick=len(self.ticks), during=None) for call in since]


class Inputs:
    """The one way in for a game's calls, and the one way out to its callbacks."""

    def __init__(self) -> None:
        self.journal: Journal | None = None
        self.busy = 0  # ticks and callbacks that are under way, so that the state is only partly updated
        self.deferred: deque[Callable[[], object]] = deque()

    def consult(self, callback: Callable[..., Any], *arguments: Any) -> Any:
        self.busy += 1
        try:
            return self.journal.consult(callback, arguments) if self.journal else callback(*arguments)
        finally:
            self.busy -= 1

    def run_or_defer(self, action: Callable[[], object]) -> None:
        """Run `action` now or, from inside a callback, when the step or the call that made it ends."""
        self.deferred.append(action)
        self.run_deferred()

    def run_deferred(self) -> None:
        while self.deferred and not self.busy:
            self.deferred.popleft()()


def recorded(name: str) -> Callable[[_Method], _Method]:
    """Marks an input: a method that changes the fight. Its object's `accept_input` may refuse it.

    Replay files hold `name`, so it never changes, whatever the method comes to be called.
    """

    def mark(method: _Method) -> _Method:
        @wraps(method)
        def noting(self: Any, *arguments: Any, **keywords: Any) -> Any:
            inputs = self.accept_input()
            if inputs.journal is None:
                result = method(self, *arguments, **keywords)
            else:
                result = inputs.journal.note(name, method, (self, *arguments), keywords)
            if inputs.deferred:
                inputs.run_deferred()
            return result

        assert name not in INPUTS, name
        INPUTS[name] = noting
        return cast(_Method, noting)

    return mark
