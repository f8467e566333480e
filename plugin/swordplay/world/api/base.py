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
        self.context.require_life()
        return self.context.inputs
