"""A camera that follows a fighter, from over its shoulder or from above, and never sits behind a wall."""

import math

import panda3d.core as p3d

from swordplay.nav.sight import Sight

FIELD_OF_VIEW = 46.0  # degrees, from top to bottom
REST_PITCH = -16.0  # degrees; a fighter's aim is level when the camera looks down this much
PITCH_LIMITS = (-70.0, 25.0)
OVERHEAD_PITCH = -62.0
CHASE_DISTANCE, OVERHEAD_DISTANCE = 3.2, 17.0  # heights of the fighter
ZOOM_LIMITS = (0.35, 6.0)
SHOULDER = 0.3  # heights to the right, so that the fighter does not hide its enemy
CLEARANCE = 0.3  # metres between the lens and a wall
WATCHING_ANGLE = 48.0  # degrees round from behind, at which both sides of a duel can be seen
WATCHING_PITCH = -22.0

_PATIENCE = 3.0  # seconds after the mouse stops before it drifts again
_RISING, _RETREATING, _TRAILING, _SETTLING = 9.0, 3.0, 1.6, 9.0  # rates of easing, per second


class Camera:
    def __init__(self, node: p3d.NodePath, heading: float) -> None:
        self.heading, self.pitch = heading, REST_PITCH
        self.overhead = False
        self._node = node
        self._zoom = 1.0
        self._level: float | None = None  # the height looked at, which lags so that stairs do not jolt it
        self._share = 1.0  # of the wanted distance, that walls allow
        self._jolt = self._seconds = 0.0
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

    def trail(self, heading: float, dt: float) -> None:
        """Drift round to watch a fighter that nobody is playing, unless the mouse is turning the view."""
        if not self.overhead and self._seconds - self._steered > _PATIENCE:
            error, share = (
                math.remainder(heading + WATCHING_ANGLE - self.heading, 360.0),
                _eased(_TRAILING, dt),
            )
            self.heading = math.remainder(self.heading + error * share, 360.0)
            self.pitch += (WATCHING_PITCH - self.pitch) * share

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, ZOOM_LIMITS[0]), ZOOM_LIMITS[1])

    def jolt(self, degrees: float) -> None:
        self._jolt = max(self._jolt, degrees)

    def follow(self, feet: p3d.LPoint3, height: float, sight: Sight | None, dt: float) -> None:
        self._seconds += dt
        wanted = feet.z + 0.9 * height
        self._level = (
            wanted if self._level is None else self._level + (wanted - self._level) * _eased(_RISING, dt)
        )
        head = p3d.LPoint3(feet.x, feet.y, max(self._level, feet.z + height / 2))
        self._node.set_hpr(self.heading, OVERHEAD_PITCH if self.overhead else self.pitch, 0)
        turn, size = self._node.get_quat(), max(height, 1.4)
        if self.overhead:
            self._node.set_pos(head - turn.get_forward() * OVERHEAD_DISTANCE * size * self._zoom)
            return
        boom = (turn.get_right() * SHOULDER - turn.get_forward() * CHASE_DISTANCE * self._zoom) * size
        allowed = _clear_share(sight, head, boom, turn)
        self._share = min(allowed, self._share + (allowed - self._share) * _eased(_RETREATING, dt))
        self._node.set_pos(head + boom * self._share)
        self._shake(dt)

    def _shake(self, dt: float) -> None:
        self._jolt *= 1 - _eased(_SETTLING, dt)
        sway = p3d.LVector3(math.sin(41 * self._seconds), math.cos(53 * self._seconds), 0)
        self._node.set_hpr(self._node.get_hpr() + sway * self._jolt)


def _clear_share(sight: Sight | None, head: p3d.LPoint3, boom: p3d.LVector3, turn: p3d.LQuaternion) -> float:
    """How much of the boom is free, by rays to the lens and to four points around it."""
    if sight is None:  # flat ground
        return 1.0 if head.z + boom.z > CLEARANCE else max(0.0, (CLEARANCE - head.z) / min(boom.z, -1e-6))
    right, up = turn.get_right() * CLEARANCE, turn.get_up() * CLEARANCE
    beyond = boom + boom.normalized() * CLEARANCE
    hits = (sight.cast(head, head + beyond + aside) for aside in (right * 0, right, -right, up, -up))
    nearest = min((hit for hit in hits if hit is not None), default=1.0)
    return max(0.0, nearest * beyond.length() - CLEARANCE) / boom.length()


def _eased(rate: float, dt: float) -> float:
    """The share of a gap to close in `dt`, whatever the frame rate."""
    return 1 - math.exp(-rate * dt)
