"""Trails, sparks, flashes and spells. They age by the world's time, and never change the fight."""

import math

import numpy as np

from swordplay.combat.damage.areas import Area
from swordplay.combat.events import Blast, Block, Damaged, Healed, Hit, Parry
from swordplay.core import checks
from swordplay.core.checks import Position
from swordplay.kit.camera import active_camera
from swordplay.kit.drawing.canvas import BLUE, GOLD
from swordplay.kit.drawing.sketch import Sketch, is_srgb
from swordplay.kit.effects.sparks import Sparks
from swordplay.kit.effects.spells import Spells
from swordplay.kit.effects.trails import draw_aim, draw_trail
from swordplay.kit.on_screen import camera_transform, nearest_fighters, within_range
from swordplay.kit.part import DRAWING_SORT, KitPart, base_of, checked_fighter
from swordplay.panda.styles import Style, ability_style, kind_style
from swordplay.render.shading import Graphics, shading_of
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

FLASH, FLASH_SECONDS = 0.2, 0.14
SPARKS = (1.0, 0.45, 0.08, 1.0)


class VisualEffects(KitPart):
    """Draws the trails of blades, the sparks and flashes of blows, and every ability and effect.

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
        self._spells = Spells(world, self._sketch)
        self._listen(Hit, self._hit)
        self._listen(Block, self._block)
        self._listen(Parry, self._parry)
        self._listen(Damaged, self._damaged)
        self._listen(Blast, self._blast)
        self._listen(Healed, self._healed)

    def burst(self, pos: Position, radius: float, kind: str = "fire") -> None:
        """Draw a blast of a kind of damage, such as a barrel that the game blows up. It hurts nobody."""
        area = Area(checks.point(pos, "pos"), checks.number(radius, "radius", 0, 1000))
        self._show_blast(self._world.time, area, kind_style(str(kind)))

    def _hit(self, hit: Hit) -> None:
        if self._is_near(hit.point):
            self._sparks.add(hit.time, hit.point, 8 + int(10 * hit.strength), SPARKS)
        if self._player in (hit.fighter, hit.victim):
            self._shake(0.25 + 0.6 * hit.strength)

    def _block(self, block: Block) -> None:
        if self._is_near(block.point):
            self._sparks.add(block.time, block.point, 14, BLUE)

    def _parry(self, parry: Parry) -> None:
        if self._is_near(parry.point):
            self._sparks.add(parry.time, parry.point, 50, GOLD)
            self._flashes[parry.fighter] = parry.time
        if self._player in (parry.fighter, parry.victim):
            self._shake(1.2)

    def _damaged(self, damaged: Damaged) -> None:
        if self._is_near(damaged.victim.pos):
            self._flashes[damaged.victim] = damaged.time

    def _blast(self, blast: Blast) -> None:
        area = Area(blast.point, blast.radius, blast.heading, blast.angle)
        self._show_blast(blast.time, area, ability_style(self._world.abilities.get(blast.name)))

    def _show_blast(self, time: float, area: Area, style: Style) -> None:
        if self._is_near(area.point):
            self._spells.blast(time, area, style)
        if self._player and area.angle >= 360 and math.dist(self._player.pos, area.point) < 2 * area.radius:
            self._shake(min(0.4 * area.radius, 1.6))

    def _healed(self, healed: Healed) -> None:
        if self._is_near(healed.fighter.pos):
            self._spells.heal(healed)

    def _is_near(self, point: Position) -> bool:
        centre, radius = within_range(self._base, self._player)
        return math.dist(centre, point) < radius

    def _shake(self, degrees: float) -> None:
        if camera := active_camera(self._base):
            camera.shake(degrees)

    def _restored(self) -> None:
        self._fade_flashes(np.inf)
        self._sparks.clear()
        self._spells.clear()

    def _update(self, dt: float) -> None:
        fighters = nearest_fighters(self._base, self._world, self._player)
        self._spells.draw(fighters, self._time, camera_transform(self._base))
        for fighter in fighters:
            draw_trail(self._sketch, fighter, self._world.time - self._time)
        if self._player and self._player.ai is False:
            draw_aim(self._sketch, self._player)
        self._fade_flashes(self._time)
        self._sparks.draw(self._sketch, self._time)
        shading = shading_of(self._base.render, Graphics(srgb=is_srgb(self._base.win)))
        self._sketch.flush(linear=shading.material_mode.linear)

    def _fade_flashes(self, now: float) -> None:
        for fighter, time in list(self._flashes.items()):
            left = min(1 - (now - time) / FLASH_SECONDS, 1.0)
            if not fighter.components.removed:
                self._world.display.figure(fighter).flash = FLASH * max(left, 0.0)
            if left <= 0:
                del self._flashes[fighter]
