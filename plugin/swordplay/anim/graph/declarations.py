"""A graph's named parts, each with the place that declared it, and the faults found in them."""

from collections.abc import Iterable, Mapping
from typing import Generic, NamedTuple, TypeVar

from swordplay.config.document import ConfigError, Document, Fault, Key
from swordplay.core import names

_Part = TypeVar("_Part")
_MOST_FAULTS = 100  # finding the nearest name is slow, and nobody reads more


class Place(NamedTuple):
    document: Document
    key: Key

    def at(self, *more: str | int) -> "Place":
        return Place(self.document, (*self.key, *more))


class Faults:
    def __init__(self) -> None:
        self._found: list[tuple[Document, Fault]] = []

    def add(self, place: Place, why: str) -> None:
        if len(self._found) < _MOST_FAULTS:
            self._found.append((place.document, (place.key, why)))

    def unknown(self, place: Place, what: str, name: str, valid: Iterable[str]) -> None:
        if len(self._found) < _MOST_FAULTS:
            self.add(place, names.unknown(what, name, valid))

    def messages(self) -> list[str]:
        messages = []
        for document in {id(document): document for document, _ in self._found}.values():
            try:
                document.refuse([fault for owner, fault in self._found if owner is document])
            except ConfigError as error:
                messages += error.messages
        return messages

    def refuse(self) -> None:
        if self._found:
            raise ConfigError(self.messages())


class Declarations(dict[str, _Part], Generic[_Part]):
    """Parts by name, in the order of declaration. A part that replaces an inherited one takes its turn."""

    def __init__(self, what: str, inherited: "Declarations[_Part] | None") -> None:
        super().__init__(inherited or {})
        self.what = what
        self.places: dict[str, Place] = dict(inherited.places) if inherited else {}
        self._by_fold: dict[str, str] = {names.fold(name): name for name in self}

    def declare(self, parts: Mapping[str, _Part], place: Place, faults: Faults) -> None:
        for given, part in parts.items():
            name = self._by_fold.setdefault(names.fold(given), given)
            if name != given and name in parts:
                faults.add(place.at(given), f"{name!r} is given twice; keep one")
            self[name], self.places[name] = part, place.at(given)

    def spelling(self, name: str) -> str | None:
        return self._by_fold.get(names.fold(name))

    def part(self, name: str) -> _Part:
        return self[self._by_fold[names.fold(name)]]

    def resolve(self, name: str, place: Place, faults: Faults) -> str | None:
        if (found := self.spelling(name)) is None:
            faults.unknown(place, self.what, name, self)
        return found
