"""A combatant as the rules of damage see it: its health, its parts, and what can happen to it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from swordplay.anim.roles import WEAPON_GROUPS
from swordplay.anim.runtime.instance import GraphInstance
from swordplay.character.character import Character
from swordplay.combat.actions.attack import Attack
from swordplay.combat.actions.controller import READY, Controller
from swordplay.combat.actions.input import AttackInput
from swordplay.combat.context import CombatContext
from swordplay.combat.damage.blocking import Guard
from swordplay.combat.equipment import Equipment
from swordplay.combat.events import Death, Healed, Knockdown
from swordplay.combat.status import Status
from swordplay.combat.summary_kernel import Summary
from swordplay.combat.tuning.abilities import Effect
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.modifiers import Modifier
from swordplay.core.state import State

_STANCES = {group: index + 1.0 for index, group in enumerate(WEAPON_GROUPS)}


class Participant(State):
    """The base of a `Combatant`. Attacks and effects act on this, and know nothing of orders."""

    __slots__ = (
        "animation", "best_attack", "character", "combat", "controller", "equipment", "guard", "health",
        "last_push", "max_health", "others", "own_knockdown_threshold", "owner", "recoils_mid_attack",
        "removed", "resistances", "slot", "status", "summary", "targets",
    )  # fmt: skip

    def __init__(
        self,
        combat: CombatContext,
        others: Mapping[int, Participant],
        slot: int,
        character: Character,
        animation: GraphInstance,
        weapon: Weapon,
    ) -> None:
        self.combat = combat
        self.others = others  # everyone in its world, by slot
        self.slot = slot
        self.removed = False  # after which its slot may be another's
        self.owner: Any = combat.bodies.owners[slot]
        self.character = character
        self.animation = animation
        self.health = self.max_health = float(character.health)
        self.resistances: dict[str, float] = {}  # by kind of damage
        self.own_knockdown_threshold: float | None = None
        self.recoils_mid_attack = True  # ATK-33
        self.targets: Sequence[Participant] | None = None  # whom AI may hit; None for a player
        self.best_attack = False
        self.last_push: tuple[Participant, float] | None = None  # who knocked it back, and when
        self.summary = Summary(combat.clock.now)
        self.equipment = Equipment(self, weapon)
        self.status = Status(self)
        self.guard = Guard(self, self.status, self.equipment)
        self.controller = Controller(self, self.status, self.equipment)
        self._show_stance()

    @property
    def alive(self) -> bool:
        return not self.removed and self.combat.bodies.alive.item(self.slot) != 0

    @property
    def ready(self) -> bool:
        """Whether it is free to start an attack (ATK-03)."""
        return self.controller.state is READY and not self.status.hindered

    @property
    def down(self) -> bool:
        return self.status.down

    @property
    def invisible(self) -> bool:
        return bool(self.combat.bodies.invisible.item(self.slot))

    @invisible.setter
    def invisible(self, invisible: bool) -> None:
        self.combat.bodies.invisible[self.slot] = invisible
        self._tell_display()

    @property
    def knockdown_threshold(self) -> float:
        """A blow above this much damage knocks it down (ATK-42)."""
        if self.own_knockdown_threshold is None:
            return self.combat.weapons.settings.knockdown_share * self.character.health
        return self.own_knockdown_threshold

    @property
    def team(self) -> int:
        team: int = self.combat.bodies.team.item(self.slot)
        return team

    def is_ally(self, other: Participant) -> bool:
        """It is its own ally."""
        return other is self or self.combat.is_one_side(self.team, other.team)

    # What can happen to it

    def heal(self, amount: float, source: Participant | None = None) -> None:
        """The dead stay dead."""
        health = min(self.max_health, self.health + amount)
        if health > self.health and self.alive:
            gain, self.health = health - self.health, health
            self.combat.emit(Healed(self.combat.clock.now, self.owner, gain, source and source.owner))

    def recoil(self) -> None:
        if self.recoils_mid_attack or self.controller.attack is None:
            self.status.recoil()

    def stagger(self) -> None:
        if self.alive and not self.down:
            self.status.stagger(self.combat.weapons.settings.stagger_time)
            self.controller.interrupt()

    def knock_down(self) -> None:
        if self.alive and not self.down:
            self.status.knock_down()
            self._fall()

    def knock_out(self, held: bool) -> None:
        if not held:
            self.status.wake()
        elif self.alive and self.status.knock_out():
            self._fall()

    def die(self, killer: Participant | None) -> None:
        if self.alive:
            self.health = 0.0
            self.set_alive(False)
            self.status.die()
            self.controller.interrupt()
            self.combat.emit(Death(self.combat.clock.now, self.owner, killer and killer.owner))

    def set_alive(self, alive: bool) -> None:
        self.combat.bodies.alive[self.slot] = alive
        self.combat.bodies.moved()

    def modify(self, source: str, modifier: Modifier) -> None:
        """Set what one source locks and multiplies. Locking `act` interrupts what it is doing (FX-06)."""
        before = self.status.modifiers.total
        self.status.modify(source, modifier)
        after = self.status.modifiers.total
        if after.locks_act and not before.locks_act:
            self.controller.interrupt()
        if after.attack_speed != before.attack_speed:
            self.controller.update_rate()
        if before.locks_act and not after.locks_act:
            self.controller.move_on()

    # What its subclasses supply, from the layers above

    def add_effect(self, effect: Effect, source: Participant | None) -> None:
        raise NotImplementedError

    def answer(self, wanted: AttackInput, after: Attack | None) -> Attack | None:
        raise NotImplementedError

    # What its parts report

    def look_changed(self) -> None:
        self._show_stance()
        self.guard.update()
        self._tell_display()

    def status_changed(self) -> None:
        self.guard.update()

    def recovered(self) -> None:
        self.controller.move_on()

    def _fall(self) -> None:
        self.controller.interrupt()
        self.combat.emit(Knockdown(self.combat.clock.now, self.owner))

    def _tell_display(self) -> None:
        if self.combat.on_look_changed:
            self.combat.on_look_changed(self.slot)

    def _show_stance(self) -> None:
        parameters, equipment = self.animation.parameters, self.equipment
        if "stance" in parameters:
            parameters["stance"] = _STANCES[equipment.weapon.type] if equipment.visible else 0.0
