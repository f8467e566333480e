"""A fighter's health, weapon, attacks, abilities and effects."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from types import EllipsisType
from typing import Any

from swordplay.combat.abilities.aiming import Target
from swordplay.combat.combatant import Combatant
from swordplay.combat.damage.record import checked_kind, checked_reaction
from swordplay.combat.resources import Resource
from swordplay.combat.tuning.abilities import Ability, Reaction
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import checks, names
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.replay.journal import recorded

MAX_DODGE = 100.0  # metres
MAX_RESOURCE = 1e15
WEAKEST = -1000.0  # resistance


class UnknownNameError(SwordplayError, KeyError):
    """Also a `KeyError`, which a mapping's `get` expects."""

    __str__ = SwordplayError.__str__


class Figures(MutableMapping[str, float]):
    """A live view of a fighter's numbers by name. Writing goes through the fighter, so replays hold it."""

    def __init__(
        self,
        noun: str,
        read: Callable[[], dict[str, float]],
        write: Callable[[str, float | None], None],
        default: float | None = None,
    ) -> None:
        self._noun, self._read, self._write, self._default = noun, read, write, default

    def __getitem__(self, name: str) -> float:
        figures = self._read()
        if found := names.find(str(name), figures):
            return figures[found]
        if self._default is None:
            raise UnknownNameError(names.unknown(self._noun, str(name), figures))
        return self._default

    def __setitem__(self, name: str, value: float) -> None:
        self._write(name, checks.number(value, f"the {self._noun} {name!r}"))

    def __delitem__(self, name: str) -> None:
        self._write(name, None)

    def __contains__(self, name: object) -> bool:
        return names.find(str(name), self._read()) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def __repr__(self) -> str:
        return repr(self._read())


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
    def resources(self) -> Figures:
        """How much it has of each resource. A value can be set, and stays from 0 to the maximum."""
        return Figures("resource", self._resource_values, self._set_resource)

    def resource_maximum(self, name: str) -> float:
        """The most that it can have of a resource."""
        return self.components.combatant.resources[self._resource_named(name)].maximum

    @property
    def resistances(self) -> Figures:
        """The share of each kind of damage that it ignores: 1 is immune, and below 0 is a weakness."""
        return Figures("resistance", lambda: dict(self.components.combatant.resistances), self._resist, 0.0)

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
            aim = (self.components if target is self else self.other(target)).combatant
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
