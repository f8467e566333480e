"""A fighter's abilities, effects, resources and resistances."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from swordplay.combat.abilities.aiming import Target
from swordplay.combat.combatant import Combatant
from swordplay.combat.damage.record import checked_kind
from swordplay.combat.resources import Resource
from swordplay.combat.tuning.abilities import Ability
from swordplay.core import checks, names
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.fighter.stats import Stats, UnknownNameError
from swordplay.world.replay.journal import recorded

MAX_RESOURCE = 1e15
WEAKEST = -1000.0  # resistance


class FighterAbilities(FighterHandle):
    def use(
        self, ability: str | Ability, target: FighterHandle | Position | None = None, *, hold: bool = False
    ) -> bool:
        """Start an ability, aimed at a fighter, at a point or straight ahead. False if it cannot start now.

        With `hold`, it winds up and gains strength until `release_attack`, as an attack does.
        """
        name = self.components.combatant.combat.weapons.ability(ability).name
        if target is not None and not isinstance(target, FighterHandle):
            target = checks.point(target, "a target that is not a fighter")
        return self._use(name, target, checks.flag(hold, "hold"))

    @property
    def casting(self) -> str | None:
        """The name of the ability that it is in the middle of, if any."""
        ability = self.components.combatant.casting
        return ability.name if ability else None

    @property
    def abilities(self) -> list[str]:
        """The names of the abilities that its AI may use. Set a whole list to change them."""
        return list(self.components.combatant.abilities)

    @abilities.setter
    def abilities(self, abilities: Iterable[str]) -> None:
        if isinstance(abilities, str) or not isinstance(abilities, Iterable):
            raise SwordplayError(f'abilities must be a list of names, as in ["heal"], not {abilities!r:.60}')
        table = self.components.combatant.combat.weapons
        chosen = [table.ability(each).name for each in abilities]
        self._set_abilities(sorted(chosen) if isinstance(abilities, set | frozenset) else chosen)

    def cooldown(self, name: str) -> float:
        """Seconds until it can use that ability again."""
        combatant = self.components.combatant
        return combatant.cooldown(combatant.combat.weapons.ability(name).name)

    @property
    def effects(self) -> dict[str, float]:
        """The seconds left of each effect that it has, by name."""
        combatant = self.components.combatant
        now = combatant.combat.clock.now
        return {name: max(0.0, active.ends_at - now) for name, active in combatant.effects.items()}

    @recorded("add_effect")
    def add_effect(self, name: str, source: FighterHandle | None = None) -> None:
        """Put an effect on it. One that it has starts again and gains a stack. `source` gets the credit."""
        combatant = self.components.combatant
        combatant.add_effect(combatant.combat.weapons.effect(name), self.source_of(source))

    @recorded("remove_effect")
    def remove_effect(self, name: str) -> None:
        """End an effect with all its stacks, if it has it."""
        combatant = self.components.combatant
        active = names.find(name, combatant.effects) if isinstance(name, str) else None
        combatant.remove_effect(active or combatant.combat.weapons.effect(name).name)

    @recorded("add_resource")
    def add_resource(self, name: str, maximum: float, regeneration: float = 0) -> None:
        """Give it stamina, mana or anything else that a `cost` names. It starts full.

        `regeneration` comes back each second. A resource that it already has is replaced.
        """
        if not isinstance(name, str) or not name:
            raise SwordplayError(f'a resource needs a name such as "mana", not {name!r:.60}')
        maximum = checks.number(maximum, "maximum", 0, MAX_RESOURCE)
        regeneration = checks.number(regeneration, "regeneration", 0, MAX_RESOURCE)
        combatant = self.components.combatant
        full = Resource(maximum, regeneration, maximum, combatant.combat.clock.now)
        combatant.resources[names.find(name, combatant.resources) or name] = full

    @property
    def resources(self) -> Stats:
        """How much it has of each resource. A value can be set, and stays from 0 to the maximum."""
        return Stats("resource", self._resource_values, self._set_resource)

    def resource_maximum(self, name: str) -> float:
        """The most that it can have of a resource."""
        return self.components.combatant.resources[self._resource_named(name)].maximum

    @property
    def resistances(self) -> Stats:
        """The share of each kind of damage that it ignores: 1 is immune, and below 0 is a weakness."""
        return Stats("resistance", lambda: dict(self.components.combatant.resistances), self._resist, 0.0)

    @resistances.setter
    def resistances(self, resistances: Mapping[str, float]) -> None:
        if not isinstance(resistances, Mapping):
            raise SwordplayError(f'resistances must be like {{"fire": 0.5}}, not {resistances!r:.60}')
        checked = {checked_kind(kind): _checked_share(kind, share) for kind, share in resistances.items()}
        self.resistances.clear()
        self.resistances.update(checked)

    def source_of(self, source: object) -> Combatant | None:
        """Not public. Whoever caused something may be this fighter, or may have been removed since."""
        if source is None:
            return None
        if not isinstance(source, FighterHandle) or source.context is not self.context:
            raise SwordplayError(f"source must be a fighter of the same world or None, not {source!r:.60}")
        return source.components.combatant

    @recorded("use")
    def _use(self, name: str, target: Any, hold: bool) -> bool:
        aim: Target = None
        if isinstance(target, FighterHandle):
            aim = (self.components if target is self else self._other(target)).combatant
        elif target is not None:
            aim = checks.point(target, "target")
        return self.components.combatant.use(name, aim, hold)

    @recorded("abilities")
    def _set_abilities(self, abilities: list[str]) -> None:
        combatant = self.components.combatant
        combatant.abilities = tuple({combatant.combat.weapons.ability(each).name: 0 for each in abilities})

    @recorded("set_resource")
    def _set_resource(self, name: str, value: float | None) -> None:
        combatant, name = self.components.combatant, self._resource_named(name)
        if value is None:
            del combatant.resources[name]
        else:
            value = checks.number(value, name)
            combatant.resources[name] = combatant.resources[name].set_to(value, combatant.combat.clock.now)

    @recorded("set_resistance")
    def _resist(self, kind: str, share: float | None) -> None:
        resistances = self.components.combatant.resistances
        kind = names.find(checked_kind(kind), resistances) or kind
        if share is None:
            resistances.pop(kind, None)
        else:
            resistances[kind] = _checked_share(kind, share)

    def _resource_values(self) -> dict[str, float]:
        combatant = self.components.combatant
        return {name: each.value(combatant.combat.clock.now) for name, each in combatant.resources.items()}

    def _resource_named(self, name: str) -> str:
        resources = self.components.combatant.resources
        if found := names.find(str(name), resources):
            return found
        raise UnknownNameError(f"{names.unknown('resource', str(name), resources)} (see add_resource)")


def _checked_share(kind: str, share: float) -> float:
    return checks.number(share, f"the resistance to {kind!r}", WEAKEST, 1)
