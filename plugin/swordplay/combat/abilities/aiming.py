"""Where an ability goes, from its caster and what it is aimed at."""

import math
from typing import TypeAlias

from swordplay.combat.damage import targeting
from swordplay.combat.damage.areas import Area
from swordplay.combat.damage.targeting import MissCause
from swordplay.combat.participant import Participant
from swordplay.combat.projectiles import AIM_HEIGHT
from swordplay.combat.tuning.abilities import Ability
from swordplay.core.checks import Point

Target: TypeAlias = Participant | Point | None

MIDDLE = 0.5  # of a body's height
CLEARANCE = 0.05  # metres by which a blast stays off the surface that stopped it
_AREA_HEIGHT = 0.5  # metres above the ground from which an area spreads, so that a step hides nobody


def point_of(target: Participant | Point, up: float) -> Point:
    """`up` is a share of a fighter's height."""
    return target.combat.bodies.point(target.slot, up) if isinstance(target, Participant) else target


def heading_to(caster: Participant, target: Target) -> float:
    bodies = caster.combat.bodies
    x, y, _ = bodies.point(caster.slot)
    to_x, to_y, _ = point_of(target or caster, 0.0)
    if math.hypot(to_x - x, to_y - y) < 1e-6:
        return float(bodies.heading.item(caster.slot))
    return math.degrees(math.atan2(x - to_x, to_y - y))


def pitch_to(caster: Participant, ability: Ability, target: Target, head_start: float) -> float:
    """The low arc to the target, or the longest if none reaches. It begins `head_start` metres out."""
    bodies = caster.combat.bodies
    if target is None or target is caster:
        return float(bodies.pitch.item(caster.slot))
    (x, y, z), (to_x, to_y, to_z) = bodies.point(caster.slot, AIM_HEIGHT), point_of(target, MIDDLE)
    across, rise = math.hypot(to_x - x, to_y - y), to_z - z
    pitch = math.atan2(rise, across)
    for _ in range(2 if ability.gravity else 0):  # where the arc begins depends a little on the pitch
        ahead, up = across - head_start * math.cos(pitch), rise - head_start * math.sin(pitch)
        if ahead > 0:
            squared, gravity = ability.speed**2, ability.gravity
            spare = squared**2 - gravity * (gravity * ahead**2 + 2 * up * squared)
            pitch = math.atan2(squared - math.sqrt(spare), gravity * ahead) if spare >= 0 else math.pi / 4
    return math.degrees(pitch)


def area_of(caster: Participant, ability: Ability, target: Target) -> Area:
    """An area lies at its target, or as near to that as its range and the walls allow."""
    bodies, heading = caster.combat.bodies, heading_to(caster, target)
    if ability.delivery == "cone":
        return Area(bodies.point(caster.slot, targeting.CHEST), ability.radius, heading, ability.angle)
    start = _raised(bodies.point(caster.slot))
    if target is None or ability.delivery == "self":
        return Area(start, ability.radius, heading)
    end = _raised(point_of(target, 0.0))
    centre = along(start, end, min(ability.range, math.dist(start, end)))
    eyes = bodies.point(caster.slot, caster.combat.weapons.settings.eye_height)
    if (wall := caster.combat.collisions.first_wall(eyes, centre)) is not None:
        centre = along(eyes, centre, wall * math.dist(eyes, centre) - CLEARANCE)
    return Area(centre, ability.radius, heading)


def chosen(caster: Participant, ability: Ability, target: Target) -> Participant | MissCause:
    """Whom a `target` ability is for. With none named, it helps its caster or harms the nearest in front."""
    if isinstance(target, Participant):
        return target if target is caster else unreachable(caster, ability, target) or target
    if target is None:
        helps = caster.combat.weapons.helps(ability)
        return caster if helps else targeting.choose_victim(caster, ability.range)
    bodies = caster.combat.bodies
    near = [caster.others[slot] for slot in bodies.grid.near(target[0], target[1], bodies.largest_radius + 1)]
    nearest = min(near, key=lambda other: math.dist(point_of(other, MIDDLE), target), default=None)
    return targeting.NOBODY if nearest is None else chosen(caster, ability, nearest)


def unreachable(caster: Participant, ability: Ability, target: Participant) -> MissCause | None:
    if not target.alive:
        return MissCause("dead", target)
    if cause := targeting.out_of_reach(caster, target, ability.range):
        return cause
    return MissCause("behind-wall", target) if targeting.is_behind_wall(caster, target) else None


def along(start: Point, end: Point, distance: float) -> Point:
    """The point `distance` metres from `start`, on the way to `end`."""
    share = distance / (math.dist(start, end) or math.inf)
    x, y, z = (first + share * (last - first) for first, last in zip(start, end, strict=True))
    return x, y, z


def _raised(point: Point) -> Point:
    return point[0], point[1], point[2] + _AREA_HEIGHT
