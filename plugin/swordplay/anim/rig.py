"""What animation needs to know of a character.

Body space is Panda3D's: metres, Z up, facing +Y, with the feet at the origin.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from swordplay.core.arrays import Floats, Floats2, Floats3, Ints
from swordplay.formats.model import Clip, Skeleton

Y_UP_TO_Z_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], np.float32)


@dataclass(frozen=True, eq=False)
class RootMotion:
    """Ground travel that was taken out of a clip, to move the body instead."""

    times: Floats  # (keys,) seconds
    offsets: Floats2  # (keys, 2) metres right and forward of where the clip starts
    turns: Floats | None = None  # (keys,) degrees to the left since the start; None if it ends as it began


@dataclass(frozen=True, eq=False)
class Fist:
    """A hand's fingers, closed round a grip."""

    hand: int
    nodes: Ints  # (nodes,) of the fingers
    matrices: Floats3  # (nodes, 4, 4) from each one's space to the hand's


@dataclass(frozen=True, eq=False)
class Rig:
    skeleton: Skeleton
    clips: Mapping[str, Clip]  # all in place; a character prepares each when it is first looked up
    fit: Floats2 = field(default_factory=Y_UP_TO_Z_UP.copy)  # (4, 4) from the file's scene to body space
    roles: Mapping[str, str] = field(default_factory=dict)  # role to clip; only those that it has
    masks: Mapping[str, Floats] = field(default_factory=dict)  # (nodes,) weights, such as "upper"
    landmarks: Mapping[str, int] = field(default_factory=dict)  # "hips", "spine", "chest", "head" to node
    humanoid: Mapping[str, int] = field(default_factory=dict)  # VRM 1.0 bone to node; empty for a creature
    strides: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # clip to m/s right, forward
    root_motion: Mapping[str, RootMotion] = field(default_factory=dict)  # the clips that move the body
    # The span that a looping clip repeats, in seconds, where that is not the whole clip.
    loops: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    legs: tuple[tuple[int, ...], ...] = ()  # each is hip, knee, ankle, and toes if it has any
    # The node that holds a weapon, and (4, 4) from the weapon's space, whose blade is +Z, to the node's.
    grip: tuple[int, Floats2] | None = None
    fists: Mapping[str, Fist] = field(default_factory=dict)  # "left" and "right", if clips leave them open
    biped: bool = True
    # Nodes that are drawn or carry a socket. The others are posed only on demand, as are any of these that
    # no clip moves. None is all of them.
    essential: frozenset[int] | None = None
    # Nodes that any clip may move, so that nobody need look at every clip. None leaves it to the clips.
    animated: frozenset[int] | None = None
