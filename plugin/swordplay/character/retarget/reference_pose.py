"""A humanoid as it stands, described so that any two can be compared.

Each bone gets a frame that comes from the body and not from its joint's axes: a limb's runs along the
bone and towards where it bends, and a hand's follows the weapon that it would hold. Two humanoids are
in the same pose when their frames agree, whatever their rest poses and bone axes.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from swordplay.character.body import Body
from swordplay.character.equipment.sockets import Socket
from swordplay.character.humanoid import bones
from swordplay.character.retarget import rotations
from swordplay.character.skeleton.name_words import Side
from swordplay.core.transforms import Reals, unit

_RIGHT, _FORWARD, _UP = np.eye(3)
_FACE = ("jaw", "leftEye", "rightEye")  # these keep still on the head
_CLEARLY_BENT = np.sin(np.radians(25))
_DIRECTIONS = np.array([way for way in product((-1.0, 0, 1), repeat=3) if any(way)])


@dataclass(frozen=True, eq=False)
class Motion:
    """A humanoid's bones over time, in the space of its reference pose."""

    turns: Reals  # (frames, bones, 3, 3) from the reference pose
    points: Reals  # (frames, bones, 3) where the joints are


class ReferencePose:
    """Everything is in body space, mirrored if that is needed to put the right arm on the right."""

    def __init__(self, body: Body, grips: Mapping[Side, Socket]) -> None:
        self.body = body
        self.bones = [bone for bone in body.humanoid if bone not in _FACE]
        self.index = {bone: index for index, bone in enumerate(self.bones)}
        self.nodes = [body.humanoid[bone] for bone in self.bones]
        mirror = np.diag((-1.0 if body.mirrored else 1.0, 1, 1, 1))
        self.placement = body.measurements.placement @ mirror  # from the file's scene, turned to Z up
        self.pose = body.pose @ mirror  # (nodes, 4, 4)
        self.points = self.pose[self.nodes, 3, :3]  # (bones, 3)
        self.grips = {side: grip.matrix @ self.pose[grip.node] for side, grip in grips.items()}  # (4, 4)
        self.pelvis = self.nodes[0] if body.pelvis is None else body.pelvis
        self.moved_by = self._find_movers()  # (nodes,) the bone that each node follows, or -1
        self.pivots = [self._pivot(bone) for bone in self.bones]  # the bone that each hangs on
        owners, points = body.shape.skin_points()
        solid = ~np.isin(owners, self._appendages())
        self._skin_bones = np.where(solid, self.moved_by[owners], -1)
        self._skin = np.einsum("vi,vij->vj", points, self.pose[owners, :, :3])
        self.frames = self._find_frames()
        self._hull_bones, self._hull = self._find_hull()
        self.floor = float(
            self.lowest(Motion(np.tile(np.eye(3), (1, len(self.bones), 1, 1)), self.points[None]))[0]
        )

    def point(self, bone: str) -> Reals:
        return np.asarray(self.points[self.index[bone]])

    def skin(self, bone: str) -> Reals:
        """(points, 3) that follow the bone, without hair, ears or cloth."""
        own = self._skin[self._skin_bones == self.index[bone]]
        return own if len(own) else self.point(bone)[None]

    def present(self, chain: tuple[str, ...]) -> list[str]:
        return [bone for bone in chain if bone in self.index]

    @property
    def thighs(self) -> list[int]:
        return [self.index[f"{side}UpperLeg"] for side in bones.SIDES]

    @property
    def leg_length(self) -> float:
        leg = self.present(bones.limb("left", bones.LEG))
        points = [self.point(bone) for bone in leg]
        if leg[-1] != "leftFoot":
            points.append(points[-1] * (1, 1, 0))
        return max(float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum()), 1e-6)

    def lowest(self, motion: Motion, among: Collection[str] | None = None) -> Reals:
        """(frames,) the height of the lowest skin of some bones, by default the torso's and the legs'."""
        kept = np.array([among is None or self.bones[bone] in among for bone in self._hull_bones])
        owners = self._hull_bones[kept]
        rises = np.einsum(
            "pi,fpi->fp", self._hull[kept] - self.points[owners], motion.turns[..., 2][:, owners]
        )
        return np.asarray((rises + motion.points[:, owners, 2]).min(axis=1))

    @property
    def feet(self) -> set[str]:
        """What it stands on."""
        return {bones.nearest(side + part, self.index) for side in bones.SIDES for part in ("Foot", "Toes")}

    def _find_movers(self) -> np.ndarray:
        """Skin that hangs on none of the bones, as on Rigify's controls, follows the nearest of them."""
        shape, own = self.body.shape, dict(zip(self.nodes, range(len(self.nodes)), strict=True))
        carriers = {mesh.node for mesh in self.body.model.meshes if mesh.skin is None}
        twins = {shape.skeleton.names[node]: bone for node, bone in own.items()}  # in a second armature
        spine = set(shape.above(self.nodes[0]))
        joints = set(shape.joints) - own.keys() - spine
        is_whole = self.body.humanoid["leftUpperArm"] in shape.below(self.nodes[0])
        movers = np.full(len(shape.parents) + 1, -1)  # the last is for the parent of a root
        for node, parent in enumerate(shape.parents):
            movers[node] = own.get(node, movers[parent])
            if node in joints and node not in shape.below(self.pelvis):
                movers[node] = twins.get(shape.skeleton.names[node], movers[node])
            if node in self.body.twist_joints:
                movers[node] = own[self.body.twist_joints[node]]
            stray = movers[node] < 0 and node not in spine and (shape.area[node] > 0 or node in carriers)
            if stray and shape.meeting([node, self.nodes[0]]) in shape.above(node)[:-1]:
                movers[node] = self._nearest_bone(shape.skin(self.pose, range(node, node + 1)).mean(axis=0))
                if self.bones[movers[node]] in bones.TORSO and is_whole:  # a belly, or a belt
                    movers[node] = 0
        below = shape.below(self.pelvis)
        loose = movers[below.start : below.stop]
        loose[loose < 0] = 0
        return movers[:-1]

    @cached_property
    def _spans(self) -> Reals:
        """(bones, 3) from each bone's joint to its end."""
        parents = [self.index[bones.nearest(bones.PARENTS[bone], self.index)] for bone in self.bones[1:]]
        skins = (self.body.shape.skin(self.pose, range(node, node + 1)).mean(axis=0) for node in self.nodes)
        ends = 2 * np.array(list(skins)) - self.points  # a last bone runs through its skin
        ends[parents[::-1]] = self.points[:0:-1]  # and any other to its first child
        return np.asarray(ends - self.points)

    def _nearest_bone(self, point: Reals) -> int:
        spans = self._spans
        along = np.einsum("bi,bi->b", point - self.points, spans) / np.einsum("bi,bi->b", spans, spans).clip(
            1e-12
        )
        return int(np.linalg.norm(self.points + along.clip(0, 1)[:, None] * spans - point, axis=1).argmin())

    def _pivot(self, bone: str) -> int:
        """Its parent among the bones, or whichever part of the trunk the file really hangs it on."""
        usual = bones.nearest(bones.PARENTS.get(bone, bone), self.index)
        above = self.body.shape.above(self.body.humanoid[bone])[:-1]
        real = next(
            (self.bones[self.nodes.index(node)] for node in reversed(above) if node in self.nodes), None
        )
        on_trunk = usual in bones.TRUNK and bone not in bones.TRUNK and real in bones.TRUNK[1:]
        return self.index[real if on_trunk and real else usual]

    def _appendages(self) -> list[int]:
        shape = self.body.shape
        tops = (node for node, parts in enumerate(shape.parts) if parts & {"appendage", "tail"})
        return [node for top in tops if top not in shape.above(self.nodes[0]) for node in shape.below(top)]

    def _find_hull(self) -> tuple[np.ndarray, Reals]:
        """The outermost points of the trunk and legs, and the bone of each."""
        legs = [bone for side in bones.SIDES for bone in bones.limb(side, (*bones.LEG, "Toes"))]
        owners, points = [], []
        for bone in self.present((*bones.TORSO, *legs)):
            skin = self.skin(bone)
            points.append(skin[(skin @ _DIRECTIONS.T).argmax(axis=0)])
            owners.append(self.index[bone])
        return np.repeat(owners, len(_DIRECTIONS)), np.concatenate(points)

    def _find_frames(self) -> dict[str, Reals]:
        hips = rotations.frame(_UP, self.point("rightUpperLeg") - self.point("leftUpperLeg"))
        chest = rotations.frame(_UP, self.point("rightUpperArm") - self.point("leftUpperArm"))
        frames = dict.fromkeys(self.bones, rotations.frame(_UP, _RIGHT)) | {"hips": hips}
        frames |= dict.fromkeys(self.present((*bones.TORSO[1:], "leftShoulder", "rightShoulder")), chest)
        for side, outwards in zip(bones.SIDES, (-_RIGHT, _RIGHT), strict=True):
            frames |= self._limb_frames(bones.limb(side, bones.ARM), outwards, _FORWARD)
            frames |= self._limb_frames(bones.limb(side, bones.LEG), -_UP, -_FORWARD)
            blade, knuckles = self.grips[side][[2, 1], :3]
            frames[f"{side}Hand"] = rotations.frame(knuckles, blade)
            for finger in ("Thumb", *bones.FINGERS):
                digit = self.present(bones.digit(side, finger))
                ways = self._directions(digit, len(digit))
                frames |= {bone: rotations.frame(way, blade) for bone, way in zip(digit, ways, strict=True)}
        return frames

    def _limb_frames(self, limb: tuple[str, ...], straight: Reals, bends_to: Reals) -> dict[str, Reals]:
        """A limb that is nearly straight is taken to bend as it would if it were swung from a T-pose."""
        chain = self.present(limb)
        long = [bone for bone in chain if bone != limb[2]]
        ways = self._directions(chain, len(long))
        hinge: Reals = np.cross(ways[0], ways[-1])
        if np.linalg.norm(hinge) < _CLEARLY_BENT:
            hinge = np.cross(straight, bends_to) @ rotations.between(straight, ways[0])
        return {bone: rotations.frame(way, hinge) for bone, way in zip(long, ways, strict=True)}

    def _directions(self, chain: list[str], count: int) -> list[Reals]:
        """Where the first `count` bones point: at the next one, or the last at the middle of its skin."""
        if not chain:
            return []
        points = [*map(self.point, chain), self.skin(chain[-1]).mean(axis=0)]
        ways = list(unit(np.diff(points, axis=0)))
        if len(ways) > 1 and ways[-1] @ ways[-2] < 0.8:  # its skin says little
            ways[-1] = ways[-2]
        return ways[:count]
