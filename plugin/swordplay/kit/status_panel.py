"""The player's own health, resources, abilities, effects and charge."""

import math

from swordplay.kit.drawing.canvas import (
    BLUE,
    DARK,
    GOLD,
    GREEN,
    GREY,
    MEDIUM,
    PANEL,
    RED,
    WHITE,
    Canvas,
    faded,
)
from swordplay.kit.health_bars import DrainingBars, health_share
from swordplay.kit.part import DRAWING_SORT, KitPart, base_of, checked_fighter
from swordplay.panda.styles import COLORS, ability_style, effect_style
from swordplay.world.fighter.fighter import Fighter

MARGIN, PADDING, WIDTH = 16, 14, 290
LOW_HEALTH = 0.3
ROW, ABILITY_WIDTH = 24, 204
RESOURCE_COLORS = {"stamina": GOLD}  # any other is blue


class StatusPanel(KitPart):
    """Shows a fighter's weapon, health, resources, abilities and effects down the left of the screen.

    Each ability has its number, cost and cooldown. A meter appears while the fighter winds up.
    """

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
            top = MARGIN + 68.0
            for draw in (_draw_resources, _draw_abilities, _draw_effects):
                top = draw(self._canvas, self._fighter, top) + 4
            _draw_charge(self._canvas, self._fighter)
        self._canvas.flush()

    def _draw_health(self) -> None:
        canvas, fighter, x, y = self._canvas, self._fighter, MARGIN + PADDING, MARGIN
        canvas.box(MARGIN, y, WIDTH + 2 * PADDING, 68, PANEL)
        canvas.text(title(fighter.weapon.name), x, y + 29, size=MEDIUM)
        if fighter.weapon.ranged and fighter.ammunition is not None:
            canvas.text(f"{fighter.ammunition} left", x + WIDTH, y + 28, GREY, align="right")
        color = GREEN if health_share(fighter) > LOW_HEALTH else RED
        self._bars.draw(fighter, (x, y + 43, WIDTH - 40, 14), color)
        canvas.text(str(math.ceil(fighter.health)), x + WIDTH, y + 56, color, size=MEDIUM, align="right")


def title(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _draw_resources(canvas: Canvas, fighter: Fighter, top: float) -> float:
    """Returns the bottom of what it drew, as `_draw_abilities` and `_draw_effects` do."""
    x = MARGIN + PADDING
    for name, amount in fighter.resources.items():
        color, share = RESOURCE_COLORS.get(name, BLUE), amount / (fighter.resource_maximum(name) or 1)
        canvas.box(MARGIN, top, WIDTH + 2 * PADDING, ROW - 4, PANEL)
        canvas.text(title(name), x, top + 11, GREY)
        canvas.bar(x + 62, top + 2, WIDTH - 102, 8, share, color)
        canvas.text(str(math.floor(amount)), x + WIDTH, top + 11, color, align="right")
        top += ROW - 4
    return top


def _draw_abilities(canvas: Canvas, fighter: Fighter, top: float) -> float:
    for number, name in enumerate(fighter.abilities, 1):
        if (ability := fighter.world.abilities.get(name)) is None:
            continue
        wait, color = fighter.cooldown(name), COLORS[ability_style(ability)]
        cost = {resource: price for resource, price in ability.cost.items() if resource in fighter.resources}
        affordable = all(fighter.resources[resource] >= price for resource, price in cost.items())
        prices = " ".join(f"{price:g} {resource}" for resource, price in cost.items())
        note = f"{wait:.1f} s" if wait else prices
        canvas.box(MARGIN, top, ABILITY_WIDTH, ROW - 2, PANEL)
        canvas.box(
            MARGIN, top, ABILITY_WIDTH * min(wait / (ability.cooldown or 1), 1), ROW - 2, faded(color, 0.3)
        )
        canvas.box(MARGIN, top, 3, ROW - 2, faded(color, 1.0 if affordable and not wait else 0.25))
        canvas.text(str(number), MARGIN + 10, top + 16, GOLD)
        canvas.text(
            title(name), MARGIN + 25, top + 16, WHITE if affordable and not wait else faded(GREY, 0.6)
        )
        canvas.text(note, MARGIN + ABILITY_WIDTH - 8, top + 16, GREY if affordable else RED, align="right")
        top += ROW
    return top


def _draw_effects(canvas: Canvas, fighter: Fighter, top: float) -> float:
    for name, seconds in fighter.effects.items():
        color = COLORS[effect_style(fighter.world.effects.get(name))]
        width, _ = canvas.text(f"{title(name)}  {math.ceil(seconds)} s", MARGIN + 10, top + 16, color)
        canvas.box(MARGIN, top, width + 20, ROW - 2, DARK)
        top += ROW
    return top


def _draw_charge(canvas: Canvas, fighter: Fighter) -> None:
    """The wind-up meter, with a mark at each strength from which the follow-through is larger."""
    attack = fighter.components.combatant.controller.attack
    if attack is None or fighter.charge < 0 or (fighter.casting and attack.wanted_charge is not None):
        return
    width = 200
    x, y = (canvas.width - width + 54) / 2, canvas.height - 96
    color = GOLD if fighter.charge >= 1 else WHITE
    canvas.box(x - 62, y - 7, width + 70, 24, DARK)
    canvas.text("cast" if fighter.casting else attack.move.type, x - 54, y + 10, color)
    canvas.bar(x, y, width, 10, fighter.charge, faded(color, 1.0 if fighter.strength is None else 0.6))
    for threshold in fighter.world.simulation.combat.settings.follow_sizes:
        canvas.box(x + width * threshold - 1, y, 2, 10, DARK)
