"""The table of weapons, as replays and saved games hold it."""

import os
from typing import Any


def without_absent_models(table: dict[str, Any]) -> dict[str, Any]:
    """A weapon's own model is not in the file. It changes no fight, so its type's built-in stands in."""
    weapons = table.get("weapons")
    for fields in weapons.values() if isinstance(weapons, dict) else ():
        for key in ("model", "projectile") if isinstance(fields, dict) else ():
            model = fields.get(key)
            if isinstance(model, str) and "." in model and not os.path.isfile(model):  # noqa: PTH113
                del fields[key]
    return table
