"""A clip's markers, read as the text keys of one action."""

import math
from collections.abc import Iterator

from swordplay.core.names import fold
from swordplay.formats.model import Clip

MELEE_TYPES = ("chop", "slash", "thrust")
ATTACK_TYPES = (*MELEE_TYPES, "shoot", "use")
_PREFIXES = (*ATTACK_TYPES, "equip", "unequip", "cast")
_ATTACK_KEYS = ("min attack", "max attack", "min hit", "hit", "release")


class ActionKeys:
    """The keys of the action `prefix`: its own, and unprefixed ones where it has none (ATK-01, 41)."""

    def __init__(self, clip: Clip | None, prefix: str) -> None:
        self.clip = clip
        self.prefix = prefix
        self.are_guessed = clip is not None and clip.marker_source == "guess"
        self.end = clip.duration if clip else 0.0
        # A marker outside its clip counts as on the nearest frame, or it could stall an attack for good.
        self.markers = sorted(
            (
                (min(max(marker.time, 0.0), self.end), marker.name)
                for marker in (clip.markers if clip else ())
            ),
            key=lambda marker: marker[0],
        )
        by_prefix: dict[str, dict[str, list[float]]] = {}
        for time, name in self.markers:
            first, _, rest = fold(name).partition(" ")
            owner, key = (first, rest) if first in _PREFIXES and rest else ("", fold(name))
            by_prefix.setdefault(owner, {}).setdefault(key, []).append(time)
        self._times = by_prefix.get("", {}) | by_prefix.get(prefix, {})
        self._prefixes = by_prefix.keys() - {""}

    @property
    def are_prefixed(self) -> bool:
        """Whether the clip names this action."""
        return self.prefix in self._prefixes

    @property
    def are_for_others(self) -> bool:
        """Whether the clip names other types of attack and has nothing for this one."""
        names_attacks = not self._prefixes.isdisjoint(ATTACK_TYPES)
        return names_attacks and not self.are_prefixed and self.first(*_ATTACK_KEYS) is None

    def move(self, key: str, time: float) -> None:
        self._times[key] = [time]

    def first(self, *keys: str, after: float = -math.inf) -> float | None:
        """The earliest time, from `after` on, of the first of `keys` that has one."""
        return next((time for key in keys for time in self._times.get(key, ()) if time >= after), None)

    def first_or(self, default: float, *keys: str, after: float = -math.inf) -> float:
        time = self.first(*keys, after=after)
        return default if time is None else time

    def all(self, key: str) -> list[float]:
        return self._times.get(key, [])

    def windows(self, opening: str, closing: str) -> Iterator[tuple[float, float]]:
        """Each span from an `opening` key to the next `closing` one, or to the clip's end."""
        for start in self.all(opening):
            yield start, self.first_or(self.end, closing, after=start)
