"""What every topic of `Fighter` builds on."""

from typing import Any, Self

from swordplay.character.character import Character
from swordplay.core.errors import SwordplayError
from swordplay.world.components import Components
from swordplay.world.context import Context
from swordplay.world.replay.journal import Inputs


class FighterHandle:
    """A handle holds no state of the fight, so it stays valid when that is restored or loaded."""

    components: Components  # not public

    def __init__(self, context: Context, id: int) -> None:
        self.id = id
        self.context = context  # not public

    def __repr__(self) -> str:
        team = self.context.simulation.team_of(self.components)
        return f"<{self.character.name} {self.id}{f' of {team}' if team else ''}>"

    def __deepcopy__(self, memo: object) -> Self:
        """A brain's state is copied into each snapshot, and may name fighters."""
        return self

    @property
    def world(self) -> Any:
        """The `World` that spawned it."""
        return self.context.world

    @property
    def character(self) -> Character:
        """Its model, clips and size."""
        return self.components.character

    @property
    def data(self) -> dict[str, Any]:
        """The game's own JSON values for this fighter. They are restored and saved with it."""
        return self.components.data

    @data.setter
    def data(self, data: dict[str, Any]) -> None:
        if not isinstance(data, dict):
            raise SwordplayError(f"data must be a dict of JSON values, not {data!r:.60}")
        self.components.data = data

    def require_not_removed(self) -> None:
        """Not public."""
        if self.components.removed:
            raise SwordplayError(f"{self!r} has been removed from its world; spawn a new fighter")

    def _other(self, other: object) -> Components:
        """The components of an argument that must be another fighter of this world."""
        if other is self or not isinstance(other, FighterHandle) or other.context is not self.context:
            raise SwordplayError(f"{self!r} needs another fighter of the same world, not {other!r}")
        other.require_not_removed()
        return other.components

    def accept_input(self) -> Inputs:
        """Not public. `recorded` calls it before each input."""
        self.require_not_removed()
        return self.context.inputs
