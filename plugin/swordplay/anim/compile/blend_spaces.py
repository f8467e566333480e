"""Lays out a blend space for one character: where its clips stand, and how their phases line up."""

import math
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.clip_binding import ClipBinding, Section
from swordplay.anim.compile.expressions import ValueBuilder
from swordplay.anim.compile.tables import BlendPoint, Direction
from swordplay.anim.graph.blocks import Space, choices
from swordplay.anim.graph.declarations import Place
from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.core.arrays import Floats2
from swordplay.formats.model import Clip

_SLOWEST_STRIDE = 0.1  # m/s; a measure below this is noise
_SWIVEL_RATE = 400.0  # degrees a second
_FOOT_HEIGHT = 0.15  # of the body's
_PHASES = 32  # at which two gaits are compared


@dataclass(frozen=True)
class Member:
    clip: Clip
    loop: Section
    x: float
    y: float
    stride: tuple[float, float]  # m/s right and forward that it really walks
    stand_in: bool  # for a clip that the character lacks
    backwards: bool = False
    shift: float = 0.0  # of its phase

    @property
    def speed(self) -> float:
        return math.hypot(self.x, self.y)

    @property
    def bearing(self) -> float:
        """Radians counter-clockwise from straight ahead."""
        return round(math.atan2(-self.x, self.y), 3) % round(math.tau, 3) if self.speed else 0.0


class SpaceValues(NamedTuple):
    weights: list[int]
    rate: int
    swivel: int | None


def members_of(space: Space, place: Place, rig: Rig, binding: ClipBinding) -> list[Member]:
    members = []
    for index, point in enumerate(space.space):
        where = place.at("space", index, "clip")
        if clip := binding.find(point.clip, where):
            x, y = point.at if isinstance(point.at, tuple) else (0.0, point.at)
            stand_in = clip is not binding.own(choices(point.clip)[0])
            members.append(Member(clip, binding.loop(clip), x, y, (x, y), stand_in))
    return _aligned(_measured(members, rig), rig) if space.ground and members else members


def add_values(space: Space, members: list[Member], values: ValueBuilder) -> SpaceValues:
    first, second = values.value_id(space.x), values.value_id(0.0 if space.y is None else space.y)
    x, y = (second, first) if space.y is None else (first, second)
    weights = [values.new(float(index == 0), (x, y)) for index in range(len(members))]
    points = values.add_points(_points(members, weights))
    if space.ground:
        # Feet slide in a mix of two directions, so hips that can swivel make do with one.
        code = tables.DIRECTIONS if space.swivel == 0 else tables.NEAREST_DIRECTION
        values.calculate(code, weights[0], x, y, _add_directions(members, weights, values))
    else:
        values.calculate(tables.BANDS, weights[0], x, y, points)
    values.calculate(tables.SCALE_WEIGHTS, weights[0], x, y, points)
    swivel = None if space.swivel == 0 else _add_swivel(space, x, y, points, values)
    if space.ease is not None and len(members) > 1:
        weights = [values.combine(tables.EASE, weight, values.value_id(space.ease)) for weight in weights]
        points = values.add_points(_points(members, weights))
    code, speed = (tables.PACE, values.combine(tables.HYPOT, x, y)) if space.ground else (tables.CADENCE, x)
    rate = values.calculate(code, values.new(follows=(x, y)), speed, y, points)
    return SpaceValues(weights, values.combine(tables.TIMES, rate, values.value_id(space.speed)), swivel)


def _add_swivel(space: Space, x: int, y: int, points: tuple[int, int], values: ValueBuilder) -> int:
    most = values.value_id(space.swivel)
    drift = values.calculate(tables.DRIFT, values.new(follows=(x, y)), x, y, points)
    least = values.combine(tables.MINUS, values.value_id(0.0), most)
    limited = values.combine(tables.MAX, values.combine(tables.MIN, drift, most), least)
    return values.combine(tables.EASE, limited, values.value_id(_SWIVEL_RATE))


def _point(x: float, y: float, seconds: float, weight: int) -> BlendPoint:
    return BlendPoint(x, y, math.sqrt(x * x + y * y), seconds, weight)


def _points(members: list[Member], weights: list[int]) -> list[BlendPoint]:
    return [
        _point(*each.stride, each.loop.length, value_id)
        for each, value_id in zip(members, weights, strict=True)
    ]


def _add_directions(members: list[Member], weights: list[int], values: ValueBuilder) -> tuple[int, int]:
    """A clip for standing still is the first point of every direction."""
    pairs = sorted(zip(members, weights, strict=True), key=lambda pair: (pair[0].bearing, pair[0].speed))
    centre = [pair for pair in pairs if not pair[0].speed]
    directions = [list(line) for _, line in groupby(pairs[len(centre) :], lambda pair: pair[0].bearing)] or [
        []
    ]
    first = len(values.directions)
    for line in directions:
        points = [_point(each.speed, 0, each.loop.length, value_id) for each, value_id in centre + line]
        x, y = line[-1][0].stride if line else (0.0, 1.0)
        speed = math.hypot(x, y)
        values.directions.append(Direction(x / speed, y / speed, *values.add_points(points)))
    return first, len(values.directions)


def _measured(members: list[Member], rig: Rig) -> list[Member]:
    """Each gait at the speed of its own stride. One that stands in for its opposite plays backwards."""
    kept: dict[int, Member] = {}
    for index, member in sorted(enumerate(members), key=lambda pair: pair[1].stand_in):
        stride = rig.strides.get(member.clip.name, (0.0, 0.0))
        if math.hypot(*stride) < _SLOWEST_STRIDE:
            stride = next((each.stride for each in kept.values() if each.clip is member.clip), member.stride)
        if member.speed and any(stride):
            member = _walking(member, *stride)
        if not any(_is_twin(member, other) for other in kept.values()):
            kept[index] = member
    return [kept[index] for index in sorted(kept)]


def _walking(member: Member, right: float, forward: float) -> Member:
    speed = math.hypot(right, forward)
    backwards = member.x * right + member.y * forward < -0.7 * speed * member.speed
    x, y = member.x * speed / member.speed, member.y * speed / member.speed
    stride = (-right, -forward) if backwards else (right, forward)
    return replace(member, x=x, y=y, stride=stride, backwards=backwards)


def _is_twin(one: Member, other: Member) -> bool:
    same_way = one.bearing == other.bearing and bool(one.speed) == bool(other.speed)
    return same_way and (one.clip is other.clip or abs(one.speed - other.speed) < 1e-3)


def _aligned(members: list[Member], rig: Rig) -> list[Member]:
    """Shift each gait so that it lifts each foot when the first one does, or a mix would shuffle."""
    moving = [member for member in members if member.speed]
    if len(moving) < 2:
        return members
    sampler = Sampler(rig)
    leader = _lifts(moving[0], sampler)
    for member in moving[1:]:
        lifts = _lifts(member, sampler)
        likeness = [float(np.vdot(leader, np.roll(lifts, -shift, axis=0))) for shift in range(_PHASES)]
        best = int(np.argmax(likeness))
        if likeness[best] > likeness[0] + 1e-6:
            members[members.index(member)] = replace(member, shift=best / _PHASES)
    return members


def _lifts(member: Member, sampler: Sampler) -> Floats2:
    """(phases, nodes) how far each node near the ground is above its mean height. The others are 0."""
    phases = np.arange(_PHASES) / _PHASES
    times = member.loop.start + (1 - phases if member.backwards else phases) * member.loop.length
    heights = sampler.matrices(member.clip.name, times)[:, :, 3, 2]
    near_ground = heights.min(axis=0) <= heights.min() + _FOOT_HEIGHT * np.ptp(heights)
    lifts: Floats2 = (heights - heights.mean(axis=0)) * near_ground
    return lifts
