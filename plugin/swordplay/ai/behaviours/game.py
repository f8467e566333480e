"""One of the game's behaviours, among the built-in ones."""

import re
from functools import partial
from typing import Any

from swordplay.ai.behaviour import Activity, Behaviour
from swordplay.ai.behaviours.built_in import Controlled
from swordplay.ai.behaviours.fight import stand_still
from swordplay.ai.game_code import GameCode
from swordplay.ai.orders import GoTo


class GameBehaviour(GameCode, Behaviour):
    """While it has control, the game's order waits, and the built-in behaviours carry out only its own."""

    def wants(self, fighter: Controlled, /) -> bool:
        return self._call("wants", fighter)

    def start(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        agent.switch_to(None)
        over = isinstance(agent.order, GoTo) and not agent.mover.travelling
        agent.own_behaviour, agent.standing_order, agent.order = self, None if over else agent.order, None
        stand_still(agent)
        self._call("start", fighter)

    def react(self, fighter: Controlled, /) -> None:
        self._call("react", fighter)

    def stop(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        agent.switch_to(None)
        order, agent.own_behaviour, agent.standing_order = agent.standing_order, None, None
        stand_still(agent)
        agent.take_order(order)
        agent.next_review = 0.0
        if not agent.removed:
            self._call("stop", fighter)

    def describe(self) -> Activity:
        if said := getattr(self.instance, "activity", None):
            return Activity(*said)
        name = self.class_name.rpartition(".")[2]
        return Activity(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower(), "that behaviour has control")

    def _call(self, method: str, fighter: Controlled) -> bool:
        """One that the game has not supplied since a load does nothing, and never wants control."""
        if self.instance is None:
            return False
        agent = fighter.components.agent
        outer, agent.in_own_behaviour = agent.in_own_behaviour, agent.own_behaviour is self
        try:
            return bool(agent.context.consult(partial(_ask, self.instance, method), fighter))
        finally:
            agent.in_own_behaviour = outer


def _ask(behaviour: Behaviour, method: str, fighter: Any) -> bool:
    """Only what `wants` returns matters, so a replay holds nothing else."""
    answer = getattr(behaviour, method)(fighter)
    return method == "wants" and bool(answer)
