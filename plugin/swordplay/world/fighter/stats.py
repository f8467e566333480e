"""A fighter's numbers by name, such as its resources, as a mapping that a game can write to."""

from collections.abc import Callable, Iterator, MutableMapping

from swordplay.core import checks, names
from swordplay.core.errors import SwordplayError


class UnknownNameError(SwordplayError, KeyError):
    """Also a `KeyError`, which a mapping's `get` expects."""

    __str__ = SwordplayError.__str__


class Stats(MutableMapping[str, float]):
    """A live view of a fighter's numbers by name. Writing goes through the fighter, so replays hold it."""

    def __init__(
        self,
        noun: str,
        read: Callable[[], dict[str, float]],
        write: Callable[[str, float | None], None],
        default: float | None = None,
    ) -> None:
        self._noun, self._read, self._write, self._default = noun, read, write, default

    def __getitem__(self, name: str) -> float:
        stats = self._read()
        if found := names.find(str(name), stats):
            return stats[found]
        if self._default is None:
            raise UnknownNameError(names.unknown(self._noun, str(name), stats))
        return self._default

    def __setitem__(self, name: str, value: float) -> None:
        self._write(name, checks.number(value, f"the {self._noun} {name!r}"))

    def __delitem__(self, name: str) -> None:
        self._write(name, None)

    def __contains__(self, name: object) -> bool:
        return names.find(str(name), self._read()) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def __repr__(self) -> str:
        return repr(self._read())
