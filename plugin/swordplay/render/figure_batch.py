"""The figures of one character, posed together in one call and skinned from one texture."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import panda3d.core as p3d

from swordplay.character.character import Character
from swordplay.core.arrays import Floats2, Floats3, Ints, grown
from swordplay.core.errors import SwordplayError
from swordplay.render import merged_meshes
from swordplay.render.materials import Finish, material_state
from swordplay.render.mesh_set import WEIGHTS_IN_A_SET, Look, wardrobe_of
from swordplay.render.palette_kernel import write_palette
from swordplay.render.shaders import with_skinning
from swordplay.render.shading import Shading

if TYPE_CHECKING:
    from swordplay.render.figure import Figure

MOST_TEXELS = 16384  # along either side of the palette
BOUNDS_MARGIN = 1.2  # so that bounds seldom need to grow

# The columns of an instance, which skinning.glsl reads.
PLACE, TINT, FLASH, ROW = slice(0, 4), slice(4, 7), 7, 8
_INSTANCE_WIDTHS = {"swordplay_place": 4, "swordplay_tint": 4, "swordplay_row": 1}
_TEXELS_IN_A_BONE = 3


class FigureBatch:
    """Each figure has a row in the palette texture and in the arrays here.

    Figures differ only in their instance array, never in render state, which is what makes
    hundreds of them cheap for Panda3D to draw.
    """

    def __init__(self, character: Character) -> None:
        self.wardrobe = wardrobe = wardrobe_of(character)
        self.middle = character.height / 2
        self.figures: list[Figure | None] = []
        self.followers: set[int] = set()  # rows whose figures have sockets or skinning to update
        self.looks: dict[Look, int] = {}  # numbered
        self.look_of_row = np.zeros(0, np.int32)  # -1 where a crowd has nothing to draw
        self.instances = np.zeros((0, sum(_INSTANCE_WIDTHS.values())), np.float32)
        self.radii = np.zeros(0, np.float32)  # of each figure's bounds, metres
        self._reaches = np.zeros(0, np.float32)  # the farthest that it has needed
        self._free: list[int] = []
        if _TEXELS_IN_A_BONE * len(wardrobe.nodes) > MOST_TEXELS:
            most = MOST_TEXELS // _TEXELS_IN_A_BONE
            raise SwordplayError(f"{character.path}: at most {most:,} joints that move a mesh can be drawn")
        self._binds = np.ascontiguousarray(wardrobe.binds.transpose(0, 2, 1)).reshape(-1, 1, 16)
        self._texel = p3d.PTA_LVecBase2f.empty_array(1)
        self._texture = _palette_texture()
        self._grow(1)

    def join(self, figure: Figure) -> int:
        if not self._free:
            self._grow(2 * len(self.figures))
        row = heapq.heappop(self._free)
        self.figures[row] = figure
        self.instances[row] = 0
        self.instances[row, ROW] = row
        self.radii[row] = self._reaches[row] = 0
        return row

    def leave(self, row: int) -> None:
        self.figures[row] = None
        self.look_of_row[row] = -1
        self.followers.discard(row)
        heapq.heappush(self._free, row)

    def pose(self, poses: Floats3, rows: Ints, whole: Callable[[int], Floats3] | None = None) -> None:
        """Give row `rows[i]`, unless it is -1, the pose `poses[i]`: (nodes, 4, 4) in body space.

        Where those leave out the nodes that nothing draws, `whole(i)` has them too, for sockets.
        """
        wardrobe = self.wardrobe
        if poses.shape[1:] != wardrobe.rest.shape:
            expected = wardrobe.rest.shape
            raise SwordplayError(f"a pose of this character has the shape {expected}, not {poses.shape[1:]}")
        flat = np.ascontiguousarray(poses, np.float32).reshape(len(rows), len(wardrobe.rest), 16)
        spheres, palette = wardrobe.spheres[:, None], self._palette()
        write_palette(flat, rows, wardrobe.nodes, self._binds, spheres, self.middle, palette, self._reaches)
        for row in (self._reaches > self.radii).nonzero()[0].tolist():
            self.radii[row] = BOUNDS_MARGIN * self._reaches[row]
            if figure := self.figures[row]:
                figure.fit_bounds()
        for source in np.flatnonzero(np.isin(rows, list(self.followers))).tolist() if self.followers else ():
            if figure := self.figures[rows[source]]:
                figure.follow(whole(source) if whole and figure.follows_undrawn_nodes else poses[source])

    def dress(self, node: p3d.GeomNode, look: Look, shading: Shading) -> None:
        """Fill `node` with the geometry of `look`. It draws nothing until `set_instances`."""
        assert shading.shader is not None
        geoms = self.wardrobe.geoms
        if (look, shading.finish) not in geoms:
            geoms[look, shading.finish] = [
                (self._geom(part, shading.finish), material_state(part.material, shading.finish))
                for part in self.wardrobe.parts(look, shading.finish.pbr)
            ]
        for geom, state in geoms[look, shading.finish]:
            node.add_geom(geom.make_copy(), state)
        influences = self.wardrobe.influences
        attrib = p3d.ShaderAttrib.make(with_skinning(shading.shader, influences), shading.priority)
        attrib = attrib.set_shader_inputs(swordplay_palette=self._texture, swordplay_texel=self._texel)
        node.set_attrib(attrib.set_flag(p3d.ShaderAttrib.F_hardware_skinning, False), shading.override)
        shading.tag(node, influences)

    def _geom(self, part: merged_meshes.Part, finish: Finish) -> p3d.Geom:
        columns: dict[str, Any] = {"swordplay_dye": part.dye[:, None]}
        for group, first in enumerate(range(0, self.wardrobe.influences, WEIGHTS_IN_A_SET)):
            columns[f"swordplay_bones{group}"] = part.bones[:, first : first + WEIGHTS_IN_A_SET]
            columns[f"swordplay_weights{group}"] = part.weights[:, first : first + WEIGHTS_IN_A_SET]
        layout = merged_meshes.array_format(_INSTANCE_WIDTHS)
        layout.divisor = 1
        data = merged_meshes.with_array(merged_meshes.vertex_data(part, finish, **columns), layout)
        return merged_meshes.make_geom(data, part.triangles)

    def _palette(self) -> Floats3:
        """(rows, bones, 12), in the texture's own memory, which this marks as changed."""
        texels = np.asarray(self._texture.modify_ram_image()).view(np.float32)
        return texels.reshape(len(self.figures), -1, 4 * _TEXELS_IN_A_BONE)

    def _grow(self, rows: int) -> None:
        if rows > MOST_TEXELS:
            name = self.wardrobe.character.name
            raise SwordplayError(f"at most {MOST_TEXELS:,} fighters of {name!r} can be drawn at once")
        before = len(self.figures)
        kept = self._palette().copy() if before else 0
        width = _TEXELS_IN_A_BONE * max(len(self.wardrobe.nodes), 1)
        self._texture.setup_2d_texture(width, rows, p3d.Texture.T_float, p3d.Texture.F_rgba32)
        self._texel[0] = p3d.LVecBase2f(1 / width, 1 / rows)
        self.figures += [None] * (rows - before)
        self._palette()[:before] = kept
        self._free = list(range(before, rows))
        self.look_of_row = grown(self.look_of_row, rows, -1)
        self.instances = grown(self.instances, rows)
        self.radii = grown(self.radii, rows)
        self._reaches = grown(self._reaches, rows)


def set_instances(node: p3d.GeomNode, instances: Floats2) -> None:
    """Give every geom of a dressed node these rows of `Troupe.instances`."""
    if not node.get_num_geoms():
        return
    layout = node.get_geom(0).get_vertex_data().get_array(1).array_format
    array = p3d.GeomVertexArrayData(layout, p3d.Geom.UH_dynamic)
    merged_meshes.fill(array, instances)
    for index in range(node.get_num_geoms()):
        node.modify_geom(index).modify_vertex_data().set_array(1, array)


def _palette_texture() -> p3d.Texture:
    texture = p3d.Texture("swordplay palette")
    texture.minfilter = texture.magfilter = p3d.SamplerState.FT_nearest
    texture.wrap_u = texture.wrap_v = p3d.SamplerState.WM_clamp
    texture.anisotropic_degree = 1
    texture.compression = p3d.Texture.CM_off
    texture.auto_texture_scale = p3d.ATS_none
    texture.keep_ram_image = True
    return texture
