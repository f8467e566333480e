"""The streak behind a swinging blade, and the arc that a shot will take.

A trail is sampled from the clip and not from past frames, so it is as round at 20 frames a second as at 200.
"""

import math

import numpy as np

from swordplay.combat.tuning.settings import between
from swordplay.core.arrays import Doubles, Doubles3
from swordplay.core.units import GRAVITY
from swordplay.kit.drawing.canvas import GOLD, WHITE
from swordplay.kit.drawing.sketch import Sketch, circle
from swordplay.kit.on_screen import drawn_point
from swordplay.world.fighter.fighter import Fighter

TRAIL_SECONDS = 0.13
TRAIL_SAMPLES = 14
SLOWEST, FASTEST = 3.0, 9.0  # m/s of the tip, over which a trail appears
COLOR = (0.95, 0.98, 1.0, 1.0)
OPACITY = (0.55, 1.0)  # at strength 0 and 1
HILT = 0.3  # of the blade, which leaves no trail
FLIGHT_SECONDS, FLIGHT_SAMPLES = 2.0, 41


def draw_trail(sketch: Sketch, fighter: Fighter, ago: float) -> None:
    """`ago` is how far what is drawn lags behind the latest tick, in seconds."""
    attack = fighter.components.combatant.controller.attack
    if attack is None or (times := recent_clip_times(fighter, ago)) is None:
        return
    blades = in_world(fighter, attack.move.blade.segments(times))
    bases, tips = blades[:, 0], blades[:, 1]
    speeds = np.linalg.norm(np.gradient(tips, axis=0), axis=1) * TRAIL_SAMPLES / TRAIL_SECONDS
    fading = np.linspace(0, 1, TRAIL_SAMPLES) * np.clip((speeds - SLOWEST) / (FASTEST - SLOWEST), 0, 1)
    outer = np.tile(COLOR, (TRAIL_SAMPLES, 1))
    outer[:, 3] = fading * between(OPACITY, attack.strength or 0.0)
    sketch.ribbon(bases + (tips - bases) * HILT, tips, outer * (0.7, 0.85, 1, 0.1), outer)


def recent_clip_times(fighter: Fighter, ago: float) -> Doubles | None:
    """The clip's times over the last moments of a weapon's swing, oldest first, up to `ago` seconds back."""
    controller = fighter.components.combatant.controller
    attack, playhead = controller.attack, controller.playhead
    if attack is None or attack.strength is None or playhead.section is None:
        return None
    timeline, start = attack.move.timeline, playhead.section.start
    if attack.move.delivery in ("shot", "use", "ability") or timeline.automatic:
        return None
    times: Doubles = playhead.time - playhead.rate * (ago + np.linspace(TRAIL_SECONDS, 0, TRAIL_SAMPLES))
    released = timeline.release_start(attack.charge)
    if controller.state == "release":
        return np.maximum(times, released)
    if times[0] > start + TRAIL_SECONDS * playhead.rate:
        return None
    # A follow-through may lie anywhere in the clip, so what came before it is the end of the release.
    return np.where(times >= start, times, np.maximum(times - start + timeline.release.stop, released))


def in_world(fighter: Fighter, points: Doubles3) -> Doubles3:
    """Points of body space, placed as the fighter is drawn."""
    matrix = np.array(fighter.node.get_mat(), np.float64)
    return np.asarray(points @ matrix[:3, :3] + matrix[3, :3])


def draw_aim(sketch: Sketch, fighter: Fighter) -> None:
    """Where a shot would fly if it were released now."""
    if not (fighter.weapon.ranged and fighter.attack_state == "wind-up"):
        return
    speed = fighter.components.combatant.projectile_speed(max(fighter.charge, 0.0))
    heading, pitch = math.radians(fighter.heading), math.radians(fighter.pitch)
    aim = np.array(
        [-math.sin(heading) * math.cos(pitch), math.cos(heading) * math.cos(pitch), math.sin(pitch)]
    )
    seconds = np.linspace(0, FLIGHT_SECONDS, FLIGHT_SAMPLES)[:, None]
    start = drawn_point(fighter, 0.75)
    flight = np.array(start) + aim * speed * seconds - np.array([0, 0, GRAVITY / 2]) * seconds**2
    mesh = fighter.world.navmesh
    for index in range(1, FLIGHT_SAMPLES):
        before, after = flight[index - 1], flight[index]
        level = before[2] / (before[2] - after[2]) if after[2] < 0 <= before[2] else None
        if (share := mesh.sight.cast(before, after) if mesh else level) is not None:
            flight = np.vstack([flight[:index], before + (after - before) * share])
            break
    sketch.path(flight, (*WHITE[:3], 0.55))
    sketch.path(circle(flight[-1] + (0, 0, 0.05), 0.3, sides=12), GOLD)
