"""A fighter's animation graph and pose."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from swordplay.anim.runtime.instance import Answer
from swordplay.core import checks
from swordplay.core.arrays import Doubles2
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.replay.journal import recorded


class FighterAnimation(FighterHandle):
    @property
    def states(self) -> dict[str, float]:
        """The active states of its animation graph, with their weights."""
        return {} if self.components.removed else dict(self.components.animation.states)

    @recorded("request")
    def request(self, name: str, *, persistent: bool = False) -> Answer:
        """Ask its animation graph for a transition. The answer is true, or has a `reason`."""
        answer = self.components.combatant.request(name, checks.flag(persistent, "persistent"))
        self.context.simulation.apply_graph_locks()
        return answer

    @recorded("cancel_request")
    def cancel_request(self, name: str | None = None) -> bool:
        """Stop retrying one persistent request, or all. False if none was waiting."""
        return self.components.animation.cancel(name)

    @recorded("set_parameter")
    def set_parameter(self, name: str, value: float) -> None:
        """Set a parameter of its animation graph, such as `sneaking`."""
        self.components.animation.parameters[name] = value

    @property
    def foot_ik(self) -> bool:
        """Whether its feet rest on stairs and slopes and stay put while planted. It changes only the look."""
        components = self.components
        return components.removed or bool(self.context.simulation.animation.goals.foot_ik[components.slot])

    @foot_ik.setter
    @recorded("set_foot_ik")
    def foot_ik(self, on: bool) -> None:
        self.context.simulation.animation.goals.foot_ik[self.components.slot] = checks.flag(on, "foot_ik")

    @recorded("look_at")
    def look_at(self, target: FighterHandle | Sequence[float] | None) -> None:
        """Turn its head and chest towards a fighter or a point. None leaves that to its AI."""
        goal: int | checks.Point | None = None
        if isinstance(target, FighterHandle):
            goal = self._other(target).slot
        elif target is not None:
            goal = checks.point(target, "a target to look at")
        self.context.simulation.animation.goals.look_at(self.components.slot, goal)

    def joint_positions(self) -> Doubles2:
        """(joints, 3) in world space and `joint_names` order, as of the last `update_poses()`, with IK."""
        self.require_not_removed()
        position, heading = self.context.simulation.placement_when_posed(self.components)
        cosine, sine = math.cos(math.radians(heading)), math.sin(math.radians(heading))
        turn = np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])
        return np.asarray(self.components.animation.joint_positions() @ turn + position, np.float64)
