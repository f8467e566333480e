"""One world on the screen, from its start until a restart."""

from collections import deque

import panda3d.core as p3d
from direct.showbase.ShowBase import ShowBase

from swordplay import kit
from swordplay.arena.level_model import LevelModel
from swordplay.arena.lighting import Lighting, draw_blob_shadows
from swordplay.arena.overlays import OVERLAYS
from swordplay.arena.overlays.overlay import LIFT, Overlay
from swordplay.arena.overlays.view import View
from swordplay.arena.sandbox import Sandbox
from swordplay.arena.scoreboard import Scoreboard
from swordplay.kit.drawing.canvas import WHITE, Canvas, Color, faded
from swordplay.kit.drawing.sketch import Sketch, circle
from swordplay.kit.on_screen import fighters_on_screen, nearest_fighters, team_color
from swordplay.kit.part import KitPart
from swordplay.panda.attach import attach
from swordplay.world.replay.playback import Replay
from swordplay.world.world import World

TIME_SCALES = (1.0, 0.25, 0.05)
RING_SECONDS = 0.9


class Match:
    """An empty scene has no player, and so no camera or controls. A replay has no sandbox."""

    def __init__(
        self, base: ShowBase, world: World, lighting: Lighting, tags: Canvas, panels: Canvas
    ) -> None:
        self.world = world
        self.player = player = world.scene.player if world.scene else next(iter(world.fighters), None)
        self.sandbox = Sandbox(player) if player and not isinstance(world, Replay) else None
        self._base, self._lighting, self._tags, self._panels = base, lighting, tags, panels
        self._root = base.render.attach_new_node("match")
        self._level = LevelModel(self._root, world, lighting)
        self._sketch = Sketch(self._root, "marks")
        self._rings: deque[tuple[float, p3d.LPoint3, Color]] = deque(maxlen=8)  # when, where and what colour
        self._scoreboard = Scoreboard(world, player)
        self._overlays: dict[str, Overlay] = {}
        self._crowded = len(world.fighters) > lighting.quality.shadow_casters
        lighting.cast_from(self._root if self._crowded else base.render)

        attach(base, world, instanced=bool(world.scene and world.scene.instanced), sound=True)
        self._parts: list[KitPart] = [
            part(world, player=player) for part in (kit.VisualEffects, kit.HealthBars, kit.DamageNumbers)
        ]
        self.camera = kit.ThirdPersonCamera(base, player) if player else None
        self.controls = kit.PlayerControls(base, player, bindings={"free-mouse": ()}) if player else None
        if player and self.camera and self.controls:
            self._parts += [self.camera, self.controls, kit.StatusPanel(player)]
            self.controls.enabled = self.sandbox is not None
        else:
            base.camera.set_pos_hpr((0, -14, 6), (0, -20, 0))

    @property
    def playing(self) -> bool:
        """Whether a person is playing, and not the AI or a replay."""
        return self.sandbox is not None and self.sandbox.player.ai is False

    def draw(self, dt: float, shown: set[str]) -> None:
        """`dt` is in real seconds, and `shown` names the overlays."""
        ahead = self._base.camera.get_quat().get_forward() * self._lighting.quality.shadow_range / 4
        centre = self.player.pos if self.player else p3d.LPoint3()
        self._lighting.centre_on(centre + p3d.LVector3(ahead.x, ahead.y, 0))
        self._level.update(dt)
        if self._crowded:
            draw_blob_shadows(self._sketch, self.world.simulation.bodies)
        self._draw_rings()
        self._draw_overlays(shown)
        self._scoreboard.draw(self._panels, self.playing)
        if self.playing:
            self._tags.box(self._tags.width / 2 - 2, self._tags.height / 2 - 2, 4, 4, faded(WHITE, 0.7))
        self._sketch.flush()
        self._tags.flush()

    def toggle_pause(self) -> None:
        self.world.paused = not self.world.paused

    def step(self) -> None:
        self.world.paused = True
        self.world.display.step_once()

    def slow_down(self) -> None:
        slower = (scale for scale in TIME_SCALES if scale < self.world.time_scale)
        self.world.time_scale = next(slower, TIME_SCALES[0])

    def toggle_overhead(self) -> None:
        if self.camera:
            self.camera.overhead = not self.camera.overhead

    def spawn_enemy(self) -> None:
        if self.sandbox:
            enemy = self.sandbox.spawn_enemy(self._base.camera.get_h())
            self._rings.append((self.world.time, enemy.pos, team_color(self.world, enemy.team)))

    def send_allies(self) -> None:
        if self.sandbox and (spot := self.sandbox.send_allies(self._base.camera)) is not None:
            self._rings.append((self.world.time, spot, team_color(self.world, self.sandbox.player.team)))

    def close(self) -> None:
        for part in self._parts:
            part.destroy()
        self.world.destroy()
        self._root.remove_node()

    def _draw_rings(self) -> None:
        """A ring spreads from where the allies were sent or an enemy appeared."""
        for time, point, color in self._rings:
            if 0 <= (progress := (self.world.time - time) / RING_SECONDS) < 1:
                inner, outer = (circle(point + LIFT, scale * (0.4 + progress**0.5)) for scale in (0.7, 1.0))
                self._sketch.ribbon(inner, outer, faded(color, 0), faded(color, 1 - progress))

    def _draw_overlays(self, shown: set[str]) -> None:
        for name in self._overlays.keys() - shown:
            self._overlays.pop(name).close()
        if not (wanted := [name for name in OVERLAYS if name in shown]):
            return
        nearest = nearest_fighters(self._base, self.world, self.player)
        on_screen = fighters_on_screen(self._base, self.world, nearest, self._tags)
        view = View(self.world, self.player, nearest, on_screen, self._sketch, self._tags, self._panels)
        for name in wanted:
            if name not in self._overlays:
                self._overlays[name] = OVERLAYS[name](self.world, self._root)
            self._overlays[name].draw(view)
