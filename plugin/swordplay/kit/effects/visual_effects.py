"""What makes a blow felt. It all ages by the world's time, and none of it touches the fight."""

import numpy as np

from swordplay.combat.events import Block, Hit
from swordplay.core.checks import Point
from swordplay.kit.camera import active_camera
from swordplay.kit.drawing.canvas import BLUE
from swordplay.kit.drawing.sketch import Sketch
from swordplay.kit.effects.sparks import Sparks
from swordplay.kit.effects.trails import draw_aim, draw_trail
from swordplay.kit.on_screen import nearest_fighters, within_range
from swordplay.kit.part import DRAWING_SORT, KitPart, base_of, checked_fighter
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

FLASH, FLASH_SECONDS = 0.2, 0.14
SPARKS = (1.0, 0.45, 0.08, 1.0)


class VisualEffects(KitPart):
    """Draws the trails of blades, and the sparks and flashes of blows.

    `player` also sees where its shot will fly, and its blows and wounds shake its `ThirdPersonCamera`.
    """

    def __init__(self, world: World, *, player: Fighter | None = None) -> None:
        base = base_of(world)
        self._player = player and checked_fighter(player, world)
        super().__init__(base, world, DRAWING_SORT)
        self._sketch = Sketch(base.render, "visual effects")
        self._undo.callback(self._sketch.node.remove_node)
        self._flashes: dict[Fighter, float] = {}  # when each was hit
        self._undo.callback(self._fade_flashes, np.inf)
        self._sparks = Sparks(np.random.default_rng(0))
        self._listen(Hit, self._hit)
        self._listen(Block, self._block)

    def _hit(self, hit: Hit) -> None:
        if self._is_near(hit.point):
            self._flashes[hit.victim] = hit.time
            self._sparks.add(hit.time, hit.point, 8 + int(10 * hit.strength), SPARKS)
        if self._player in (hit.fighter, hit.victim):
            self._shake(0.25 + 0.6 * hit.strength)

    def _block(self, block: Block) -> None:
        if self._is_near(block.point):
            self._sparks.add(block.time, block.point, 14, BLUE)

    def _is_near(self, point: Point) -> bool:
        centre, radius = within_range(self._base, self._player)
        return bool((centre - point).length() < radius)

    def _shake(self, degrees: float) -> None:
        if camera := active_camera(self._base):
            camera.shake(degrees)

    def _restored(self) -> None:
        self._fade_flashes(np.inf)
        self._sparks = Sparks(np.random.default_rng(0))

    def _update(self, dt: float) -> None:
        for fighter in nearest_fighters(self._base, self._world, self._player):
            draw_trail(self._sketch, fighter, self._world.time - self._time)
        if self._player and self._player.ai is False:
            draw_aim(self._sketch, self._player)
        self._fade_flashes(self._time)
        self._sparks.draw(self._sketch, self._time)
        self._sketch.flush()

    def _fade_flashes(self, now: float) -> None:
        for fighter, time in list(self._flashes.items()):
            left = min(1 - (now - time) / FLASH_SECONDS, 1.0)
            if not fighter.components.removed:
                self._world.display.figure(fighter).flash = FLASH * max(left, 0.0)
            if left <= 0:
                del self._flashes[fighter]
