"""Tables by clip that are filled in as they are read. A character has many clips, and a fight uses few."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar

_Value = TypeVar("_Value")


class ByClip(Mapping[str, _Value]):
    """A value for every clip. `find` should remember its answers."""

    def __init__(self, clips: Collection[str], find: Callable[[str], _Value | None]) -> None:
        self._clips, self._find = clips, find

    def __getitem__(self, clip: str) -> _Value:
        value: _Value | None = self.get(clip)
        if value is None:
            raise KeyError(clip)
        return value

    def get(self, clip: str, default: Any = None) -> Any:
        value = self._find(clip) if clip in self._clips else None
        return default if value is None else value

    def __contains__(self, clip: object) -> bool:
        return clip in self._clips

    def __iter__(self) -> Iterator[str]:
        return iter(self._clips)

    def __len__(self) -> int:
        return len(self._clips)

    def __repr__(self) -> str:
        return repr(dict(self))


class BySomeClips(ByClip[_Value]):
    """A value for each clip for which `find` has one. Listing them looks at every clip."""

    def __contains__(self, clip: object) -> bool:
        return isinstance(clip, str) and self.get(clip) is not None

    def __iter__(self) -> Iterator[str]:
        return (clip for clip in self._clips if clip in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
