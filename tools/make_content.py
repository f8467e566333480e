"""Makes the built-in models and sounds: `python tools/make_content.py [FOLDER]`, by default into models/."""

import argparse
from pathlib import Path

from content.glb import character_model, static_model

from content import (
    fortress,
    levels,
    outfits,
    soldier_abilities,
    soldier_attacks,
    soldier_body,
    soldier_moves,
    sounds,
    weapons,
    wolf_body,
    wolf_moves,
)

ROOT = Path(__file__).resolve().parent.parent


def files():
    soldier_clips = soldier_moves.clips() | soldier_attacks.clips() | soldier_abilities.clips()
    for name, shape, body, clips in [
        ("soldier", outfits.soldier(), soldier_body, soldier_clips),
        ("mage", outfits.mage(), soldier_body, {}),  # these two borrow the soldier's clips
        ("warlord", outfits.warlord(), soldier_body, {}),
        ("wolf", wolf_body.shape(), wolf_body, wolf_moves.clips()),
    ]:
        yield f"{name}.glb", character_model(name, shape, body.JOINTS, body.solve, clips)
    for name, shape in weapons.shapes().items():
        yield f"weapons/{name}.glb", static_model({name: shape})
    yield "arena.glb", levels.arena()
    yield "field.glb", levels.field()
    yield "fortress.glb", fortress.level()
    for name, data in sounds.files().items():
        yield f"sounds/{name}.wav", data


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "models")
    folder = parser.parse_args().folder
    for name, data in files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        print(f"{name:30}{len(data) / 1000:7.0f} kB")


if __name__ == "__main__":
    main()
