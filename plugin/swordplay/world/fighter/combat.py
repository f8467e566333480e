"""A fighter's health, weapon and attacks."""

from __future__ import annotations

from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import checks
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.replay.journal import recorded


class FighterCombat(FighterHandle):
    @property
    def health(self) -> float:
        """Setting it to 0 kills, and setting it higher revives."""
        return self.components.combatant.health

    @health.setter
    @recorded("health")
    def health(self, health: float) -> None:
        health = max(0.0, checks.number(health, "health"))
        if health > 0:
            self.context.simulation.revive(self.components)
        self.components.combatant.health = health

    @property
    def max_health(self) -> float:
        return self.components.combatant.max_health

    @max_health.setter
    @recorded("max_health")
    def max_health(self, health: float) -> None:
        self.components.combatant.max_health = checks.number(health, "max_health", 1e-6)

    @property
    def alive(self) -> bool:
        return bool(self.components.bodies.alive[self.components.slot])

    @property
    def ammunition(self) -> int | None:
        """Rounds left for the weapon in hand. None is endless."""
        return self.components.combatant.ammunition

    @ammunition.setter
    @recorded("ammunition")
    def ammunition(self, rounds: int | None) -> None:
        self.components.combatant.ammunition = (
            None if rounds is None else int(checks.number(rounds, "ammunition", 0))
        )

    @property
    def invisible(self) -> bool:
        """Hidden from the AI until it next attacks."""
        return bool(self.components.bodies.invisible[self.components.slot])

    @invisible.setter
    @recorded("invisible")
    def invisible(self, invisible: bool) -> None:
        self.components.combatant.invisible = checks.flag(invisible, "invisible")

    @property
    def paralysed(self) -> bool:
        return self.components.combatant.paralysed

    @paralysed.setter
    @recorded("paralysed")
    def paralysed(self, paralysed: bool) -> None:
        self.components.combatant.paralysed = checks.flag(paralysed, "paralysed")

    @property
    def best_attack(self) -> bool:
        """Whether an attack with no type is the most damaging one, instead of following `move`."""
        return self.components.combatant.best_attack

    @best_attack.setter
    @recorded("best_attack")
    def best_attack(self, best: bool) -> None:
        self.components.combatant.best_attack = checks.flag(best, "best_attack")

    @property
    def knockdown_threshold(self) -> float:
        """A hit of more damage than this knocks it down."""
        return self.components.combatant.knockdown_threshold

    @knockdown_threshold.setter
    @recorded("knockdown_threshold")
    def knockdown_threshold(self, damage: float) -> None:
        self.components.combatant.knockdown_threshold = checks.number(damage, "knockdown_threshold", 0)

    @property
    def recoils_mid_attack(self) -> bool:
        return self.components.combatant.recoils_mid_attack

    @recoils_mid_attack.setter
    @recorded("recoils_mid_attack")
    def recoils_mid_attack(self, recoils: bool) -> None:
        self.components.combatant.recoils_mid_attack = checks.flag(recoils, "recoils_mid_attack")

    @property
    def weapon(self) -> Weapon:
        return self.components.combatant.weapon

    @property
    def reach(self) -> float:
        """The largest gap between bodies, in metres, that its attacks cross."""
        return self.components.combatant.reach

    @property
    def ready(self) -> bool:
        """Whether an attack would start now."""
        return self.components.combatant.ready

    @property
    def down(self) -> bool:
        """Whether it is knocked down or out, or still getting up."""
        return self.components.combatant.down

    @property
    def attack_state(self) -> str:
        """Sheathed, drawing, ready, wind-up, release, follow-through or sheathing."""
        return self.components.combatant.state.value

    @property
    def strength(self) -> float | None:
        """Of the running attack, from 0 to 1. None until its release."""
        return self.components.combatant.strength

    @property
    def charge(self) -> float:
        """How far the wind-up has come, from 0 to 1, or -1 where its clip cannot tell."""
        return self.components.combatant.charge

    @recorded("begin_attack")
    def begin_attack(self, type: str | None = None) -> None:
        """Hold the attack input. `type` is chop, slash or thrust; without one it follows `move`."""
        self.components.combatant.begin_attack(type)

    @recorded("release_attack")
    def release_attack(self) -> None:
        self.components.combatant.release_attack()

    @recorded("block")
    def block(self, held: bool) -> None:
        self.components.combatant.block(checks.flag(held, "held"))

    @recorded("dodge")
    def dodge(self, direction: str | None = None) -> bool:
        """Leap forward, back, left or right, by default the way that it moves. False if it cannot now."""
        return self.components.combatant.dodge(direction)

    @recorded("equip")
    def equip(self, weapon: str | Weapon | None) -> None:
        """Change weapon at once, with no animation."""
        self.components.combatant.equip(weapon)

    @recorded("draw")
    def draw(self, weapon: str | Weapon | None = None) -> None:
        """Draw its weapon, or put that away and draw another."""
        self.components.combatant.draw(weapon)

    @recorded("sheathe")
    def sheathe(self) -> None:
        self.components.combatant.sheathe()

    @recorded("damage")
    def damage(self, amount: float) -> None:
        """Hurt it as a hit would: it recoils, falls or dies."""
        self.components.combatant.damage(checks.number(amount, "damage", 0))

    @recorded("knock_down")
    def knock_down(self) -> None:
        self.components.combatant.knock_down()

    @recorded("knock_out")
    def knock_out(self, held: bool) -> None:
        self.components.combatant.knock_out(checks.flag(held, "held"))

    @recorded("revive")
    def revive(self) -> None:
        """Bring it back to life where it lies, at full health."""
        self.context.simulation.revive(self.components)
