"""Who decides for a fighter, and the orders that it takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from swordplay.ai.behaviour import Activity, Control, checked_control
from swordplay.ai.decide import activity_of
from swordplay.ai.orders import Attack, Follow, GoTo, Order, Patrol
from swordplay.ai.perception_kernel import can_see
from swordplay.core import checks
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.replay.journal import recorded


class FighterAi(FighterHandle):
    @property
    def team(self) -> str | None:
        """The name of its side. Teams fight each other unless they are allied, and None is neutral."""
        return self.context.simulation.team_of(self.components)

    @team.setter
    @recorded("team")
    def team(self, team: str | None) -> None:
        self.context.simulation.set_team(self.components, team)

    @property
    def ai(self) -> Control:
        """Who decides: False for the game, True, a `Temperament` or `Behaviours` for AI, or a `Brain`."""
        return self.context.simulation.ai.control_of(self.components.agent)

    @ai.setter
    @recorded("ai")
    def ai(self, control: Control) -> None:
        self.context.simulation.ai.hand_over(self.components.agent, checked_control(control))

    @property
    def target(self) -> Self | None:
        """Whom it is fighting, under AI or an `attack` order."""
        target = self.components.agent.target
        return target.fighter if target else None

    @property
    def activity(self) -> Activity:
        """What it is doing, and why."""
        return activity_of(self.components.agent)

    def can_see(self, other: Self) -> bool:
        """Whether `other` is in its sight range and field of view, and is neither hidden nor invisible."""
        self.require_not_removed()
        return can_see(self.components.agent, self._other(other).agent)

    @recorded("go_to")
    def go_to(self, pos: Position, *, tolerance: float = 0.0, pace: float = 1.0) -> None:
        """Find a way to `pos`, at `pace` times `max_speed`. Ends in an `arrived` or `fell-short` event."""
        goal = checks.point(pos, "pos")
        self._obey(GoTo(goal, checks.number(tolerance, "tolerance", 0), checks.number(pace, "pace", 0.01, 1)))

    @recorded("follow")
    def follow(self, leader: Self, *, gap: float = 1.5) -> None:
        """Keep within `gap` metres of `leader`. Under AI it turns aside for enemies in guard range."""
        self._obey(Follow(self._other(leader).slot, checks.number(gap, "gap", 0, 1e6)))

    @recorded("patrol")
    def patrol(self, points: Sequence[Position], *, pace: float = 0.4) -> None:
        """Walk round `points` for ever. Under AI it turns aside for enemies in guard range."""
        if not isinstance(points, Sequence | np.ndarray) or len(points) == 0:
            raise SwordplayError(f"a patrol needs a list of points, not {points!r}")
        route = tuple(checks.point(point, "each point of a patrol") for point in points)
        self._obey(Patrol(route, checks.number(pace, "pace", 0.01, 1)))

    @recorded("attack")
    def attack(self, target: Self) -> None:
        """Chase and fight `target`, whatever its team, until either is dead."""
        self._obey(Attack(self._other(target).slot))

    @recorded("stop")
    def stop(self) -> None:
        """Stand still and forget any order. Under AI it goes back to its own decisions."""
        self._obey(None)
        self.components.mover.stop()

    def _obey(self, order: Order | None) -> None:
        self.context.simulation.ai.obey(self.components.agent, order)
