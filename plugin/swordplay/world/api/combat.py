"""A world's weapons and its rules of damage."""

from __future__ import annotations

from typing import Any

from swordplay.combat.damage.resolve import Resolver
from swordplay.combat.tuning.weapon_file import WeaponTable, load_weapons
from swordplay.world.api.base import WorldBase
from swordplay.world.replay.journal import recorded


class WorldCombat(WorldBase):
    @property
    def weapons(self) -> WeaponTable:
        return self.simulation.combat.weapons

    @recorded("set_resolver")
    def set_resolver(self, resolver: Resolver | None) -> None:
        """Replace the damage rule with a function from a hit to its damage or `Outcome`."""
        self.simulation.combat.resolver = None if resolver is None else self.context.consulting(resolver)

    def reload_weapons(self, weapons: Any = None) -> None:
        """Take a new overlay. An attack under way finishes with the old numbers."""
        self._set_weapons(load_weapons(weapons))
        self.context.weapon_overlay = weapons

    @recorded("set_weapons")
    def _set_weapons(self, weapons: WeaponTable) -> None:
        self.simulation.combat.weapons = weapons
