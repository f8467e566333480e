"""Wavefront OBJ: its vertices and faces. Materials, normals, lines and curves do not matter to a bake."""

import math
from array import array

import numpy as np

from swordplay.core.checks import MAX_COORDINATE
from swordplay.core.errors import SwordplayError
from swordplay.nav.geometry import MAX_TRIANGLES
from swordplay.nav.sources.faces import MAX_FACE_CORNERS, triangulate
from swordplay.nav.sources.parts import Part


def read_obj(text: str, origin: str) -> Part:
    coordinates = array("d")
    faces: dict[int, array[int]] = {}  # laid end to end, by their number of corners
    highest, highest_line, triangles = -1, 0, 0
    for line_number, line in enumerate(_joined(text), 1):
        keyword, *words = line.partition("#")[0].split() or [""]
        try:
            if keyword in ("v", "V"):
                coordinates.extend(_vertex(words))
            elif keyword in ("f", "F"):
                face = _face(words, len(coordinates) // 3)
                faces.setdefault(len(face), array("q")).extend(face)
                if max(face) > highest:
                    highest, highest_line = max(face), line_number
                if (triangles := triangles + len(face) - 2) > MAX_TRIANGLES:
                    raise ValueError(f"the file passes the limit of {MAX_TRIANGLES:,} triangles")
        except ValueError as error:
            raise SwordplayError(f"{origin}:{line_number}: {error}, in {line.strip()!r:.80}") from None
    vertices = np.array(coordinates).reshape(-1, 3)
    if not faces:
        raise SwordplayError(f"{origin}: it has no faces (lines that start with `f`); is it an OBJ file?")
    if highest >= len(vertices):
        raise SwordplayError(
            f"{origin}:{highest_line}: a face names vertex {highest + 1}, but the file has {len(vertices)}; "
            "it may be cut short"
        )
    rows = [np.array(corners, np.int32).reshape(-1, size) for size, corners in sorted(faces.items())]
    return Part(vertices, np.concatenate([triangulate(vertices, alike) for alike in rows]))


def _joined(text: str) -> list[str]:
    """The lines. One that a backslash continues is left empty, so that line numbers hold."""
    lines = text.split("\n")
    if "\\\n" in text:
        carried: list[str] = []
        for index, line in enumerate(lines):
            if line.endswith("\\") and (carried or line.lstrip().startswith(("v ", "f "))):
                carried.append(line[:-1])
                lines[index] = ""
            elif carried:
                lines[index], carried = " ".join([*carried, line]), []
    return lines


def _vertex(words: list[str]) -> tuple[float, float, float]:
    try:
        x, y, z = map(float, words[:3])
    except ValueError:
        hint = "; write decimals with a point" if any("," in word for word in words) else ""
        raise ValueError(f"a vertex needs three numbers{hint}") from None
    if not math.hypot(x, y, z) <= MAX_COORDINATE:
        raise ValueError(f"a vertex must be finite and within {MAX_COORDINATE:,.0f} m of the origin")
    return x, y, z


def _face(words: list[str], vertices_so_far: int) -> list[int]:
    if not 3 <= len(words) <= MAX_FACE_CORNERS:
        raise ValueError(f"a face needs from 3 to {MAX_FACE_CORNERS:,} corners")
    try:
        numbers = [int(word.partition("/")[0]) for word in words]
    except ValueError:
        raise ValueError("a face's corners must be whole numbers") from None
    if 0 in numbers:
        raise ValueError("vertices are numbered from 1, not 0")
    if min(numbers) < -vertices_so_far or max(numbers) > 3 * MAX_TRIANGLES:
        raise ValueError("a face names a vertex that the file lacks")
    return [number - 1 if number > 0 else number + vertices_so_far for number in numbers]
