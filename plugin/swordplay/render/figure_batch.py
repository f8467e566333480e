"""The figures of one character, skinned from one texture."""

import heapq
import math
from dataclasses import replace
from functools import cache
from typing import Any, Protocol

import numpy as np
import panda3d.core as p3d
from numpy.typing import ArrayLike

from swordplay.anim.pose.skinning_kernel import PaletteWriter
from swordplay.character.character import Character
from swordplay.core.arrays import Doubles, Doubles2, Floats, Floats3, Ints, grown
from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayError
from swordplay.render import merged_meshes
from swordplay.render.materials import MaterialMode, data_texture, material_state
from swordplay.render.merged_meshes import MAPS, Submesh
from swordplay.render.mesh_set import WEIGHTS_IN_A_SET, Loadout, mesh_set_of
from swordplay.render.palette_kernel import measure_reaches, write_places
from swordplay.render.shaders import Features, reads_maps, with_skinning
from swordplay.render.shading import Shading

MOST_TEXELS = 16384  # along either side of the palette
MEASURED_ROWS = 128  # in a frame, of instanced figures: they share bounds, so a sample finds the farthest
BOUNDS_MARGIN = 1.2  # so that bounds seldom need to grow

# A row of the palette has a figure's place, its colour, its bones and then its morph weights.
_COLOR, _FIRST_BONE, _TEXELS_IN_A_BONE = 1, 2, 3


class RowOwner(Protocol):
    """What a batch tells the figure in a row."""

    def fit_bounds(self) -> None: ...


class FigureBatch:
    """Each figure has a row in the palette texture and in the arrays here.

    Figures differ only in that row, never in render state, which is what makes
    hundreds of them cheap for Panda3D to draw.
    """

    def __init__(self, character: Character, *, instanced: bool = False) -> None:
        self.mesh_set = mesh_set = mesh_set_of(character)
        self.middle = character.height / 2
        self.figures: list[RowOwner | None] = []
        self.followers: set[int] = set()  # rows whose figures have sockets or skinning to update
        self.loadouts: dict[Loadout, int] = {}  # numbered
        self.loadout_of_row = np.zeros(0, np.int32)  # -1 where instancing has nothing to draw
        self.changed_loadouts: set[int] = set()  # those that have gained or lost a row
        self.radii = np.zeros(0, np.float32)  # of each figure's bounds, metres
        self._free: list[int] = []
        self._instanced, self._frames = instanced, 0
        self._first_weight = _FIRST_BONE + _TEXELS_IN_A_BONE * len(mesh_set.nodes)
        self._width = self._first_weight + math.ceil(len(mesh_set.morph_targets.defaults) / 4)
        if self._width > MOST_TEXELS:
            most = MOST_TEXELS // _TEXELS_IN_A_BONE
            raise SwordplayError(f"{character.path}: at most {most:,} joints that move a mesh can be drawn")
        self._writer = PaletteWriter(mesh_set.nodes, mesh_set.binds, _FIRST_BONE)
        self._size = p3d.PTA_LVecBase2f.empty_array(1)
        # Two views of one memory. Only one that a shader reads is uploaded, and the buffer much more quickly.
        self._texture, self._buffer = (
            data_texture("swordplay palette"),
            data_texture("swordplay palette buffer"),
        )
        self._grow(1)

    def join(self, figure: RowOwner) -> int:
        if not self._free:
            self._grow(2 * len(self.figures))
        row = heapq.heappop(self._free)
        self.figures[row] = figure
        self._palette()[row] = 0
        self.radii[row] = 0
        return row

    def set_loadout(self, row: int, loadout: Loadout | None) -> None:
        """What instancing draws for the row."""
        number = -1 if loadout is None else self.loadouts.setdefault(loadout, len(self.loadouts))
        if number != (before := self.loadout_of_row.item(row)):
            self.loadout_of_row[row] = number
            self.changed_loadouts |= {before, number}

    def set_color(self, row: int, tint: Floats, flash: float) -> None:
        self._palette()[row, _COLOR] = (*tint, flash)

    def set_places(self, places: Doubles2, slots: Ints) -> tuple[Point, Point, float]:
        """Put each row at `places[slots[row]]`. Returns a box round their feet, and their reach."""
        low, high, radius = write_places(places, slots, self._palette(), self.radii)
        return low, high, radius + self.middle

    def set_morphs(self, row: int, changes: Doubles) -> None:
        """`changes` is how far each target's weight is from its default."""
        self._palette()[row, self._first_weight :].flat[: len(changes)] = changes

    def leave(self, row: int) -> None:
        self.figures[row] = None
        self.set_loadout(row, None)
        self.followers.discard(row)
        heapq.heappush(self._free, row)

    def writer(self, row_of_slot: Ints) -> PaletteWriter:
        """For one frame's poses. Call `fit_bounds` once it has written them."""
        self._writer.attach(self._palette(), row_of_slot)
        return self._writer

    def set_pose(self, row: int, pose: Floats3) -> None:
        """`pose` is (nodes, 4, 4) in body space."""
        if pose.shape != (expected := self.mesh_set.rest.shape):
            raise SwordplayError(f"a pose of this character has the shape {expected}, not {pose.shape}")
        poses = np.ascontiguousarray(pose, np.float32).reshape(1, -1, 16)
        self.writer(np.zeros(0, np.int32)).write(poses, 0, row, row)
        self._measure(row, len(self.figures))

    def fit_bounds(self) -> None:
        self._frames += 1
        step = 1 + self._instanced * (len(self.figures) // MEASURED_ROWS)
        self._measure(self._frames % step, step)

    def fill(self, node: p3d.GeomNode, loadout: Loadout, shading: Shading) -> None:
        """Fill `node` with the geometry of `loadout`. It draws nothing until `set_instances`."""
        assert shading.shader is not None
        mesh_set, material_mode = (
            self.mesh_set,
            replace(shading.material_mode, maps=reads_maps(shading.shader)),
        )
        if (loadout, material_mode) not in mesh_set.geoms:
            submeshes = mesh_set.submeshes(loadout, material_mode)
            features = _features(submeshes, mesh_set.influences, loadout, material_mode)
            states = [
                (_geom(each, material_mode, features), material_state(each.material, material_mode))
                for each in submeshes
            ]
            mesh_set.geoms[loadout, material_mode] = features, states
        features, states = mesh_set.geoms[loadout, material_mode]
        for geom, state in states:
            node.add_geom(geom.make_copy(), state)
        inputs: dict[str, Any] = {
            "swordplay_palette": self._texture,
            "swordplay_buffer": self._buffer,
            "swordplay_size": self._size,
        }
        if features.morphs:
            table = mesh_set.morph_table.texture
            inputs |= {
                "swordplay_morphs": table,
                "swordplay_morph_layout": (table.y_size, self._first_weight),
            }
        attrib = p3d.ShaderAttrib.make(with_skinning(shading.shader, features), shading.priority)
        attrib = attrib.set_shader_inputs(**inputs).set_flag(p3d.ShaderAttrib.F_hardware_skinning, False)
        node.set_attrib(attrib, shading.override)
        shading.tag(node, features)

    def _measure(self, first: int, step: int) -> None:
        spheres = self.mesh_set.spheres[:, None]
        for row, reach in measure_reaches(self._palette(), spheres, self.middle, self.radii, first, step):
            self.radii[row] = BOUNDS_MARGIN * reach
            if figure := self.figures[row]:
                figure.fit_bounds()

    def _palette(self) -> Floats3:
        """(rows, texels, 4), in the textures' own memory, which this marks as changed."""
        self._buffer.modify_ram_image()
        texels = np.asarray(self._texture.modify_ram_image()).view(np.float32)
        return texels.reshape(len(self.figures), -1, 4)

    def _grow(self, rows: int) -> None:
        if rows > MOST_TEXELS:
            name = self.mesh_set.character.name
            raise SwordplayError(f"at most {MOST_TEXELS:,} fighters of {name!r} can be drawn at once")
        before = len(self.figures)
        kept = self._palette().copy() if before else 0
        self._texture.setup_2d_texture(self._width, rows, p3d.Texture.T_float, p3d.Texture.F_rgba32)
        self._buffer.setup_buffer_texture(
            self._width * rows, p3d.Texture.T_float, p3d.Texture.F_rgba32, p3d.Geom.UH_stream
        )
        self._buffer.set_ram_image(self._texture.modify_ram_image())
        self._size[0] = p3d.LVecBase2f(self._width, rows)
        self.figures += [None] * (rows - before)
        self._palette()[:before] = kept
        self._free = list(range(before, rows))
        self.loadout_of_row = grown(self.loadout_of_row, rows, -1)
        self.radii = grown(self.radii, rows)


def set_instances(node: p3d.GeomNode, rows: ArrayLike) -> p3d.GeomVertexArrayData:
    """Have every geom of a filled node draw the figures in these rows. Returns the array that they share."""
    array = p3d.GeomVertexArrayData(_instance_format(), p3d.Geom.UH_dynamic)
    merged_meshes.fill(array, np.asarray(rows, np.float32))
    for index in range(node.get_num_geoms()):
        node.modify_geom(index).modify_vertex_data().set_array(1, array)
    return array


@cache
def _instance_format() -> p3d.GeomVertexArrayFormat:
    layout = merged_meshes.array_format({"swordplay_row": 1})
    layout.divisor = 1
    return p3d.GeomVertexArrayFormat.register_format(layout)


def _features(
    submeshes: list[Submesh], influences: int, loadout: Loadout, material_mode: MaterialMode
) -> Features:
    materials = [each.material for each in submeshes]
    return Features(
        influences,
        morphs=loadout.morphed,
        cut_out=any(each.alpha_mode == "mask" for each in materials),
        maps=material_mode.maps and any(each.normal_image or each.emission_image for each in materials),
        own_uvs=tuple(
            name
            for index, name in enumerate(MAPS)
            if material_mode.reads_maps
            and not all(np.array_equal(each.map_uvs[:, index], each.uvs) for each in submeshes)
        ),
    )


def _geom(submesh: Submesh, material_mode: MaterialMode, features: Features) -> p3d.Geom:
    """With the columns that skinning.glsl reads, and an empty array for instances."""
    columns: dict[str, Any] = {
        "swordplay_extras": np.column_stack([submesh.tint_shares, submesh.morph_ranges])
    }
    for group, first in enumerate(range(0, features.influences, WEIGHTS_IN_A_SET)):
        columns[f"swordplay_bones{group}"] = submesh.bones[:, first : first + WEIGHTS_IN_A_SET]
        columns[f"swordplay_weights{group}"] = submesh.weights[:, first : first + WEIGHTS_IN_A_SET]
    for name in features.own_uvs:
        columns[f"swordplay_{name}_uv"] = submesh.map_uvs[:, MAPS.index(name)]
    if features.cut_out:
        cutoff = submesh.material.alpha_cutoff if submesh.material.alpha_mode == "mask" else -1
        columns["swordplay_cut_out"] = np.column_stack(
            [submesh.uvs, submesh.colors[:, 3], np.full(len(submesh.uvs), cutoff)]
        )
    data = merged_meshes.with_array(
        merged_meshes.vertex_data(submesh, material_mode, **columns), _instance_format()
    )
    return merged_meshes.make_geom(data, submesh.triangles)
