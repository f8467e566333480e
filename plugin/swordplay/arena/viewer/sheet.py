"""A picture of the pose at each marker. Panda3D's software renderer draws it, so it needs no display."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import panda3d.core as p3d
from PIL import Image, ImageDraw, ImageFont

from swordplay.arena.viewer.preview import BACKGROUND, FIELD_OF_VIEW, Preview
from swordplay.arena.viewer.session import clip_named
from swordplay.character.character import Character
from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.formats.model import Clip

CELL = 224  # pixels
MOST_COLUMNS = 10
MOST_POSES = 1000
UNMARKED_POSES = 5  # spread over a clip that has no markers

_RENDERED = 512  # pixels; shrinking them smooths the edges
_TITLE, _LABEL = 28, 38  # pixels high
_PAPER, _INK, _FAINT = (28, 31, 38), (235, 237, 240), (150, 158, 172)


@dataclass(frozen=True)
class _Row:
    clip: Clip | None
    moments: list[tuple[float, str]]  # time and label


def save_sheet(character: Character, file: files.File, clips: Sequence[str] = ()) -> int:
    """Draw `clips`, or else all of its own that have markers, as a PNG. Returns the number of poses."""
    rows = _rows(character, clips)
    poses = sum(len(row.moments) for row in rows)
    if poses > MOST_POSES:
        raise SwordplayError(
            f"{character.path}: that is {poses:,} poses and a sheet holds {MOST_POSES:,}; choose with --clip"
        )
    height = _TITLE + CELL + _LABEL
    sheet = Image.new("RGB", (CELL * max(2, *(len(row.moments) for row in rows)), height * len(rows)), _PAPER)
    root = p3d.NodePath("sheet")
    preview, camera = Preview(character, root), root.attach_new_node(p3d.Camera("camera"))
    camera.node().get_lens().set_fov(FIELD_OF_VIEW, FIELD_OF_VIEW)
    with software_buffer(camera) as buffer:
        for index, row in enumerate(rows):
            sheet.paste(_strip(row, preview, buffer, sheet.width), (0, height * index))
    with files.replacing(file) as stream:
        sheet.save(stream, "PNG")
    return poses


def _rows(character: Character, names: Sequence[str]) -> list[_Row]:
    chosen = [character.clips[clip_named(character, name)] for name in names]
    own = [name for name in character.clips if name not in character.fillers] or character.clips
    everything = chosen or [character.clips[name] for name in own]
    rows = []
    for clip in chosen or [clip for clip in everything if clip.markers] or everything:
        moments = _moments(clip)
        rows += [_Row(clip, moments[at : at + MOST_COLUMNS]) for at in range(0, len(moments), MOST_COLUMNS)]
    return rows or [_Row(None, [(0.0, "")])]


def _moments(clip: Clip) -> list[tuple[float, str]]:
    if not clip.markers:
        return [(time, "") for time in np.unique(np.linspace(0, clip.duration, UNMARKED_POSES)).tolist()]
    together = groupby(clip.markers, key=lambda marker: marker.time)
    return [(time, ", ".join(marker.name for marker in markers)) for time, markers in together]


def _strip(row: _Row, preview: Preview, buffer: p3d.GraphicsOutput, width: int) -> Image.Image:
    strip = Image.new("RGB", (width, _TITLE + CELL + _LABEL), _PAPER)
    pen, font = ImageDraw.Draw(strip), ImageFont.load_default(14)
    preview.choose_clip(row.clip.name if row.clip else None)
    preview.fit([time for time, _ in row.moments])
    preview.aim(buffer.get_display_region(1).camera, heading=115, pitch=-15)
    pen.text((6, 7), _title(row.clip, preview), _INK, font)
    for column, (time, label) in enumerate(row.moments):
        preview.show(time)
        preview.show_skeleton(False)
        preview.show_arc(True, row.clip.markers if row.clip else (), until=time)
        left = CELL * column
        strip.paste(screenshot(buffer, CELL), (left, _TITLE))
        pen.rectangle((left, _TITLE + CELL, width, strip.height), _PAPER)  # cuts off a long label to the left
        pen.text((left + 6, _TITLE + CELL + 2), label, _INK, font)
        pen.text((left + 6, _TITLE + CELL + 19), f"{time:.3f} s", _FAINT, font)
    return strip


def _title(clip: Clip | None, preview: Preview) -> str:
    if clip is None:
        return "at rest; there are no clips"
    source = f"markers: {clip.marker_source}" if clip.markers else "no markers"
    return "   |   ".join(
        filter(None, [clip.name, ", ".join(preview.roles), f"{clip.duration:.2f} s", source, preview.origin])
    )


def screenshot(buffer: p3d.GraphicsOutput, size: int) -> Image.Image:
    buffer.engine.render_frame()
    pixels = buffer.get_screenshot().get_ram_image_as("RGB")
    picture = Image.frombytes("RGB", (_RENDERED, _RENDERED), bytes(pixels), "raw", "RGB", 0, -1)
    return picture.resize((size, size), Image.Resampling.BOX)


@contextmanager
def software_buffer(camera: p3d.NodePath) -> Iterator[p3d.GraphicsOutput]:
    pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_pipe("TinyOffscreenGraphicsPipe", "p3tinydisplay")
    if pipe is None:
        raise SwordplayError("a sheet needs Panda3D's p3tinydisplay module, which this build of it lacks")
    engine, size = p3d.GraphicsEngine(), p3d.WindowProperties(size=(_RENDERED, _RENDERED))
    wanted = p3d.FrameBufferProperties.get_default()
    buffer = engine.make_output(pipe, "sheet", 0, wanted, size, p3d.GraphicsPipe.BF_refuse_window)
    buffer.clear_color = BACKGROUND
    buffer.make_display_region().camera = camera
    try:
        yield buffer
    finally:
        engine.remove_all_windows()
