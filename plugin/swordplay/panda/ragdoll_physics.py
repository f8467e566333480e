"""A humanoid as capsules and joints in Bullet. It is imported only when a game makes `Ragdolls`."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import panda3d.core as p3d
from panda3d import bullet

from swordplay.core.arrays import Doubles3, Floats3
from swordplay.core.units import GRAVITY
from swordplay.nav.navmesh import NavMesh
from swordplay.world.fighter.fighter import Fighter

STEP = 1 / 120  # seconds
LONGEST_FALL = 8.0  # seconds, after which a body is left as it lies
MOST_BEND = 135.0  # degrees, of a knee or an elbow

Capsule: TypeAlias = "p3d.NodePath[bullet.BulletRigidBodyNode]"


class Limb(NamedTuple):
    bone: str
    ends: tuple[str, ...]  # the first of these bones that the character has is its other end
    parent: str
    radius: float  # of the character's height
    mass: float  # kg
    swing: float = 0.0  # degrees that a ball joint may turn from the pose of death
    bends: float = 0.0  # for a hinge: 1 if it folds forwards, and -1 if backwards


LIMBS = (
    Limb("hips", ("chest", "neck", "head"), "", 0.075, 14),
    Limb("spine", ("neck", "head"), "hips", 0.08, 18, swing=25),
    Limb("head", (), "spine", 0.06, 5, swing=35),
    *(
        limb
        for side in ("left", "right")
        for limb in (
            Limb(f"{side}UpperArm", (f"{side}LowerArm",), "spine", 0.03, 3, swing=75),
            Limb(f"{side}LowerArm", (f"{side}Hand",), f"{side}UpperArm", 0.028, 2, bends=1),
            Limb(f"{side}UpperLeg", (f"{side}LowerLeg",), "hips", 0.045, 8, swing=50),
            Limb(f"{side}LowerLeg", (f"{side}Foot",), f"{side}UpperLeg", 0.038, 5, bends=-1),
        )
    ),
)


class Physics:
    """A Bullet world of its own, so that no ragdoll touches anything of the game's."""

    def __init__(self) -> None:
        self._bullet = bullet.BulletWorld()
        self._bullet.set_gravity((0, 0, -GRAVITY))
        self._level: tuple[object, bullet.BulletRigidBodyNode] | None = None  # and the bake that it shows

    def add(self, fighter: Fighter, topple: p3d.LVector3) -> Ragdoll | None:
        """None for a character that lacks one of the bones."""
        if not all(limb.bone in fighter.character.rig.humanoid for limb in LIMBS):
            return None
        self._fit_level(fighter.context.simulation.level.meshes)
        return Ragdoll(fighter, self._bullet, topple)

    def step(self, dt: float) -> None:
        self._bullet.do_physics(dt, math.ceil(dt / STEP) + 1, STEP)

    def _fit_level(self, meshes: list[NavMesh]) -> None:
        """Give Bullet the level as it is now, with its closed doors and obstacles."""
        baked = meshes[0].baked if meshes else None
        if self._level and self._level[0] is baked:
            return
        if self._level:
            self._bullet.remove(self._level[1])
        ground = bullet.BulletRigidBodyNode("level")
        ground.add_shape(
            _mesh_shape(_triangles(meshes[0])) if meshes else bullet.BulletPlaneShape((0, 0, 1), 0)
        )
        ground.friction, self._level = 1.0, (baked, ground)
        self._bullet.attach(ground)


class Ragdoll:
    """A capsule for each of `LIMBS`. Every node of the skeleton keeps its place on one of them."""

    def __init__(self, fighter: Fighter, physics: bullet.BulletWorld, topple: p3d.LVector3) -> None:
        self.character, self.frozen = fighter.character, False
        self._physics, self._age = physics, 0.0
        animation, bones = fighter.components.animation, fighter.character.rig.humanoid
        pose = animation.batch.whole_pose(animation.row).astype(float) @ _matrix(fighter.node)
        joints = {bone: p3d.LPoint3(*pose[node, 3, :3]) for bone, node in bones.items()}
        self._limbs = {
            limb.bone: _capsule(limb, joints, fighter.height, index) for index, limb in enumerate(LIMBS)
        }
        forward = fighter.node.get_quat().get_forward()
        self._joints = [
            _joint(limb, self._limbs, joints[limb.bone], forward) for limb in LIMBS if limb.parent
        ]
        flight = fighter.components.mover.walker.flight
        velocity = fighter.velocity + p3d.LVector3(flight.push_x, flight.push_y, max(flight.rise, 0))
        for bone, capsule in self._limbs.items():
            capsule.node().linear_velocity = velocity + topple * (bone in ("spine", "head"))
            physics.attach(capsule.node())
        for joint in self._joints:
            physics.attach_constraint(joint, True)
        self._limb_of_node = _limbs_of_nodes(bones, fighter.character.rig.skeleton.parents.tolist())
        self._offsets = pose @ np.linalg.inv(self._placements())[self._limb_of_node]
        self._pose = pose  # in the world's space

    def pose(self, node: p3d.NodePath, dt: float) -> Floats3:
        """(nodes, 4, 4) in the space of the fighter's `node`, `dt` seconds after the last call."""
        if not self.frozen:
            self._pose, self._age = self._offsets @ self._placements()[self._limb_of_node], self._age + dt
            if self._age > LONGEST_FALL or not any(limb.node().active for limb in self._limbs.values()):
                self.freeze()
        return np.asarray(self._pose @ np.linalg.inv(_matrix(node)), np.float32)

    def freeze(self) -> None:
        """Leave the physics, and keep the last pose."""
        if not self.frozen:
            self.frozen = True
            for part in [*self._joints, *(limb.node() for limb in self._limbs.values())]:
                self._physics.remove(part)

    def _placements(self) -> Doubles3:
        return np.array([_matrix(limb) for limb in self._limbs.values()])


def _matrix(node: p3d.NodePath) -> Any:
    return np.array(node.get_mat(), float)


def _capsule(limb: Limb, joints: dict[str, p3d.LPoint3], height: float, index: int) -> Capsule:
    """Its Y axis runs along the limb."""
    start, radius = joints[limb.bone], limb.radius * height
    end = next((joints[bone] for bone in limb.ends if bone in joints), None)
    if end is None:  # a head fills what is left of the height, which is a lot on a cartoon
        radius = max(radius, 0.4 * (height - (start.z - min(joint.z for joint in joints.values()))))
        end = start + (start - joints[limb.parent]).normalized() * 2 * radius
    body = bullet.BulletRigidBodyNode(limb.bone)
    body.add_shape(bullet.BulletCapsuleShape(radius, max((end - start).length() - radius, 0.01), bullet.Y_up))
    body.mass, body.friction, body.linear_damping, body.angular_damping = limb.mass, 0.9, 0.05, 0.9
    body.inertia *= 4  # thin limbs would otherwise spin and tremble
    body.linear_sleep_threshold, body.angular_sleep_threshold = 0.15, 0.6
    body.ccd_motion_threshold, body.ccd_swept_sphere_radius = radius, 0.8 * radius
    body.into_collide_mask = p3d.BitMask32.bit(
        index
    )  # so that it meets the level, and no other limb of its body
    capsule = p3d.NodePath(body)
    capsule.set_pos((start + end) / 2)
    capsule.look_at(end + p3d.LVector3(0, 1e-6, 0))
    return capsule


def _joint(limb: Limb, capsules: dict[str, Capsule], at: p3d.LPoint3, forward: p3d.LVector3) -> Any:
    upper, lower = capsules[limb.parent], capsules[limb.bone]
    above, below = upper.get_quat().get_forward(), lower.get_quat().get_forward()
    axis = above.cross(below)
    if axis.length() < 0.2 or not limb.bends:  # too straight to show which way it folds
        axis = below.cross(forward * (limb.bends or 1) + p3d.LVector3(0, 0, 0.01))
    frames = _frame(upper, at, above if limb.bends else below, axis), _frame(lower, at, below, axis)
    if limb.bends:
        hinge = bullet.BulletHingeConstraint(upper.node(), lower.node(), *frames, True)
        hinge.set_limit(-MOST_BEND, 0)
        return hinge
    ball = bullet.BulletConeTwistConstraint(upper.node(), lower.node(), *frames)
    ball.set_limit(limb.swing, limb.swing, limb.swing / 2)
    return ball


def _frame(
    capsule: p3d.NodePath, at: p3d.LPoint3, along: p3d.LVector3, axis: p3d.LVector3
) -> p3d.TransformState:
    """A joint in a capsule's own space. Bullet twists about its X and hinges about its Z."""
    turn = p3d.LQuaternion()
    p3d.heads_up(turn, axis.cross(along), axis)
    return capsule.get_transform().invert_compose(p3d.TransformState.make_pos_quat_scale(at, turn, (1, 1, 1)))


def _limbs_of_nodes(bones: Any, parents: list[int]) -> list[int]:
    """For each node, its nearest ancestor among `LIMBS`. Some rigs hang hands and feet from the root."""
    own = {
        bones[end]: index
        for index, limb in enumerate(LIMBS)
        for end in limb.ends
        if limb.bends and end in bones
    }
    own |= {bones[limb.bone]: index for index, limb in enumerate(LIMBS)}
    limbs: list[int] = []
    for node, parent in enumerate(parents):
        limbs.append(own.get(node, limbs[parent] if parent >= 0 else 0))
    return limbs


def _triangles(mesh: NavMesh) -> Doubles3:
    """(n, 3 corners, 3). A navmesh with no level has only its own polygons to lie on."""
    if (inputs := mesh.baked.inputs) is not None:
        return np.concatenate(
            [inputs.geometry.vertices[inputs.geometry.solid_triangles], inputs.blocking_triangles]
        )
    return np.array(
        [corners[[0, end - 1, end]] for corners in mesh.polygons() for end in range(2, len(corners))]
    )


def _mesh_shape(triangles: Doubles3) -> bullet.BulletTriangleMeshShape:
    corners = np.ascontiguousarray(triangles, np.float32).reshape(-1, 3)
    points, mesh = p3d.PTA_LVecBase3f(), bullet.BulletTriangleMesh()
    points.set_data(corners.tobytes())
    mesh.add_array(points, p3d.PTA_int(range(len(corners))))
    return bullet.BulletTriangleMeshShape(mesh, dynamic=False)
