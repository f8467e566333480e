"""Tables that are filled in as they are read. A character has many clips, and a fight uses few."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar

_Value = TypeVar("_Value")


class LazyMapping(Mapping[str, _Value]):
    """A value for each of `names`. `find` should remember its answers."""

    def __init__(self, names: Collection[str], find: Callable[[str], _Value | None]) -> None:
        self._names, self._find = names, find

    def __getitem__(self, name: str) -> _Value:
        value: _Value | None = self.get(name)
        if value is None:
            raise KeyError(name)
        return value

    def get(self, name: str, default: Any = None) -> Any:
        value = self._find(name) if name in self._names else None
        return default if value is None else value

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return repr(dict(self))


class SparseLazyMapping(LazyMapping[_Value]):
    """A value for each name for which `find` has one. Listing them tries every name."""

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._names if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
