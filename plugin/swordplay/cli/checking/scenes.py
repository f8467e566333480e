"""Whether a scene's level, characters and weapons go together."""

import math
from functools import partial
from pathlib import Path

from swordplay.character.character import Character
from swordplay.cli.checking.fighters import check_ability, check_character, check_weapon
from swordplay.cli.checking.findings import Findings
from swordplay.combat.tuning.table import WeaponTable
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.config.document import Document, Key
from swordplay.core import files, names
from swordplay.nav.io.storage import load, staleness
from swordplay.world.level import Level
from swordplay.world.scenes import loading
from swordplay.world.scenes.file import SceneFile, read_scene
from swordplay.world.scenes.scene import Scene

LEVEL_SUFFIXES = (".glb", ".gltf", ".obj", ".egg", ".bam")
ASTRAY = 2.0  # metres from the ground beyond which a squad's place is taken for a mistake


def check_scene(name_or_file: files.File, findings: Findings) -> None:
    if read := findings.attempt(lambda: read_scene(name_or_file)):
        _SceneCheck(*read, findings).run()


def check_navmesh(path: Path, findings: Findings) -> None:
    """Against the level of the same name beside it, if there is one."""
    mesh = findings.attempt(lambda: load(path))
    levels = [level for suffix in LEVEL_SUFFIXES if (level := path.with_suffix(suffix)).is_file()]
    if mesh and levels:
        faults = [findings.attempt(partial(staleness, mesh, level)) for level in levels]
        if all(faults):
            findings.error(f"{path}: {faults[0]}")


class _SceneCheck:
    def __init__(self, plan: SceneFile, document: Document, findings: Findings) -> None:
        self._plan, self._document, self._findings = plan, document, findings
        self._loaded: dict[str, Character | None] = {}

    def run(self) -> None:
        plan, document, attempt = self._plan, self._document, self._findings.attempt
        weapons = attempt(lambda: load_weapons(loading.own_weapons(plan, document)))
        ground = attempt(self._ground)
        for index, squad in enumerate(plan.squads):
            character = self._character(index, weapons)
            if weapons and squad.weapon and not names.find(squad.weapon, weapons):
                fault = names.unknown("weapon", squad.weapon, weapons)
                self._findings.error(document.describe(("squads", index, "weapon"), fault))
            if character and weapons:
                check_weapon(character, squad.weapon, weapons, self._findings)
            if weapons:
                self._check_abilities(index, character, weapons)
            if character and ground:
                self._check_footing(index, character, ground)

    def _ground(self) -> Level:
        scene = Scene()
        fighters = sum(squad.count for squad in self._plan.squads)
        ground = loading.own_level(self._plan, self._document, scene, fighters)
        if scene.level_file and ground.geometry is None:
            check_navmesh(scene.level_file, self._findings)
        ground.begin(lambda mesh: None, drop=self._plan.rules.drop, jump=self._plan.rules.jump)
        return ground

    def _character(self, index: int, weapons: WeaponTable | None) -> Character | None:
        name = self._plan.squads[index].character
        if name not in self._loaded:
            load_it = partial(loading.own_character, self._plan, self._document, index)
            if character := self._loaded.setdefault(name, self._findings.attempt(load_it)):
                check_character(character, weapons, self._findings)
        return self._loaded[name]

    def _check_abilities(self, index: int, character: Character | None, weapons: WeaponTable) -> None:
        for name in self._plan.squads[index].abilities:
            if (known := names.find(name, weapons.abilities)) is None:
                fault = names.unknown("ability", name, weapons.abilities)
                self._findings.error(self._document.describe(("squads", index, "abilities"), fault))
            elif character:
                check_ability(character, weapons.abilities[known], self._findings)

    def _check_footing(self, index: int, character: Character, level: Level) -> None:
        squad = self._plan.squads[index]
        mesh = self._findings.attempt(lambda: level.mesh_for(character.radius, character.height))
        if mesh is None:
            return
        if character.radius > 1.1 * mesh.settings.radius:
            sizes = f"{character.radius:g} m, but the navmesh is for {mesh.settings.radius:g} m"
            self._warn(("squads", index, "character"), f"its radius is {sizes}; bake the level for it")
        if squad.at is None or (ground := mesh.nearest_point(squad.at)) is None:
            return
        if math.dist(ground, squad.at) > ASTRAY:
            nearest = ", ".join(f"{coordinate:.1f}" for coordinate in ground)
            self._warn(("squads", index, "at"), f"there is no ground here; the nearest is at [{nearest}]")
            return
        places = [other.at for other in self._plan.squads if other.at and other.team != squad.team]
        if places and not any(mesh.reachable(ground, place) for place in places):
            self._warn(
                ("squads", index, "at"), "no path leads from here to another team; move it or add a way"
            )

    def _warn(self, key: Key, why: str) -> None:
        self._findings.warn(self._document.describe(key, why))
