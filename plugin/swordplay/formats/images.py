"""Turning the image formats that models come with into the two that a `Model` holds."""

import io
from pathlib import Path

import numpy as np

from swordplay.core.errors import SwordplayError
from swordplay.formats import decoders, isolation

_PNG, _JPEG, _KTX2 = b"\x89PNG", b"\xff\xd8", b"\xabKTX 20"
_HELD = ("PNG", "JPEG")
_CONVERTED = ("WEBP", "BMP", "TGA", "GIF", "TIFF", "DDS", "PSD")


def png_or_jpeg(name: str, data: bytes) -> bytes:
    if data.startswith((_PNG, _JPEG)):
        return data
    if data.startswith(_KTX2):
        return isolation.call(Path(name), "opengl_basisu", decoders.ktx2, data)
    from PIL import Image as Pillow  # slow to import, and seldom needed

    converted = io.BytesIO()
    try:
        with Pillow.open(io.BytesIO(data), formats=_CONVERTED) as image:
            image.convert("RGBA").save(converted, "PNG", compress_level=1)
    except (OSError, ValueError, EOFError, SyntaxError, Pillow.DecompressionBombError) as error:
        raise SwordplayError(f"image {name!r} cannot be read; re-export it as PNG or JPEG") from error
    return converted.getvalue()


def with_opacity(color: bytes | None, opacity: bytes) -> bytes | None:
    """`color`, or white, cut out by the alpha or else the brightness of `opacity`. Its own alpha wins."""
    from PIL import Image as Pillow

    try:
        mask = Pillow.open(io.BytesIO(opacity), formats=_HELD).convert("LA")
        white = Pillow.new("RGB", mask.size, "white")
        image = (Pillow.open(io.BytesIO(color), formats=_HELD) if color else white).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Pillow.DecompressionBombError):
        return color  # a damaged colour is reported when it is drawn
    brightness, alpha = mask.split()
    cut = alpha if np.asarray(alpha).min() < 255 else brightness
    # A mask that would hide everything was drawn the other way round, with black for opaque.
    if np.asarray(image)[..., 3].min() < 255 or np.asarray(cut).max() < 128:
        return color
    image.putalpha(cut.resize(image.size))
    image.save(converted := io.BytesIO(), "PNG", compress_level=1)
    return converted.getvalue()
