"""Everything that one character can do with one weapon, and the clips of its abilities."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import accumulate
from statistics import fmean
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.roles import ROLES, WEAPON_GROUPS
from swordplay.character.character import Character
from swordplay.combat.actions import clip_lookup
from swordplay.combat.actions.blade import BladeTracker
from swordplay.combat.actions.clip_lookup import ActionClip
from swordplay.combat.actions.markers import ActionKeys
from swordplay.combat.actions.timeline import (
    KeyType,
    Timeline,
    ability_timeline,
    automatic_timeline,
    handling_section,
    weapon_timeline,
)
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import names
from swordplay.core.checks import Point
from swordplay.core.errors import warn
from swordplay.core.state import Shared

Delivery: TypeAlias = Literal["blow", "sweep", "shot", "use", "ability"]

_MOST_CACHED = 128
_SHORTEST_REPEAT = 1 / 60  # seconds
_TOUCHING = 0.1  # metres by which a snout may overlap a body
_FULL_STRETCH = 0.9  # of the reach: the farthest that AI stands to strike
_ALLOWANCE = 0.25  # metres by which a blow may fall short, to keep the head clear
_CROSSBOW_HASTE = 10.0  # it comes down to be reloaded this many times faster than a bow


@dataclass(eq=False)
class Move(Shared):
    """One type of attack. Its blade is only sampled when something asks for it."""

    type: str  # chop, slash, thrust, shoot or use; for an ability, the clip that it asks for
    delivery: Delivery
    timeline: Timeline
    blade: BladeTracker
    source: Moveset | Character
    swimming: bool = False

    def recipe(self) -> tuple[Any, ...]:
        return self.source, self.type, self.swimming

    @classmethod
    def from_recipe(cls, *recipe: Any) -> Move:
        source, attack_type, swimming = recipe
        if isinstance(source, Moveset):
            return (source.swimming_moves if swimming else source.moves)[attack_type]
        return MoveCache.of(source).ability(attack_type)

    @cached_property
    def repeats(self) -> bool:
        """Whether held input starts it again: not a tool's use, nor a bite that takes no time."""
        whole = self.timeline.follow_throughs[0]
        is_instant = self.timeline.automatic and whole.stop - whole.start < _SHORTEST_REPEAT
        return self.delivery != "use" and not is_instant

    @cached_property
    def sweep_times(self) -> list[float]:
        timeline = self.timeline
        start = timeline.release.start if timeline.min_hit is None else timeline.min_hit
        return self.blade.sweep_times(start, start if timeline.strike is None else timeline.strike)

    @cached_property
    def blade_samples(self) -> list[list[list[float]]]:
        """The blade's base and tip in body space, at each of `sweep_times`."""
        samples: list[list[list[float]]] = self.blade.segments(self.sweep_times).tolist()
        return samples

    @cached_property
    def hand(self) -> Point:
        """Where a projectile leaves, in body space."""
        return self.blade.grip(self.timeline.strike or 0.0)


class Moveset(Shared):
    def __init__(self, cache: MoveCache, weapon: Weapon, least_reach: float) -> None:
        self.cache = cache
        self.weapon = weapon
        self._least_reach = least_reach
        rig = cache.character.rig
        on_land = clip_lookup.creature_clips(rig, weapon)
        in_water = clip_lookup.creature_clips(rig, weapon, "swim-")
        self.is_creature = bool(on_land or in_water)
        self.ranged = weapon.ranged and not self.is_creature
        self.has_shield = weapon.has_shield and not self.is_creature
        if self.is_creature:
            self.moves = self._moves(on_land or in_water)
            self.swimming_moves = self._moves(in_water, swimming=True) if in_water else self.moves
        else:
            clips = {each: clip_lookup.attack_clip(rig, weapon, each) for each in WEAPON_GROUPS[weapon.type]}
            self.moves = self.swimming_moves = self._moves(clips)
        self.draw = handling_section(
            clip_lookup.handling_keys(rig, weapon, "draw", "equip"), "attach", KeyType.SHOW_WEAPON
        )
        self.sheathe = handling_section(
            clip_lookup.handling_keys(rig, weapon, "sheathe", "unequip"), "detach", KeyType.HIDE_WEAPON
        )
        given_reach = weapon.reach if weapon.ranged == self.ranged else None
        self.reach = given_reach or self._natural_reach()
        # AI closes to half its reach (AI-05), unless that would put a long creature's head inside its enemy.
        self.overhang = cache.character.overhang
        self.stand_off = self.reach * (_FULL_STRETCH if self.overhang > self.reach / 2 + _TOUCHING else 0.5)
        self.average_damage = {each: fmean(weapon.damage(each)) for each in self.moves}
        self.summed_damage = list(accumulate(self.average_damage.values()))  # for a weighted draw

    def recipe(self) -> tuple[Any, ...]:
        return self.cache.character, self.weapon, self._least_reach

    @classmethod
    def from_recipe(cls, *recipe: Any) -> Moveset:
        character, weapon, least_reach = recipe
        return MoveCache.of(character).moveset(weapon, least_reach)

    def stand_off_from(self, target: Moveset) -> float:
        """`stand_off`, or as much more as its reach allows to keep clear of a creature's head."""
        heads = target.overhang and target.overhang + self.overhang
        return max(self.stand_off, min(_FULL_STRETCH * self.reach, heads))

    def _moves(self, clips: dict[str, ActionClip], swimming: bool = False) -> dict[str, Move]:
        return {each: self._move(each, action, swimming) for each, action in clips.items()}

    def _move(self, attack_type: str, action: ActionClip, swimming: bool) -> Move:
        delivery, keys, cache = self._delivery(), action.keys, self.cache
        blade = BladeTracker(
            cache.character, cache.sampler, action, None if self.is_creature else self.weapon
        )
        if delivery == "sweep" and keys.are_guessed and (hit := keys.first("hit")) is not None:
            keys.move("hit", blade.contact(hit, keys.end))
        move = Move(attack_type, delivery, self._timeline(keys, delivery), blade, self, swimming)
        if delivery == "sweep" and move.timeline.strike is not None:
            move.timeline = move.timeline.with_sweeps(move.sweep_times)
        return move

    def _timeline(self, keys: ActionKeys, delivery: Delivery) -> Timeline:
        if self.is_creature or delivery == "use":
            return automatic_timeline(keys, strikes=delivery != "use")
        timeline = weapon_timeline(keys, ranged=self.ranged, combos=bool(self.weapon.combo))
        haste = _CROSSBOW_HASTE if self.weapon.type == "crossbow" else 1.0
        return timeline.with_aim(haste) if self.ranged else timeline

    def _delivery(self) -> Delivery:
        if self.weapon.type == "tool":
            return "use"
        if self.ranged:
            return "shot"
        return "sweep" if self.weapon.swept else "blow"

    def _natural_reach(self) -> float:
        """A creature whose neck is longer than its blow, as a tail's can be, gains a little."""
        measured = self._measured_reach()
        head_room = min(self.cache.character.overhang, measured + _ALLOWANCE)
        return max(measured, self._least_reach, head_room / _FULL_STRETCH)

    def _measured_reach(self) -> float:
        """How far the blade extends past the body at `hit` (AI-05), averaged over the attack types."""
        strikes = [(move, move.timeline.strike) for move in self.moves.values()]
        extents = [move.blade.extent(time) for move, time in strikes if time is not None]
        return fmean(extents) - self.cache.character.radius if extents else 0.0


class MoveCache:
    """One character's movesets and ability clips, each built when it is first asked for."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self.sampler = Sampler(character.rig)
        self.moveset = lru_cache(_MOST_CACHED)(partial(Moveset, self))
        self.ability = lru_cache(_MOST_CACHED)(self._ability)
        self.duration = lru_cache(_MOST_CACHED)(self._duration)

    @staticmethod
    def of(character: Character) -> MoveCache:
        return _CACHES.get(character) or _CACHES.setdefault(character, MoveCache(character))

    def _duration(self, role: str) -> float:
        """Of the role's clip, or 0 without one."""
        clip = clip_lookup.clip_of(self.character.rig, role)
        return clip.duration if clip else 0.0

    def _ability(self, clip: str) -> Move:
        character, rig = self.character, self.character.rig
        if names.find(clip, known := [*ROLES, *rig.roles, *rig.clips]) is None:
            warn(f"{character.path}: an ability plays an {names.unknown('clip', clip, known)}")
        action = clip_lookup.ability_clip(rig, clip)
        blade = BladeTracker(character, self.sampler, action, None)
        return Move(clip, "ability", ability_timeline(action.keys), blade, character)


# Only movesets in use keep a cache, so a character that was reloaded or has left is not kept alive.
_CACHES: WeakValueDictionary[Character, MoveCache] = WeakValueDictionary()
