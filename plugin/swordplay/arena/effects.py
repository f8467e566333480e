"""What makes a blow felt: flashes, sparks, damage numbers and a jolt of the camera.

They age by the world's time, so they pause and slow with it. None of them touches the fight.
"""

from collections import deque
from itertools import cycle
from typing import NamedTuple

import numpy as np
import panda3d.core as p3d

from swordplay.arena.camera import Camera
from swordplay.arena.canvas import BLUE, GOLD, GREY, MEDIUM, RED, WHITE, Color, faded
from swordplay.arena.sketch import circle
from swordplay.arena.sparks import Sparks
from swordplay.arena.view import View
from swordplay.combat.events import Block, Hit, Miss
from swordplay.core.checks import Point
from swordplay.panda.display import Display
from swordplay.world.fighter.fighter import Fighter

FLASH_SECONDS, NUMBER_SECONDS, RING_SECONDS = 0.14, 0.9, 0.9
FLASH = 0.2
SPARKS = (1.0, 0.45, 0.08, 1.0)
FULL_SIZE_WITHIN = 8.0  # metres of the camera; farther numbers are smaller
RANGE = 20.0  # metres from the followed fighter
MOST = 24  # of each effect at once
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


class _Number(NamedTuple):
    time: float
    point: p3d.LPoint3
    text: str
    color: Color
    size: float
    drift: tuple[float, float]  # units of the canvas to the right and up, by its end


class Effects:
    def __init__(self, display: Display, camera: Camera, subject: Fighter | None) -> None:
        self._display, self._camera, self._subject = display, camera, subject
        self._drifts = cycle(DRIFTS)
        self._flashes: dict[Fighter, float] = {}  # when each was hit
        self._numbers: deque[_Number] = deque(maxlen=MOST)
        self._sparks = Sparks(np.random.default_rng(0))
        self._rings: deque[tuple[float, p3d.LPoint3, Color]] = deque(maxlen=MOST)
        display.world.on(Hit, self._hit)
        display.world.on(Block, self._block)
        display.world.on(Miss, self._miss)

    def ring(self, point: p3d.LPoint3, color: Color) -> None:
        """Draw the eye to a place on the ground."""
        self._rings.append((self._display.time, point + p3d.LVector3(0, 0, 0.06), color))

    def draw(self, view: View) -> None:
        self._draw_flashes(view)
        self._sparks.draw(view.sketch, view.time)
        for number in self._numbers:
            if (age := max(view.time - number.time, 0.0)) < NUMBER_SECONDS:
                _draw_number(view, number, age / NUMBER_SECONDS, self._camera.position)
        for time, point, color in self._rings:
            if (share := (view.time - time) / RING_SECONDS) < 1:
                inner, outer = (circle(point, scale * (0.4 + share**0.5)) for scale in (0.7, 1.0))
                view.sketch.ribbon(inner, outer, faded(color, 0), faded(color, 1 - share))

    def _hit(self, hit: Hit) -> None:
        if not self._is_near(hit.point):
            return
        self._flashes[hit.victim] = hit.time
        color = RED if hit.victim is self._subject else GOLD if hit.strength >= STRONG else WHITE
        self._say(hit.time, hit.point, f"{hit.damage:.0f}", color, 26 + min(hit.damage, 40) * 0.6)
        self._sparks.add(hit.time, hit.point, 8 + int(10 * hit.strength), SPARKS)
        if self._subject in (hit.fighter, hit.victim):
            self._camera.jolt(0.25 + 0.6 * hit.strength)

    def _block(self, block: Block) -> None:
        if self._is_near(block.point):
            self._say(block.time, block.point, "blocked", BLUE, MEDIUM)
            self._sparks.add(block.time, block.point, 14, BLUE)

    def _miss(self, miss: Miss) -> None:
        """Say why, for the player's own fights only."""
        mine = miss.fighter is self._subject or (miss.target is self._subject and miss.reason == "dodged")
        if mine and miss.target is not None and miss.reason in _MISSES:
            x, y, z = miss.target.pos
            self._say(
                miss.time,
                (x, y, z + 0.7 * miss.target.height),
                _MISSES[miss.reason].format(miss.by),
                GREY,
                MEDIUM,
            )

    def _is_near(self, point: Point) -> bool:
        centre = self._subject.pos if self._subject else self._camera.position
        return bool((centre - point).length() < RANGE)

    def _say(self, time: float, point: Point, text: str, color: Color, size: float) -> None:
        self._numbers.append(_Number(time, p3d.LPoint3(*point), text, color, size, next(self._drifts)))

    def _draw_flashes(self, view: View) -> None:
        for fighter, time in list(self._flashes.items()):
            left = min(1 - (view.time - time) / FLASH_SECONDS, 1.0)
            if not fighter.components.removed:
                self._display.figure(fighter).flash = FLASH * max(left, 0.0)
            if left <= 0:
                del self._flashes[fighter]


def _draw_number(view: View, number: _Number, share: float, eye: p3d.LPoint3) -> None:
    if spot := view.tags.project(number.point):
        scale = min(max(FULL_SIZE_WITHIN / (number.point - eye).length(), 0.6), 1.0)
        rise = scale * (1 - (1 - share) ** 3)
        size = scale * number.size * (1 + 0.5 * max(0.0, 1 - 7 * share))  # it pops
        color = faded(number.color, min(1.0, 3 * (1 - share)))
        x, y = spot[0] + number.drift[0] * rise, spot[1] - 20 - number.drift[1] * rise
        view.tags.text(number.text, x, y, color, size=size, align="centre")
