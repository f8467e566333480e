"""Calls to native decoders, which only a child process makes. See `isolation`."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def draco(streams: Sequence[bytes]) -> list[tuple[NDArray[Any], dict[int, NDArray[Any]]]]:
    """For each stream, its triangles' corners, and its attributes by their ids."""
    import DracoPy

    return [
        (
            np.asarray(getattr(mesh, "faces", ()), np.uint32).reshape(-1, 1),
            {each["unique_id"]: np.asarray(each["data"]) for each in mesh.attributes},
        )
        for mesh in map(DracoPy.decode, streams)
    ]


def meshopt(streams: Sequence[tuple[bytes, int, int, str, str]]) -> list[bytes]:
    """Each stream comes with its count, stride, mode and filter."""
    from meshopt import decode_gltf_buffer

    return [decode_gltf_buffer(*stream).tobytes() for stream in streams]  # type: ignore[arg-type, unused-ignore]


def ktx2(data: bytes) -> bytes:
    """A Basis Universal texture as a PNG."""
    import opengl_basisu
    import PIL.Image

    png = io.BytesIO()
    PIL.Image.fromarray(opengl_basisu.open(data).transcode(opengl_basisu.Target.RGBA8).data).save(
        png, "PNG", compress_level=1
    )
    return png.getvalue()
