"""Small rigs, and glTF's rules for sampling and posing them in plain numpy, one node at a time."""

import numpy as np

from swordplay.anim.rig import Rig
from swordplay.formats.model import Channel, Clip, Marker, Skeleton

X_AXIS, Y_AXIS, Z_AXIS = np.eye(3)
IDENTITY = np.array([0.0, 0, 0, 1])


def turn(axis, degrees):
    half = np.radians(degrees) / 2
    return np.append(np.asarray(axis) * np.sin(half), np.cos(half))


def skeleton(bones):
    """From {name: (parent's name, offset)}."""
    names = list(bones)
    return Skeleton(
        tuple(names),
        np.array([names.index(parent) if parent else -1 for parent, _ in bones.values()], np.int32),
        np.array([offset for _, offset in bones.values()], np.float32),
        np.tile(IDENTITY, (len(names), 1)).astype(np.float32),
        np.ones((len(names), 3), np.float32),
        np.arange(len(names), dtype=np.int32),
    )


# A stick figure that is already in body space.
BODY = skeleton(
    {
        "hips": (None, (0, 0, 1)),
        "spine": ("hips", (0, 0, 0.2)),
        "chest": ("spine", (0, 0, 0.2)),
        "head": ("chest", (0, 0, 0.3)),
        "arm": ("chest", (0.3, 0, 0.1)),
        "hand": ("arm", (0.5, 0, 0)),
        "leg": ("hips", (0.1, 0, 0)),
        "foot": ("leg", (0, 0, -1)),
    }
)
HIPS, SPINE, CHEST, HEAD, ARM, HAND, LEG, FOOT = range(8)
UPPER = np.array([0, 0.5, 1, 1, 1, 1, 0, 0], np.float32)


def channel(node, animated, keys, interpolation="linear"):
    times, values = np.array(list(keys), np.float32), np.array(list(keys.values()), np.float32)
    return Channel(node, animated, interpolation, times, values)


def clip(name, duration=1.0, *channels, **markers):
    """Markers are `name=time`."""
    in_order = sorted(markers.items(), key=lambda marker: marker[1])
    return Clip(name, duration, channels, tuple(Marker(*marker) for marker in in_order))


def holding(name, x, duration=1.0, **markers):
    """A clip that holds the hips `x` metres to the right, so that the pose tells its weight."""
    return clip(name, duration, channel(HIPS, "translation", {0: (x, 0, 1)}), **markers)


def sliding(name, duration=1.0, **markers):
    """A clip that slides the hips forward at 1 m/s, so that the pose tells its time."""
    keys = {0: (0, 0, 1), duration: (0, duration, 1)}
    return clip(name, duration, channel(HIPS, "translation", keys), **markers)


def random_clip(name, rng, nodes=8, duration=1.0, interpolations=("linear",), wildness=1.0):
    channels = []
    for node in range(nodes):
        for animated, rest in (("rotation", IDENTITY), ("translation", (0, 0, 0.2)), ("scale", (1, 1, 1))):
            interpolation = rng.choice(interpolations)
            times = np.sort(rng.uniform(0, duration, rng.integers(1, 6))).astype(np.float32)
            spread = wildness if animated == "rotation" else 0.1
            values = rest + rng.normal(0, spread, (len(times), len(rest)))
            if animated == "rotation":
                values /= np.linalg.norm(values, axis=1, keepdims=True)
            if interpolation == "cubic":
                values = np.stack([rng.normal(0, spread, values.shape), values, values[::-1] - rest], axis=1)
            channels.append(Channel(node, animated, interpolation, times, values.astype(np.float32)))
    return Clip(name, duration, tuple(channels))


def rig_of(*clips, skeleton=BODY, **more):
    given = {"fit": np.eye(4, dtype=np.float32)}
    if skeleton is BODY:
        given["masks"] = {"upper": UPPER}
        given["landmarks"] = {"hips": HIPS, "spine": SPINE, "chest": CHEST, "head": HEAD}
    return Rig(skeleton, {each.name: each for each in clips}, **given | more)


def value_at(channel, time):
    times, values = channel.times.astype(float), channel.values.astype(float)
    points = values[:, 1] if channel.interpolation == "cubic" else values
    key = np.searchsorted(times, time, side="right") - 1
    if key < 0 or key == len(times) - 1 or channel.interpolation == "step":
        return points[max(key, 0)]
    span = times[key + 1] - times[key]
    t, start, end = (time - times[key]) / span, points[key], points[key + 1]
    if channel.interpolation == "cubic":
        return (
            (2 * t**3 - 3 * t**2 + 1) * start
            + span * (t**3 - 2 * t**2 + t) * values[key, 2]
            + (3 * t**2 - 2 * t**3) * end
            + span * (t**3 - t**2) * values[key + 1, 0]
        )
    angle = np.arccos(min(abs(start @ end), 1)) if channel.property == "rotation" else 0
    if angle < 1e-6:
        return start + t * (end - start) if channel.property != "rotation" else start
    return (np.sin((1 - t) * angle) * start + np.sign(start @ end) * np.sin(t * angle) * end) / np.sin(angle)


def local_pose(rig, name=None, time=0.0):
    """{property: (nodes, 3 or 4)}"""
    rest = rig.skeleton
    pose = {"translation": rest.translations, "rotation": rest.rotations, "scale": rest.scales}
    pose = {animated: values.astype(float) for animated, values in pose.items()}
    for each in rig.clips[name].channels if name else ():
        pose[each.property][each.node] = value_at(each, time)
    pose["rotation"] /= np.linalg.norm(pose["rotation"], axis=1, keepdims=True)
    return pose


def rotation_matrix(rotation):
    axis, w = rotation[:3], rotation[3]
    return np.array([row + 2 * np.cross(axis, np.cross(axis, row) + w * row) for row in np.eye(3)])


def body_matrices(rig, pose):
    matrices = []
    for node, parent in enumerate(rig.skeleton.parents):
        local = np.eye(4)
        local[:3, :3] = pose["scale"][node][:, None] * rotation_matrix(pose["rotation"][node])
        local[3, :3] = pose["translation"][node]
        matrices.append(local @ (matrices[parent] if parent >= 0 else rig.fit))
    return np.array(matrices)
