"""Fuzz the weapons reader: `python tools/fuzz/weapons.py -max_total_time=60`. Needs atheris.

A file must be refused with a `SwordplayError`, or else give weapons, abilities and effects that work.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["swordplay.combat.tuning.weapon_file", "swordplay.config.document"]):
    from swordplay import SwordplayError, SwordplayWarning, World, load_character
    from swordplay.combat.tuning.abilities import AbilityEntry, EffectEntry
    from swordplay.combat.tuning.settings import CombatSettings
    from swordplay.combat.tuning.weapon_file import load_weapons
    from swordplay.combat.tuning.weapons import WeaponEntry

HEADERS = [
    "[weapons.a]",
    "[weapons.axe]",
    "[weapons.Bow]",
    "[weapons.fists]",
    "[abilities.a]",
    "[abilities.b]\ndelivery = 'area'",
    "[abilities.Fireball]",
    "[abilities.frost-cone]",
    "[abilities.heal]",
    "[abilities.spit]",
    "[effects.a]",
    "[effects.burning]",
    "[effects.slowed]",
    "[effects]",
    "[combat]",
    "[weapons]",
    "[[weapons]]",
]
TABLES = {"[w": WeaponEntry, "[a": AbilityEntry, "[e": EffectEntry, "[c": CombatSettings}
OTHER_KEYS = ["inherits", "name", "format"]
VALUES = [
    "0", "1", "-1", "0.01", "100", "1e-300", "1e308", "nan", "true", "9" * 400, "2020-01-01",
    "[]", "[0, 0]", "[1e-9, 1e4]", "[[1], 2]", "['chop']", "{}", "{type = 1}",
    "''", "'a'", "'axe'", "'bow'", "'thrown'", "'tool'", "'a.glb'",
    "1000", "1e9", "'self'", "'target'", "'cone'", "'area'", "'projectile'", "'idle'", "'stagger'", "['a']",
    "['burning', 'Slowed']", "['move', 'act']", "{mana = 5}", "{speed = 0}", "{attack_speed = 100}",
    "{attack_speed = 0, damage_dealt = 100, damage_taken = 100, speed = 100}", "[0, 1, 2]",
]  # fmt: skip
warnings.simplefilter("ignore", SwordplayWarning)
SOLDIER = load_character("soldier")


def text_of(data):
    source, lines, table = atheris.FuzzedDataProvider(data), [], WeaponEntry
    while source.remaining_bytes() and len(lines) < 20:
        match source.ConsumeIntInRange(0, 9):
            case 0:
                lines.append(source.ConsumeUnicodeNoSurrogates(20))
            case 1 | 2:
                lines.append(source.PickValueInList(HEADERS))
                table = TABLES.get(lines[-1][:2], table)
            case _:
                key = source.PickValueInList([*table.model_fields, *OTHER_KEYS])
                lines.append(f"{key} = {source.PickValueInList(VALUES)}")
    return "\n".join(["[weapons.longsword]", *lines])


def try_file(file, data):
    file.write_text(text_of(data), "utf-8")
    try:
        table = load_weapons(file)
    except SwordplayError:
        return
    assert load_weapons(table.as_mapping()).as_mapping() == table.as_mapping()
    world = World(weapons=table)
    for index, weapon in enumerate(["longsword", "axe", "bow", "fists", list(table)[-1]]):
        fighter = world.spawn(SOLDIER, (0, index, 0), weapon=weapon)
        fighter.begin_attack()
        fighter.release_attack()
    for index, ability in enumerate(table.abilities):
        caster = world.spawn(SOLDIER, (1.5, index, 0))
        caster.add_resource("mana", 30, 1)
        caster.use(ability, world.fighters[index % 5])
    for index, effect in enumerate([*table.effects] * 2):
        world.fighters[index % len(table.effects)].add_effect(effect, caster)
    world.step(1.2)
    assert all(0 <= fighter.health <= fighter.max_health for fighter in world.fighters)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(
            [*sys.argv, "-len_control=0", "-max_len=24"],
            lambda data: try_file(Path(folder, "weapons.toml"), data),
        )
        atheris.Fuzz()
