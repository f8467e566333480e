"""A glTF's animations, key for key, with the markers in their extras."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from swordplay.core import quaternions
from swordplay.core.arrays import Floats, Floats2
from swordplay.core.errors import SwordplayError
from swordplay.formats.gltf import schema
from swordplay.formats.gltf.accessors import Accessors
from swordplay.formats.gltf.container import GltfFile
from swordplay.formats.gltf.meshes import morph_weights
from swordplay.formats.gltf.nodes import NodeTree
from swordplay.formats.markers import marker_lists
from swordplay.formats.model import (
    MAX_CLIP_SECONDS,
    MAX_CLIPS,
    Channel,
    Clip,
    Interpolation,
    MorphChannel,
    Property,
    free_name,
)

_CUBIC_STEPS = 8  # straight pieces for each span of a cubic morph channel

_PROPERTIES: dict[str, tuple[Property, int]] = {
    "translation": ("translation", 3), "rotation": ("rotation", 4), "scale": ("scale", 3),
}  # fmt: skip
_INTERPOLATIONS: dict[str, Interpolation] = {"LINEAR": "linear", "STEP": "step", "CUBICSPLINE": "cubic"}


class Clips:
    """Reads the clips of a model. `places` gives the skeleton's nodes by the file's index."""

    def __init__(
        self, gltf: GltfFile, accessors: Accessors, tree: NodeTree, places: Mapping[int, int]
    ) -> None:
        self._gltf = gltf
        self._accessors = accessors
        self._tree = tree
        self._places = places
        self._times: dict[int, tuple[Floats, float]] = {}

    def read(self) -> dict[str, Clip]:
        animations = self._gltf.json.get("animations", [])
        if len(animations) > MAX_CLIPS:
            raise self._gltf.fault(f"it has {len(animations):,} clips; the limit is {MAX_CLIPS:,}")
        clips: dict[str, Clip] = {}
        taken = {animation.get("name") or "" for animation in animations}
        repeats: dict[str, int] = {}
        for index, animation in enumerate(animations):
            name = animation.get("name") or free_name(f"animation_{index}", taken)
            if name in clips:
                self._gltf.notice(f"several clips are named {name!r}; the later ones are numbered")
                repeats[name] = repeats.get(name, 1) + 1
                name = free_name(name, taken, repeats[name])
            taken.add(name)
            clips[name] = self._with_markers(self._clip(name, animation), animation)
        return clips

    def _clip(self, name: str, animation: schema.Animation) -> Clip:
        samplers, duration = animation.get("samplers", []), 0.0
        channels: dict[tuple[int, Property], Channel] = {}
        morphs: list[MorphChannel] = []
        for source in animation.get("channels", []):
            sampler = self._gltf.pick(samplers, source["sampler"], "animation sampler")
            times, end = self._times.get(sampler["input"]) or self._read_times(sampler["input"], name)
            duration = max(duration, end)
            target = source["target"]
            node = self._places.get(target.get("node", -1))
            if node is None:
                if "node" in target:
                    self._gltf.pick(self._gltf.json.get("nodes"), target["node"], "node")
            elif target["path"] in _PROPERTIES and len(times):
                channel = self._channel(name, node, target["path"], sampler, times)
                channels[node, channel.property] = channel
            elif target["path"] == "weights" and len(times) and "mesh" in self._tree.nodes[target["node"]]:
                morphs += self._morph_channels(name, target["node"], sampler, times)
        return Clip(name, duration, self._checked(name, tuple(channels.values())), morphs=tuple(morphs))

    def _morph_channels(
        self, clip: str, node: int, sampler: schema.Sampler, times: Floats
    ) -> Iterator[MorphChannel]:
        """One for each target that leaves its default weight."""
        mesh = self._tree.mesh_name(node)
        defaults = morph_weights(self._gltf, self._tree.nodes[node], mesh)
        interpolation = _INTERPOLATIONS[sampler.get("interpolation", "LINEAR")]
        values = self._accessors.floats(sampler["output"], "morph weights", 1)
        if not defaults or len(values) != len(times) * len(defaults) * (3 if interpolation == "cubic" else 1):
            self._gltf.notice(
                f"clip {clip!r} does not fit the morph targets of {mesh!r}, so it leaves them alone"
            )
            return
        self._gltf.spend(_CUBIC_STEPS * len(values))
        times, weights = _as_linear(interpolation, times, values.reshape(-1, len(defaults)))
        for (name, default), column in zip(defaults.items(), weights.T, strict=True):
            if (column != np.float32(default)).any():
                yield MorphChannel(mesh, name, times, column.copy())

    def _read_times(self, accessor: int, clip: str) -> tuple[Floats, float]:
        times = self._accessors.floats(accessor, f"key times of clip {clip!r}", 1)[:, 0]
        if (times[1:] < times[:-1]).any():
            raise self._gltf.damaged(f"the key times of clip {clip!r} run backwards")
        if (end := float(np.abs(times).max(initial=0))) > MAX_CLIP_SECONDS:
            raise self._gltf.fault(f"clip {clip!r} lasts {end:,.0f} s; the limit is {MAX_CLIP_SECONDS:,} s")
        self._times[accessor] = times, float(times.max(initial=0))
        return self._times[accessor]

    def _channel(self, clip: str, node: int, path: str, sampler: schema.Sampler, times: Floats) -> Channel:
        animated, width = _PROPERTIES[path]
        interpolation = _INTERPOLATIONS[sampler.get("interpolation", "LINEAR")]
        values = self._accessors.unchecked_floats(sampler["output"], path, width)
        cubic = interpolation == "cubic"
        if len(values) != len(times) * (3 if cubic else 1):
            raise self._gltf.damaged(
                f"a channel of clip {clip!r} has {len(times)} times but {len(values)} values"
            )
        return Channel(
            node, animated, interpolation, times, values.reshape(-1, 3, width) if cubic else values
        )

    def _checked(self, clip: str, channels: tuple[Channel, ...]) -> tuple[Channel, ...]:
        """The channels, with finite values and unit rotations."""
        # Joining the bytes of a hundred small arrays is several times quicker than concatenating them.
        numbers = np.frombuffer(b"".join([each.values.tobytes() for each in channels]), np.float32)
        self._gltf.check_finite(numbers, f"clip {clip!r}")
        rotations = [_key_values(channel) for channel in channels if channel.property == "rotation"]
        if not rotations or np.abs(np.square(np.concatenate(rotations)).sum(axis=1) - 1).max() < 1e-5:
            return channels
        return tuple(_normalised(each) if each.property == "rotation" else each for each in channels)

    def _with_markers(self, clip: Clip, animation: schema.Animation) -> Clip:
        extras = animation.get("extras")
        if not isinstance(extras, dict) or extras.get("markers") is None:
            return clip

        def report(message: str) -> None:
            self._gltf.notice(f"clip {clip.name!r} {message}", loud=True)

        try:
            found = marker_lists.placed(marker_lists.from_extras(extras["markers"]), clip.duration, report)
        except SwordplayError as error:
            raise self._gltf.fault(f"extras.markers of clip {clip.name!r}: {error}") from error
        return replace(clip, markers=found, marker_source="gltf") if found else clip


def _as_linear(interpolation: Interpolation, times: Floats, values: Floats2) -> tuple[Floats, Floats2]:
    if interpolation == "linear":
        return times, values
    if interpolation == "step":
        return times.repeat(2)[1:], values.repeat(2, axis=0)[:-1]
    entering, keys, leaving = values[0::3], values[1::3], values[2::3]
    t = np.linspace(0, 1, _CUBIC_STEPS, endpoint=False, dtype=np.float32)[:, None, None]
    spans = np.diff(times)[:, None]
    between = (  # Hermite's basis, as (steps, spans, targets)
        keys[:-1]
        + t * t * (3 - 2 * t) * (keys[1:] - keys[:-1])
        + t * (1 - t) * spans * ((1 - t) * leaving[:-1] - t * entering[1:])
    )
    moments = np.append(times[:-1, None] + spans * t.ravel(), times[-1])
    return moments, np.concatenate([between.swapaxes(0, 1).reshape(-1, keys.shape[1]), keys[-1:]])


def _key_values(channel: Channel) -> Floats:
    return channel.values[:, 1] if channel.interpolation == "cubic" else channel.values


def _normalised(channel: Channel) -> Channel:
    values = channel.values.copy()
    keys = values[:, 1] if channel.interpolation == "cubic" else values
    keys[:] = quaternions.normalised(keys)
    return replace(channel, values=values)
