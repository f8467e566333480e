"""Fuzz the weapons reader: `python tools/fuzz/weapons.py -max_total_time=60`. Needs atheris.

A file must be refused with a `SwordplayError`, or else give weapons that a fighter can attack with.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["swordplay.combat.tuning.weapon_file", "swordplay.config.document"]):
    from swordplay import SwordplayError, World, load_character
    from swordplay.combat.tuning.settings import CombatSettings
    from swordplay.combat.tuning.weapon_file import load_weapons
    from swordplay.combat.tuning.weapons import WeaponEntry

HEADERS = [
    "[weapons.a]",
    "[weapons.axe]",
    "[weapons.Bow]",
    "[weapons.fists]",
    "[combat]",
    "[weapons]",
    "[[weapons]]",
]
KEYS = [*WeaponEntry.model_fields, *CombatSettings.model_fields, "inherits", "name", "format"]
VALUES = [
    "0", "1", "-1", "0.01", "100", "1e-300", "1e308", "nan", "true", "9" * 400, "2020-01-01",
    "[]", "[0, 0]", "[1e-9, 1e4]", "[[1], 2]", "['chop']", "{}", "{type = 1}",
    "''", "'a'", "'axe'", "'bow'", "'thrown'", "'tool'", "'a.glb'",
]  # fmt: skip
SOLDIER = load_character("soldier")


def text_of(data):
    source, lines = atheris.FuzzedDataProvider(data), []
    while source.remaining_bytes() and len(lines) < 20:
        match source.ConsumeIntInRange(0, 9):
            case 0:
                lines.append(source.ConsumeUnicodeNoSurrogates(20))
            case 1 | 2:
                lines.append(source.PickValueInList(HEADERS))
            case _:
                lines.append(f"{source.PickValueInList(KEYS)} = {source.PickValueInList(VALUES)}")
    return "\n".join(["[weapons.longsword]", *lines])


def try_file(file, data):
    file.write_text(text_of(data), "utf-8")
    try:
        table = load_weapons(file)
    except SwordplayError:
        return
    assert load_weapons(table.as_mapping()) == table
    world = World(weapons=table)
    for index, weapon in enumerate(["longsword", "axe", "bow", "fists", list(table)[-1]]):
        fighter = world.spawn(SOLDIER, (0, index, 0), weapon=weapon)
        fighter.begin_attack()
        fighter.release_attack()
    world.step(0.6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(
            [*sys.argv, "-len_control=0", "-max_len=24"],
            lambda data: try_file(Path(folder, "weapons.toml"), data),
        )
        atheris.Fuzz()
