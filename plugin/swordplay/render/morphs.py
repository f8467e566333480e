"""Morph targets: what weight each has, and the table of offsets that a shader or numpy adds up."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import panda3d.core as p3d

from swordplay.character.character import Character
from swordplay.core import checks, names, transforms
from swordplay.core.arrays import Doubles, Floats2, Ints2
from swordplay.core.errors import SwordplayError
from swordplay.formats.model import Mesh, MorphChannel
from swordplay.render.materials import data_texture
from swordplay.render.merged_meshes import Submesh

Playing: TypeAlias = Iterable[tuple[str, float, float]]  # clips, each with its time and weight

MOST_WEIGHT = 10.0  # either way
TABLE_WIDTH = 8192  # texels


class MorphTargets:
    """A character's targets, numbered. Meshes that share a name for one each have their own."""

    def __init__(self, character: Character) -> None:
        weights = {
            (mesh.name, each.name): each.weight for mesh in character.model.meshes for each in mesh.morphs
        }
        self.numbers = {key: number for number, key in enumerate(weights)}  # by mesh and name
        self.defaults = np.array(list(weights.values()), np.float64)
        self.by_name: dict[str, list[int]] = {}
        for (_, name), number in self.numbers.items():
            self.by_name.setdefault(name, []).append(number)
        self.channels = {
            name: found
            for name, clip in character.clips.items()
            if (found := [(numbers, each) for each in clip.morphs if (numbers := self._moved_by(each))])
        }

    def checked(self, name: object, weight: object) -> tuple[str, float]:
        """A game's name for a target as the character spells it, and its weight."""
        found = names.find(name, self.by_name) if isinstance(name, str) else None
        if found is None:
            raise SwordplayError(names.unknown("morph target", str(name), self.by_name))
        return found, checks.number(weight, f"the weight of {found!r}", -MOST_WEIGHT, MOST_WEIGHT)

    def weights(self, chosen: Mapping[str, float], playing: Playing) -> Doubles:
        """A clip that animates a target takes over from the chosen weight as it fades in."""
        weights = self.defaults.copy()
        for name, weight in chosen.items():
            weights[self.by_name.get(name, [])] = weight
        animated, shares = np.zeros((2, len(weights)))
        for clip, time, share in playing:
            for numbers, channel in self.channels.get(clip, ()):
                animated[numbers] += share * np.interp(time, channel.times, channel.weights)
                shares[numbers] += share
        blended: Doubles = weights * np.maximum(1 - shares, 0) + animated / np.maximum(shares, 1)
        return blended

    def _moved_by(self, channel: MorphChannel) -> list[int]:
        number = self.numbers.get((channel.mesh, channel.name))
        return self.by_name.get(channel.name, []) if number is None else [number]


_known: WeakKeyDictionary[Character, MorphTargets] = WeakKeyDictionary()


def morph_targets_of(character: Character) -> MorphTargets:
    return _known.get(character) or _known.setdefault(character, MorphTargets(character))


class MorphTable:
    """An entry for each vertex that each target moves. A vertex's entries lie together."""

    def __init__(self, targets: MorphTargets) -> None:
        self._targets = targets
        self._entries = np.zeros((0, 2, 4), np.float32)  # a position's offset and the target, then a normal's

    def add(self, mesh: Mesh, matrix: Floats2) -> Ints2:
        """Enter a mesh whose vertices are moved by `matrix`, and return its `Submesh.morph_ranges`."""
        vertices = np.concatenate([np.zeros(0, np.int32), *(morph.vertices for morph in mesh.morphs)])
        counts = np.bincount(vertices, minlength=len(mesh.positions))
        firsts = len(self._entries) + np.cumsum(counts) - counts
        if len(vertices):
            turn = transforms.for_normals(matrix)
            entries = np.zeros((len(vertices), 2, 4), np.float32)
            entries[:, 0, :3] = np.concatenate([morph.positions for morph in mesh.morphs]) @ matrix[:3, :3]
            entries[:, 1, :3] = (
                np.concatenate([morph.normals for morph in mesh.morphs])
                @ turn
                / np.cbrt(abs(np.linalg.det(turn)))
            )
            numbers = [self._targets.numbers[mesh.name, morph.name] for morph in mesh.morphs]
            entries[:, 0, 3] = np.repeat(numbers, [len(morph.vertices) for morph in mesh.morphs])
            self._entries = np.concatenate([self._entries, entries[np.argsort(vertices, kind="stable")]])
        return np.column_stack([firsts, counts]).astype(np.int32)

    def applied(self, submesh: Submesh, changes: Doubles) -> Submesh:
        """`changes` is how far each target's weight is from its default."""
        vertices, entries = self._entries_of(submesh)
        offsets = np.zeros((len(submesh.positions), 2, 3), np.float32)
        np.add.at(offsets, vertices, entries[:, :, :3] * changes[entries[:, 0, 3].astype(int), None, None])
        normals = transforms.unit(submesh.normals + offsets[:, 1])
        return replace(submesh, positions=submesh.positions + offsets[:, 0], normals=normals)

    def margins(self, submesh: Submesh) -> Floats2:
        """(vertices, 3) how far one target at weight 1 can move each along each axis."""
        vertices, entries = self._entries_of(submesh)
        margins = np.zeros_like(submesh.positions)
        np.maximum.at(margins, vertices, np.abs(entries[:, 0, :3]))
        return margins

    @cached_property
    def texture(self) -> p3d.Texture:
        rows = 1 + 2 * len(self._entries) // TABLE_WIDTH
        texture = data_texture("swordplay morphs")
        texture.setup_2d_texture(TABLE_WIDTH, rows, p3d.Texture.T_float, p3d.Texture.F_rgba32)
        texture.set_ram_image(np.resize(self._entries, (rows, TABLE_WIDTH, 4)).tobytes())
        return texture

    def _entries_of(self, submesh: Submesh) -> tuple[Ints2, Floats2]:
        firsts, counts = submesh.morph_ranges.T
        vertices = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        return vertices, self._entries[
            (firsts - np.cumsum(counts) + counts)[vertices] + np.arange(len(vertices))
        ]
