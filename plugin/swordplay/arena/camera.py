"""A camera that follows a fighter, from over its shoulder or from above, and never sits behind a wall."""

import math
from collections.abc import Callable
from typing import NamedTuple

import panda3d.core as p3d

from swordplay.nav.query.sight import Sight

FIELD_OF_VIEW = 46.0  # degrees, from top to bottom
REST_PITCH = -16.0  # degrees; a fighter's aim is level when the camera looks down this much
PITCH_LIMITS = (-70.0, 25.0)
OVERHEAD_PITCH = -62.0
CHASE_DISTANCE, OVERHEAD_DISTANCE = 3.2, 17.0  # heights of the fighter
ZOOM_LIMITS = (0.35, 6.0)
SHOULDER = 0.3  # heights to the right, so that the fighter does not hide its enemy
CLEARANCE = 0.3  # metres between the lens and a wall
WATCHING_ANGLES = (65.0, -65.0, 115.0, -115.0)  # degrees round from behind: both sides of a duel can be seen
WATCHING_PITCH = -18.0
SMALLEST = 1.4  # metres: a smaller fighter is framed as if it were this tall

_PATIENCE = 3.0  # seconds after the mouse stops before it drifts again
_RISING, _RETREATING, _TRAILING, _SETTLING = 9.0, 3.0, 1.6, 9.0  # rates of easing, per second


class Subject(NamedTuple):
    feet: p3d.LPoint3
    height: float
    heading: float | None = None  # given if the camera is to keep beside it by itself


class Camera:
    def __init__(self, node: p3d.NodePath, heading: float) -> None:
        self.heading, self.pitch = heading, REST_PITCH
        self.overhead = False
        self._node = node
        self._zoom = 1.0
        self._level: float | None = None  # the height looked at, which lags so that stairs do not jolt it
        self._share = 1.0  # of the wanted distance, that walls allow
        self._jolt = self._seconds = 0.0
        self._angle = WATCHING_ANGLES[0]
        self._steered = -math.inf  # when the mouse last turned it

    @property
    def position(self) -> p3d.LPoint3:
        return self._node.get_pos()

    @property
    def forward(self) -> p3d.LVector3:
        return self._node.get_quat().get_forward()

    def turn(self, left: float, up: float) -> None:
        if left or up:
            self._steered = self._seconds
        self.heading = math.remainder(self.heading + left, 360.0)
        self.pitch = min(max(self.pitch + up, PITCH_LIMITS[0]), PITCH_LIMITS[1])

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, ZOOM_LIMITS[0]), ZOOM_LIMITS[1])

    def jolt(self, degrees: float) -> None:
        self._jolt = max(self._jolt, degrees)

    def follow(self, subject: Subject, sight: Sight | None, dt: float) -> None:
        self._seconds += dt
        head, size = self._head_of(subject, dt), max(subject.height, SMALLEST)
        if self.overhead:
            self._node.set_hpr(self.heading, OVERHEAD_PITCH, 0)
            self._node.set_pos(head - self.forward * OVERHEAD_DISTANCE * size * self._zoom)
            return

        def room(heading: float, pitch: float) -> float:
            return _clear_share(sight, head, self._boom(heading, pitch) * size)

        if subject.heading is not None and self._seconds - self._steered > _PATIENCE:
            self._trail(subject.heading, room, dt)
        allowed = room(self.heading, self.pitch)
        self._share = min(allowed, self._share + (allowed - self._share) * _eased(_RETREATING, dt))
        self._node.set_pos(head + self._boom(self.heading, self.pitch) * size * self._share)
        self._shake(dt)

    def _head_of(self, subject: Subject, dt: float) -> p3d.LPoint3:
        x, y, z = subject.feet
        wanted = z + 0.9 * subject.height
        level = wanted if self._level is None else self._level
        self._level = level + (wanted - level) * _eased(_RISING, dt)
        return p3d.LPoint3(x, y, min(max(self._level, z + subject.height / 2), z + subject.height))

    def _boom(self, heading: float, pitch: float) -> p3d.LVector3:
        """From the head to the lens, in heights of the fighter."""
        turn = p3d.LQuaternion()
        turn.set_hpr((heading, pitch, 0))
        return turn.get_right() * SHOULDER - turn.get_forward() * CHASE_DISTANCE * self._zoom

    def _trail(self, heading: float, room: Callable[[float, float], float], dt: float) -> None:
        """Drift round to the side of a fighter that nobody is playing, and change sides to leave a wall."""
        rooms = {angle: room(heading + angle, WATCHING_PITCH) for angle in WATCHING_ANGLES}
        if rooms[self._angle] < 0.8 * max(rooms.values()):
            self._angle = max(rooms, key=rooms.__getitem__)
        error, share = math.remainder(heading + self._angle - self.heading, 360.0), _eased(_TRAILING, dt)
        self.heading = math.remainder(self.heading + error * share, 360.0)
        self.pitch += (WATCHING_PITCH - self.pitch) * share

    def _shake(self, dt: float) -> None:
        self._jolt *= 1 - _eased(_SETTLING, dt)
        left, up = self._jolt * math.sin(41 * self._seconds), self._jolt * math.cos(53 * self._seconds)
        self._node.set_hpr(self.heading + left, self.pitch + up, 0)


def _clear_share(sight: Sight | None, head: p3d.LPoint3, boom: p3d.LVector3) -> float:
    """How much of the boom is free, by rays to the lens and to four points around it."""
    if sight is None:  # flat ground
        return 1.0 if head.z + boom.z > CLEARANCE else max(0.0, (CLEARANCE - head.z) / min(boom.z, -1e-6))
    right = boom.cross(p3d.LVector3.up()).normalized() * CLEARANCE
    up = right.cross(boom.normalized())
    beyond = boom + boom.normalized() * CLEARANCE
    hits = (sight.cast(head, head + beyond + aside) for aside in (right * 0, right, -right, up, -up))
    nearest = min((hit for hit in hits if hit is not None), default=1.0)
    return max(0.0, nearest * beyond.length() - CLEARANCE) / boom.length()


def _eased(rate: float, dt: float) -> float:
    """The share of a gap to close in `dt`, whatever the frame rate."""
    return 1 - math.exp(-rate * dt)
