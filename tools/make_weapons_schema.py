"""Write the JSON Schema of weapons.toml from the tables that validate it."""

import json

from swordplay.combat.tuning.weapon_file import json_schema
from swordplay.core import files

if __name__ == "__main__":
    text = json.dumps(json_schema(), indent=2, ensure_ascii=False) + "\n"
    files.write_atomically(files.content("scenes") / "weapons.schema.json", text)
