"""One world on the screen, from its start until a restart."""

import panda3d.core as p3d
from direct.showbase.ShowBase import ShowBase

from swordplay.arena.camera import Camera, Subject
from swordplay.arena.canvas import Canvas
from swordplay.arena.daylight import Daylight, draw_blob_shadows
from swordplay.arena.effects import Effects
from swordplay.arena.hud import Hud
from swordplay.arena.overlays import OVERLAYS
from swordplay.arena.overlays.overlay import Overlay
from swordplay.arena.player import Player
from swordplay.arena.scenery import Scenery
from swordplay.arena.sketch import Sketch
from swordplay.arena.trails import draw_aim, draw_trail
from swordplay.arena.view import View, fighters_in_sight, team_color
from swordplay.panda.attach import attach
from swordplay.world.replay.playback import Replay
from swordplay.world.world import World

TIME_SCALES = (1.0, 0.25, 0.05)
NOBODY = Subject(p3d.LPoint3(), 1.8)  # what the camera frames in an empty scene


class Match:
    def __init__(
        self, base: ShowBase, world: World, daylight: Daylight, tags: Canvas, panels: Canvas
    ) -> None:
        self.world = world
        self.subject = subject = world.scene.player if world.scene else next(iter(world.fighters), None)
        self.camera = Camera(base.camera, subject.heading if subject else 0.0)
        self.player = None if subject is None or isinstance(world, Replay) else Player(subject, self.camera)
        self._daylight, self._tags, self._panels = daylight, tags, panels
        self._root = base.render.attach_new_node("match")
        self._scenery = Scenery(self._root, world, daylight)
        self._sketch = Sketch(self._root, "effects")
        self._display = attach(base, world, instanced=bool(world.scene and world.scene.instanced), sound=True)
        self._effects = Effects(self._display, self.camera, subject)
        self._hud = Hud()
        self._overlays: dict[str, Overlay] = {}
        self._crowded = len(world.fighters) > daylight.quality.shadow_casters
        daylight.cast_from(self._root if self._crowded else base.render)

    @property
    def playing(self) -> bool:
        return self.player is not None and self.player.in_control

    def draw(self, dt: float, shown: set[str]) -> None:
        """`dt` is in real seconds, and `shown` names the overlays."""
        centre = self._move_camera(dt)
        self._scenery.update(dt)
        seen = fighters_in_sight(self.world, centre, self.camera, self._tags)
        view = View(
            self.world, self._display.time, self.subject, seen, self._sketch, self._tags, self._panels
        )
        if self._crowded:
            draw_blob_shadows(self._sketch, self.world.simulation.bodies)
        for each in seen:
            draw_trail(view, each.fighter)
        if self.subject and self.playing:
            draw_aim(view, self.subject)
        self._effects.draw(view)
        self._draw_overlays(view, shown)
        self._hud.draw(view, self.playing)
        self._sketch.flush()
        self._tags.flush()

    def toggle_pause(self) -> None:
        self.world.paused = not self.world.paused

    def step(self) -> None:
        self.world.paused = True
        self._display.step_once()

    def slow_down(self) -> None:
        slower = (scale for scale in TIME_SCALES if scale < self.world.time_scale)
        self.world.time_scale = next(slower, TIME_SCALES[0])

    def toggle_doors(self) -> None:
        opening = not any(self.world.doors.values())
        for name in self.world.doors:
            self.world.set_door(name, opening)

    def spawn_enemy(self) -> None:
        if self.player:
            enemy = self.player.spawn_enemy()
            self._effects.ring(enemy.pos, team_color(self.world, enemy.team))

    def send_allies(self) -> None:
        if self.player and (spot := self.player.send_allies()) is not None:
            self._effects.ring(spot, team_color(self.world, self.player.fighter.team))

    def close(self) -> None:
        self.world.destroy()
        self._root.remove_node()

    def _move_camera(self, dt: float) -> p3d.LPoint3:
        fighter, mesh = self.subject, self.world.navmesh
        subject = Subject(fighter.node.get_pos(), fighter.height) if fighter else NOBODY
        if fighter and fighter.alive and not (self.playing or self.world.paused):
            subject = subject._replace(heading=fighter.heading)
        self.camera.follow(subject, mesh.sight if mesh else None, dt)
        ahead = self.camera.forward * self._daylight.quality.shadow_range / 4
        self._daylight.centre_on(subject.feet + p3d.LVector3(ahead.x, ahead.y, 0))
        return subject.feet

    def _draw_overlays(self, view: View, shown: set[str]) -> None:
        for name, kind in OVERLAYS.items():
            if name in shown:
                if name not in self._overlays:
                    self._overlays[name] = kind(self.world, self._root)
                self._overlays[name].draw(view)
            elif name in self._overlays:
                self._overlays.pop(name).close()
