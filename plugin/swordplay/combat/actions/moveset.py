"""Everything that one character can do with one weapon."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from statistics import fmean
from typing import Literal, TypeAlias

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.roles import WEAPON_GROUPS
from swordplay.character.character import Character
from swordplay.combat.actions import clip_lookup
from swordplay.combat.actions.blade import BladeTracker
from swordplay.combat.actions.markers import Keys
from swordplay.combat.actions.timeline import (
    Act,
    Timeline,
    automatic_timeline,
    handling_section,
    weapon_timeline,
)
from swordplay.combat.tuning.settings import CombatSettings
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.arrays import Doubles3
from swordplay.core.checks import Point

Delivery: TypeAlias = Literal["blow", "sweep", "shot", "use"]

_MOST_MOVESETS = 128
_SHORTEST_REPEAT = 1 / 60  # seconds
_CROSSBOW_HASTE = 10.0  # it comes down to be reloaded this many times faster than a bow


@dataclass(eq=False)
class Move:
    """One type of attack. Its blade is only sampled when something asks for it."""

    type: str
    delivery: Delivery
    timeline: Timeline
    blade: BladeTracker

    @property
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
    def blade_path(self) -> Doubles3:
        """(samples, base and tip, 3) in body space, from `min hit` to `hit`."""
        return self.blade.segments(self.sweep_times)

    @cached_property
    def hand(self) -> Point:
        """Where a projectile leaves, in body space."""
        return self.blade.grip(self.timeline.strike or 0.0)


class Moveset:
    def __init__(
        self, character: Character, sampler: Sampler, weapon: Weapon, settings: CombatSettings
    ) -> None:
        self.weapon = weapon
        self._character = character
        self._sampler = sampler
        rig = character.rig
        on_land, in_water = (
            clip_lookup.creature_parts(rig, weapon),
            clip_lookup.creature_parts(rig, weapon, "swim-"),
        )
        self.is_creature = bool(on_land or in_water)
        self.ranged = weapon.ranged and not self.is_creature
        if self.is_creature:
            self.moves = self._moves(on_land or in_water)
            self.swimming_moves = self._moves(in_water) if in_water else self.moves
        else:
            parts = {each: clip_lookup.attack_part(rig, weapon, each) for each in WEAPON_GROUPS[weapon.type]}
            self.moves = self.swimming_moves = self._moves(parts)
        self.draw = handling_section(
            clip_lookup.handling_keys(rig, weapon, "draw", "equip"), "attach", Act.SHOW_WEAPON
        )
        self.sheathe = handling_section(
            clip_lookup.handling_keys(rig, weapon, "sheathe", "unequip"), "detach", Act.HIDE_WEAPON
        )
        given_reach = weapon.reach if weapon.ranged == self.ranged else None
        self.reach = given_reach or max(self._measured_reach(), settings.least_reach)
        self.average_damage = {each: fmean(weapon.damage(each)) for each in self.moves}

    def _moves(self, parts: dict[str, clip_lookup.Part]) -> dict[str, Move]:
        return {attack_type: self._move(attack_type, part) for attack_type, part in parts.items()}

    def _move(self, attack_type: str, part: clip_lookup.Part) -> Move:
        delivery, keys = self._delivery(), part.keys
        kind = "fists" if self.is_creature else self.weapon.type
        blade = BladeTracker(self._character, self._sampler, self.weapon, kind, part)
        if delivery == "sweep" and keys.are_guessed and (hit := keys.first("hit")) is not None:
            keys.move("hit", blade.contact(hit, keys.end))
        move = Move(attack_type, delivery, self._timeline(keys, delivery), blade)
        if delivery == "sweep" and move.timeline.strike is not None:
            move.timeline = move.timeline.with_sweeps(move.sweep_times)
        return move

    def _timeline(self, keys: Keys, delivery: Delivery) -> Timeline:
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

    def _measured_reach(self) -> float:
        """How far the blade extends past the body at `hit` (AI-05), averaged over the attack types."""
        strikes = [(move, move.timeline.strike) for move in self.moves.values()]
        extents = [move.blade.extent(time) for move, time in strikes if time is not None]
        return fmean(extents) - self._character.radius if extents else 0.0


class Movesets:
    """One character's movesets, each built when `of(weapon, settings)` first asks for it."""

    def __init__(self, character: Character) -> None:
        self.of = lru_cache(_MOST_MOVESETS)(partial(Moveset, character, Sampler(character.rig)))
