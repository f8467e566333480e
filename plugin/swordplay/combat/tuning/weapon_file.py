"""Reading weapons.toml, or the same data from Python, over the built-in table."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from swordplay.combat.tuning.settings import CombatSettings
from swordplay.combat.tuning.weapons import Weapon, WeaponEntry
from swordplay.config import document as config
from swordplay.config.document import Document, Fault, Key, Table
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError

Overlay: TypeAlias = files.File | Mapping[str, Any] | None
_Fields: TypeAlias = dict[str, Any]

MAX_WEAPONS = 2000
MAX_GENERATIONS = 100
_ENOUGH_FAULTS = 60  # more than an error shows; each suggestion searches every name
_LOOK = ("model", "length")  # what a built-in weapon keeps when it is defined afresh
_MODEL_SUFFIXES = (".glb", ".gltf")


class WeaponTable(Mapping[str, Weapon]):
    """Weapons by name, with the `settings` that they share and the `files` that they came from."""

    def __init__(self, weapons: Mapping[str, Weapon], settings: CombatSettings, read: list[Path]) -> None:
        self._weapons = dict(weapons)
        self.settings = settings
        self.files = tuple(dict.fromkeys(read))

    def __getitem__(self, name: str) -> Weapon:
        return self._weapons[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._weapons)

    def __len__(self) -> int:
        return len(self._weapons)

    def find(self, weapon: str | Weapon) -> Weapon:
        """The weapon of that name, however it is spelt. A `Weapon` stands for itself."""
        if isinstance(weapon, Weapon):
            return weapon
        if not isinstance(weapon, str):
            raise SwordplayError(f"expected a weapon or its name, not {weapon!r}")
        if name := names.find(weapon, self):
            return self[name]
        raise SwordplayError(names.unknown("weapon", weapon, self))

    def as_mapping(self) -> dict[str, Any]:
        """Plain data, fit for JSON, from which `load_weapons` builds an equal table."""
        weapons = {name: weapon.model_dump(mode="json", exclude={"name"}) for name, weapon in self.items()}
        return {"combat": self.settings.model_dump(mode="json"), "weapons": weapons}


class _Heir(WeaponEntry):
    """One weapon. It needs a `type`, unless it inherits one or changes a built-in weapon."""

    inherits: str | None = None
    """Another weapon, from which this one takes every key that it does not give."""


class _File(Table):
    """Weapons for swordplay."""

    combat: CombatSettings = CombatSettings.model_construct()
    weapons: dict[str, _Heir] = {}  # noqa: RUF012 - pydantic copies defaults


def load_weapons(overlay: Overlay = None) -> WeaponTable:
    """The built-in weapons, changed and added to by a file or a mapping.

    A mapping is shaped like the file, or is just its `weapons` table, whose values may be `Weapon`s.
    """
    if isinstance(overlay, WeaponTable):
        return overlay
    documents = [config.read(files.content("scenes") / "weapons.toml")]
    if overlay is not None:
        documents.append(_document_of(overlay))
    entries: dict[str, _Fields] = {}
    shared: _Fields = {}
    for document in documents:  # each is checked in turn, so that a fault names the file that has it
        faults: list[Fault] = []
        data = config.respell(_File, document.data, (), faults)
        own_shared = data.get("combat", {})
        shared = shared | own_shared if isinstance(own_shared, dict) else own_shared
        settings, refused = config.check(CombatSettings, shared, ("combat",))
        entries = _overlaid(entries, _entries_of(document, data.get("weapons", {}), faults))
        weapons = _build(entries, faults)
        document.refuse(faults + refused)
    assert settings is not None
    return WeaponTable(
        weapons, settings, [each.origin for each in documents if isinstance(each.origin, Path)]
    )


def json_schema() -> dict[str, Any]:
    """What editors need to complete and check a weapons file."""
    schema = _File.model_json_schema()
    del schema["$defs"]["_Heir"]["required"]
    version = {"const": 1, "description": "The version of this file's format."}
    schema["properties"] = {"format": version} | schema["properties"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema | {"title": "weapons.toml"}


def _document_of(overlay: files.File | Mapping[str, Any]) -> Document:
    if isinstance(overlay, str | os.PathLike):
        return config.read(overlay)
    if not isinstance(overlay, Mapping):
        raise SwordplayError(f"weapons must be a file or a mapping of names to weapons, not {overlay!r:.60}")
    data = dict(overlay) if overlay.keys() & {"format", "combat", "weapons"} else {"weapons": overlay}
    if data.pop("format", 1) != 1:
        raise SwordplayError(f"weapons: format must be 1, not {overlay['format']!r}")
    if isinstance(data.get("weapons"), Mapping):
        data["weapons"] = {str(name): _plain(weapon) for name, weapon in data["weapons"].items()}
    return Document("weapons", data)


def _plain(weapon: Any) -> Any:
    if isinstance(weapon, Weapon | Mapping):
        return {key: value for key, value in dict(weapon).items() if key != "name"}
    return weapon


def _entries_of(document: Document, weapons: Any, faults: list[Fault]) -> dict[str, _Fields]:
    if not isinstance(weapons, dict) or len(weapons) > MAX_WEAPONS:
        advice = f"must be up to {MAX_WEAPONS:,} tables, each with a header such as [weapons.club]"
        faults.append((("weapons",), advice))
        return {}
    entries: dict[str, _Fields] = {}
    spellings: dict[str, str] = {}
    folder = document.origin.parent if isinstance(document.origin, Path) else Path()
    for name, fields in weapons.items():
        if not isinstance(fields, dict):
            faults.append((("weapons", name), "belongs under a weapon's header, such as [weapons.club]"))
        elif (twin := spellings.setdefault(names.fold(name), name)) != name:
            faults.append((("weapons", name), f"is the same name as {twin!r}; keep one"))
        else:
            _locate_models(fields, folder, ("weapons", name), faults)
            entries[name] = fields
    return entries


def _locate_models(fields: _Fields, folder: Path, at: Key, faults: list[Fault]) -> None:
    """Make each model a built-in's name or an absolute path, before an heir elsewhere takes it."""
    for key in ("model", "projectile"):
        if isinstance(fields.get(key), str):
            try:
                fields[key] = locate_model(fields[key], folder)
            except SwordplayError as error:
                faults.append(((*at, key), str(error)))


def locate_model(model: str, folder: Path) -> str:
    if model.lower().endswith(_MODEL_SUFFIXES):
        return str(files.locate(folder / model.replace("\\", "/")).resolve())
    built_in = sorted(file.stem for file in (files.content("models") / "weapons").glob("*.glb"))
    if name := names.find(model, built_in):
        return name
    raise SwordplayError(f"{names.unknown('model', model, built_in)} (or name a .glb or .gltf file)")


def _overlaid(earlier: dict[str, _Fields], own: dict[str, _Fields]) -> dict[str, _Fields]:
    """An entry changes the earlier one of its name key by key, unless it names a type or another parent."""
    entries = dict(earlier)
    for name, fields in own.items():
        name = names.find(name, earlier) or name
        old = earlier.get(name, {})
        if old and names.fold(str(fields.get("inherits"))) == names.fold(name):
            entries[name] = old | {key: value for key, value in fields.items() if key != "inherits"}
        elif "type" in fields or "inherits" in fields:
            keeps_look = fields.get("type") == old.get("type") and "model" not in fields
            entries[name] = {key: old[key] for key in _LOOK if keeps_look and key in old} | fields
        else:
            entries[name] = old | fields
    return entries


def _build(entries: dict[str, _Fields], faults: list[Fault]) -> dict[str, Weapon]:
    weapons: dict[str, Weapon] = {}
    spellings = {names.fold(name): name for name in entries}
    for name, own in entries.items():
        if len(faults) >= _ENOUGH_FAULTS:
            break
        at = ("weapons", name)
        try:
            fields = _inherited(name, entries, spellings)
        except SwordplayError as error:
            faults.append(((*at, "inherits"), str(error)))
            fields = {key: value for key, value in own.items() if key != "inherits"}
        entry, refused = config.check(WeaponEntry, fields, at)
        if "type" not in own and "inherits" not in own:
            others = names.unknown("weapon", name, weapons)
            faults.append(((*at, "type"), f"is missing; a new weapon needs one ({others})"))
        # A fault that was inherited is reported once, where it was written.
        faults += [(key, why) for key, why in refused if key[2] in own]
        if entry is not None:
            weapons[name] = Weapon.model_construct(name=name, **dict(entry))
    return weapons


def _inherited(name: str, entries: dict[str, _Fields], spellings: dict[str, str]) -> _Fields:
    line, fields = [name], dict(entries[name])
    while (wanted := fields.pop("inherits", None)) is not None:
        parent = spellings.get(names.fold(str(wanted)))
        if parent is None:
            raise SwordplayError(names.unknown("weapon", str(wanted), entries))
        if parent in line:
            raise SwordplayError(f"it goes round in a circle: {' -> '.join([*line, parent])}")
        if len(line) > MAX_GENERATIONS:
            raise SwordplayError(f"it has more than {MAX_GENERATIONS} ancestors")
        line.append(parent)
        fields = entries[parent] | fields
    return fields
