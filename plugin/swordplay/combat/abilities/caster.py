"""The part of a combatant that uses abilities, pays for actions and bears effects."""

from __future__ import annotations

from collections.abc import Mapping

from swordplay.anim.runtime.instance import GraphInstance
from swordplay.character.character import Character
from swordplay.combat import resources
from swordplay.combat.abilities import aiming
from swordplay.combat.abilities.aiming import Target
from swordplay.combat.abilities.effects import ActiveEffect
from swordplay.combat.abilities.use import AbilityUse
from swordplay.combat.context import CombatContext
from swordplay.combat.damage.targeting import MissCause
from swordplay.combat.participant import Participant
from swordplay.combat.tuning.abilities import Ability, Effect
from swordplay.combat.tuning.weapons import Weapon

_ROUNDING = 1e-9  # seconds


class Caster(Participant):
    __slots__ = ("abilities", "cooldowns", "effects", "resources")

    def __init__(
        self,
        combat: CombatContext,
        others: Mapping[int, Participant],
        slot: int,
        character: Character,
        animation: GraphInstance,
        weapon: Weapon,
    ) -> None:
        super().__init__(combat, others, slot, character, animation, weapon)
        self.abilities: tuple[str, ...] = ()  # that its AI may use
        self.cooldowns: dict[str, float] = {}  # the world time at which each ability is ready again
        self.resources: resources.Resources = {}
        self.effects: dict[str, ActiveEffect] = {}

    @property
    def casting(self) -> Ability | None:
        return self.controller.attack.ability if self.controller.attack else None

    def use(self, name: str | Ability, target: Target = None, hold: bool = False) -> bool:
        """Start an ability, if it can now (FX-02). One that is held winds up until `release_attack`."""
        ability = self.combat.weapons.ability(name)
        if not self.ready or self.cooldown(ability.name):
            return False
        needs_target = ability.delivery == "target" and target is not None
        if needs_target and isinstance(aiming.chosen(self, ability, target), MissCause):
            return False
        if not self.pay_for(ability.name, ability.cost):
            return False
        if ability.cooldown:
            self.cooldowns[ability.name] = self.combat.clock.now + ability.cooldown
        use = AbilityUse(self, ability, target, hold)
        if ability.delivery != "self" and not self.status.modifiers.total.locks_move:
            self.combat.bodies.heading[self.slot] = aiming.heading_to(self, use.present_target())
        self.controller.start(use)
        return True

    def cooldown(self, name: str) -> float:
        left = self.cooldowns.get(name, 0.0) - self.combat.clock.now
        return left if left > _ROUNDING else 0.0

    def usable_abilities(self) -> list[Ability]:
        """Those of its own that have cooled down, and that it can pay for."""
        cooled = (self.combat.weapons.abilities[name] for name in self.abilities if not self.cooldown(name))
        return [ability for ability in cooled if self.can_pay(ability.cost)]

    def would_reach(self, ability: Ability, target: Target) -> list[Participant]:
        """Whom it would touch if it took effect now, friends included."""
        return AbilityUse(self, ability, target, hold=False).would_reach()

    def can_pay(self, cost: Mapping[str, float]) -> bool:
        return not (cost and self.resources) or resources.can_pay(self.resources, cost, self.combat.clock.now)

    def pay_for(self, action: str, cost: Mapping[str, float]) -> bool:
        """Pay for an action, unless it cannot or a hook vetoes it (FX-02, 03)."""
        if not self.can_pay(cost) or (self.combat.hooks.start and not self._hooks_allow(action, cost)):
            return False
        if cost and self.resources:
            resources.pay(self.resources, cost, self.combat.clock.now)
        return True

    def _hooks_allow(self, action: str, cost: Mapping[str, float]) -> bool:
        """A hook that has hindered the fighter, or started something else, has vetoed the action too."""
        hooks, before = self.combat.hooks, self._situation()
        for hook in hooks.start:
            if hooks.call(hook, self.owner, action) or self._situation() != before:
                return False
        return self.can_pay(cost)

    def _situation(self) -> tuple[object, ...]:
        controller, status, equipment = self.controller, self.status, self.equipment
        return controller.state, controller.attack, status.posture, status.hindered, equipment.moveset

    def add_effect(self, effect: Effect, source: Participant | None) -> None:
        """One that it already has restarts its time, and gains a stack (FX-05)."""
        if self.alive:
            active = self.effects.get(effect.name) or ActiveEffect(self, self.effects, effect)
            active.renew(effect, source, active.stacks + 1, effect.duration)

    def remove_effect(self, name: str) -> None:
        if active := self.effects.get(name):
            active.end()

    def die(self, killer: Participant | None) -> None:
        super().die(killer)
        for active in list(self.effects.values()):
            active.end()

    def refresh(self) -> None:
        """Refill every resource, and end every cooldown."""
        for name, resource in self.resources.items():
            self.resources[name] = resource.set_to(resource.maximum, self.combat.clock.now)
        self.cooldowns.clear()
