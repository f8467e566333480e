"""A navmesh drawn from above as a PNG, with north up. It needs no window."""

import io
import math
import textwrap
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from swordplay.core.files import File, write_atomically
from swordplay.nav.debug import colors
from swordplay.nav.debug.colors import Color, Mark
from swordplay.nav.query.path import Path
from swordplay.nav.query.queries import Queries

_OVERSAMPLING = 2  # Pillow does not smooth lines, so draw large and shrink
_MARGIN, _FOOTER, _LEAST_WIDTH = 24, 40, 720  # pixels
_BACKGROUND, _LEVEL, _LEVEL_WALL, _TEXT = (0.1, 0.11, 0.13), (0.22, 0.23, 0.26), (0.5, 0.52, 0.56), (0.9,) * 3
_MOST_TRIANGLES, _MOST_LABELS, _LABEL_LETTERS = 200_000, 8, 32


def save_picture(mesh: Queries, file: File, paths: Iterable[Path], marks: Sequence[Mark], size: int) -> None:
    triangles = np.zeros((0, 3, 3))
    if mesh.geometry is not None and len(mesh.geometry.solid_triangles) <= _MOST_TRIANGLES:
        triangles = mesh.geometry.vertices[mesh.geometry.solid_triangles]
    corners = np.asarray(mesh.surface.edges)[:, :2]
    canvas = _Canvas(corners if len(corners) else np.array([[-1.0, -1.0], [1.0, 1.0]]), size)
    _draw_level(canvas, triangles)
    _draw_polygons(canvas, mesh)
    for link in mesh.links:
        canvas.line([link.start, link.end], colors.LINK, 2)
        canvas.arrowhead(link.start, link.end, colors.LINK)
        if link.two_way:
            canvas.arrowhead(link.end, link.start, colors.LINK)
    for place, _ in marks:
        canvas.cross(place, colors.MARK)
    for path in paths:
        _draw_path(canvas, path)
    for place, text in marks[:_MOST_LABELS]:
        canvas.label(place, text)
    canvas.footer(_legend(mesh) + [("closed gap", colors.MARK)] * bool(marks))
    write_atomically(file, canvas.png())


def _draw_level(canvas: "_Canvas", triangles: Any) -> None:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    upright = np.abs(normals[:, 2]) < 0.3 * np.linalg.norm(normals, axis=1)
    for triangle in triangles[~upright].tolist():
        canvas.fill(triangle, _LEVEL)
    for triangle in triangles[upright].tolist():
        canvas.line(triangle, _LEVEL_WALL, 1)


def _draw_polygons(canvas: "_Canvas", mesh: Queries) -> None:
    """Higher ground is lighter and drawn later, but roofs and the like never hide the largest island."""
    surface, polygons = mesh.surface, mesh.polygons()
    if not polygons:
        return
    heights = np.array([corners[:, 2].mean() for corners in polygons])
    lightness = 0.75 + 0.5 * (heights - heights.min()) / max(np.ptp(heights), 4)
    tints = np.minimum(colors.polygon_colors(surface, mesh.area_names) * lightness[:, None], 1)
    walls = np.split(np.asarray(surface.joins)[:, 0] < 0, np.asarray(surface.first_edge)[1:-1])
    for polygon in np.lexsort((heights, colors.on_largest_island(surface))).tolist():
        corners = polygons[polygon].tolist()
        canvas.fill(corners, tuple(tints[polygon]))
        for ends, wall in zip(pairwise([*corners, corners[0]]), walls[polygon], strict=True):
            canvas.line(ends, colors.WALL if wall else tuple(0.82 * tints[polygon]), 1.5 if wall else 0.5)


def _draw_path(canvas: "_Canvas", path: Path) -> None:
    if len(path.points):
        points, color = path.points.tolist(), colors.PATH_COLORS[path.status]
        canvas.line(points, _BACKGROUND, 5)
        canvas.line(points, color, 3)
        for corner in points:
            canvas.dot(corner, color, 4)
        canvas.label(points[0], "start")
    canvas.dot(path.goal, colors.MARK if path.reason else colors.PATH_COLORS["complete"], 6)
    canvas.label(path.goal, "goal")


def _legend(mesh: Queries) -> list[tuple[str, Color]]:
    tints = colors.area_colors(mesh.area_names)
    entries = [(mesh.area_names[area], tints[area]) for area in np.unique(mesh.surface.areas).tolist()]
    if len(mesh.island_areas) > 1:
        entries.append(("other islands", colors.CUT_OFF))
    return [*entries, ("link", colors.LINK)] if mesh.links else entries


def _rgb(color: Sequence[float]) -> tuple[int, ...]:
    return tuple(int(255 * part) for part in color)


class _Canvas:
    """Takes places in metres, and widths in pixels of the finished picture."""

    def __init__(self, shown: Any, size: int) -> None:
        low, high = shown.min(axis=0) - 1, shown.max(axis=0) + 1
        self._scale = float((size - 2 * _MARGIN) / (high - low).max())  # pixels a metre
        width, depth = (math.ceil(side * self._scale) + 2 * _MARGIN for side in high - low)
        self._width, self._height = max(width, min(size, _LEAST_WIDTH)), depth + _FOOTER
        self._west = float(low[0] + high[0] - self._width / self._scale) / 2
        self._north = float(high[1]) + _MARGIN / self._scale
        pixels = (self._width * _OVERSAMPLING, self._height * _OVERSAMPLING)
        self._image = Image.new("RGB", pixels, _rgb(_BACKGROUND))
        self._pen = ImageDraw.Draw(self._image)
        self._labels: list[Any] = []  # each one's least and greatest pixel
        self._font = ImageFont.load_default(14 * _OVERSAMPLING)

    def fill(self, places: Iterable[Sequence[float]], color: Sequence[float]) -> None:
        self._pen.polygon([self._at(place) for place in places], _rgb(color))

    def line(self, places: Iterable[Sequence[float]], color: Sequence[float], width: float) -> None:
        self._pen.line([self._at(place) for place in places], _rgb(color), round(width * _OVERSAMPLING))

    def dot(self, place: Sequence[float], color: Color, radius: float) -> None:
        (x, y), radius = self._at(place), radius * _OVERSAMPLING
        box = (x - radius, y - radius, x + radius, y + radius)
        self._pen.ellipse(box, _rgb(color), _rgb(_BACKGROUND), _OVERSAMPLING)

    def arrowhead(self, start: Sequence[float], tip: Sequence[float], color: Color) -> None:
        back, length = math.atan2(start[1] - tip[1], start[0] - tip[0]), 12 / self._scale
        barbs = [
            (tip[0] + length * math.cos(way), tip[1] + length * math.sin(way))
            for way in (back - 0.4, back + 0.4)
        ]
        self.fill([tip, *barbs], color)

    def cross(self, place: Sequence[float], color: Color) -> None:
        (x, y), arm = self._at(place), 4 * _OVERSAMPLING
        for slant in (-arm, arm):
            self._pen.line((x - arm, y - slant, x + arm, y + slant), _rgb(color), 3 * _OVERSAMPLING)

    def label(self, place: Sequence[float], text: str) -> None:
        """Write beside a place, on the side that has room, unless that would cover an earlier label."""
        text, gap = textwrap.fill(text, _LABEL_LETTERS), 9 * _OVERSAMPLING
        x, y = self._at(place)
        _, top, width, bottom = self._pen.textbbox((0, y - gap), text, self._font, "lm")
        x = x + gap if x + gap + width < self._image.width else max(x - gap - width, 0)
        box = np.array([(x, top), (x + width, bottom)])
        if not any((box[0] < other[1]).all() and (other[0] < box[1]).all() for other in self._labels):
            self._labels.append(box)
            self._write(x, y - gap, text)

    def footer(self, legend: Iterable[tuple[str, Color]]) -> None:
        """The legend, then a scale bar of a round length."""
        unit, right = _OVERSAMPLING, self._image.width - _MARGIN * _OVERSAMPLING
        x, y = float(_MARGIN * unit), (self._height - _FOOTER / 2) * unit
        self._pen.rectangle((0, y - _FOOTER * unit / 2, *self._image.size), _rgb(_BACKGROUND))
        for name, color in legend:
            self._pen.rectangle((x, y - 6 * unit, x + 12 * unit, y + 6 * unit), _rgb(color))
            self._write(x + 18 * unit, y, name)
            x += self._font.getlength(name) + 36 * unit
        metres = 10 ** math.floor(math.log10(self._width / 4 / self._scale))
        left = right - metres * self._scale * unit
        self._pen.line((left, y, right, y), _rgb(_TEXT), 2 * unit)
        self._write(left - self._font.getlength(f"{metres:g} m") - 8 * unit, y, f"{metres:g} m")

    def png(self) -> bytes:
        stream = io.BytesIO()
        self._image.reduce(_OVERSAMPLING).save(stream, "PNG")
        return stream.getvalue()

    def _at(self, place: Sequence[float]) -> tuple[float, float]:
        x, y = (place[0] - self._west) * self._scale, (self._north - place[1]) * self._scale
        return min(max(x, -1e5), 1e5) * _OVERSAMPLING, min(max(y, -1e5), 1e5) * _OVERSAMPLING

    def _write(self, x: float, y: float, text: str) -> None:
        outline: dict[str, Any] = {"stroke_width": _OVERSAMPLING, "stroke_fill": _rgb(_BACKGROUND)}
        self._pen.text((x, y), text, _rgb(_TEXT), self._font, "lm", **outline)
