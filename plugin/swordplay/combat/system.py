"""Combat for one world: its combatants, their weapons and what they have shot."""

from __future__ import annotations

from random import Random

import numpy as np

from swordplay.anim.runtime.instance import GraphInstance
from swordplay.character.character import Character
from swordplay.combat.combatant import Combatant
from swordplay.combat.context import CombatContext
from swordplay.combat.dodging import SetDodges
from swordplay.combat.hooks import Hooks
from swordplay.combat.tuning.settings import CombatSettings
from swordplay.combat.tuning.table import WeaponTable
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import names
from swordplay.core.arrays import Doubles, Doubles2, grown
from swordplay.core.bodies import Bodies
from swordplay.core.clock_kernel import Clock
from swordplay.core.events import Emit
from swordplay.nav.query.sight import Sight


class CombatSystem(CombatContext):
    def __init__(
        self, bodies: Bodies, clock: Clock, rng: Random, emit: Emit, weapons: WeaponTable, sight: Sight | None
    ) -> None:
        super().__init__(bodies, clock, rng, emit, weapons, sight)
        self.combatants: dict[int, Combatant] = {}  # by slot
        self._dodges = SetDodges()

    @property
    def settings(self) -> CombatSettings:
        return self.weapons.settings

    @property
    def sight(self) -> Sight | None:
        """The level that stops blows and shots. It is transient, so set it again after loading."""
        return self.collisions.sight

    @sight.setter
    def sight(self, sight: Sight | None) -> None:
        self.collisions.sight = sight

    def restored(self) -> None:
        self.hooks = getattr(self, "hooks", None) or Hooks()
        self.collisions.restored()

    def set_weapons(self, weapons: WeaponTable) -> None:
        """Weapons from the old table follow the new one. Attacks and effects under way keep their numbers."""
        old, self.weapons = self.weapons, weapons
        for combatant in list(self.combatants.values()):
            known = (names.find(name, weapons.abilities) for name in combatant.abilities)
            combatant.abilities = tuple(name for name in known if name)
            held = combatant.weapon
            new = weapons.get(held.name, held) if old.get(held.name) == held else held
            if new.type == held.type:
                combatant.equipment.refresh(new)
            else:
                combatant.equip(new)

    def add(
        self, slot: int, character: Character, animation: GraphInstance, weapon: str | Weapon | None
    ) -> Combatant:
        self._fit_bodies()
        held = self.weapon_for(character, weapon)
        combatant = Combatant(self, self.combatants, self._dodges, slot, character, animation, held)
        self.combatants[slot] = combatant
        return combatant

    def remove(self, combatant: Combatant) -> None:
        combatant.leave()
        self.projectiles.forget(combatant.slot)
        del self.combatants[combatant.slot]

    def replace_travel(self, travel: Doubles2, dt: float) -> None:
        """Put the dodges that have a set distance into the root motion, before the bodies move."""
        self._dodges.replace_travel(travel, self.clock.now, dt)

    def advance(self, dt: float) -> None:
        """Call at the start of a tick, after the bodies have moved and before the clock does."""
        self.projectiles.advance(self.clock.now + dt)

    def torso_pitch(self) -> Doubles:
        """Degrees up, by slot (ATK-30)."""
        self._fit_bodies()
        shares = np.minimum(np.maximum(self.aim_shares @ (1.0, self.clock.now), 0.0), 1.0)
        pitches: Doubles = shares * self.bodies.pitch
        return pitches

    def _fit_bodies(self) -> None:
        if len(self.aim_shares) != self.bodies.capacity:
            self.aim_shares = grown(self.aim_shares, self.bodies.capacity)
