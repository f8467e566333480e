"""The one task that steps a world in fixed ticks and draws it between them."""

from __future__ import annotations

import math
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
import panda3d.core as p3d

from swordplay.core import checks
from swordplay.core.arrays import Doubles2
from swordplay.core.events import Event
from swordplay.panda.cast import Cast
from swordplay.panda.detail import due_for_posing
from swordplay.panda.missiles import Missiles
from swordplay.panda.sound import Sounds
from swordplay.skin.figure import Figure
from swordplay.skin.shading import survey, untag_cameras
from swordplay.world.fighter import Fighter
from swordplay.world.world import TICK, World

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

TASK_SORT = 10  # after input and the game's own tasks (0), before intervals (20) and rendering (50)
LONGEST_FRAME = 0.1  # seconds; a slower frame slows the fight instead of owing ever more ticks
FASTEST = 100.0  # the largest `time_scale`
TELEPORT = 2.0  # metres in a tick; a longer move is not interpolated


class Display:
    """Made by `init` or `attach`. It lasts until `world.destroy()`."""

    def __init__(self, base: ShowBase, world: World, instanced: bool, sounds: Sounds | None) -> None:
        self.world = world
        self.time = world.time  # of what is on screen: up to a tick behind the world's
        self.pose_all = False  # whether distant and unseen fighters are posed in every frame too
        self._base = base
        self._sounds = sounds
        self._cast = Cast(base.render, world, instanced and bool(survey().glsl))
        self._missiles = Missiles(base.render)
        self._owed = 0.0  # seconds that have passed but are less than a tick
        self._last_move = np.zeros((0, 4))  # (slots, 4) metres and degrees moved in the last tick
        self._ticked = np.zeros((0, 4))  # where it left them
        self._born: list[int] = []  # slots that were filled during it, whose past is another's
        self._frames = 0
        self._attached = True
        for fighter in world.fighters:
            self._cast.add(fighter)
        self.draw()
        world.display = self
        world._observers.append(self)
        world.on(Event, self._announce)
        self._task = base.task_mgr.add(self._run, "swordplay", sort=TASK_SORT)

    def figure(self, fighter: Fighter) -> Figure:
        """What draws a fighter: its sockets, tint and flash."""
        fighter._require_presence()
        return self._cast.figure(fighter)

    def step_once(self) -> None:
        """Run one tick, even while paused, and show its end."""
        self._tick()
        self._last_move[:] = 0
        self._owed = TICK * (1 - 1e-3)

    def draw(self, *, exactly: bool = False) -> None:
        """Bring every node up to date, as the task does. `exactly` poses all, as of the world's own time."""
        world, graphics = self.world, survey()
        start = perf_counter()
        ago = TICK - self._owed if world.time and not exactly else 0.0
        self.time = world.time - ago
        places = self._places_before(ago)
        due = None
        if not (self.pose_all or exactly):
            due = due_for_posing(
                places[:, :3], world._bodies.height, self._base.render, graphics, self._frames
            )
            self._cast.include_newcomers(due)
        world._pose(ago, due)
        posed = perf_counter()
        self._cast.draw(places, due, graphics)
        self._missiles.draw(world._combat.projectiles, ago, self._cast.finish)
        self._frames += 1
        if world.timings is not None:
            for name, seconds in (("pose", posed - start), ("draw", perf_counter() - posed)):
                world.timings[name] = world.timings.get(name, 0.0) + seconds

    def spawned(self, fighter: Fighter) -> None:
        self._cast.add(fighter)
        self._last_move[fighter._slot : fighter._slot + 1] = 0
        self._born.append(fighter._slot)

    def noded(self, fighter: Fighter) -> None:
        self._cast.adopt_node(fighter)

    def removed(self, fighter: Fighter) -> None:
        self._cast.remove(fighter)

    def restyled(self, fighter: Fighter) -> None:
        self._cast.restyle(fighter)

    def destroyed(self) -> None:
        self._attached = False
        self.world.display = None
        self._task.remove()
        del self._task  # the collector cannot see a cycle through Panda3D
        self._cast.clear()
        self._missiles.clear()
        if self._sounds is not None:
            self._sounds.stop()
        untag_cameras()

    def _run(self, task: Any) -> int:
        world = self.world
        if not world.paused:
            scale = checks.number(world.time_scale, "time_scale", 0, FASTEST)
            self._owed += min(max(p3d.ClockObject.get_global_clock().dt, 0.0), LONGEST_FRAME) * scale
        # The allowance keeps a clock of exactly 60 Hz at one tick in every frame.
        ticks = math.floor(self._owed / TICK + 1e-6)
        self._owed = max(self._owed - ticks * TICK, 0.0)
        for _ in range(ticks):
            if self._attached and not world.paused:  # a listener may change either
                self._tick()
        if not self._attached:
            return p3d.AsyncTask.DS_done
        self.draw()
        return p3d.AsyncTask.DS_cont

    def _tick(self) -> None:
        before = self._places()
        self._ticked, self._last_move = before, np.zeros_like(before)
        self._born.clear()
        self.world.step(TICK)
        self._ticked = self._places()[: len(before)]
        move = self._ticked - before
        move[[slot for slot in self._born if slot < len(move)]] = 0
        move[:, 3] = (move[:, 3] + 180) % 360 - 180
        move[np.einsum("ij,ij->i", move[:, :3], move[:, :3]) > TELEPORT**2] = 0
        self._last_move = move

    def _places_before(self, ago: float) -> Doubles2:
        """Back along the last tick's moves. What the game has set since then shows as it is."""
        places = self._places()
        known = places[: len(self._ticked)]
        known -= np.where(known == self._ticked, self._last_move, 0) * (ago / TICK)
        return places

    def _places(self) -> Doubles2:
        """(slots, 4) position and heading."""
        return np.column_stack([self.world._bodies.position, self.world._bodies.heading])

    def _announce(self, event: Event) -> None:
        if self._attached:
            if self._sounds is not None:
                self._sounds.play(event)
            self._base.messenger.send(f"swordplay-{event.kind}", [event])
