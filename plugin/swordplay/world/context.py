"""What a `World` and its `Fighter`s share."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from swordplay.character.character import Character
from swordplay.character.loading import load_character
from swordplay.core.errors import SwordplayError
from swordplay.core.files import File
from swordplay.motion.driver import Driver
from swordplay.world.replay.journal import Inputs
from swordplay.world.simulation import Simulation


class Context:
    """The simulation, and all that belongs to the running game instead of to the fight."""

    def __init__(self, world: Any, simulation: Simulation, weapon_overlay: Any) -> None:
        self.world = world
        self.simulation = simulation
        self.weapon_overlay = weapon_overlay  # as the game gave it, to read again when its file is saved
        self.inputs = Inputs()
        self.characters: dict[str, Character] = {}  # those that were spawned by name
        self.handles: WeakValueDictionary[int, Any] = WeakValueDictionary()  # by id, the removed included
        self.drivers: WeakKeyDictionary[Any, Driver] = WeakKeyDictionary()  # by fighter
        self.destroyed = False
        simulation.ai.context.consult = self.inputs.consult

    def require_not_destroyed(self) -> None:
        if self.destroyed:
            raise SwordplayError("this world has been destroyed; make a new one")

    def character(self, character: Character | File) -> Character:
        if isinstance(character, Character):
            return character
        if not isinstance(character, str | PathLike):
            raise SwordplayError(f"expected a Character from load_character, or its name, not {character!r}")
        if (name := str(character)) not in self.characters:
            self.characters[name] = load_character(character)
        return self.characters[name]

    def consulting(self, callback: Callable[..., Any]) -> Callable[..., Any]:
        """One of the game's callbacks, wrapped so that a replay keeps what it does and what it returns."""
        if not callable(callback):
            raise SwordplayError(f"expected a function, not {callback!r}")
        return partial(self.inputs.consult, callback)

    def remove(self, fighter: Any) -> None:
        self.simulation.remove(fighter)
        if fighter.made_node:
            fighter.made_node.detach_node()
