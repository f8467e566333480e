"""What every topic of `World` builds on."""

from swordplay.world.context import Context
from swordplay.world.replay.journal import Inputs
from swordplay.world.simulation import Simulation


class WorldBase:
    context: Context  # not public

    @property
    def simulation(self) -> Simulation:
        """Not public. Loading a saved game replaces it, so do not keep it."""
        return self.context.simulation

    def accept_input(self) -> Inputs:
        """Not public. `recorded` calls it before each input."""
        self.context.require_not_destroyed()
        return self.context.inputs
