"""A fighter's shield: when it is up, and what it stops (AI-15, 16)."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from swordplay.combat.combatant import Combatant


class Guard:
    def __init__(self, fighter: Combatant) -> None:
        self.is_up = False
        self._fighter = fighter
        self._held = False

    def hold(self, held: bool) -> None:
        self._held = held
        self.update()

    def update(self) -> None:
        """Call when the weapon or the fighter's condition may have changed."""
        fighter = self._fighter
        is_up = self._held and not fighter.condition.hindered and fighter.hands.has_shield
        if is_up != self.is_up:
            self.is_up = is_up
            fighter.performer.request("guard" if is_up else "unguard")

    def stops(self, strength: float, attack_rating: float, bearing: float) -> bool:
        """Roll against an attack that comes from `bearing` degrees to the left. The shield must be up."""
        fighter, settings = self._fighter, self._fighter.combat.settings
        if not -settings.block_right <= bearing <= settings.block_left:
            return False
        is_advancing = fighter.combat.bodies.move_input.item(fighter.slot, 1) > 0
        stance = 1.0 if is_advancing else settings.block_stance
        percent = fighter.weapon.block_rating * (1 + strength) * stance - attack_rating
        lowest, highest = settings.block_chance
        return fighter.combat.rng.random() * 100 < min(max(percent, lowest), highest)
