"""ActionKeys resolved once into sections, so that the controller never meets a missing or misplaced one.

start   min attack   max attack   min hit   hit   follow start   follow stop
  |------- wind-up -------|---- release ----|          |- follow-through -|
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from swordplay.combat.actions.markers import ActionKeys
from swordplay.combat.tuning.settings import between

NO_CHARGE = -1.0
SIZES = ("small", "medium", "large")
_INSTANT = 1e-6  # seconds

Window: TypeAlias = tuple[float, float]


class KeyType(Enum):
    """What the controller does when playback reaches a key."""

    SHOW_WEAPON = auto()
    HIDE_WEAPON = auto()
    LOAD = auto()
    SWEEP = auto()
    STRIKE = auto()
    OPEN_COMBO = auto()


class TimelineKey(NamedTuple):
    time: float
    what: KeyType | str  # text is the name of a marker, to report


@dataclass(frozen=True, slots=True)
class Section:
    """A span of a clip, in its own seconds. It may be empty but never runs backwards."""

    clip: str | None
    start: float
    stop: float
    keys: tuple[TimelineKey, ...]  # in time order; at one time, markers come first
    # The share of the aim's pitch that the torso takes at `start`, and its gain a second.
    aim_share: tuple[float, float] = (0.0, 0.0)

    @staticmethod
    def between(keys: ActionKeys, start: float, stop: float, more: Iterable[TimelineKey] = ()) -> Section:
        section = Section(keys.clip.name if keys.clip else None, start, max(start, stop), ())
        return section.with_keys([*(TimelineKey(*marker) for marker in keys.markers), *more])

    def with_keys(self, keys: Iterable[TimelineKey]) -> Section:
        inside = [key for key in (*self.keys, *keys) if self.start <= key.time <= self.stop]
        inside.sort(key=lambda key: (key.time, isinstance(key.what, KeyType), key.what is KeyType.STRIKE))
        return replace(self, keys=tuple(inside))

    def progress(self, time: float) -> float:
        return (time - self.start) / (self.stop - self.start) if self.stop > self.start else 0.0

    def time_at(self, progress: float) -> float:
        return min(max(between((self.start, self.stop), progress), self.start), self.stop)


@dataclass(frozen=True, slots=True)
class Timeline:
    """One type of attack."""

    wind_up: Section
    release: Section
    follow_throughs: tuple[Section, ...]  # by size
    min_attack: float | None  # never after `max attack`
    min_hit: float | None  # only if it lies where ATK-08 wants it
    strike: float | None
    automatic: bool = False  # a creature's attack or a tool, which input does not hold back
    combo_windows: tuple[Window, ...] = ()
    cancel_windows: tuple[Window, ...] = ()

    @property
    def has_charge(self) -> bool:
        """Whether holding the wind-up makes the attack stronger (ATK-06)."""
        return self.min_attack is not None and self.min_attack < self.wind_up.stop

    def charge_at(self, time: float) -> float:
        """From 0 at `min attack` to 1 at `max attack` (ATK-05)."""
        if self.min_attack is None or not self.has_charge:
            return NO_CHARGE
        return min(max((time - self.min_attack) / (self.wind_up.stop - self.min_attack), 0.0), 1.0)

    def time_of(self, charge: float) -> float:
        """The first moment at which a wind-up may end with that charge (ATK-07)."""
        if self.min_attack is None:
            return self.wind_up.start
        return min(between((self.min_attack, self.wind_up.stop), charge), self.wind_up.stop)

    def release_start(self, charge: float) -> float:
        """A weak attack skips the top of the swing, which it never wound up to (ATK-08)."""
        if charge == NO_CHARGE:
            return self.release.start
        skipped_to = self.release.stop if self.min_hit is None else self.min_hit
        return min(between((self.release.start, skipped_to), 1 - charge), skipped_to)

    def can_chain_at(self, time: float) -> bool:
        return _is_within(self.combo_windows, time)

    def can_cancel_at(self, time: float) -> bool:
        """A dodge may cut in at any time, unless the clip marks when."""
        return not self.cancel_windows or _is_within(self.cancel_windows, time)

    def with_aim(self, haste: float) -> Timeline:
        """The torso takes up the aim by `min attack`, and lets it go over the follow-through (ATK-30)."""
        raising = (self.min_attack or 0.0) - self.wind_up.start
        return replace(
            self,
            wind_up=replace(self.wind_up, aim_share=(0.0, 1 / raising) if raising > _INSTANT else (1.0, 0.0)),
            release=replace(self.release, aim_share=(1.0, 0.0)),
            follow_throughs=tuple(
                replace(section, aim_share=(1.0, -haste / max(section.stop - section.start, _INSTANT)))
                for section in self.follow_throughs
            ),
        )

    def with_sweeps(self, times: Iterable[float]) -> Timeline:
        sweeps = [TimelineKey(time, KeyType.SWEEP) for time in times]
        if self.automatic:
            return replace(self, follow_throughs=(self.follow_throughs[0].with_keys(sweeps),) * len(SIZES))
        return replace(self, release=self.release.with_keys(sweeps))


def weapon_timeline(keys: ActionKeys, *, ranged: bool, combos: bool) -> Timeline:
    strike_key = "release" if keys.prefix == "shoot" else "hit"
    min_attack, peak = keys.first("min attack"), _peak(keys, strike_key)
    start = min(keys.first_or(0.0, "start"), peak)
    strike = keys.first(strike_key, after=peak)  # an earlier one is met in wind-up (ATK-13)
    landing = peak if strike is None else strike
    min_hit = keys.first("min hit", after=peak)
    loads = [TimelineKey(time, KeyType.LOAD) for time in keys.all("attach") or [start]] if ranged else []
    follow_throughs = tuple(_follow_through(keys, size, landing, ranged) for size in SIZES)
    windows = _combo_windows(keys, follow_throughs) if combos else ()
    return Timeline(
        Section.between(keys, start, peak, loads),
        Section.between(
            keys, peak, landing, [*loads, *([] if strike is None else [TimelineKey(strike, KeyType.STRIKE)])]
        ),
        tuple(section.with_keys(_combo_keys(section, windows)) for section in follow_throughs),
        min_attack=None if min_attack is None else min(min_attack, peak),
        min_hit=min_hit if min_hit is not None and min_hit < landing else None,
        strike=strike,
        combo_windows=windows,
        cancel_windows=tuple(keys.windows("cancel start", "cancel stop")),
    )


def ability_timeline(keys: ActionKeys) -> Timeline:
    """A weapon's timeline that always strikes: at `release`, at `hit`, or else halfway through."""
    stop = keys.first_or(keys.end, "follow stop", "stop")
    halfway = (keys.first_or(0.0, "max attack", "start") + stop) / 2
    strike = keys.first_or(halfway, "release", "hit")
    for key in ("release", "hit"):
        keys.move(key, strike)
    if keys.first_or(strike, "max attack") > strike:
        keys.move("max attack", strike)
    keys.move("follow stop", stop)
    return weapon_timeline(keys, ranged=False, combos=False)


def automatic_timeline(keys: ActionKeys, *, strikes: bool) -> Timeline:
    """A creature's attack or a tool's use: all of it is follow-through (ATK-23, 24)."""
    start = keys.first_or(0.0, "start")
    stop = max(start, keys.first_or(keys.end, "stop"))
    strike = keys.first_or(start, "hit", after=start)
    strike = strike if strike <= stop else start
    opening = Section.between(keys, start, start)
    whole = Section.between(keys, start, stop, [TimelineKey(strike, KeyType.STRIKE)] if strikes else [])
    min_hit = keys.first("min hit", after=start)
    return Timeline(
        opening,
        opening,
        (whole,) * len(SIZES),
        min_attack=None,
        min_hit=min_hit if min_hit is not None and min_hit < strike else None,
        strike=strike if strikes and keys.clip else None,
        automatic=True,
        cancel_windows=tuple(keys.windows("cancel start", "cancel stop")),
    )


def handling_section(keys: ActionKeys, key: str, what: KeyType) -> Section:
    """A draw or a sheathe, in which `key` shows or hides the weapon (ATK-37)."""
    start, stop = keys.first_or(0.0, "start"), keys.first_or(keys.end, "stop")
    time = keys.first_or(start, key, after=start)
    return Section.between(keys, start, stop, [TimelineKey(time if time <= stop else start, what)])


def _peak(keys: ActionKeys, strike_key: str) -> float:
    """`max attack`, or else the latest key before the blow at which a wind-up can hold."""
    if (peak := keys.first("max attack")) is not None:
        return peak
    start, blow = keys.first_or(0.0, "start"), keys.first_or(keys.end, strike_key)
    min_attack = keys.first_or(start, "min attack")
    return min_attack if min_attack <= blow else start


def _follow_through(keys: ActionKeys, size: str, landing: float, ranged: bool) -> Section:
    """ATK-09, 41."""
    sized = "" if keys.prefix == "shoot" else f"{size} "
    start = keys.first_or(landing, f"{sized}follow start", "follow start")
    stop = keys.first_or(keys.end, f"{sized}follow stop", "follow stop")
    loads = [TimelineKey(time, KeyType.LOAD) for time in keys.all("follow attach")] if ranged else []
    return Section.between(keys, start, stop, loads)


def _combo_windows(keys: ActionKeys, follow_throughs: Iterable[Section]) -> tuple[Window, ...]:
    """Those that the clip marks, or else all but the first third of each follow-through."""
    marked = tuple(keys.windows("combo start", "combo stop"))
    return marked or tuple({(section.time_at(1 / 3), section.stop) for section in follow_throughs})


def _combo_keys(section: Section, windows: Iterable[Window]) -> list[TimelineKey]:
    return [
        TimelineKey(max(opens, section.start), KeyType.OPEN_COMBO)
        for opens, closes in windows
        if closes >= section.start
    ]


def _is_within(windows: Iterable[Window], time: float) -> bool:
    return any(opens <= time <= closes for opens, closes in windows)
