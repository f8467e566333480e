"""What every part of the kit has: a task, listeners, and one way to undo it all."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import panda3d.core as p3d
from direct.showbase.DirectObject import DirectObject

from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.kit.drawing.canvas import Canvas
from swordplay.panda.display import TASK_SORT
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

# The sorts of their tasks. Input comes before the world's step, and drawing needs the camera's new place.
INPUT_SORT, CAMERA_SORT, DRAWING_SORT = TASK_SORT - 1, TASK_SORT + 1, TASK_SORT + 2


class KitPart(ABC):
    """A part of the kit, which runs in every frame until it or its world is destroyed."""

    def __init__(self, base: ShowBase, world: World, sort: int) -> None:
        if not all(hasattr(base, member) for member in ("render", "task_mgr", "messenger")):
            raise SwordplayError(f"the first argument must be the game's ShowBase, not {base!r}")
        world.context.require_not_destroyed()
        self._base, self._world = base, world
        self._undo = ExitStack()
        self._messages = DirectObject()
        self._messages.accept(
            "swordplay-restored", lambda other: self._restored() if other is world else None
        )
        self._undo.callback(self._messages.ignore_all)
        task = base.task_mgr.add(self._run, f"swordplay {type(self).__name__}", sort=sort)
        self._undo.callback(task.remove)

    def destroy(self) -> None:
        """Remove its task, nodes and listeners, and put back what it changed. A second call does nothing."""
        self._undo.close()

    @abstractmethod
    def _update(self, dt: float) -> None:
        """Called in each frame, with the real seconds since the last."""

    def _restored(self) -> None:  # noqa: B027 - most parts remember nothing of the fight
        """Called when the world has jumped to a snapshot or a saved game."""

    @property
    def _time(self) -> float:
        """The world's time as it is drawn, which stops while it is paused."""
        return float((self._world.display or self._world).time)

    def _listen(self, kind: str | type[Event], callback: Callable[[Any], object]) -> None:
        self._undo.callback(self._world.on(kind, callback))

    def _new_canvas(self, layer: int = 0) -> Canvas:
        canvas = Canvas(self._base, layer)
        self._undo.callback(canvas.destroy)
        return canvas

    def _run(self, task: p3d.PythonTask) -> int:
        if self._world.context.destroyed:
            self.destroy()
            return task.DS_done
        self._update(self._base.clock.dt)
        return task.DS_cont


def base_of(world: World) -> ShowBase:
    """The game that draws a world."""
    if not isinstance(world, World):
        raise SwordplayError(f"expected a World, not {world!r}")
    world.context.require_not_destroyed()
    if world.display is None:
        raise SwordplayError("this world is not drawn; make it with swordplay.init, or call swordplay.attach")
    base: ShowBase = world.display.base
    return base


def checked_fighter(fighter: Any, world: World | None = None) -> Fighter:
    if not isinstance(fighter, Fighter):
        raise SwordplayError(f"expected a Fighter from World.spawn, not {fighter!r}")
    if world is not None and fighter.world is not world:
        raise SwordplayError(f"{fighter!r} belongs to another world")
    return fighter
