"""Wavefront OBJ: its vertices and faces. Materials, normals, lines and curves do not matter to a bake."""

from collections.abc import Iterator

import numpy as np

from swordplay.core.arrays import Ints, Ints2
from swordplay.core.errors import SwordplayError
from swordplay.nav.sources.faces import triangulate
from swordplay.nav.sources.obj_kernel import Scan
from swordplay.nav.sources.parts import Part


def read_obj(text: str, origin: str) -> Part:
    data = text.replace("\N{NO-BREAK SPACE}", " ").encode(errors="replace")
    scan = Scan(data)
    try:
        vertices, corners, sizes = scan.read()
    except ValueError as error:
        line = data[scan.line : scan.line + 400].partition(b"\n")[0].decode(errors="replace").strip()
        raise SwordplayError(f"{origin}:{_line_number(data, scan.line)}: {error}, in {line!r:.80}") from None
    if not len(sizes):
        raise SwordplayError(f"{origin}: it has no faces (lines that start with `f`); is it an OBJ file?")
    if scan.highest >= len(vertices):
        raise SwordplayError(
            f"{origin}:{_line_number(data, scan.highest_line)}: a face names vertex {scan.highest + 1}, "
            f"but the file has {len(vertices)}; it may be cut short"
        )
    return Part(
        vertices, np.concatenate([triangulate(vertices, alike) for alike in _by_size(corners, sizes)])
    )


def _line_number(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def _by_size(corners: Ints, sizes: Ints) -> Iterator[Ints2]:
    """The faces with three corners as rows of three, then those with four, and so on."""
    starts = np.cumsum(sizes) - sizes
    for size in np.flatnonzero(np.bincount(sizes)):
        yield corners[starts[sizes == size, None] + np.arange(size)]
