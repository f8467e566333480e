"""Unlit triangles and lines that are drawn anew in each frame, in two calls however many there are."""

import numpy as np
import panda3d.core as p3d
from numpy.typing import ArrayLike

from swordplay.core.arrays import Doubles2, Floats2
from swordplay.core.checks import Position
from swordplay.formats.colors import to_linear
from swordplay.render.merged_meshes import array_format, fill

SHADOW_PASS = p3d.BitMask32.bit(1)  # `node.hide(SHADOW_PASS)` stops it casting a shadow

_FORMAT = p3d.GeomVertexFormat.register_format(array_format({"vertex": 3, "color": 4}))
_QUAD = [0, 1, 2, 2, 1, 3]


class Sketch:
    """Colours are red, green, blue and opacity: one for all the points, or one for each."""

    def __init__(self, parent: p3d.NodePath, name: str) -> None:
        self._geoms = p3d.GeomNode(name)
        self._geoms.set_bounds(p3d.OmniBoundingVolume())
        self._triangles: list[Floats2] = []
        self._lines: list[Floats2] = []
        self.node = parent.attach_new_node(self._geoms)
        self.node.set_tag("nav", "ignore")
        unlit(self.node)
        self.node.set_two_sided(True)
        self.node.set_texture_off(1)
        self.node.set_depth_write(False)
        self.node.set_transparency(p3d.TransparencyAttrib.M_alpha)
        self.node.set_attrib(p3d.ColorAttrib.make_vertex())
        self.node.set_render_mode_thickness(2)
        self.node.set_bin("fixed", 0)

    def triangles(self, points: ArrayLike, colors: ArrayLike) -> None:
        self._triangles.append(_rows(points, colors))

    def lines(self, points: ArrayLike, colors: ArrayLike) -> None:
        """Each pair of points is one line."""
        self._lines.append(_rows(points, colors))

    def path(self, points: ArrayLike, colors: ArrayLike) -> None:
        self._lines.append(_rows(points, colors).repeat(2, axis=0)[1:-1])

    def ribbon(
        self, left: ArrayLike, right: ArrayLike, left_colors: ArrayLike, right_colors: ArrayLike
    ) -> None:
        """The surface between two paths with as many points."""
        rows = np.hstack([_rows(left, left_colors), _rows(right, right_colors)]).reshape(-1, 7)
        self._triangles.append(rows[(np.arange(0, len(rows) - 2, 2)[:, None] + _QUAD).ravel()])

    def flush(self, *, linear: bool = False) -> None:
        """Show what was added since the last call, in place of what was shown.

        `linear` is for where colours are turned to sRGB afterwards, by simplepbr or by the window.
        """
        self._geoms.remove_all_geoms()
        for batches, primitive in ((self._triangles, p3d.GeomTriangles), (self._lines, p3d.GeomLines)):
            if sum(map(len, batches)):
                rows = np.concatenate(batches)
                if linear:
                    rows[:, 3:] = to_linear(rows[:, 3:])
                self._geoms.add_geom(_geom(rows, primitive(p3d.Geom.UH_stream)))
            batches.clear()


def is_srgb(window: p3d.GraphicsOutput | None) -> bool:
    """Whether it takes linear colours, as it does with `framebuffer-srgb true`."""
    return window is not None and window.get_fb_properties().srgb_color


def unlit(node: p3d.NodePath) -> None:
    node.set_shader_off(1)
    node.set_light_off(1)
    node.hide(SHADOW_PASS)


def arc(centre: Position, radius: float, start: float, stop: float, sides: int = 24) -> Doubles2:
    """Level points from one heading to another, in degrees."""
    headings = np.radians(np.linspace(start, stop, sides + 1))
    x, y, z = centre
    return np.column_stack(
        [x - radius * np.sin(headings), y + radius * np.cos(headings), np.full(sides + 1, z)]
    )


def circle(centre: Position, radius: float, sides: int = 24) -> Doubles2:
    return arc(centre, radius, 0, 360, sides)


def _rows(points: ArrayLike, colors: ArrayLike) -> Floats2:
    positions = np.asarray(points).reshape(-1, 3)
    rows = np.empty((len(positions), 7), np.float32)
    rows[:, :3], rows[:, 3:] = positions, colors
    return rows


def _geom(rows: Floats2, primitive: p3d.GeomPrimitive) -> p3d.Geom:
    data = p3d.GeomVertexData("sketch", _FORMAT, p3d.Geom.UH_stream)
    fill(data.modify_array(0), rows)
    primitive.set_nonindexed_vertices(0, len(rows))
    geom = p3d.Geom(data)
    geom.add_primitive(primitive)
    geom.set_bounds(p3d.OmniBoundingVolume())
    return geom
