"""The one task that steps a world in fixed ticks and draws it between them."""

from __future__ import annotations

import math
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
import panda3d.core as p3d

from swordplay.anim.pose.selection_kernel import WITH_IK
from swordplay.core import checks
from swordplay.core.events import Event
from swordplay.panda.interpolation import Interpolation
from swordplay.panda.level_of_detail import due_for_posing
from swordplay.panda.projectile_meshes import ProjectileMeshes
from swordplay.panda.sound import Sounds
from swordplay.panda.world_figures import WorldFigures
from swordplay.render.figure import Figure
from swordplay.render.shading import Graphics, current_graphics, untag_cameras
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import TICK, World

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

TASK_SORT = 10  # after input and the game's own tasks (0), before intervals (20) and rendering (50)
LONGEST_FRAME = 0.1  # seconds; a slower frame slows the fight instead of owing ever more ticks
FASTEST = 100.0  # the largest `time_scale`
CAUGHT_UP = 0.999 * TICK  # owing this much runs no tick, and shows the end of the last
SURVEY_PERIOD = 16  # frames between looks at the cameras, while no window opens or closes


class Display:
    """Made by `init` or `attach`. It lasts until `world.destroy()`."""

    def __init__(self, base: ShowBase, world: World, instanced: bool, sounds: Sounds | None) -> None:
        self.world = world
        self.time = world.time  # of what is on screen: up to a tick behind the world's
        self.pose_all = False  # whether distant and unseen fighters are posed in every frame too
        self.base = base
        self._sounds = sounds
        self._figures = WorldFigures(base.render, world, instanced and bool(current_graphics().glsl))
        self._projectiles = ProjectileMeshes(base.render)
        self._owed = 0.0  # seconds that have passed but are less than a tick
        self._interpolation = Interpolation(world.simulation.bodies)
        self._graphics, self._outputs = Graphics(), 0
        self._frames = 0
        self._attached = True
        self._just_restored = False
        for fighter in world.fighters:
            self._figures.add(fighter)
        self.draw()
        world.display = self
        world.simulation.observers.append(self)
        world.on(Event, self._announce)
        self._task = base.task_mgr.add(self._run, "swordplay", sort=TASK_SORT)

    def figure(self, fighter: Fighter) -> Figure:
        """What draws a fighter: its sockets, tint and flash."""
        fighter.require_not_removed()
        return self._figures.figure(fighter)

    def step_once(self) -> None:
        """Run one tick, even while paused, and show its end."""
        self._tick()
        self._owed = CAUGHT_UP

    def draw(self, *, exactly: bool = False) -> None:
        """Bring every node up to date, as the task does. `exactly` poses all, as of the world's own time."""
        world, graphics = self.world, self._survey()
        if self._just_restored:  # only now are all the figures in step with the world
            self._just_restored = False
            self.base.messenger.send("swordplay-restored", [world])
        start = perf_counter()
        ago = TICK - self._owed if world.time and not exactly else 0.0
        self.time = world.time - ago
        places = self._interpolation.places(ago / TICK)
        if exactly:
            due = np.full(len(places), WITH_IK, np.uint8)
        else:
            heights = world.simulation.bodies.height
            due = due_for_posing(places, heights, self.base.render, graphics, self._frames, self.pose_all)
            self._figures.include_newcomers(due)
        world.simulation.pose(ago, due, places, self._figures.palettes())
        posed = perf_counter()
        self._figures.draw(places, due, graphics)
        self._projectiles.draw(world.simulation.combat.projectiles, ago, self._figures.material_mode)
        self._frames += 1
        if world.timings is not None:
            for name, seconds in (("pose", posed - start), ("draw", perf_counter() - posed)):
                world.timings[name] = world.timings.get(name, 0.0) + seconds

    def spawned(self, fighter: Fighter) -> None:
        self._figures.add(fighter)
        self._interpolation.forget(fighter.components.slot)

    def node_made(self, fighter: Fighter) -> None:
        self._figures.adopt_node(fighter)

    def removed(self, fighter: Fighter) -> None:
        self._figures.remove(fighter)

    def restyled(self, fighter: Fighter) -> None:
        self._figures.restyle(fighter)

    def restored(self) -> None:
        """The fight was restored or loaded, so there is no last tick to draw from."""
        self._interpolation = Interpolation(self.world.simulation.bodies)
        self._owed, self._just_restored = CAUGHT_UP, True

    def destroyed(self) -> None:
        self._attached = False
        self.world.display = None
        self._task.remove()
        del self._task  # the collector cannot see a cycle through Panda3D
        self._figures.clear()
        self._projectiles.clear()
        if self._sounds is not None:
            self._sounds.stop()
        untag_cameras()

    def _run(self, task: Any) -> int:
        world = self.world
        if world.paused:
            self._owed = CAUGHT_UP
        else:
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
        interpolation = self._interpolation  # a restore during the step makes a new one
        interpolation.begin_tick()
        self.world.step(TICK)
        interpolation.end_tick()

    def _survey(self) -> Graphics:
        outputs = p3d.GraphicsEngine.get_global_ptr().get_num_windows()
        if outputs != self._outputs or self._frames % SURVEY_PERIOD == 0 or self._graphics.untagged:
            self._graphics, self._outputs = current_graphics(), outputs
        return self._graphics

    def _announce(self, event: Event) -> None:
        if self._attached:
            if self._sounds is not None:
                self._sounds.play(event)
            messenger, name = self.base.messenger, f"swordplay-{event.kind}"
            if messenger.whoAccepts(name) or messenger.notify.getDebug():  # sending to nobody is slow
                messenger.send(name, [event])
