"""Building a world from a scene file."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from swordplay.anim.roles import HANDLING
from swordplay.character.character import Character
from swordplay.character.loading import load_character
from swordplay.config.document import Document, Fault
from swordplay.core import checks, files, names
from swordplay.core.errors import SwordplayError
from swordplay.nav.sources.reading import read_geometry
from swordplay.world.level import Level
from swordplay.world.scenes.file import SceneFile, Squad, beside, read_scene
from swordplay.world.scenes.levels import BUILT_IN_LEVELS, built_in_level, open_level
from swordplay.world.scenes.placement import Placement, SquadPlan
from swordplay.world.scenes.scene import Scene
from swordplay.world.world import MAX_FIGHTERS, World

SMALLEST_SCALE = 0.25  # below it a level's features are too small to walk among


def load_scene(
    name_or_file: files.File,
    *,
    model: Character | files.File | None = None,
    level: Any = None,
    weapons: Any = None,
    fighters: int | None = None,
    seed: int = 0,
) -> World:
    """A scene's world, with every fighter under AI. The keywords replace what its file says."""
    plan, document = read_scene(name_or_file)
    overrides = {"model": model, "level": level, "weapons": weapons, "fighters": fighters, "seed": seed}
    scene = Scene(Path(document.origin), instanced=plan.instanced, colors=plan.colors, overrides=overrides)
    counts = _counts(plan, document, fighters)
    characters = _characters(plan, document, model)
    if level is None:
        opened = own_level(plan, document, scene, sum(counts))
    else:
        level = built_in_level(level) or level
        opened = Level.of(level)
        scene.level_file = files.locate(level) if isinstance(level, str | PathLike) else None
    weapons = own_weapons(plan, document) if weapons is None else weapons
    world = World(opened, weapons=weapons, seed=seed, rules=plan.rules)
    world.scene = scene
    document.refuse(_unknown_weapons(plan, world) + _unknown_abilities(plan, world))
    squads = [
        SquadPlan(squad, character, _weapon(squad, character, world, model is not None), count)
        for squad, character, count in zip(plan.squads, characters, counts, strict=True)
        if count
    ]
    Placement(world, squads, keep_places=level is None).spawn()
    scene.player = next(iter(world.fighters), None)
    return world


def _counts(plan: SceneFile, document: Document, fighters: int | None) -> list[int]:
    """Each squad's size. A new total is dealt out evenly between the teams, and by share within each."""
    shares = [squad.count for squad in plan.squads]
    if fighters is None:
        if sum(shares) > MAX_FIGHTERS:
            document.refuse([(("squads",), f"has more than the limit of {MAX_FIGHTERS:,} fighters")])
        return shares
    total = checks.whole_number(fighters, "fighters", 0, MAX_FIGHTERS)
    if total and not any(shares):
        document.refuse([(("squads",), f"is empty, so there is no squad to put {total} fighters in")])
    teams: dict[str | None, list[int]] = {}
    for index, squad in enumerate(plan.squads):
        teams.setdefault(squad.team, []).append(index)
    team_shares = [sum(shares[index] for index in members) for members in teams.values()]
    counts = [0] * len(shares)
    for members, size in zip(teams.values(), _apportion(total, team_shares), strict=True):
        for index, count in zip(members, _apportion(size, [shares[i] for i in members]), strict=True):
            counts[index] = count
    return counts


def _apportion(total: int, shares: list[int]) -> list[int]:
    """Largest remainders: whole numbers in proportion to `shares` that add up to `total`."""
    whole = sum(shares) or 1
    counts = [total * share // whole for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda index: -(total * shares[index] % whole))
    for index in by_remainder[: total - sum(counts)]:
        counts[index] += 1
    return counts


def _characters(plan: SceneFile, document: Document, model: Character | files.File | None) -> list[Character]:
    if model is not None:
        return [model if isinstance(model, Character) else load_character(model)] * len(plan.squads)
    loaded: dict[str, Character] = {}
    for index, squad in enumerate(plan.squads):
        if squad.character not in loaded:
            loaded[squad.character] = own_character(plan, document, index)
    return [loaded[squad.character] for squad in plan.squads]


def own_character(plan: SceneFile, document: Document, squad: int) -> Character:
    name = plan.squads[squad].character
    with document.blaming("squads", squad, "character"):
        return load_character(files.locate(beside(document, name)) if "." in name else name)


def own_weapons(plan: SceneFile, document: Document) -> Path | None:
    with document.blaming("weapons"):
        return files.locate(beside(document, plan.weapons)) if plan.weapons else None


def own_level(plan: SceneFile, document: Document, scene: Scene, fighters: int) -> Level:
    if plan.level is None:
        return Level()
    built_in = built_in_level(plan.level)
    with document.blaming("level"):
        if not (built_in or "." in plan.level):
            raise SwordplayError(names.unknown("built-in level", plan.level, BUILT_IN_LEVELS))
        scene.level_file = files.locate(built_in or beside(document, plan.level))
        if plan.area_per_fighter is None:
            return open_level(scene.level_file)
        geometry = read_geometry(scene.level_file)
    width, depth, _ = np.ptp(geometry.vertices, axis=0)
    scale = max(SMALLEST_SCALE, float(np.sqrt(plan.area_per_fighter * fighters / max(width * depth, 1.0))))
    scene.level_scale = (scale, scale, 1.0)
    return Level(geometry.scaled(scene.level_scale), file=scene.level_file)


def _unknown_weapons(plan: SceneFile, world: World) -> list[Fault]:
    return [
        (("squads", index, "weapon"), names.unknown("weapon", squad.weapon, world.weapons))
        for index, squad in enumerate(plan.squads)
        if squad.weapon and not names.find(squad.weapon, world.weapons)
    ]


def _unknown_abilities(plan: SceneFile, world: World) -> list[Fault]:
    return [
        (("squads", index, "abilities"), names.unknown("ability", name, world.abilities))
        for index, squad in enumerate(plan.squads)
        for name in squad.abilities
        if not names.find(name, world.abilities)
    ]


def _weapon(squad: Squad, character: Character, world: World, stand_in: bool) -> str | None:
    """The squad's weapon, unless a model that stands in for its character has no clips for it."""
    if squad.weapon is None or not stand_in:
        return squad.weapon
    group = world.weapons[names.find(squad.weapon, world.weapons) or ""].type
    usable = any(role.startswith(group) and not role.endswith(HANDLING) for role in character.roles)
    return squad.weapon if usable else None
