"""Moving clips from one file's skeleton to another's, joint by joint, by name."""

import re
from dataclasses import dataclass, replace

import numpy as np

from swordplay.core import quaternions, transforms
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Channel, Clip, Skeleton

_NAMESPACE = re.compile(r"^(?:.*[:|]|mixamorig\d*)", re.DOTALL)
_PUNCTUATION = re.compile(r"[\W_]")


@dataclass(frozen=True)
class Likeness:
    """How two skeletons compare at rest, among the joints whose names match."""

    shared: float  # of the smaller one's joints
    unbroken: bool  # no joint between two that match is named differently
    same_bones: bool  # in direction from their parents' axes, and in proportion
    similar_bones: bool  # in direction
    same_rotations: bool
    same_shape: bool  # in where the joints are

    @property
    def other_axes(self) -> bool:
        """The same body in the same pose, with joints that are turned differently."""
        return self.same_shape and not self.same_rotations


class NameRetarget:
    """Rotations carry over as they are. Translations adapt to the other's proportions and units."""

    def __init__(self, source: Skeleton, target: Skeleton) -> None:
        self._source, self._target = source, target
        self.matches = _match(source, target)  # the source's nodes to the target's
        self._rests = source.rest_pose(), target.rest_pose()
        bones = self._bones = [node for node in self.matches if source.parents[node] in self.matches]
        self._growth = _median_ratio(
            _bones(source, self._rests[0], bones),
            _bones(target, self._rests[1], [self.matches[node] for node in bones]),
        )
        self._frames = {node: self._change_of_frame(node) for node in self.matches}

    def compare(self) -> Likeness:
        source, target, nodes = self._source, self._target, self._bones
        twins = [self.matches[node] for node in nodes]
        old, new = _bones(source, self._rests[0], nodes), _bones(target, self._rests[1], twins)
        long = (old > 0.02 * old.max(initial=0)) & (new > 0.02 * new.max(initial=0))
        cosines = np.einsum("ni,ni->n", unit(source.translations[nodes]), unit(target.translations[twins]))[
            long
        ]
        stretches = np.abs(np.log(new[long] / old[long] / self._growth))
        turns = np.abs(np.einsum("ni,ni->n", source.rotations[nodes], target.rotations[twins]))
        spans = [
            _spans(rest[joints, 3, :3]) for rest, joints in zip(self._rests, (nodes, twins), strict=True)
        ]
        sizes = [len(each.joints) or len(each.names) for each in (source, target)]
        return Likeness(
            shared=len(self.matches) / max(min(sizes), 1),
            unbroken=not (
                _has_gap(source, set(self.matches)) and _has_gap(target, set(self.matches.values()))
            ),
            same_bones=_most((cosines > _cosine(2)) & (stretches < 0.03), 0.85),
            similar_bones=_most(cosines > _cosine(25), 0.75),
            same_rotations=_most(turns > _cosine(1), 1),
            same_shape=bool(np.allclose(spans[0], spans[1], atol=0.01)),
        )

    def clip(self, clip: Clip) -> Clip:
        channels = tuple(self._channel(channel) for channel in clip.channels if channel.node in self.matches)
        return replace(clip, channels=channels)

    def copy(self, clip: Clip) -> Clip:
        """Unchanged, for a source that has no rest pose to compare with."""
        kept = (channel for channel in clip.channels if channel.node in self.matches)
        return replace(clip, channels=tuple(replace(each, node=self.matches[each.node]) for each in kept))

    def _change_of_frame(self, node: int) -> Reals:
        """(3, 3) from the space of the node's parent in the source to that in the target."""
        old, new = (
            rest[parent, :3, :3] if parent >= 0 else np.eye(3)
            for rest, parent in zip(
                self._rests,
                (self._source.parents[node], self._target.parents[self.matches[node]]),
                strict=True,
            )
        )
        if self._source.parents[node] in self.matches:  # the parent is posed alike, so only units differ
            return np.asarray(
                np.eye(3) * self._growth * np.linalg.norm(old) / max(np.linalg.norm(new), 1e-15)
            )
        return np.asarray(self._growth * old @ np.linalg.pinv(new))

    def _channel(self, channel: Channel) -> Channel:
        node, frame = self.matches[channel.node], self._frames[channel.node]
        inner = self._source.parents[channel.node] in self.matches
        values: Reals = channel.values
        if channel.property == "translation":
            values = values @ frame
            shift = self._target.translations[node] - self._source.translations[channel.node] @ frame
            (values[:, 1] if channel.interpolation == "cubic" else values)[:] += shift
        elif channel.property == "rotation" and not inner:
            matrix = np.eye(4)
            matrix[:3, :3] = frame
            values = quaternions.product(transforms.decompose(matrix[None])[1][0], values)
        elif channel.property == "scale" and not inner:
            rest = self._source.scales[channel.node]
            values = values * self._target.scales[node] / np.where(np.abs(rest) > 1e-9, rest, 1)
        return replace(channel, node=node, values=np.ascontiguousarray(values, np.float32))


def _match(source: Skeleton, target: Skeleton) -> dict[int, int]:
    """By exact name, or else without namespace, punctuation and case: `mixamorig:Hips` is `hips`."""
    joints = target.joints.tolist() or range(len(target.names))
    exact = {target.names[node]: node for node in reversed(joints)}
    plain = {_plain(target.names[node]): node for node in reversed(joints)}
    matches: dict[int, int] = {}  # the other way round, so that no joint is driven twice
    for known, spell in ((exact, str), (plain, _plain)):
        used = set(matches.values())
        for node in (*source.joints.tolist(), *range(len(source.names))):
            if (found := known.get(spell(source.names[node]))) is not None and node not in used:
                matches.setdefault(found, node)
    nodes = {node: found for found, node in matches.items()}
    for node in reversed(range(len(source.names))):  # an armature may carry the travel
        if node in nodes:
            above, twin = int(source.parents[node]), int(target.parents[nodes[node]])
            if min(above, twin) >= 0 and _alike(source, above, target, twin) and twin not in nodes.values():
                nodes.setdefault(above, twin)
    return nodes


def _alike(source: Skeleton, node: int, target: Skeleton, twin: int) -> bool:
    turn = abs(float(source.rotations[node] @ target.rotations[twin]))
    return source.names[node] == target.names[twin] and turn > 0.9999


def _plain(name: str) -> str:
    return _PUNCTUATION.sub("", _NAMESPACE.sub("", name)).casefold() or name


def _has_gap(skeleton: Skeleton, matched: set[int]) -> bool:
    under_match = [False] * (len(skeleton.names) + 1)
    for node, parent in enumerate(skeleton.parents.tolist()):
        if node in matched and parent not in matched and under_match[parent]:
            return True
        under_match[node] = under_match[parent] or (node in matched and node in skeleton.joints)
    return False


def _cosine(degrees: float) -> float:
    return float(np.cos(np.radians(degrees)))


def _most(flags: np.ndarray, share: float) -> bool:
    return bool(np.count_nonzero(flags) >= share * len(flags))


def _spans(points: Reals) -> Reals:
    """Each point's distances from the first and the last, as shares of the longest."""
    spans = np.linalg.norm(points[:, None] - points[[0, -1] if len(points) else []], axis=2)
    return np.asarray(spans / max(spans.max(initial=0), 1e-30))


def _bones(skeleton: Skeleton, rest: Reals, nodes: list[int]) -> Reals:
    return np.asarray(np.linalg.norm(rest[nodes, 3, :3] - rest[skeleton.parents[nodes], 3, :3], axis=1))


def _median_ratio(old: Reals, new: Reals) -> float:
    long = (old > 1e-3 * old.max(initial=0)) & (new > 1e-3 * new.max(initial=0))
    return float(np.median(new[long] / old[long])) if long.any() else 1.0
