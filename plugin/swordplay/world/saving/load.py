"""Reading a saved game into a new simulation, which then takes the place of a world's own."""

from collections.abc import Sequence
from typing import Any

from swordplay.ai import saved as ai
from swordplay.ai.behaviour import Behaviour, Behaviours
from swordplay.ai.system import game_code_of
from swordplay.ai.temperament import Temperament
from swordplay.anim.runtime import saved as animation
from swordplay.character.character import Character
from swordplay.combat import saved as combat
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.core.state import GameObject
from swordplay.motion import saved as motion
from swordplay.world import saved_level
from swordplay.world.components import Components
from swordplay.world.context import Context
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.level import Level
from swordplay.world.saving import exact_state
from swordplay.world.saving.file import ARRAYS, SAVED_GAME, TABLE, digest, this_build
from swordplay.world.saving.named_files import find_character, find_level, signature
from swordplay.world.saving.save import characters_of, encode
from swordplay.world.saving.snapshot import replacing
from swordplay.world.simulation import Simulation
from swordplay.world.stored_weapons import without_absent_models


class Loading:
    """Everything that can go wrong does so before `finish`, which alone changes the world (SAVE-05)."""

    def __init__(self, file: files.File) -> None:
        self.file = file
        self.game, entries = SAVED_GAME.read(file)
        self._exact = entries.get(TABLE, b""), entries.get(ARRAYS, b"")
        if self.game.build == this_build() and digest(*self._exact) != self.game.exact_digest:
            raise SAVED_GAME.damaged(file, "its exact state has been changed")

    def own_level(self) -> Level:
        try:
            return find_level(self.game, self.file)
        except SwordplayError as error:
            raise SwordplayError(f"{self.file}: {error}") from error

    def prepare(self, context: Context) -> None:
        """Build the simulation, with the handles and the characters that `context` already has."""
        current = context.simulation
        level = current.level if current.level.digest or not self.game.level.digest else self.own_level()
        try:
            loaded = list(
                dict.fromkeys([*characters_of(current), *current.graphs, *context.characters.values()])
            )
            characters = [find_character(each, self.file, loaded) for each in self.game.characters]
            self._graphs = {character: current.graph_of(character) for character in characters}
            signatures = [signature(character, self._graphs[character]) for character in characters]
            unchanged = signatures == [each.signature for each in self.game.characters]
            exact = unchanged and self.game.build == this_build()
            if not (exact and self._decode(self._exact, characters, context, level)):
                rebuilt = self._rebuild(characters, level)
                numbered = {character: index for index, character in enumerate(self._graphs)}
                self._decode(encode(rebuilt, numbered), list(numbered), context, rebuilt.level)
        except SwordplayError as error:
            raise SwordplayError(f"{self.file}: {error}") from error
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise SAVED_GAME.damaged(self.file, "its parts do not agree") from error

    def finish(self, context: Context) -> None:
        controls = {fighter: fighter.ai for fighter in context.simulation.fighters}
        context.simulation.graphs.update(self._graphs)
        for saved, character in zip(self.game.characters, self._graphs, strict=True):
            context.characters |= dict.fromkeys(saved.spawned_as, character)
        with replacing(context, self._simulation, self._simulation.fighters):
            for fighter, components in self._components.items():
                fighter.components = components
                context.handles[fighter.id] = fighter
        for fighter, components in list(self._simulation.fighters.items()):
            control = controls.get(fighter, False)
            is_brain = not isinstance(control, bool | Temperament | Behaviour | Behaviours)
            fits = is_brain if components.agent.brain else isinstance(control, Behaviour | Behaviours)
            if fits and game_code_of(components.agent):
                self._simulation.ai.hand_over(components.agent, control)

    def _decode(
        self, exact: tuple[bytes, bytes], characters: Sequence[Character], context: Context, level: Level
    ) -> bool:
        """False if the level no longer bakes as it did, so that the state does not fit it."""
        handles = {**context.handles, **{fighter.id: fighter for fighter in context.simulation.fighters}}
        self._components: dict[Fighter, Components] = {}

        def named(kind: str, number: int = 0, components: Any = None) -> Any:
            if kind == "fighter":
                fighter = handles.pop(number, None) or Fighter(context, number)
                self._components[fighter] = components
                return fighter
            if kind == "game object":
                return GameObject()
            character = characters[number]
            parts: dict[str, Any] = {
                "character": character,
                "rig": character.rig,
                "graph": self._graphs[character],
            }
            return parts[kind]

        simulation: Simulation = exact_state.decode(*exact, named)
        self._simulation = simulation
        return simulation.level.attach(level)

    def _rebuild(self, characters: Sequence[Character], level: Level) -> Simulation:
        """The fight from the records that every release reads. It goes on alike, but not exactly."""
        game = self.game
        weapons = load_weapons(without_absent_models(game.weapons))
        without_respawn = game.rules.model_copy(update={"respawn": None})  # while the dead die again
        simulation = Simulation(level.as_it_began(), weapons, game.seed, without_respawn)
        context = Context(None, simulation, None)
        simulation.graphs.update(self._graphs)
        simulation.start_at(game.time, game.ticks)
        simulation.begin(lambda mesh: None)
        saved_level.apply(game.level, simulation.level)
        for team, other, hostile in game.hostility:
            simulation.ai.set_hostile(team, other, hostile)
        fighters = {saved.id: Fighter(context, saved.id) for saved in game.fighters}
        for saved in game.fighters:
            fighter = fighters[saved.id]
            simulation.add(fighter, characters[saved.character], saved.motion.position, 0.0, "fists")
            if saved.size:
                simulation.resize(fighter.components, *saved.size)
            simulation.set_team(fighter.components, saved.team)
            simulation.announce(fighter)
            fighter.components.home, fighter.components.data = saved.home, dict(saved.data)
            fighter.components.morphs = dict(saved.morphs)
            motion.apply(saved.motion, fighter.components.mover, simulation.bodies)
        parts = {number: fighter.components for number, fighter in fighters.items()}
        combatants = {number: each.combatant for number, each in parts.items()}
        agents = {number: each.agent for number, each in parts.items()}
        for saved in game.fighters:
            combat.apply(saved.combat, combatants[saved.id], combatants)
        for saved in game.fighters:
            ai.apply(saved.ai, agents[saved.id], simulation.ai, agents)
            animation.apply(saved.animation, parts[saved.id].animation)
        simulation.rules = game.rules
        for saved in game.fighters:
            if not agents[saved.id].alive:
                simulation.await_respawn(parts[saved.id], saved.died)
        simulation.events.clear()
        simulation.spawned = max([game.spawned, *(number + 1 for number in fighters)])
        return simulation
