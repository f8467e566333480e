"""Reading weapons.toml, or the same data from Python, over the built-in table."""

import os
from collections.abc import Iterator, Mapping
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pydantic import Field

from swordplay.combat.tuning.abilities import Ability, AbilityEntry, Effect, EffectEntry
from swordplay.combat.tuning.settings import CombatSettings
from swordplay.combat.tuning.table import WeaponTable
from swordplay.combat.tuning.weapons import Weapon, WeaponEntry
from swordplay.config import document as config
from swordplay.config.document import Document, Fault, Key, Table
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError
from swordplay.formats.reading import is_model_file

Overlay: TypeAlias = files.File | Mapping[str, Any] | None
_Fields: TypeAlias = dict[str, Any]
_Entries: TypeAlias = dict[str, _Fields]

MAX_ENTRIES = 2000  # of weapons, of abilities and of effects
MAX_GENERATIONS = 100
_ENOUGH_FAULTS = 60  # more than an error shows; each suggestion searches every name
_LOOK = ("model", "length", "scale", "grip")  # what a built-in weapon keeps when it is defined afresh


class _Inheriting(Table):
    inherits: str | None = None
    """Another entry of this kind, from which this one takes every key that it does not give."""


class _WeaponInFile(_Inheriting, WeaponEntry):
    """One weapon. It needs a `type`, unless it inherits one or changes a built-in weapon."""


class _AbilityInFile(_Inheriting, AbilityEntry):
    """One ability. It needs a `delivery`, unless it inherits one or changes a built-in ability."""


class _EffectInFile(_Inheriting, EffectEntry):
    """One effect. With a built-in's name and no `duration`, it changes that effect key by key."""


class _File(Table):
    """Weapons, abilities and effects for swordplay."""

    combat: CombatSettings = CombatSettings.model_construct()
    weapons: dict[str, _WeaponInFile] = Field(default_factory=dict)
    abilities: dict[str, _AbilityInFile] = Field(default_factory=dict)
    effects: dict[str, _EffectInFile] = Field(default_factory=dict)


class _Section(NamedTuple):
    """One of the file's three tables of named entries."""

    name: str
    noun: str
    example: str
    defining_key: str  # an entry that has it starts from the defaults, and not from the built-in of its name
    in_file: type[Table]
    entry: type[Table]
    record: type[Weapon | Ability | Effect]

    @property
    def one(self) -> str:
        return f"{'an' if self.noun[0] in 'ae' else 'a'} {self.noun}"


_SECTIONS = (
    _Section("weapons", "weapon", "club", "type", _WeaponInFile, WeaponEntry, Weapon),
    _Section("abilities", "ability", "fireball", "delivery", _AbilityInFile, AbilityEntry, Ability),
    _Section("effects", "effect", "burning", "duration", _EffectInFile, EffectEntry, Effect),
)


class _Loaded(NamedTuple):
    """A table, and the keys that it was built from, for another file to overlay."""

    table: WeaponTable
    typed: dict[str, Any]  # the settings, and each section's entries


def load_weapons(overlay: Overlay = None) -> WeaponTable:
    """The built-in weapons, abilities and effects, changed and added to by a file or a mapping.

    A mapping is shaped like the file, or is just its `weapons` table, whose values may be `Weapon`s.
    """
    if isinstance(overlay, WeaponTable):
        return overlay
    path = files.content("scenes") / "weapons.toml"
    built_in = _load_built_in(path, files.read_text(path))
    return (built_in if overlay is None else _load(_document_of(overlay), built_in)).table


def json_schema() -> dict[str, Any]:
    """What editors need to complete and check a weapons file."""
    schema = _File.model_json_schema()
    for section in _SECTIONS:
        schema["$defs"][section.in_file.__name__].pop("required", None)
    version = {"const": 1, "description": "The version of this file's format."}
    schema["properties"] = {"format": version} | schema["properties"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema | {"title": "weapons.toml"}


def locate_model(model: str, folder: Path) -> str:
    if is_model_file(model):
        return str(files.locate(folder / model.replace("\\", "/")).resolve())
    built_in = sorted(file.stem for file in (files.content("models") / "weapons").glob("*.glb"))
    if name := names.find(model, built_in):
        return name
    raise SwordplayError(f"{names.unknown('model', model, built_in)} (or name a model file, such as a .glb)")


@lru_cache(1)
def _load_built_in(path: Path, text: str) -> _Loaded:
    """Kept by its text, since every world needs it and a designer may still edit it."""
    return _load(config.parse(text, path), None)


def _load(document: Document, under: _Loaded | None) -> _Loaded:
    faults: list[Fault] = []
    data = config.known_keys(_File, document.data, (), faults)
    typed = dict(under.typed) if under else {}
    shared = config.known_keys(CombatSettings, data.get("combat", {}), ("combat",), faults)
    typed["combat"] = typed.get("combat", {}) | shared if isinstance(shared, dict) else shared
    settings, refused = config.check(CombatSettings, typed["combat"], ("combat",))
    own = {each.name: _entries_of(each, document, data.get(each.name, {}), faults) for each in _SECTIONS}
    built = {}
    for section in _SECTIONS:
        typed[section.name] = _overlaid(section, typed.get(section.name, {}), own[section.name])
        built[section.name] = _build(section, typed[section.name], faults)
    faults += _unknown_effects(own, typed["effects"])
    faults += _endless_effects(built["effects"], own["effects"])
    document.refuse(faults + refused)
    assert settings is not None
    abilities = _with_effects_respelt(built["abilities"], built["effects"])
    read = [
        *(under.table.files if under else ()),
        *([document.origin] if isinstance(document.origin, Path) else []),
    ]
    return _Loaded(WeaponTable(built["weapons"], abilities, built["effects"], settings, read), typed)


def _document_of(overlay: files.File | Mapping[str, Any]) -> Document:
    if isinstance(overlay, str | os.PathLike):
        return config.read(overlay)
    if not isinstance(overlay, Mapping):
        raise SwordplayError(f"weapons must be a file or a mapping of names to weapons, not {overlay!r:.60}")
    data = dict(overlay) if overlay.keys() & {"format", *_File.model_fields} else {"weapons": overlay}
    if data.pop("format", 1) != 1:
        raise SwordplayError(f"weapons: format must be 1, not {overlay['format']!r}")
    for section in _SECTIONS:
        if isinstance(data.get(section.name), Mapping):
            data[section.name] = {str(name): _plain(entry) for name, entry in data[section.name].items()}
    return Document("weapons", data)


def _plain(entry: Any) -> Any:
    if isinstance(entry, Table | Mapping):
        return {key: value for key, value in dict(entry).items() if key != "name"}
    return entry


def _entries_of(section: _Section, document: Document, given: Any, faults: list[Fault]) -> _Entries:
    header = f"[{section.name}.{section.example}]"
    if not isinstance(given, dict) or len(given) > MAX_ENTRIES:
        advice = f"must be up to {MAX_ENTRIES:,} tables, each with a header such as {header}"
        faults.append(((section.name,), advice))
        return {}
    entries: _Entries = {}
    spellings: dict[str, str] = {}
    folder = document.origin.parent if isinstance(document.origin, Path) else Path()
    for name, fields in given.items():
        at = (section.name, name)
        if not isinstance(fields, dict):
            faults.append((at, f"belongs under {section.one}'s header, such as {header}"))
        elif (twin := spellings.setdefault(names.fold(name), name)) != name:
            faults.append((at, f"is the same name as {twin!r}; keep one"))
        else:
            entries[name] = config.known_keys(section.in_file, fields, at, faults)
            _locate_models(entries[name], folder, at, faults)
    return entries


def _locate_models(fields: _Fields, folder: Path, at: Key, faults: list[Fault]) -> None:
    """Make each model a built-in's name or an absolute path, before an entry elsewhere inherits it."""
    for key in ("model", "projectile"):
        if isinstance(fields.get(key), str):
            try:
                fields[key] = locate_model(fields[key], folder)
            except SwordplayError as error:
                faults.append(((*at, key), str(error)))


def _overlaid(section: _Section, earlier: _Entries, own: _Entries) -> _Entries:
    """An entry changes the earlier one of its name key by key, unless it defines itself or has a parent."""
    entries = dict(earlier)
    for typed_name, fields in own.items():
        name = names.find(typed_name, earlier) or typed_name
        old = earlier.get(name, {})
        if old and names.fold(str(fields.get("inherits"))) == names.fold(name):
            entries[name] = old | {key: value for key, value in fields.items() if key != "inherits"}
        elif section.defining_key not in fields and "inherits" not in fields:
            entries[name] = old | fields
        elif "type" in old:
            keeps_look = names.fold(str(fields.get("type"))) == names.fold(old["type"])
            look = {key: old[key] for key in _LOOK if keeps_look and "model" not in fields and key in old}
            entries[name] = look | fields
        else:  # it owes nothing to the built-in, so adding built-ins like this one changes nobody's file
            entries.pop(name, None)
            entries[typed_name] = fields
    return entries


def _build(section: _Section, entries: _Entries, faults: list[Fault]) -> dict[str, Any]:
    records: dict[str, Any] = {}
    spellings = {names.fold(name): name for name in entries}
    needed = section.defining_key
    for name, own in entries.items():
        if len(faults) >= _ENOUGH_FAULTS:
            break
        at = (section.name, name)
        try:
            fields = _inherited(section, name, entries, spellings)
        except SwordplayError as error:
            faults.append(((*at, "inherits"), str(error)))
            fields = {key: value for key, value in own.items() if key != "inherits"}
        entry, refused = config.check(section.entry, fields, at)
        if section.entry.model_fields[needed].is_required() and not own.keys() & {needed, "inherits"}:
            others = names.unknown(section.noun, name, records)
            faults.append(((*at, needed), f"is missing; a new {section.noun} needs one ({others})"))
        # A fault that was inherited is reported once, where it was written.
        faults += [(key, why) for key, why in refused if key[2] in own]
        if entry is not None:
            records[name] = section.record.model_construct(name=name, **dict(entry))
    return records


def _inherited(section: _Section, name: str, entries: _Entries, spellings: dict[str, str]) -> _Fields:
    line, fields = [name], dict(entries[name])
    while (wanted := fields.pop("inherits", None)) is not None:
        parent = spellings.get(names.fold(str(wanted)))
        if parent is None:
            raise SwordplayError(names.unknown(section.noun, str(wanted), entries))
        if parent in line:
            raise SwordplayError(f"it goes round in a circle: {' -> '.join([*line, parent])}")
        if len(line) > MAX_GENERATIONS:
            raise SwordplayError(f"it has more than {MAX_GENERATIONS} ancestors")
        line.append(parent)
        fields = entries[parent] | fields
    return fields


def _with_effects_respelt(abilities: dict[str, Ability], effects: dict[str, Effect]) -> dict[str, Ability]:
    """Each names its effects exactly as `World.effects` and `Fighter.effects` do."""
    spellings = {names.fold(name): name for name in effects}
    return {
        name: ability.model_copy(
            update={"effects": tuple(spellings[names.fold(each)] for each in ability.effects)}
        )
        for name, ability in abilities.items()
    }


def _unknown_effects(sections: dict[str, _Entries], effects: _Entries) -> Iterator[Fault]:
    known = set(map(names.fold, effects))
    unknown = [
        ((section, name, "effects", index), effect)
        for section, entries in sections.items()
        for name, fields in entries.items()
        if isinstance(fields.get("effects"), list | tuple)
        for index, effect in enumerate(fields["effects"])
        if isinstance(effect, str) and names.fold(effect) not in known
    ]
    return ((at, names.unknown("effect", effect, effects)) for at, effect in unknown[:_ENOUGH_FAULTS])


def _endless_effects(effects: dict[str, Effect], own: _Entries) -> Iterator[Fault]:
    followers = {names.fold(name): list(map(names.fold, each.effects)) for name, each in effects.items()}
    try:
        TopologicalSorter(followers).prepare()
    except CycleError as error:
        spellings = {names.fold(name): name for name in (*effects, *own)}
        circle = [spellings[name] for name in reversed(error.args[1])]
        blamed = next((name for name in circle if name in own), circle[0])
        yield ("effects", blamed, "effects"), f"these start each other without end: {' -> '.join(circle)}"
