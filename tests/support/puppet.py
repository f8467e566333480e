"""A man of boxes, 1.8 m tall, Y up and facing +Z, with his joints named as one tool or another would."""

from itertools import product

import numpy as np

from support.gltf_writer import Gltf
from support.poses import X_AXIS, Y_AXIS, turn

# Parent, where the joint is, and where its box ends. Those with a side are given for the left.
TRUNK = {
    "hips": (None, (0, 0.95, 0), (0, 1.05, 0)),
    "spine": ("hips", (0, 1.05, 0), (0, 1.25, 0)),
    "chest": ("spine", (0, 1.25, 0), (0, 1.5, 0)),
    "head": ("chest", (0, 1.55, 0), (0, 1.75, 0)),
}
LIMBS = {
    "arm": ("chest", (0.2, 1.45, 0), (0.48, 1.45, 0)),
    "forearm": ("arm", (0.48, 1.45, 0), (0.74, 1.45, 0)),
    "hand": ("forearm", (0.74, 1.45, 0), (0.86, 1.45, 0)),
    "thigh": ("hips", (0.1, 0.9, 0), (0.1, 0.5, 0)),
    "shin": ("thigh", (0.1, 0.5, 0), (0.1, 0.1, 0)),
    "foot": ("shin", (0.1, 0.08, 0), (0.1, 0.05, 0.17)),
}
_MIXAMO = {"chest": "Spine2", "forearm": "ForeArm", "thigh": "UpLeg", "shin": "Leg"}
_UNREAL = {"hips": "pelvis", "spine": "spine_01", "chest": "spine_02", "arm": "upperarm", "shin": "calf"}
_SIDES = {"L": "Left", "R": "Right", "": ""}
NAMINGS = {
    "blender": lambda part, side, _: f"{part}.{side}" if side else part,
    "mixamo": lambda part, side, _: f"mixamorig:{_SIDES[side]}{_MIXAMO.get(part, part.title())}",
    "unreal": lambda part, side, _: f"{_UNREAL.get(part, part)}_{side.lower()}".rstrip("_"),
    "biped": lambda part, side, _: f"Bip01 {side} {part.title()}".replace("  ", " "),
    "numbered": lambda _part, _side, number: f"Bone.{number:03}",
}
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
_BOX = np.array([corner for a, b, c, d in _FACES for corner in (a, b, c, a, c, d)])
TOP, BLOW = 0.4, 0.5  # seconds into `swing`


class Puppet(Gltf):
    def __init__(self, naming="blender", *, root=False, size=1.0):
        super().__init__()
        self.at, self.names, self.size = {}, {}, size  # nodes and their names, by such as "hand.R"
        self._places = {None: np.zeros(3)}
        self.at[None] = self.node(name="Armature")
        if root:
            self.at[None] = self.at["root"] = self.node(self.at[None], name="root")
        boxes = [self._joint(naming, part, "", *bone) for part, bone in TRUNK.items()]
        boxes += [self._joint(naming, part, side, *LIMBS[part]) for side, part in product("LR", LIMBS)]
        self._skin(boxes, root)

    def _joint(self, naming, part, side, parent, start, end):
        mirror = self.size * np.array((-1 if side == "R" else 1, 1, 1))
        key, parent = (f"{name}.{side}" if name in LIMBS else name for name in (part, parent))
        self._places[key], self.names[key] = start * mirror, NAMINGS[naming](part, side, len(self.names))
        offset = self._places[key] - self._places[parent]
        self.at[key] = self.node(self.at[parent], name=self.names[key], translation=offset)
        margin = self.size * np.array((0.05, 0.05, 0.05) if side else (0.13, 0.05, 0.1))
        ends = np.array([start, end]) * mirror
        return list(product(*zip(ends.min(axis=0) - margin, ends.max(axis=0) + margin, strict=True)))

    def _skin(self, boxes, root):
        keys = [*self.names, *(["root"] if root else [])]
        binds = np.tile(np.eye(4), (len(keys), 1, 1))
        binds[:, 3, :3] = [-self._places.get(key, np.zeros(3)) for key in keys]
        bones = np.repeat(np.arange(len(boxes)), 8)
        attributes = {
            "POSITION": self.accessor(np.concatenate(boxes)),
            "JOINTS_0": self.accessor(np.outer(bones, (1, 0, 0, 0)), "uint8"),
            "WEIGHTS_0": self.accessor([(1, 0, 0, 0)] * len(bones)),
        }
        indices = self.accessor(np.concatenate([_BOX + 8 * box for box in range(len(boxes))]), "uint16")
        skin = {"joints": [self.at[key] for key in keys], "inverseBindMatrices": self.accessor(binds)}
        self.node(name="Body", mesh=self.mesh(attributes, indices=indices), skin=self.add("skins", skin))

    def prop(self, name, parent, length=0.8):
        corners = list(product((-0.02, 0.02), (-0.02, 0.02), (-0.1, length)))
        mesh = self.mesh({"POSITION": self.accessor(corners)}, indices=self.accessor(_BOX, "uint16"))
        return self.node(self.at.get(parent, parent), name=name, mesh=mesh)

    def turning(self, key, axis, angles):
        return self.at[key], "rotation", list(angles), [turn(axis, angle) for angle in angles.values()]

    def moving(self, key, offsets):
        rest = np.zeros(3) if key == "root" else self.json["nodes"][self.at[key]]["translation"]
        return self.at[key], "translation", list(offsets), np.array(list(offsets.values())) + rest

    def idle(self, name="Idle", **fields):
        self.clip(name, self.turning("chest", X_AXIS, {0: 0, 1: 2, 2: 0}), **fields)
        return self

    def walk(self, name="Walk", *more, **fields):
        """The left foot lands at 0.25 s and the right at 0.75 s."""
        channels = []
        for side, phase in (("L", 0.25), ("R", 0.75)):
            angles = {time: 2 * np.pi * (time - phase) for time in np.linspace(0, 1, 25)}
            thigh = {time: -20 * np.cos(angle) for time, angle in angles.items()}
            knee = {time: 60 * max(-np.sin(angle), 0) for time, angle in angles.items()}
            level = {time: -thigh[time] - knee[time] for time in angles}
            for part, bends in {"thigh": thigh, "shin": knee, "foot": level}.items():
                channels.append(self.turning(f"{part}.{side}", X_AXIS, bends))
        self.clip(name, *channels, *more, **fields)
        return self

    def swing(self, name="Attack", *more, side="R", **fields):
        """The arm draws back until TOP and sweeps across the front at BLOW."""
        way = 1 if side == "R" else -1
        angles = {0: 0, TOP - 0.05: -40, TOP: -40, BLOW - 0.04: 20, BLOW + 0.02: 110, 0.7: 120, 1.2: 0}
        arm = self.turning(f"arm.{side}", Y_AXIS, {time: way * angle for time, angle in angles.items()})
        self.clip(name, arm, *more, **fields)
        return self

    def fall(self, name="Death"):
        down = self.moving("hips", {0: (0, 0, 0), 1: (0, -0.8, -0.6)})
        self.clip(name, self.turning("hips", X_AXIS, {0: 0, 1: -90}), down)
        return self

    def named(self, *names):
        """A clip for each name, where only the name matters."""
        for name in names:
            self.swing(name)
        return self


def own_clips(character):
    fillers = character.fillers
    return [character.clips[name] for name in character.clips if name not in fillers]


def times_of(clip):
    return {marker.name: marker.time for marker in clip.markers}
