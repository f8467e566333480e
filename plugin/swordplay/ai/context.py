"""What all the fighters' decisions share: the bodies, the senses over them, and each one's handles."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np

from swordplay.ai.aim_kernel import Aim
from swordplay.ai.senses_kernel import Senses
from swordplay.ai.teams import Teams
from swordplay.ai.temperament import Temperament
from swordplay.combat.combatant import Combatant
from swordplay.core.arrays import grown
from swordplay.core.bodies import Bodies
from swordplay.core.checks import Point
from swordplay.core.clock import Clock
from swordplay.core.units import GRAVITY
from swordplay.motion.mover import Mover
from swordplay.nav.mesh.navmesh import NavMesh

NOBODY = -1
EYES = 0.85  # of a body's height


class Activity(NamedTuple):
    """What a fighter is doing, and why."""

    doing: str
    why: str

    def __str__(self) -> str:
        return f"{self.doing}: {self.why}"


class Battlefield:
    def __init__(self, bodies: Bodies, clock: Clock, rng: Random, strikers: int) -> None:
        self.bodies = bodies
        self.clock = clock
        self.rng = rng
        self.strikers = strikers
        self.teams = Teams()
        self.attackers = np.zeros(0, np.int32)  # (slots,) how many are fighting each
        self.aim_target = np.zeros(0, np.int32)  # (slots,) see `Aim`
        self.aim_speed = np.zeros(0)
        self.aim_leads = np.zeros(0, np.uint8)
        self._sizes = (0, 0)
        self.make_room()

    def make_room(self) -> None:
        """Catch up with a new body or a new team."""
        slots = self.bodies.capacity
        if self._sizes == (slots, len(self.teams.hostile)):
            return
        self._sizes = (slots, len(self.teams.hostile))
        self.attackers = grown(self.attackers, slots)
        self.aim_target = grown(self.aim_target, slots, NOBODY)
        self.aim_speed = grown(self.aim_speed, slots)
        self.aim_leads = grown(self.aim_leads, slots)
        self.senses = Senses(self.bodies, self.teams.hostile, self.attackers)
        self.aim = Aim(self.bodies, self.aim_target, self.aim_speed, self.aim_leads, GRAVITY)


@dataclass(eq=False, slots=True)
class Agent:
    """One fighter, as decisions see it."""

    battlefield: Battlefield
    slot: int
    mover: Mover
    combatant: Combatant
    mesh: NavMesh | None
    temperament: Temperament = Temperament()  # noqa: RUF009 - it is frozen
    activity: Activity = field(default=Activity("idle", "it has no AI and no order"))
    cooldown: float = 0.0  # seconds until it may attack again (AI-04)
    alive: bool = True

    def sees(self, other: "Agent") -> bool:
        """Whether the level leaves a line from its eyes to the other's."""
        point = self.battlefield.bodies.point
        return self.is_clear(point(self.slot, EYES), point(other.slot, EYES))

    def is_clear(self, start: Point, end: Point) -> bool:
        if self.mesh is None:
            return min(start[2], end[2]) >= 0  # flat ground is all that there is
        return self.mesh.sight.clear(start, end)
