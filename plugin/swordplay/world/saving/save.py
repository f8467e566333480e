"""Writing a saved game (SAVE-04, SAVE-05)."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from swordplay.ai import saved as ai
from swordplay.anim.graph.graph import Graph
from swordplay.anim.rig import Rig
from swordplay.anim.runtime import saved as animation
from swordplay.character.character import Character
from swordplay.combat import saved as combat
from swordplay.core import checks, files
from swordplay.core.errors import SwordplayError
from swordplay.core.state import GameObject
from swordplay.motion import saved as motion
from swordplay.world import saved_level
from swordplay.world.components import Components
from swordplay.world.context import Context
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.saving import exact_state
from swordplay.world.saving.file import ARRAYS, SAVED_GAME, TABLE, SavedFighter, SavedGame, digest, this_build
from swordplay.world.saving.named_files import name_character, name_file
from swordplay.world.scenes.look import Look
from swordplay.world.scenes.scene import Scene
from swordplay.world.simulation import Simulation


def save(context: Context, scene: Scene | None, file: files.File) -> None:
    if not isinstance(file, str | PathLike):
        raise SwordplayError(f"expected a file name, not {file!r}")
    simulation = context.simulation
    characters = characters_of(simulation)
    fighters = [_describe(simulation, each, characters) for each in simulation.fighters.values()]
    table, arrays = encode(simulation, characters)
    level = simulation.level
    game = SavedGame(
        build=this_build(),
        exact_digest=digest(table, arrays),
        seed=simulation.seed,
        time=simulation.clock.now,
        ticks=simulation.ticks,
        spawned=simulation.spawned,
        rules=simulation.rules,
        weapons=simulation.combat.weapons.as_mapping(),
        level=saved_level.describe(level),
        level_file=name_file(level.file, file) if level.file else None,
        look=Look.of(scene) if scene else None,
        hostility=simulation.ai.context.teams.alliances(),
        characters=[name_character(each, context, file) for each in characters],
        fighters=fighters,
    )
    SAVED_GAME.write(file, game, {TABLE: table, ARRAYS: arrays})


def characters_of(simulation: Simulation) -> dict[Character, int]:
    present = dict.fromkeys(each.character for each in simulation.fighters.values())
    return {character: index for index, character in enumerate(present)}


def encode(simulation: Simulation, characters: dict[Character, int]) -> tuple[bytes, bytes]:
    """Adds to `characters` any that only a fighter who has gone still refers to."""

    def name_of(value: Any) -> tuple[Any, ...] | None:
        if isinstance(value, FighterHandle):
            return "fighter", value.id, value.components
        if isinstance(value, GameObject):
            return ("game object",)
        if isinstance(value, Character):
            return "character", characters.setdefault(value, len(characters))
        if isinstance(value, Rig | Graph):
            for character in (*characters, *simulation.graphs):
                if value is character.rig or value is simulation.graphs.get(character):
                    kind = "rig" if isinstance(value, Rig) else "graph"
                    return kind, characters.setdefault(character, len(characters))
        return None

    return exact_state.encode(simulation, name_of)


def _describe(
    simulation: Simulation, components: Components, characters: Mapping[Character, int]
) -> SavedFighter:
    bodies, slot = simulation.bodies, components.slot
    size = bodies.radius.item(slot), bodies.height.item(slot)
    return SavedFighter(
        id=components.id,
        character=characters[components.character],
        morphs=components.morphs,
        size=None if size == (components.character.radius, components.character.height) else size,
        home=components.home,
        died=components.died,
        team=simulation.team_of(components),
        data=checks.json_values(components.data, f"the data of {bodies.owners[slot]}"),
        ai=ai.describe(components.agent),
        animation=animation.describe(components.animation),
        combat=combat.describe(components.combatant),
        motion=motion.describe(components.mover, bodies),
    )
