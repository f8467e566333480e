"""A navmesh and its paths as Panda3D nodes, to lay over a level in any game."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from panda3d.core import (
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexData,
    GeomVertexFormat,
    GeomVertexWriter,
    LineSegs,
    NodePath,
    PandaNode,
    TextNode,
    TransparencyAttrib,
)

from swordplay.core.checks import Point
from swordplay.nav.debug import colors
from swordplay.nav.debug.colors import Color, Mark
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.query.path import Path
from swordplay.nav.query.queries import Queries

_LIFT = 0.1  # metres over the ground, to clear the edges of stairs
_STRIDE = 0.5  # metres between samples of uneven ground
_MOST_STRIDES = 32


def debug_node(mesh: Queries, paths: Iterable[Path], marks: Sequence[Mark]) -> NodePath:
    root = NodePath("navmesh")
    root.attach_new_node(_polygons(mesh))
    root.attach_new_node(_lines("edges", _edges(mesh.surface, walls=False), colors.WALL, 1, alpha=0.35))
    root.attach_new_node(_lines("walls", _edges(mesh.surface, walls=True), colors.WALL, 2.5))
    arrows = (line for link in mesh.links for line in _arrow(link.start, link.end, link.two_way))
    root.attach_new_node(_lines("links", arrows, colors.LINK, 3))
    for path in paths:
        if len(path.points):
            root.attach_new_node(_lines("path", [_draped(mesh, path)], colors.PATH_COLORS[path.status], 4))
    for mark in marks:
        _pin(root, *mark)
    root.set_z(_LIFT)
    root.set_light_off(1)
    root.set_shader_off(1)
    root.set_material_off(1)
    root.set_transparency(TransparencyAttrib.M_alpha)
    root.set_depth_write(False)
    root.set_tag("nav", "ignore")  # in case it hangs under a level that is baked again
    return root


def _polygons(mesh: Queries) -> GeomNode:
    data = GeomVertexData("polygons", GeomVertexFormat.get_v3c4(), Geom.UH_static)
    vertex, color = GeomVertexWriter(data, "vertex"), GeomVertexWriter(data, "color")
    tints = colors.polygon_colors(mesh.surface, mesh.area_names).tolist()
    for polygon, corners in enumerate(mesh.polygons()):
        hub, *rim = (complex(x, y) for x, y, _ in corners.tolist())
        strides = _strides(mesh.surface, polygon, max(abs(corner - hub) for corner in rim))
        red, green, blue = tints[polygon]
        for one, other in pairwise(rim):
            for place in _subdivided(hub, one, other, strides):
                vertex.add_data3(place.real, place.imag, mesh.surface.height(polygon, place.real, place.imag))
                color.add_data4(red, green, blue, 0.55)
    triangles = GeomTriangles(Geom.UH_static)
    triangles.add_next_vertices(data.get_num_rows())
    geom = Geom(data)
    geom.add_primitive(triangles)
    node = GeomNode("polygons")
    node.add_geom(geom)
    return node


def _strides(surface: Surface, polygon: int, distance: float) -> int:
    """How many pieces a line across a polygon needs in order to follow the ground."""
    _, _, lowest, _, _, highest = surface.boxes[polygon]
    level = highest - lowest < _LIFT / 2
    return 1 if level else min(math.ceil(distance / _STRIDE), _MOST_STRIDES)


def _subdivided(hub: complex, one: complex, other: complex, strides: int) -> Iterator[complex]:
    """The corners of the strides² small triangles that fill a large one."""
    first, second = (one - hub) / strides, (other - hub) / strides
    for row in range(strides):
        for column in range(strides - row):
            corner = hub + row * first + column * second
            yield from (corner, corner + first, corner + second)
            if row + column + 1 < strides:
                yield from (corner + first, corner + first + second, corner + second)


def _edges(surface: Surface, walls: bool) -> Iterator[list[Point]]:
    rows = zip(np.asarray(surface.edges).tolist(), np.asarray(surface.joins).tolist(), strict=True)
    for (x, y, _, end_x, end_y, _), (neighbour, _, polygon) in rows:
        if neighbour < 0 if walls else neighbour > polygon:
            strides = _strides(surface, polygon, math.hypot(end_x - x, end_y - y))
            places = [
                (x + (end_x - x) * step / strides, y + (end_y - y) * step / strides)
                for step in range(strides + 1)
            ]
            yield [(*place, surface.height(polygon, *place)) for place in places]


def _arc(start: Point, end: Point) -> list[Point]:
    share = np.linspace(0, 1, 13)
    points = np.linspace(start, end, len(share))
    points[:, 2] += share * (1 - share) * math.dist(start[:2], end[:2])
    return [(x, y, z) for x, y, z in points.tolist()]


def _arrow(start: Point, end: Point, two_way: bool) -> Iterator[list[Point]]:
    arc = _arc(start, end)
    yield arc
    for tip, behind in [(arc[-1], arc[-2]), (arc[0], arc[1])][: 1 + two_way]:
        back = np.subtract(behind, tip) * (0.35 / max(math.dist(behind, tip), 1e-6))
        heading = math.atan2(back[1], back[0])
        aside = np.array([-math.sin(heading), math.cos(heading), 0]) * 0.15
        yield [tuple(tip + back + aside), tip, tuple(tip + back - aside)]


def _draped(mesh: Queries, path: Path) -> list[Point]:
    """A path's line laid over stairs and hills, which its corners alone would cut through."""
    corners = [(x, y, z) for x, y, z in path.points.tolist()]
    links, surface = dict(path.links), mesh.surface
    line = corners[:1]
    for index, (start, end) in enumerate(pairwise(corners)):
        polygon = surface.locate(*start, mesh.settings.cell, mesh.settings.height, 0)
        if index in links or polygon < 0:
            line += _arc(start, end)
            continue
        strides = math.ceil(2 * math.dist(start, end) / _STRIDE)
        for x, y, _ in np.linspace(start, end, strides + 1)[1:].tolist():
            polygon = surface.slide(polygon, surface.x, surface.y, x, y, 0)
            line.append((surface.x, surface.y, surface.z))
    return line


def _lines(
    name: str, lines: Iterable[Sequence[Point]], color: Color, thickness: float, alpha: float = 1
) -> PandaNode:
    pen = LineSegs(name)
    pen.set_color(*color, alpha)
    pen.set_thickness(thickness)
    for first, *rest in lines:
        pen.move_to(first[0], first[1], first[2] + _LIFT / 2)
        for x, y, z in rest:
            pen.draw_to(x, y, z + _LIFT / 2)
    return pen.create()


def _pin(root: NodePath, place: Point, text: str) -> None:
    top = (place[0], place[1], place[2] + 1.2)
    pin = root.attach_new_node(_lines("mark", [[place, top]], colors.MARK, 4))
    label = TextNode("label")
    label.text = text
    label.align = TextNode.A_center
    label.set_wordwrap(14)
    label.set_card_color(0, 0, 0, 0.7)
    label.set_card_as_margin(0.3, 0.3, 0.1, 0.1)
    sign = pin.attach_new_node(label)
    sign.set_scale(0.25)
    sign.set_pos(top[0], top[1], top[2] + 0.25 * label.get_num_rows())
    sign.set_billboard_point_eye()
    sign.set_depth_test(False)  # a gap that is too narrow is mostly hidden by its own walls
    sign.set_bin("fixed", 0)
