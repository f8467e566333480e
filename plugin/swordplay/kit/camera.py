"""A camera that follows a fighter, from over its shoulder or from above, and never sits behind a wall."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import panda3d.core as p3d

from swordplay.core import checks
from swordplay.core.errors import SwordplayError
from swordplay.kit.drawing.canvas import GOLD
from swordplay.kit.on_screen import drawn_point
from swordplay.kit.part import CAMERA_SORT, KitPart, checked_fighter
from swordplay.world.fighter.fighter import Fighter

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

FIELD_OF_VIEW = 46.0  # degrees, from top to bottom
NEAR = 0.15  # metres to the near plane, which must fit inside the clearance
CLEARANCE = 0.3  # metres between the lens and a wall
REST_PITCH = -16.0  # degrees; a fighter's aim is level when the camera looks down this much
PITCH_LIMITS = (-70.0, 25.0)
OVERHEAD_PITCH = -62.0
CHASE_DISTANCE, OVERHEAD_DISTANCE = 3.2, 17.0  # heights of the fighter
ZOOM_LIMITS = (0.35, 6.0)
HEAD = 0.9  # heights above the feet: the point that it turns about
SHOULDER = 0.3  # heights to the right, so that the fighter does not hide its enemy
LIFT = 0.5  # heights that it rises by, to see over the head, when a wall leaves it no room at all
LIFT_BELOW = 0.6  # it starts to rise when walls leave less than this share of its distance
SMALLEST = 1.4  # metres: a smaller fighter is framed as if it were this tall
SIDE_ANGLES = (65.0, -65.0, 115.0, -115.0)  # degrees round from behind, to see both sides of the AI's duel
IDLE_SECONDS = 3.0  # after the last `turn`, before it turns by itself again
LOCK_RANGE, UNLOCK_RANGE = 20.0, 30.0  # metres
DEGREES_PER_METRE = 5.0  # in choosing a target, being a metre nearer is worth being this far off centre

# Rates of easing, per second.
_RISE_RATE, _PULL_BACK_RATE, _FOLLOW_RATE, _LOCK_RATE, _SHAKE_DECAY = 9.0, 3.0, 1.6, 9.0, 9.0
_TAG = "swordplay-camera"


class ThirdPersonCamera(KitPart):
    """Moves `base.camera` to follow `fighter`, in front of any wall, and can lock on to an enemy.

    `PlayerControls` turn it. Left alone, it swings in behind the fighter, or beside one that the AI plays.
    `heading` and `pitch` are where it looks, in degrees, and `overhead` makes it look down from far above.
    """

    def __init__(self, base: ShowBase, fighter: Fighter) -> None:
        super().__init__(base, checked_fighter(fighter).world, CAMERA_SORT)
        self.fighter = fighter
        self.heading, self.pitch = fighter.heading, REST_PITCH
        self.overhead = False
        self._target: Fighter | None = None
        self._zoom = 1.0
        self._head_z = drawn_point(fighter, HEAD).z  # eased, so that stairs do not jolt it
        self._clear_share = 1.0  # of the wanted distance, that walls allow
        self._lift = LIFT * fighter.height  # metres
        self._side_angle = SIDE_ANGLES[0]
        self._shake = self._seconds = 0.0
        self._last_turned = -math.inf
        self._canvas = self._new_canvas()
        self._node = self._take_over_camera()
        self._update(0.0)

    @property
    def target(self) -> Fighter | None:
        """Whom it is locked on to. The lock ends when that fighter dies, vanishes or gets far away."""
        return self._target

    def lock_on(self, target: Fighter | None) -> None:
        """Keep `target` in view, or with None, let go."""
        if target is not None and checked_fighter(target, self._world) is self.fighter:
            raise SwordplayError("the camera cannot lock on to the fighter that it follows")
        self._target = target

    def toggle_lock(self) -> None:
        """Let go of the target, or else lock on to the enemy in sight that is nearest and most central."""
        if self._target is not None:
            self._target = None
            return
        eyes, mesh = drawn_point(self.fighter, HEAD), self._world.navmesh
        enemies = [
            other
            for other in self._world.fighters
            if self._world.is_hostile(self.fighter.team, other.team) and self._can_lock(other, LOCK_RANGE)
        ]
        enemies.sort(key=self._lock_cost)
        in_sight = (each for each in enemies if not mesh or mesh.sight.clear(eyes, drawn_point(each, HEAD)))
        self._target = next(in_sight, None)

    def turn(self, left: float, up: float) -> None:
        """Look round by some degrees. While it is locked on, only `up` counts."""
        left, up = checks.number(left, "left"), checks.number(up, "up")
        if left or up:
            self._last_turned = self._seconds
        if self._target is None:
            self.heading = math.remainder(self.heading + left, 360.0)
        self.pitch = min(max(self.pitch + up, PITCH_LIMITS[0]), PITCH_LIMITS[1])

    def zoom(self, factor: float) -> None:
        """Multiply its distance from the fighter."""
        self._zoom = min(max(self._zoom * checks.number(factor, "factor", 0), ZOOM_LIMITS[0]), ZOOM_LIMITS[1])

    def shake(self, degrees: float) -> None:
        """Start a shake that dies away in a moment. A heavy blow is about 1 degree."""
        self._shake = max(self._shake, checks.number(degrees, "degrees", 0))

    def _take_over_camera(self) -> p3d.NodePath:
        base, undo = self._base, self._undo
        if previous := active_camera(base):
            previous.destroy()
        base.render.set_python_tag(_TAG, self)
        undo.callback(base.render.clear_python_tag, _TAG)
        if not base.camera:  # a game with no window, such as one under test
            return p3d.NodePath("camera")
        if (trackball := getattr(base, "mouse2cam", None)) and trackball.has_parent():
            undo.callback(base.enable_mouse)
            base.disable_mouse()
        undo.callback(base.camera.set_transform, base.camera.get_transform())
        undo.callback(base.camera.reparent_to, base.camera.get_parent())
        base.camera.reparent_to(base.render)
        if lens := base.camLens:
            undo.callback(lens.set_min_fov, lens.get_min_fov())
            undo.callback(lens.set_near, lens.get_near())
            lens.set_min_fov(FIELD_OF_VIEW)
            lens.set_near(NEAR)
        return base.camera

    def _restored(self) -> None:
        self.heading, self._target = self.fighter.heading, None

    def _update(self, dt: float) -> None:
        self._seconds += dt
        if self._target and not (self.fighter.alive and self._can_lock(self._target, UNLOCK_RANGE)):
            self._target = None
        head = self._eased_head(dt)
        self._turn_by_itself(head, dt)
        if self.overhead:
            self._node.set_hpr(self.heading, OVERHEAD_PITCH, 0)
            self._node.set_pos(head - self._node.get_quat().get_forward() * OVERHEAD_DISTANCE * self._scale)
        else:
            self._place_behind(head, dt)
        self._mark_target()

    @property
    def _scale(self) -> float:
        return max(self.fighter.height, SMALLEST) * self._zoom

    def _can_lock(self, other: Fighter, metres: float) -> bool:
        return other.alive and not other.invisible and (other.pos - self.fighter.pos).length() < metres

    def _lock_cost(self, other: Fighter) -> float:
        offset = other.pos - self.fighter.pos
        off_centre = abs(math.remainder(heading_of(offset) - self.heading, 360.0))
        return off_centre + DEGREES_PER_METRE * offset.length()

    def _eased_head(self, dt: float) -> p3d.LPoint3:
        (x, y, z), height = drawn_point(self.fighter), self.fighter.height
        self._head_z += (z + HEAD * height - self._head_z) * _eased(_RISE_RATE, dt)
        return p3d.LPoint3(x, y, min(max(self._head_z, z + height / 2), z + height))

    def _turn_by_itself(self, head: p3d.LPoint3, dt: float) -> None:
        fighter = self.fighter
        if self._target is not None:
            # Looking past the shoulder at the target shows more of the side of the duel as the two close in.
            offset = drawn_point(self._target) - head
            aside = math.degrees(math.atan2(SHOULDER * fighter.height, offset.xy.length()))
            self._ease_heading(heading_of(offset) + aside, _eased(_LOCK_RATE, dt))
        elif self._seconds - self._last_turned < IDLE_SECONDS or self._world.paused or not fighter.alive:
            return
        elif fighter.ai is False:
            self._ease_heading(fighter.heading, _eased(_FOLLOW_RATE, dt))
        elif not self.overhead:
            room = {side: self._free_share(head, fighter.heading + side, REST_PITCH) for side in SIDE_ANGLES}
            if room[self._side_angle] < 0.8 * max(room.values()):
                self._side_angle = max(room, key=room.__getitem__)
            self._ease_heading(fighter.heading + self._side_angle, _eased(_FOLLOW_RATE, dt))
            self.pitch += (REST_PITCH - self.pitch) * _eased(_FOLLOW_RATE, dt)

    def _ease_heading(self, wanted: float, share: float) -> None:
        error = math.remainder(wanted - self.heading, 360.0)
        self.heading = math.remainder(self.heading + error * share, 360.0)

    def _place_behind(self, head: p3d.LPoint3, dt: float) -> None:
        """Move in front of a wall or under a ceiling at once, and ease back out."""
        room = self._free_share(head, self.heading, self.pitch)
        self._clear_share = min(
            room, self._clear_share + (room - self._clear_share) * _eased(_PULL_BACK_RATE, dt)
        )
        lens = head + self._offset(self.heading, self.pitch) * self._clear_share
        lift = self._wanted_lift(head, lens)
        self._lift = min(lift, self._lift + (lift - self._lift) * _eased(_RISE_RATE, dt))
        self._node.set_pos(lens + p3d.LVector3.up() * self._lift)
        self._shake *= 1 - _eased(_SHAKE_DECAY, dt)
        left, up = self._shake * math.sin(41 * self._seconds), self._shake * math.cos(53 * self._seconds)
        self._node.set_hpr(self.heading + left, self.pitch + up, 0)

    def _wanted_lift(self, head: p3d.LPoint3, lens: p3d.LPoint3) -> float:
        """Metres to raise a lens that a wall has pushed close to the head, as far as a ceiling allows."""
        lift = LIFT * self.fighter.height * max(0.0, 1 - self._clear_share / LIFT_BELOW)
        up, mesh = p3d.LVector3.up(), self._world.navmesh
        if mesh is None or not lift:
            return lift
        if (ceiling := mesh.sight.cast(lens, lens + up * (lift + CLEARANCE))) is not None:
            lift = max(0.0, ceiling * (lift + CLEARANCE) - CLEARANCE)
        return lift if mesh.sight.clear(head, lens + up * lift) else 0.0

    def _offset(self, heading: float, pitch: float) -> p3d.LVector3:
        """From the head to the lens, where nothing is in the way."""
        turn = p3d.LQuaternion()
        turn.set_hpr((heading, pitch, 0))
        aside = turn.get_right() * SHOULDER / self._zoom
        return (aside - turn.get_forward() * CHASE_DISTANCE) * self._scale

    def _free_share(self, head: p3d.LPoint3, heading: float, pitch: float) -> float:
        """The share of the offset that is free, by rays to the lens and to four points around it."""
        offset, mesh = self._offset(heading, pitch), self._world.navmesh
        if mesh is None:  # flat ground
            return min(1.0, max(0.0, (CLEARANCE - head.z) / min(offset.z, -1e-6)))
        right = offset.cross(p3d.LVector3.up()).normalized() * CLEARANCE
        up = right.cross(offset.normalized())
        beyond = offset + offset.normalized() * CLEARANCE
        hits = (mesh.sight.cast(head, head + beyond + aside) for aside in (right * 0, right, -right, up, -up))
        nearest = min((hit for hit in hits if hit is not None), default=1.0)
        return max(0.0, nearest * beyond.length() - CLEARANCE) / offset.length()

    def _mark_target(self) -> None:
        if self._target and (spot := self._canvas.project(drawn_point(self._target, 0.65))):
            x, y = spot
            self._canvas.box(x - 5, y - 5, 10, 10, (0, 0, 0, 0.6))
            self._canvas.box(x - 3, y - 3, 6, 6, GOLD)
        self._canvas.flush()


def active_camera(base: ShowBase) -> ThirdPersonCamera | None:
    """The one that is moving `base.camera`, which is how the other parts find it."""
    camera: ThirdPersonCamera | None = base.render.get_python_tag(_TAG)
    return camera


def heading_of(direction: p3d.LVecBase3) -> float:
    return math.degrees(math.atan2(-direction.x, direction.y))


def _eased(rate: float, dt: float) -> float:
    """The share of a gap to close in `dt`, whatever the frame rate."""
    return 1 - math.exp(-rate * dt)
