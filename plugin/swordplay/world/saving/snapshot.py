"""A world's state in memory, and putting one state in place of another (SAVE-01, SAVE-02)."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from swordplay.ai.system import game_code_of
from swordplay.core.errors import SwordplayError
from swordplay.core.state_copy_kernel import StateCopy
from swordplay.world.components import Components
from swordplay.world.context import Context
from swordplay.world.simulation import Simulation


class Snapshot:
    """One moment of a fight, from `World.snapshot`. Its world can be restored to it any number of times."""

    time: float
    """The world's time at that moment."""

    def __init__(self, context: Context, *more: object) -> None:
        self._context = context
        self._more = more
        self.time = context.simulation.clock.now

    def take(self) -> None:
        """Not public. The world calls it as soon as the state is whole."""
        simulation, journal = self._context.simulation, self._context.inputs.journal
        self.time = simulation.clock.now
        self._simulation, self._fighters = simulation, simulation.fighters.copy()
        self._copy = StateCopy(simulation, *self._more)
        self._position = journal.position() if journal else None

    def require_world(self, context: Context) -> None:
        if context is not self._context:
            raise SwordplayError("this snapshot is of another world; use save and load to move a fight")

    def put_back(self) -> None:
        with replacing(self._context, self._simulation, self._fighters):
            self._copy.put_back()
        if (journal := self._context.inputs.journal) and self._position:
            journal.rewind(self._position)


@contextmanager
def replacing(context: Context, new: Simulation, fighters: Mapping[Any, Components]) -> Iterator[None]:
    """Make `new`, whose state is filled in meanwhile, the world's simulation. Handles and displays follow."""
    old = context.simulation
    for fighter in [fighter for fighter in old.fighters if fighter not in fighters]:
        context.remove(fighter)
    staying = {fighter for fighter, present in old.fighters.items() if present.slot == fighters[fighter].slot}
    for observer in old.observers:
        for fighter in old.fighters.keys() - staying:
            observer.removed(fighter)
    yield
    context.simulation = new
    for fighter, components in fighters.items():
        fighter.components = components
    new.take_over(old)
    new.restored()
    for observer in new.observers:
        observer.restored()
        for fighter in fighters:
            (observer.restyled if fighter in staying else observer.spawned)(fighter)
    for agent in list(new.ai.agents.values()):
        for code in game_code_of(agent):
            code.hand_over_state()
