"""All that a weapons file defines, by name."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

from swordplay.combat.tuning.abilities import Ability, Effect
from swordplay.combat.tuning.settings import CombatSettings
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import names
from swordplay.core.errors import SwordplayError
from swordplay.core.state import Shared

_Record = TypeVar("_Record", Weapon, Ability, Effect)


class WeaponTable(Shared, Mapping[str, Weapon]):
    """Weapons by name, with the `abilities`, `effects` and `settings` beside them and their `files`."""

    def __init__(
        self,
        weapons: Mapping[str, Weapon],
        abilities: Mapping[str, Ability],
        effects: Mapping[str, Effect],
        settings: CombatSettings,
        files: Iterable[str | Path] = (),
    ) -> None:
        self._weapons = dict(weapons)
        self.abilities = MappingProxyType(dict(abilities))
        self.effects = MappingProxyType(dict(effects))
        self.settings = settings
        self.files = tuple(dict.fromkeys(map(Path, files)))

    def __getitem__(self, name: str) -> Weapon:
        return self._weapons[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._weapons)

    def __len__(self) -> int:
        return len(self._weapons)

    def __reduce__(self) -> tuple[Any, ...]:
        return WeaponTable, self.recipe()

    def recipe(self) -> tuple[Any, ...]:
        files = tuple(map(str, self.files))
        return self._weapons, dict(self.abilities), dict(self.effects), self.settings, files

    def find(self, weapon: str | Weapon) -> Weapon:
        """The weapon of that name, however it is spelt. A `Weapon` stands for itself."""
        if not isinstance(weapon, Weapon):
            return _named(weapon, "weapon", self._weapons)
        for effect in weapon.effects:
            if names.find(effect, self.effects) is None:
                raise SwordplayError(
                    f"weapon {weapon.name!r}: {names.unknown('effect', effect, self.effects)}"
                )
        return weapon

    def ability(self, name: str | Ability) -> Ability:
        return _named(name.name if isinstance(name, Ability) else name, "ability", self.abilities)

    def effect(self, name: str) -> Effect:
        return _named(name, "effect", self.effects)

    def effects_named(self, wanted: Iterable[str]) -> list[Effect]:
        """Less those that a reload has taken away since the names were checked."""
        known = self.effects
        return [
            known[name] for each in wanted if (name := each if each in known else names.find(each, known))
        ]

    def helps(self, ability: Ability) -> bool:
        """Whether it is meant for the caster's own side: it does no damage, and heals or strengthens."""
        if ability.damage[1] or ability.knockback[1]:
            return False
        effects = [effect for effect in self.effects_named(ability.effects) if not effect.is_inert]
        return bool(ability.heal[1] or effects) and all(effect.helps for effect in effects)

    def as_mapping(self) -> dict[str, Any]:
        """Plain data, fit for JSON, from which `load_weapons` builds an equal table."""
        return {
            "combat": self.settings.model_dump(mode="json"),
            "weapons": _dumped(self._weapons),
            "abilities": _dumped(self.abilities),
            "effects": _dumped(self.effects),
        }


def _named(name: object, noun: str, records: Mapping[str, _Record]) -> _Record:
    if not isinstance(name, str):
        wanted = "a weapon or its name" if noun == "weapon" else f"the name of an {noun}"
        raise SwordplayError(f"expected {wanted}, not {name!r:.60}")
    if found := name if name in records else names.find(name, records):
        return records[found]
    raise SwordplayError(names.unknown(noun, name, records))


def _dumped(records: Mapping[str, _Record]) -> dict[str, Any]:
    return {name: record.model_dump(mode="json", exclude={"name"}) for name, record in records.items()}
