"""A skeleton at rest, and one pose of it under construction."""

from dataclasses import dataclass, field

import numpy as np

from content.space import bend, cross, frame


@dataclass(frozen=True)
class Joint:
    parent: str | None
    position: tuple  # at rest, in body space
    rotation: np.ndarray = field(default_factory=lambda: np.eye(3))  # at rest; only sockets have one


def both_sides(joints):
    """The joints named ".R", and their mirror images named ".L"."""
    mirrored = {
        name.replace(".R", ".L"): Joint(
            joint.parent.replace(".R", ".L"), (-joint.position[0], *joint.position[1:]), joint.rotation
        )
        for name, joint in joints.items()
    }
    return joints | mirrored


class Posture:
    """Joints are turned in body space, parents first. One that is never turned follows its parent."""

    def __init__(self, joints, travel=(0, 0)):
        self._joints = joints
        self._turns = {"root": np.eye(3)}
        self._places = {"root": np.array([*travel, 0.0])}

    def rest(self, name):
        return np.array(self._joints[name].position, float)

    def rotation(self, name):
        """How far the joint has turned from rest."""
        return self._turns[name] if name in self._turns else self.rotation(self._joints[name].parent)

    def position(self, name):
        if name in self._places:
            return self._places[name]
        parent = self._joints[name].parent
        return self.position(parent) + self.rotation(parent) @ (self.rest(name) - self.rest(parent))

    def place(self, name, position):
        self._places[name] = np.asarray(position, float)

    def turn(self, name, rotation):
        self._turns[name] = rotation

    def lengths(self, limb):
        return np.linalg.norm(np.diff([self.rest(name) for name in limb], axis=0), axis=1)

    def reach(self, limb, goal, pole):
        """Turn the first two joints of `limb` so that its third lands on `goal`."""
        at_rest = [self.rest(name) for name in limb]
        start = self.position(limb[0])
        posed = [start, *bend(start, goal, *self.lengths(limb), pole)]
        for name, before, after in zip(limb, _bone_frames(*at_rest), _bone_frames(*posed), strict=False):
            self.turn(name, after @ before.T)

    def local(self, name):
        """The joint's translation and rotation relative to its parent."""
        joint = self._joints[name]
        if joint.parent is None:
            return self.position(name), self.rotation(name)
        into_parent = self.rotation(joint.parent).T
        offset = self.position(name) - self.position(joint.parent)
        return into_parent @ offset, into_parent @ self.rotation(name) @ joint.rotation


def _bone_frames(start, middle, end):
    hinge = cross(middle - start, end - middle)
    return frame(middle - start, hinge), frame(end - middle, hinge)
