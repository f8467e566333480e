"""A glTF's animations, key for key, with the markers in their extras."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from swordplay.core import quaternions
from swordplay.core.arrays import Floats
from swordplay.core.errors import SwordplayError
from swordplay.formats.gltf import schema
from swordplay.formats.gltf.container import GltfFile
from swordplay.formats.markers import marker_lists
from swordplay.formats.model import Channel, Clip, Interpolation, Property
from swordplay.formats.model import free_name as free_name

MAX_CLIPS = 10_000
MAX_CLIP_SECONDS = 36_000

_PROPERTIES: dict[str, tuple[Property, int]] = {
    "translation": ("translation", 3), "rotation": ("rotation", 4), "scale": ("scale", 3),
}  # fmt: skip
_INTERPOLATIONS: dict[str, Interpolation] = {"LINEAR": "linear", "STEP": "step", "CUBICSPLINE": "cubic"}


class Clips:
    """Reads the clips of a model. `places` gives the skeleton's nodes by the file's index."""

    def __init__(self, gltf: GltfFile, places: Mapping[int, int]) -> None:
        self._gltf = gltf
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
        return Clip(name, duration, self._checked(name, tuple(channels.values())))

    def _read_times(self, accessor: int, clip: str) -> tuple[Floats, float]:
        times = self._gltf.floats(accessor, f"key times of clip {clip!r}", 1)[:, 0]
        if (times[1:] < times[:-1]).any():
            raise self._gltf.damaged(f"the key times of clip {clip!r} run backwards")
        if (end := float(np.abs(times).max(initial=0))) > MAX_CLIP_SECONDS:
            raise self._gltf.fault(f"clip {clip!r} lasts {end:,.0f} s; the limit is {MAX_CLIP_SECONDS:,} s")
        self._times[accessor] = times, float(times.max(initial=0))
        return self._times[accessor]

    def _channel(self, clip: str, node: int, path: str, sampler: schema.Sampler, times: Floats) -> Channel:
        animated, width = _PROPERTIES[path]
        interpolation = _INTERPOLATIONS[sampler.get("interpolation", "LINEAR")]
        values = self._gltf.unchecked_floats(sampler["output"], path, width)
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
        if not channels:
            return channels
        self._gltf.check_finite(
            np.concatenate([each.values for each in channels], axis=None), f"clip {clip!r}"
        )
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


def _key_values(channel: Channel) -> Floats:
    return channel.values[:, 1] if channel.interpolation == "cubic" else channel.values


def _normalised(channel: Channel) -> Channel:
    values = channel.values.copy()
    keys = values[:, 1] if channel.interpolation == "cubic" else values
    keys[:] = quaternions.normalised(keys)
    return replace(channel, values=values)
