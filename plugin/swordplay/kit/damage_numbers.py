"""Numbers and words that rise from each blow. They age by the world's time, so they pause with it."""

from collections import deque
from itertools import cycle
from typing import NamedTuple

import panda3d.core as p3d

from swordplay.combat.events import Block, Damaged, Healed, Hit, Miss, Parry
from swordplay.core.checks import Position
from swordplay.kit.drawing.canvas import BLUE, GOLD, GREEN, GREY, MEDIUM, RED, WHITE, Color, faded
from swordplay.kit.on_screen import camera_transform, drawn_point, within_range
from swordplay.kit.part import DRAWING_SORT, KitPart, base_of, checked_fighter
from swordplay.panda.styles import COLORS, kind_style
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

SECONDS = 0.9
MOST = 24  # at once
FULL_SIZE_WITHIN = 8.0  # metres of the camera; farther numbers are smaller
DRIFTS = ((-50, 65), (50, 65), (0, 115))  # taken in turn, so that blows close together stay legible
STRONG = 0.9  # the strength from which a blow's number is gold

_MISSES = {
    "out-of-reach": "{:.2f} m short",
    "outside-cone": "{:.0f}° wide",
    "aimed-high": "too high",
    "aimed-low": "too low",
    "behind-wall": "behind a wall",
    "dodged": "dodged",
}


class _Label(NamedTuple):
    time: float
    point: p3d.LPoint3
    text: str
    color: Color
    size: float
    drift: tuple[float, float]  # units of the canvas to the right and up, by its end


class DamageNumbers(KitPart):
    """Shows each loss or gain of health where it happens, and says when a blow is blocked or parried.

    The wounds of `player` are red, and its own misses say why they missed.
    """

    def __init__(self, world: World, *, player: Fighter | None = None) -> None:
        base = base_of(world)
        self._player = player and checked_fighter(player, world)
        super().__init__(base, world, DRAWING_SORT)
        self._canvas = self._new_canvas()
        self._labels: deque[_Label] = deque(maxlen=MOST)
        self._drifts = cycle(DRIFTS)
        self._staggered: set[Fighter] = set()  # by a parry; kept for a frame, since a riposte ends it
        self._last_hit: Hit | None = None
        self._listen(Hit, self._hit)
        self._listen(Damaged, self._damaged)
        self._listen(Healed, self._healed)
        self._listen(Parry, self._parry)
        self._listen(Block, self._block)
        self._listen(Miss, self._miss)

    def _hit(self, hit: Hit) -> None:
        """Keep where the hit landed, for the `damage` event that follows it with the amount."""
        self._last_hit = hit

    def _damaged(self, damaged: Damaged) -> None:
        victim, hit, self._last_hit = damaged.victim, self._last_hit, None
        if hit and (hit.victim, hit.time) != (victim, damaged.time):
            hit = None
        if victim is self._player:
            color = RED
        elif (style := kind_style(damaged.damage_kind)) != "physical":
            color = COLORS[style]
        else:
            color = GOLD if hit and hit.strength >= STRONG else WHITE
        text = _formatted(damaged.amount)
        if hit and victim in self._staggered and hit.fighter.weapon.riposte > 1:
            text += " riposte!"
        point = hit.point if hit else drawn_point(victim, 0.7)
        self._add(damaged.time, point, text, color, 18 + 5 * min(damaged.amount, 50) ** 0.5)

    def _healed(self, healed: Healed) -> None:
        self._add(healed.time, drawn_point(healed.fighter, 0.7), f"+{_formatted(healed.amount)}", GREEN, 28)

    def _parry(self, parry: Parry) -> None:
        self._add(parry.time, parry.point, "parried!", GOLD, 34)
        self._staggered.add(parry.fighter)

    def _block(self, block: Block) -> None:
        self._add(block.time, block.point, "blocked", BLUE)

    def _miss(self, miss: Miss) -> None:
        mine = miss.fighter is self._player or (miss.target is self._player and miss.reason == "dodged")
        if mine and miss.target is not None and miss.reason in _MISSES:
            self._add(miss.time, drawn_point(miss.target, 0.7), _MISSES[miss.reason].format(miss.by), GREY)

    def _add(self, time: float, point: Position, text: str, color: Color, size: float = MEDIUM) -> None:
        (centre, radius), place = within_range(self._base, self._player), p3d.LPoint3(*point)
        if (place - centre).length() < radius:
            self._labels.append(_Label(time, place, text, color, size, next(self._drifts)))

    def _restored(self) -> None:
        self._labels.clear()

    def _update(self, dt: float) -> None:
        self._staggered = {fighter for fighter in self._staggered if fighter.staggered}
        eye = camera_transform(self._base).get_pos()
        for label in self._labels:
            if (age := max(self._time - label.time, 0.0)) < SECONDS:
                self._draw(label, age / SECONDS, (label.point - eye).length())
        self._canvas.flush()

    def _draw(self, label: _Label, progress: float, distance: float) -> None:
        if spot := self._canvas.project(label.point):
            scale = min(max(FULL_SIZE_WITHIN / distance, 0.6), 1.0)
            rise = scale * (1 - (1 - progress) ** 3)
            size = scale * label.size * (1 + 0.5 * max(0.0, 1 - 7 * progress))  # largest as it appears
            color = faded(label.color, min(1.0, 3 * (1 - progress)))
            x, y = spot[0] + label.drift[0] * rise, spot[1] - 20 - label.drift[1] * rise
            self._canvas.text(label.text, x, y, color, size=size, align="centre")


def _formatted(amount: float) -> str:
    return f"{amount:.0f}" if amount >= 1 else f"{amount:.1g}"
