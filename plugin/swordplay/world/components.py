"""The parts of one fighter."""

from dataclasses import dataclass, field
from typing import Any

from swordplay.ai.agent_kernel import Agent
from swordplay.anim.runtime.instance import GraphInstance
from swordplay.character.character import Character
from swordplay.combat.combatant import Combatant
from swordplay.core.bodies import Bodies
from swordplay.core.checks import Point
from swordplay.core.state import State
from swordplay.motion.mover import Mover


@dataclass(eq=False, slots=True)
class Components(State):
    """What each system holds for one fighter. A `Fighter` is a handle on this."""

    id: int
    bodies: Bodies  # the world's, or after removal a copy of its own last row
    slot: int
    animation: GraphInstance
    mover: Mover
    combatant: Combatant
    agent: Agent
    home: tuple[Point, float]  # where it respawns, and its heading there
    data: dict[str, Any] = field(default_factory=dict)
    morphs: dict[str, float] = field(default_factory=dict)  # the weights that the game has set
    died: float = 0.0  # when it last did
    removed: bool = False

    @property
    def character(self) -> Character:
        return self.combatant.character
