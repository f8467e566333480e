"""Combat for one world: its combatants, their weapons and what they have shot."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np

from swordplay.combat.actions.moveset import Movesets
from swordplay.combat.combatant import Combatant
from swordplay.combat.damage.contact_kernel import Contacts
from swordplay.combat.projectiles import Projectiles
from swordplay.core.arrays import Doubles, grown

if TYPE_CHECKING:
    from swordplay.anim.runtime.instance import GraphInstance
    from swordplay.character.character import Character
    from swordplay.combat.damage.resolve import Resolver
    from swordplay.combat.tuning.weapon_file import WeaponTable
    from swordplay.combat.tuning.weapons import Weapon
    from swordplay.core.bodies import Bodies
    from swordplay.core.clock import Clock
    from swordplay.core.events import Emit
    from swordplay.nav.query.sight import Sight
    from swordplay.nav.query.sight_kernel import Rays


class CombatSystem:
    """`sight` is the level that stops blows and shots. Without one, the ground is flat at z = 0."""

    def __init__(
        self, bodies: Bodies, clock: Clock, rng: Random, emit: Emit, weapons: WeaponTable, sight: Sight | None
    ) -> None:
        self.bodies = bodies
        self.clock = clock
        self.rng = rng
        self.emit = emit
        self.sight = sight
        self.settings = weapons.settings
        self.resolver: Resolver | None = None
        self.on_look_changed: Callable[[int], object] = lambda slot: None
        self.combatants: dict[int, Combatant] = {}  # by slot
        self.projectiles = Projectiles(self)
        # Only combatants keep these, so a character that was reloaded or has left is not kept alive.
        self._movesets: WeakValueDictionary[Character, Movesets] = WeakValueDictionary()
        self._weapons = weapons
        # (slots, 2) the share of its aim that each torso takes: at time 0, and its gain a second
        self._leans = np.zeros((0, 2))
        self._fit_bodies()

    @property
    def weapons(self) -> WeaponTable:
        return self._weapons

    @weapons.setter
    def weapons(self, weapons: WeaponTable) -> None:
        """Weapons from the old table follow the new one. Attacks under way keep their old numbers."""
        old, self._weapons, self.settings = self._weapons, weapons, weapons.settings
        for combatant in list(self.combatants.values()):
            held = combatant.weapon
            new = weapons.get(held.name, held) if old.get(held.name) == held else held
            if new.type == held.type:
                combatant.hands.refresh(new)
            else:
                combatant.equip(new)

    @property
    def rays(self) -> Rays | None:
        """The level, as kernels take it."""
        return None if self.sight is None else self.sight._rays

    def add(
        self, slot: int, character: Character, performer: GraphInstance, weapon: str | Weapon | None
    ) -> Combatant:
        self._fit_bodies()
        self.combatants[slot] = Combatant(
            self, slot, character, performer, self.weapon_for(character, weapon)
        )
        return self.combatants[slot]

    def remove(self, combatant: Combatant) -> None:
        combatant.leave()
        del self.combatants[combatant.slot]

    def advance(self, dt: float) -> None:
        """Call at the start of a tick, after the bodies have moved and before the clock does."""
        self._fit_bodies()
        self.projectiles.advance(self.clock.now + dt)

    def torso_pitch(self) -> Doubles:
        """Degrees up, by slot (ATK-30)."""
        self._fit_bodies()
        shares = np.minimum(np.maximum(self._leans @ (1.0, self.clock.now), 0.0), 1.0)
        pitches: Doubles = shares * self.bodies.pitch
        return pitches

    def lean(self, slot: int, share: float, gain: float) -> None:
        """From now on, the torso takes `share` of the aim's pitch, and `gain` more each second."""
        self._leans[slot] = share - gain * self.clock.now, gain

    def weapon_for(self, character: Character, weapon: str | Weapon | None) -> Weapon:
        """`weapon`, or else the character's own."""
        found = self._weapons.find((character.default_weapon or "fists") if weapon is None else weapon)
        if found.type != "fists":
            character.warn_if_unarmed(found.name)
        return found

    def movesets_of(self, character: Character) -> Movesets:
        movesets = self._movesets[character] = self._movesets.get(character) or Movesets(character)
        return movesets

    def _fit_bodies(self) -> None:
        bodies = self.bodies
        if len(self._leans) != bodies.capacity:
            self._leans = grown(self._leans, bodies.capacity)
            self.contacts = Contacts(
                bodies.position, bodies.heading, bodies.radius, bodies.height, bodies.team
            )
