"""Turning the image formats that models come with into the two that a `Model` holds."""

import io
from pathlib import Path

from swordplay.core.errors import SwordplayError
from swordplay.formats import decoders, isolation

_PNG, _JPEG, _KTX2 = b"\x89PNG", b"\xff\xd8", b"\xabKTX 20"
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
