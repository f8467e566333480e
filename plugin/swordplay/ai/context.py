"""What the decisions of all of a world's fighters share."""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from swordplay.ai.aim_kernel import Aim
from swordplay.ai.senses_kernel import Senses
from swordplay.ai.teams import Teams
from swordplay.core.arrays import grown
from swordplay.core.events import Emit
from swordplay.core.state import State
from swordplay.core.units import GRAVITY
from swordplay.motion.crowd import Crowd

NOBODY = -1


class AiContext(State):
    """Growing replaces every array, and the kernels with them."""

    TRANSIENT = frozenset({"senses", "aim", "consult", "morale_test"})

    consult: Callable[..., Any]  # calls the game's code, so that a replay keeps what it does
    morale_test: Callable[[Any, Any], bool] | None = None

    def __init__(self, crowd: Crowd, rng: Random, emit: Emit, strikers: int) -> None:
        self.crowd = crowd
        self.bodies = crowd.bodies
        self.clock = crowd.clock
        self.rng = rng
        self.emit = emit
        self.strikers = strikers
        self.teams = Teams()
        self.eye_height = 0.0  # as a share of the body's height
        self.uses_combos = True  # it did not in the release that wrote replays of format 1
        self.anyone_hears = False  # until then, noises cost nothing
        self.target = np.zeros(0, np.int32)  # (slots,) whom each is fighting
        self.attackers = np.zeros(0, np.int32)  # (slots,) how many are fighting each
        self.earshot = np.zeros(0)  # (slots,) metres within which each listens; 0 while it fights
        self.running_speed = np.zeros(0)  # (slots,) m/s above which its steps are heard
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
        self.target = grown(self.target, slots, NOBODY)
        self.attackers = grown(self.attackers, slots)
        self.earshot = grown(self.earshot, slots)
        self.running_speed = grown(self.running_speed, slots)
        self.aim_target = grown(self.aim_target, slots, NOBODY)
        self.aim_speed = grown(self.aim_speed, slots)
        self.aim_leads = grown(self.aim_leads, slots)
        self.restored()

    def restored(self) -> None:
        self.senses = Senses(self.bodies, self.teams.hostile, self.attackers, self.earshot)
        self.senses.eye_height = self.eye_height
        self.aim = Aim(self.bodies, self.aim_target, self.aim_speed, self.aim_leads, GRAVITY)
