"""The player's own health, weapon and charge."""

import math

from swordplay.kit.drawing.canvas import DARK, GOLD, GREEN, GREY, MEDIUM, PANEL, RED, WHITE, Canvas, faded
from swordplay.kit.health_bars import DrainingBars, health_share
from swordplay.kit.part import DRAWING_SORT, KitPart, base_of, checked_fighter
from swordplay.world.fighter.fighter import Fighter

MARGIN, PADDING, WIDTH = 16, 14, 290
LOW_HEALTH = 0.3


class StatusPanel(KitPart):
    """Shows one fighter's weapon and health in the top left corner, and a meter while it winds up."""

    def __init__(self, fighter: Fighter) -> None:
        world = checked_fighter(fighter).world
        super().__init__(base_of(world), world, DRAWING_SORT)
        self._fighter = fighter
        self._canvas = self._new_canvas(layer=1)
        self._bars = DrainingBars(self._canvas)

    def _update(self, dt: float) -> None:
        if not self._fighter.components.removed:
            self._bars.advance(self._time, [self._fighter])
            self._draw_health()
            _draw_charge(self._canvas, self._fighter)
        self._canvas.flush()

    def _draw_health(self) -> None:
        canvas, fighter, x, y = self._canvas, self._fighter, MARGIN + PADDING, MARGIN
        canvas.box(MARGIN, y, WIDTH + 2 * PADDING, 72, PANEL)
        canvas.text(title(fighter.weapon.name), x, y + 29, size=MEDIUM)
        if fighter.weapon.ranged and fighter.ammunition is not None:
            canvas.text(f"{fighter.ammunition} left", x + WIDTH, y + 28, GREY, align="right")
        color = GREEN if health_share(fighter) > LOW_HEALTH else RED
        self._bars.draw(fighter, (x, y + 43, WIDTH - 40, 14), color)
        canvas.text(str(math.ceil(fighter.health)), x + WIDTH, y + 56, color, size=MEDIUM, align="right")


def title(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _draw_charge(canvas: Canvas, fighter: Fighter) -> None:
    """The marks are where the follow-through grows."""
    attack = fighter.components.combatant.controller.attack
    if attack is None or fighter.charge < 0:
        return
    width = 200
    x, y = (canvas.width - width + 54) / 2, canvas.height - 96
    color = GOLD if fighter.charge >= 1 else WHITE
    canvas.box(x - 62, y - 7, width + 70, 24, DARK)
    canvas.text(attack.move.type, x - 54, y + 10, color)
    canvas.bar(x, y, width, 10, fighter.charge, faded(color, 1.0 if fighter.strength is None else 0.6))
    for threshold in fighter.world.simulation.combat.settings.follow_sizes:
        canvas.box(x + width * threshold - 1, y, 2, 10, DARK)
