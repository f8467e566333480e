"""Boxes and text over the game. Each frame says all that it shows; unchanged text is not set again."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import panda3d.core as p3d
from PIL import ImageFont

from swordplay.formats.colors import to_linear
from swordplay.kit.drawing.sketch import Sketch, is_srgb

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

Color: TypeAlias = tuple[float, float, float, float]  # red, green, blue and opacity
Align: TypeAlias = Literal["left", "centre", "right"]
_TextKey: TypeAlias = tuple[str, Align, int, float]  # text, alignment, font, wrapping width

PLAIN = (1.0, 1.0, 1.0, 1.0)
WHITE = (1.0, 0.98, 0.94, 1.0)
GREY = (0.78, 0.8, 0.84, 1.0)
GOLD = (1.0, 0.8, 0.3, 1.0)
RED = (1.0, 0.36, 0.3, 1.0)
GREEN = (0.5, 0.88, 0.45, 1.0)
BLUE = (0.5, 0.78, 1.0, 1.0)
PANEL = (0.06, 0.07, 0.11, 0.76)
DARK = (0.04, 0.04, 0.07, 0.8)
TRACK = (1.0, 1.0, 1.0, 0.16)

LEAST_WIDTH, LEAST_HEIGHT = 1152.0, 648.0  # a smaller window shrinks all that is drawn,
_SLACK = 1280 / LEAST_WIDTH  # and one that is larger by more than this enlarges it
GAMMA = 2.2
LINE = 1.3  # the height of a line, in text sizes

SMALL, MEDIUM, LARGE = 14, 20, 44  # the sizes at which letters are rasterised; others are scaled
_OUTLINES = {SMALL: 0.0, MEDIUM: 0.4, LARGE: 0.6}
_ALIGNMENTS: dict[Align, Any] = {
    "left": p3d.TextNode.A_left,
    "centre": p3d.TextNode.A_center,
    "right": p3d.TextNode.A_right,
}


def faded(color: Color, opacity: float) -> Color:
    return (*color[:3], opacity)


@cache
def tinted(text: str, color: Color) -> str:
    """`text`, marked up to keep its own colour inside a longer text that is drawn `PLAIN`."""
    properties, name = p3d.TextProperties(), f"swordplay {color}"
    properties.set_text_color(color)
    p3d.TextPropertiesManager.get_global_ptr().set_properties(name, properties)
    return f"\1{name}\1{text}\2"


class Canvas:
    """X runs right and Y down from the top left, in units that are pixels in a window of 1280 × 720."""

    def __init__(self, base: ShowBase, layer: int = 0) -> None:
        """All of a higher layer covers all of a lower one. Within one, text covers boxes."""
        self.width, self.height = LEAST_WIDTH, LEAST_HEIGHT
        self._base = base
        self._linear = is_srgb(base.win)
        self._root = base.render2d.attach_new_node(f"canvas {layer}")
        self._sketch = Sketch(self._root, "boxes")
        self._texts = self._root.attach_new_node("texts")
        self._sketch.node.set_bin("fixed", 2 * layer)
        self._texts.set_bin("fixed", 2 * layer + 1)
        self._boxes: list[tuple[float, ...]] = []
        self._shown_boxes = np.zeros((0, 4))  # left, -top, right and -bottom
        self._shown: defaultdict[_TextKey, list[p3d.NodePath[p3d.TextNode]]] = defaultdict(list)
        self._spare: defaultdict[_TextKey, list[p3d.NodePath[p3d.TextNode]]] = defaultdict(list)
        self._measurer = p3d.TextNode("measurer")
        self._window_size = (0, 0)
        self._fit()

    def box(self, x: float, y: float, width: float, height: float, color: Color) -> None:
        self._boxes.append((x, -y, x + width, -y - height, *color))

    def bar(self, x: float, y: float, width: float, height: float, share: float, color: Color) -> None:
        self.box(x, y, width, height, TRACK)
        self.box(x, y, width * min(max(share, 0.0), 1.0), height, color)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        color: Color = WHITE,
        *,
        size: float = SMALL,
        align: Align = "left",
        wrap: float = 0.0,
    ) -> p3d.LVector2:
        """`y` is the first line's baseline. Returns the text's width and height."""
        font = SMALL if size < 1.2 * SMALL else MEDIUM if size < 1.25 * MEDIUM else LARGE
        key = (text, align, font, wrap / size)
        node = self._spare[key].pop() if self._spare[key] else self._new_text(*key)
        self._shown[key].append(node)
        node.set_pos_hpr_scale((round(x), 0, -round(y)), (0, 0, 0), (size, size, size))
        node.set_color_scale(*(_linear_color(color) if self._linear else color))
        return p3d.LVector2(node.node().get_width(), node.node().get_num_rows() * LINE) * size

    def pill(self, text: str, y: float, color: Color) -> None:
        """Centred text on a panel that fits it."""
        width, height = self.text(text, self.width / 2, y + 19, color, align="centre", wrap=680)
        self.box((self.width - width) / 2 - 12, y, width + 24, height + 10, faded(PANEL, PANEL[3] * color[3]))

    def measure(self, text: str) -> float:
        """The width of a line of small text."""
        self._measurer.font, self._measurer.text = self._fonts[SMALL], text
        return self._measurer.get_width() * SMALL

    def project(self, point: p3d.LPoint3) -> tuple[float, float] | None:
        """Where a point of the world is on the canvas, if it is in view."""
        camera, spot = self._base.cam, p3d.LPoint2()
        if not camera or not camera.node().get_lens().project(
            camera.get_relative_point(self._base.render, point), spot
        ):
            return None
        return (1 + spot.x) * self.width / 2, (1 - spot.y) * self.height / 2

    def covers(self, x: float, y: float, width: float, height: float) -> bool:
        """Whether a box that is on screen overlaps this one."""
        left, top, right, bottom = (self._shown_boxes * (1, -1, 1, -1)).T
        return bool(((left < x + width) & (x < right) & (top < y + height) & (y < bottom)).any())

    def flush(self) -> None:
        """Show what was added since the last call, in place of what was shown."""
        boxes = np.array(self._boxes).reshape(-1, 8)
        if self._linear:  # which makes dark glass look thinner, and pale glass thicker
            is_dark, opacity = boxes[:, 4:7].max(axis=1) < 0.5, boxes[:, 7]
            boxes[:, 7] = np.where(is_dark, 1 - (1 - opacity) ** GAMMA, opacity**GAMMA)
        corners = np.zeros((len(boxes), 6, 3))
        corners[..., 0], corners[..., 2] = boxes[:, [0, 2, 2, 0, 2, 0]], boxes[:, [1, 1, 3, 1, 3, 3]]
        self._sketch.triangles(corners, boxes[:, 4:].repeat(6, axis=0))
        self._sketch.flush(linear=self._linear)
        self._boxes.clear()
        self._shown_boxes = boxes[:, :4]
        for nodes in self._spare.values():
            for node in nodes:
                node.remove_node()
        self._spare, self._shown = self._shown, defaultdict(list)
        self._fit()

    def destroy(self) -> None:
        self._root.remove_node()

    def _new_text(self, text: str, align: Align, font: int, wrap: float) -> p3d.NodePath[p3d.TextNode]:
        node = p3d.TextNode("text")
        node.font, node.align = self._fonts[font], _ALIGNMENTS[align]
        if wrap:
            node.wordwrap = wrap
        # The font has no accented letters.
        node.text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
        return self._texts.attach_new_node(node)

    def _fit(self) -> None:
        window = self._base.win
        across, down = size = tuple(max(1, side) for side in window.size) if window else (1280, 720)
        if size != self._window_size:
            self._window_size = across, down
            fit = min(across / LEAST_WIDTH, down / LEAST_HEIGHT)
            pixels = max(min(fit, 1.0), fit / _SLACK)  # in a unit
            self.width, self.height = across / pixels, down / pixels
            self._root.set_pos_hpr_scale((-1, 0, 1), (0, 0, 0), (2 / self.width, 1, 2 / self.height))
            self._fonts = {size: _font(size * max(pixels, 0.5), width) for size, width in _OUTLINES.items()}
            self._texts.node().remove_all_children()
            self._spare.clear()


@lru_cache(maxsize=256)
def _linear_color(color: Color) -> Color:
    red, green, blue, opacity = to_linear(np.array([color], np.float32))[0].tolist()
    return red, green, blue, opacity


@lru_cache(maxsize=len(_OUTLINES))
def _font(pixels: float, outline: float) -> p3d.DynamicTextFont:
    """Aileron, which comes inside Pillow and is easier to read than Panda3D's own font."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "aileron.otf")
        path.write_bytes(ImageFont.load_default(SMALL).font_bytes)  # type: ignore[union-attr]
        font = p3d.DynamicTextFont(p3d.Filename.from_os_specific(str(path)))
    font.pixels_per_unit, font.scale_factor, font.native_antialias = pixels, 1, True
    font.line_height = LINE
    font.set_page_size(512, 512)
    font.minfilter = font.magfilter = p3d.SamplerState.FT_linear
    if outline:
        font.set_outline((0.0, 0.0, 0.0, 0.9), outline, 0.3)
    return font
