"""Opening the window, at a quality that its renderer can afford, and saving pictures of it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import panda3d.core as p3d
import PIL.Image
from direct.showbase.ShowBase import ShowBase

from swordplay.core import files
from swordplay.core.errors import SwordplayError

_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".bmp": "BMP"}
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software", "swiftshader", "basic render", "gdi generic")

# Panda3D prints pages about each display and sound device that it tries. We say what matters ourselves.
_CONFIG = """
window-title swordplay
aux-display p3tinydisplay
notify-level-audio fatal
notify-level-display fatal
notify-level-x11display fatal
notify-level-device fatal
notify-level-text error
default-directnotify-level error
textures-power-2 none
print-pipe-types false
"""


@dataclass(frozen=True)
class Quality:
    size: tuple[int, int]  # of the window as it opens
    samples: int  # of each pixel, against jagged edges
    shadow_map: int  # texels along a side
    shadow_range: float  # metres that it covers
    soft_shadows: bool
    shadow_casters: int  # in a larger fight only the level casts shadows


QUALITIES = {
    "high": Quality((1280, 720), 4, shadow_map=4096, shadow_range=64, soft_shadows=True, shadow_casters=2000),
    "low": Quality((1152, 648), 0, shadow_map=1024, shadow_range=40, soft_shadows=False, shadow_casters=40),
}


def quality_for(renderer: str) -> str:
    return "low" if any(word in renderer.casefold() for word in _SOFTWARE) else "high"


def open_window(quality: str | None = None) -> tuple[ShowBase, Quality] | None:
    """None where there is no display."""
    if sys.platform not in ("win32", "darwin") and not os.environ.get("DISPLAY"):
        return None  # Panda3D would try display :0, which may be somebody else's
    p3d.load_prc_file_data("swordplay arena", _CONFIG)
    selection = p3d.GraphicsPipeSelection.get_global_ptr()
    for module in ("pandagl", "p3tinydisplay"):
        with _quiet_drivers():
            pipe = selection.make_module_pipe(module)
        if pipe is None or not pipe.is_valid() or not pipe.get_display_width():
            continue
        with _quiet_drivers():
            chosen = QUALITIES[quality or quality_for(_renderer(pipe))]
            base = ShowBase(windowType="none")
        base.pipe = pipe
        if _open(base, pipe, chosen):
            return base, chosen
        base.destroy()
    return None


def picture(base: ShowBase) -> PIL.Image.Image:
    """The scene as it stands."""
    for _ in range(2):  # the second brings the first out of the back buffer
        base.graphics_engine.render_frame()
    if not base.win or (shot := base.win.get_screenshot()) is None:
        raise SwordplayError("the window was closed, so there is no picture to save")
    size, pixels = (shot.x_size, shot.y_size), bytes(shot.get_ram_image_as("RGB"))
    return PIL.Image.frombytes("RGB", size, pixels, "raw", "RGB", 0, -1)


def picture_format(file: files.File) -> str:
    if (name := _PICTURE_FORMATS.get(Path(file).suffix.lower())) is None:
        raise SwordplayError(f"{file}: a screenshot's name must end in one of {', '.join(_PICTURE_FORMATS)}")
    return name


def save_screenshot(base: ShowBase, file: files.File) -> None:
    encoded = BytesIO()
    picture(base).save(encoded, picture_format(file))
    files.write_atomically(file, encoded.getvalue())


def _open(base: ShowBase, pipe: p3d.GraphicsPipe, quality: Quality) -> bool:
    width, height = quality.size
    shrink = min(1.0, pipe.get_display_width() / width, pipe.get_display_height() / height)
    window = p3d.WindowProperties(p3d.WindowProperties.get_default())
    window.set_size(round(width * shrink), round(height * shrink))
    frame = p3d.FrameBufferProperties(p3d.FrameBufferProperties.get_default())
    frame.depth_bits, frame.multisamples = 24, quality.samples
    base.windowType = "onscreen"
    if not base.open_main_window(props=window, fbprops=frame, requireWindow=False):
        return False
    base.disable_mouse()
    # Otherwise a held Shift would turn "w" into "shift-w".
    base.mouseWatcherNode.set_modifier_buttons(p3d.ModifierButtons())
    base.buttonThrowers[0].node().set_modifier_buttons(p3d.ModifierButtons())  # type: ignore[attr-defined]
    return True


def _renderer(pipe: p3d.GraphicsPipe) -> str:
    """Asked of a tiny buffer, since a window's samples cannot change once it is open."""
    engine = p3d.GraphicsEngine.get_global_ptr()
    size, flags = p3d.WindowProperties(size=(1, 1)), p3d.GraphicsPipe.BF_refuse_window
    probe = engine.make_output(pipe, "probe", 0, p3d.FrameBufferProperties(), size, flags)
    if probe is None:
        return ""
    name = probe.gsg.driver_renderer
    engine.remove_window(probe)
    return name


@contextmanager
def _quiet_drivers() -> Iterator[None]:
    """With no sound card, ALSA and OpenAL write forty lines straight to standard error."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
