"""Dead humanoids that go limp, by Panda3D's Bullet. It is only a look: the fight never reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import panda3d.core as p3d

from swordplay.core import checks
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.panda.display import LONGEST_FRAME, TASK_SORT
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

    from swordplay.panda.ragdoll_physics import Ragdoll

TOPPLE = 1.5  # m/s of the chest, away from the killer


class Ragdolls:
    """Makes the humanoids of an attached world go limp when they die. Creatures keep their death clips.

    At most `most` fall at once; the oldest is then left as it lies. `destroy()` ends it.
    """

    def __init__(self, base: ShowBase, world: World, *, most: int = 12) -> None:
        from swordplay.panda.ragdoll_physics import Physics  # so that other games never load Bullet

        if not isinstance(world, World) or world.display is None:
            raise SwordplayError(
                "ragdolls need a world that is attached to a window; call init or attach first"
            )
        self._world, self._most = world, checks.whole_number(most, "most", 1)
        self._physics = Physics()
        self._bodies: dict[Fighter, Ragdoll] = {}
        self._time = world.display.time
        self._unsubscribe = world.on("death", self._go_limp)
        self._task: Any = base.task_mgr.add(self._update, "swordplay-ragdolls", sort=TASK_SORT + 1)

    def __contains__(self, fighter: object) -> bool:
        return fighter in self._bodies

    def destroy(self) -> None:
        """The dead go back to their death clips."""
        if self._task is not None:
            self._unsubscribe()
            self._task.remove()
            self._task = None
            while self._bodies:
                self._bodies.popitem()[1].freeze()

    def _go_limp(self, death: Event) -> None:
        fighter = death.fighter
        if fighter.alive or fighter.components.removed or not fighter.node:
            return
        if earlier := self._bodies.pop(fighter, None):
            earlier.freeze()
        away = fighter.pos - death.killer.pos if death.killer else -fighter.node.get_quat().get_forward()
        if body := self._physics.add(fighter, away.normalized() * TOPPLE):
            self._bodies[fighter] = body
            for oldest in [body for body in self._bodies.values() if not body.frozen][: -self._most]:
                oldest.freeze()

    def _update(self, task: Any) -> int:
        display = self._world.display
        if display is None:
            self.destroy()
            return p3d.AsyncTask.DS_done
        dt, self._time = min(max(display.time - self._time, 0.0), LONGEST_FRAME), display.time
        if any(not body.frozen for body in self._bodies.values()):
            self._physics.step(dt)
        for fighter, body in list(self._bodies.items()):
            if fighter.components.removed or fighter.alive or fighter.character is not body.character:
                self._bodies.pop(fighter).freeze()
            elif fighter.node:
                display.figure(fighter).set_pose(body.pose(fighter.node, dt))
        return p3d.AsyncTask.DS_cont
