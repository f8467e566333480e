"""A fighter's health, weapon and attacks."""

from __future__ import annotations

from types import EllipsisType

from swordplay.combat.damage.record import checked_kind, checked_reaction
from swordplay.combat.tuning.abilities import Reaction
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import checks
from swordplay.world.fighter.abilities import FighterAbilities
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.replay.journal import recorded

MAX_DODGE = 100.0  # metres


class FighterCombat(FighterAbilities):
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
        self.components.combatant.set_health(health)

    @property
    def max_health(self) -> float:
        """The most health that healing and revival give it."""
        return self.components.combatant.max_health

    @max_health.setter
    @recorded("max_health")
    def max_health(self, health: float) -> None:
        combatant = self.components.combatant
        combatant.max_health = checks.number(health, "max_health", 1e-6)
        combatant.health = min(combatant.health, combatant.max_health)

    @property
    def alive(self) -> bool:
        """False once it has died or been removed."""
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
        """While it is set, the fighter can neither move nor act."""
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
        self.components.combatant.own_knockdown_threshold = checks.number(damage, "knockdown_threshold", 0)

    @property
    def recoils_mid_attack(self) -> bool:
        """Whether a hit makes it flinch while it is attacking."""
        return self.components.combatant.recoils_mid_attack

    @recoils_mid_attack.setter
    @recorded("recoils_mid_attack")
    def recoils_mid_attack(self, recoils: bool) -> None:
        self.components.combatant.recoils_mid_attack = checks.flag(recoils, "recoils_mid_attack")

    @property
    def block_chance(self) -> float | None:
        """The chance, from 0 to 1, that its raised shield stops a blow. None leaves it to the ratings."""
        return self.components.combatant.guard.chance

    @block_chance.setter
    @recorded("block_chance")
    def block_chance(self, chance: float | None) -> None:
        checked = None if chance is None else checks.number(chance, "block_chance", 0, 1)
        self.components.combatant.guard.chance = checked

    @property
    def dodge_distance(self) -> float | None:
        """Metres that a dodge takes it. None is as far as the clip itself travels."""
        return self.components.combatant.dodge_distance

    @dodge_distance.setter
    @recorded("dodge_distance")
    def dodge_distance(self, metres: float | None) -> None:
        checked = None if metres is None else checks.number(metres, "dodge_distance", 0, MAX_DODGE)
        self.components.combatant.dodge_distance = checked

    @property
    def weapon(self) -> Weapon:
        """What it fights with, whether drawn or sheathed."""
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
    def staggered(self) -> bool:
        """Whether it is reeling, as after being parried, and so open to a riposte."""
        return self.components.combatant.staggered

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
        """Drop the attack input, which lets a held attack or ability go."""
        self.components.combatant.release_attack()

    @recorded("block")
    def block(self, held: bool) -> None:
        """Raise or lower its shield. Raising it also parries, if its weapon has a `parry_window`."""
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
        """Put its weapon away, after any attack that is already released."""
        self.components.combatant.sheathe()

    def damage(
        self,
        amount: float,
        *,
        source: FighterHandle | None = None,
        kind: str = "physical",
        reaction: Reaction | EllipsisType | None = ...,
    ) -> None:
        """Hurt it, through its resistances and the game's hooks. It recoils, falls or dies, as from a hit.

        `source` gets the credit, and makes it a blow from there, which can be dodged or blocked.
        `reaction` is "recoil", "stagger", "knockdown", or None for no flinch.
        """
        self._damage(amount, source, kind, "auto" if reaction is ... else checked_reaction(reaction))

    @recorded("damage")
    def _damage(
        self, amount: float, source: object = None, kind: str = "physical", reaction: str = "auto"
    ) -> None:
        self.components.combatant.damage(
            checks.number(amount, "damage", 0),
            source=self.source_of(source),
            kind=checked_kind(kind),
            reaction="auto" if reaction == "auto" else checked_reaction(reaction),
        )

    @recorded("heal")
    def heal(self, amount: float) -> None:
        """Restore health, up to the maximum. It does not raise the dead."""
        self.components.combatant.heal(checks.number(amount, "amount", 0))

    @recorded("knock_down")
    def knock_down(self) -> None:
        """Throw it to the ground, from which it gets up by itself."""
        self.components.combatant.knock_down()

    @recorded("knock_out")
    def knock_out(self, held: bool) -> None:
        """True keeps it on the ground, and False lets it get up."""
        self.components.combatant.knock_out(checks.flag(held, "held"))

    @recorded("revive")
    def revive(self) -> None:
        """Bring it back to life where it lies, at full health."""
        self.context.simulation.revive(self.components)
