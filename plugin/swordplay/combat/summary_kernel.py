"""What AI reads of a combatant at every reaction, gathered where a kernel finds it at once."""

from typing import Any

import cython

from swordplay.combat.actions.moveset import Moveset

if not cython.compiled:
    from swordplay.core.state_kernel import KernelState


class Summary(KernelState):
    """The combatant's parts keep it current. Fetching each of them from memory took most of a reaction."""

    def __init__(self, now: cython.double) -> None:
        self.ready_since = now  # when its last action, or whatever last hindered it, ended
        self.hindered = False  # of its `Status`
        self.show_action(True, False, None)

    def show_moveset(self, moveset: Moveset) -> None:
        """Take on that of its `Equipment`."""
        self.moveset, weapon = moveset, moveset.weapon
        self.reach, self.stand_off, self.overhang = moveset.reach, moveset.stand_off, moveset.overhang
        self.parry_window, self.has_shield = weapon.parry_window, weapon.has_shield
        self.has_cost, self.has_combo = bool(weapon.cost), bool(weapon.combo)
        self.is_biped = moveset.cache.character.biped

    def show_action(self, at_rest: cython.bint, sheathed: cython.bint, attack: Any) -> None:
        """Take on the state of its `Controller`. At rest, its weapon is out and it has no action."""
        self.at_rest, self.sheathed, self.attacking = at_rest, sheathed, attack is not None
        self.ability = None if attack is None else attack.ability
