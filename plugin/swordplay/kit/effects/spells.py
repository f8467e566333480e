"""What abilities and effects look like: the warning, the flight, the blast and what lingers."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np
import panda3d.core as p3d

from swordplay.combat.abilities.use import AbilityUse
from swordplay.combat.damage.areas import Area
from swordplay.combat.events import Healed
from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Position
from swordplay.kit.drawing.canvas import RED, WHITE, Color, faded
from swordplay.kit.drawing.sketch import Sketch, arc, circle
from swordplay.kit.effects.particles import DRAG, Particle, Particles
from swordplay.kit.on_screen import drawn_point
from swordplay.panda.styles import COLORS, Style, ability_style, effect_style
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

PARTICLES: dict[Style, Particle] = {
    "fire": Particle((1, 0.85, 0.25, 1), (0.85, 0.1, 0, 0.35), 0.17, 0.04, 0.5, rise=1.3),
    "frost": Particle((0.95, 1, 1, 1), faded(COLORS["frost"], 0.4), 0.13, 0.03, 0.7, rise=-0.4),
    "poison": Particle(COLORS["poison"], (0.2, 0.5, 0.1, 0.1), 0.06, 0.15, 0.9, rise=0.6),
    "healing": Particle((0.9, 1, 0.8, 1), faded(COLORS["healing"], 0.6), 0.09, 0.02, 0.9, rise=1.2),
    "physical": Particle((0.4, 0.3, 0.22, 1), (0.62, 0.55, 0.46, 0), 0.09, 0.24, 0.9, rise=0.5),
    "magic": Particle((1, 0.9, 1, 1), faded(COLORS["magic"], 0.5), 0.12, 0.02, 0.6, rise=0.3),
    "stun": Particle(COLORS["stun"], (1, 0.5, 0, 0.6), 0.085, 0.02, 0.12),
}
EFFECT_RATE, CASTING_RATE, TRAIL_RATE = 36.0, 45.0, 90.0  # particles a second
WAVE_SECONDS = 0.4
MOST_TRAILS = 24
LIFT = 0.06  # metres above the ground, for what is drawn on it


class Spells:
    def __init__(self, world: World, sketch: Sketch) -> None:
        self._world, self._sketch = world, sketch
        self._rng = np.random.default_rng(0)
        self._particles = Particles(self._rng)
        self._waves: deque[tuple[float, Area, Color]] = deque(maxlen=12)  # along the ground, from each blast
        self._time = self._elapsed = 0.0

    def blast(self, time: float, area: Area, style: Style) -> None:
        """Throw particles that come to rest at the area's edge, and start a wave along the ground."""
        radius = max(area.radius, 0.6)
        count = min(int(24 * radius), 140)
        headings = np.radians(area.heading + self._rng.uniform(-0.5, 0.5, count) * area.angle)
        rise = self._rng.normal(0, 0.08 if radius > 2.5 else 0.4, count)
        directions = np.column_stack([-np.sin(headings), np.cos(headings), rise])
        speeds = 1.2 * DRAG * radius * self._rng.uniform(0.05, 1, (count, 1)) ** 0.6
        self._particles.add(time, PARTICLES[style], area.point, directions * speeds, 1 + 0.4 * min(radius, 3))
        if area.radius and (ground := self._ground_under(area.point)) is not None:
            self._waves.append((time, area._replace(point=(ground.x, ground.y, ground.z)), COLORS[style]))

    def heal(self, healed: Healed) -> None:
        count = int(min(2 * healed.amount, 60))
        self._particles.add(
            healed.time,
            PARTICLES["healing"],
            self._around(healed.fighter, count),
            self._random_vectors(count, 0.7),
        )

    def clear(self) -> None:
        self._particles.clear()
        self._waves.clear()

    def draw(self, fighters: Iterable[Fighter], time: float, camera: p3d.TransformState) -> None:
        self._elapsed, self._time = min(max(time - self._time, 0.0), 0.1), time
        for fighter in fighters:
            use = fighter.components.combatant.controller.attack
            if isinstance(use, AbilityUse) and not use.has_struck:
                self._draw_casting(fighter, use)
            for name in fighter.effects:
                self._draw_effect(fighter, effect_style(self._world.effects.get(name)))
            if fighter.staggered:
                self._draw_stars(fighter)
        self._draw_trails(camera.get_pos())
        for began, area, color in self._waves:
            if 0 <= (progress := (time - began) / WAVE_SECONDS) < 1:
                outer, inner = (
                    _sector(area.point, area.radius * share, area.heading, area.angle)
                    for share in (progress**0.4, 0.8 * progress)
                )
                self._sketch.ribbon(inner, outer, faded(color, 0), faded(color, 1 - progress))
        self._particles.draw(self._sketch, time, camera.get_quat())

    def _draw_casting(self, fighter: Fighter, use: AbilityUse) -> None:
        """The ground that it will cover fills up until it takes effect, so there is time to get out."""
        style = ability_style(use.ability)
        if style != "physical" and (count := self._particles_due(CASTING_RATE)):
            offsets = self._random_vectors(count, 0.25)
            hand = np.array(self._hand(fighter))
            self._particles.add(self._time, PARTICLES[style], hand + offsets, -DRAG * offsets, 0.7)
        if (area := use.area()) and (ground := self._ground_under(area.point)) is not None:
            color = RED if style == "physical" else COLORS[style]
            playhead = fighter.components.combatant.controller.playhead
            progress = playhead.time / (use.timeline.release.stop or 1)
            centre, filled, edge = (
                _sector(ground, area.radius * share, area.heading, area.angle)
                for share in (0, min(progress, 1), 1)
            )
            self._sketch.ribbon(centre, filled, faded(color, 0.1), faded(color, 0.45))
            self._sketch.path(edge if area.angle >= 360 else np.vstack([centre[0], edge, centre[0]]), color)

    def _draw_effect(self, fighter: Fighter, style: Style) -> None:
        if style == "stun":
            self._draw_stars(fighter)
        elif count := self._particles_due(EFFECT_RATE):
            self._particles.add(
                self._time, PARTICLES[style], self._around(fighter, count), self._random_vectors(count, 0.2)
            )
        if style == "frost":
            feet = drawn_point(fighter) + p3d.LVector3(0, 0, LIFT)
            inner, outer = (circle(feet, share * fighter.radius, sides=6) for share in (0.6, 2))
            self._sketch.ribbon(inner, outer, faded(WHITE, 0.7), faded(COLORS[style], 0.35))

    def _draw_stars(self, fighter: Fighter) -> None:
        turned, top = 400 * self._time, drawn_point(fighter, 1.0)
        stars = arc(top, 0.9 * fighter.radius, turned, turned + 240, sides=2)
        if self._elapsed:
            self._particles.add(self._time, PARTICLES["stun"], stars, np.zeros((3, 3)))

    def _draw_trails(self, eye: p3d.LPoint3) -> None:
        flying = self._world.simulation.combat.projectiles.without_models()
        nearest = sorted(flying, key=lambda each: math.dist(each[1], eye))[:MOST_TRAILS]
        for ability, position, velocity in nearest:
            if count := self._particles_due(TRAIL_RATE):
                ago = self._world.time - self._time + self._rng.uniform(0, self._elapsed, (count, 1))
                origins = position - ago * np.array(velocity)
                self._particles.add(
                    self._time,
                    PARTICLES[ability_style(ability)],
                    origins,
                    self._random_vectors(count, 0.5),
                    1.3,
                )

    def _hand(self, fighter: Fighter) -> p3d.LPoint3:
        """Roughly where the casting hand is. It suits any body, and needs no pose."""
        forward = fighter.node.get_quat().get_forward()
        return drawn_point(fighter, 0.72) + forward * 1.3 * fighter.radius

    def _ground_under(self, point: Position) -> p3d.LPoint3 | None:
        (x, y, z), mesh, depth = point, self._world.navmesh, 3.0
        share = mesh.sight.cast((x, y, z), (x, y, z - depth)) if mesh else z / depth
        return None if share is None or share > 1 else p3d.LPoint3(x, y, z - share * depth + LIFT)

    def _around(self, fighter: Fighter, count: int) -> Doubles2:
        """Points on the sides of a body."""
        angles, heights = self._rng.uniform(0, math.tau, count), self._rng.uniform(0.1, 0.85, count)
        radius = 0.8 * fighter.radius
        offsets = np.column_stack(
            [radius * np.cos(angles), radius * np.sin(angles), fighter.height * heights]
        )
        return np.asarray(offsets + np.array(drawn_point(fighter)))

    def _random_vectors(self, count: int, spread: float) -> Doubles2:
        return self._rng.normal(0, spread, (count, 3))

    def _particles_due(self, rate: float) -> int:
        return int(self._rng.poisson(rate * self._elapsed))


def _sector(centre: Position, radius: float, heading: float, angle: float) -> Doubles2:
    return arc(centre, radius, heading - angle / 2, heading + angle / 2, sides=32)
