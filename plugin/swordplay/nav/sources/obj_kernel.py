# cython: infer_types=True
"""Scanning an OBJ file for its vertices and faces, which in Python would take longer than baking them."""

from typing import Any

import cython
import numpy as np

from swordplay.core.arrays import grown
from swordplay.core.checks import MAX_COORDINATE
from swordplay.nav.sources.faces import MAX_FACE_CORNERS
from swordplay.nav.sources.geometry import MAX_TRIANGLES

if not cython.compiled:
    NEWLINE, SPACE, HASH, PLUS, MINUS, POINT, SLASH, ZERO, NINE, BACKSLASH, F, V = b"\n #+-./09\\fv"
    LOWER_CASE = 32  # the bit that ASCII sets for it
    EXACT_DIGITS = 15  # a double holds any whole number this long, so one division rounds correctly


class Scan:
    """`read` raises ValueError at the first fault, with `line` at the start of the line that has it."""

    def __init__(self, text: bytes) -> None:
        self.text = text + b"\n"  # every loop stops at a newline, so none can pass the end
        self.codes = memoryview(self.text)
        self.at = self.line = 0  # offsets into the text
        self.vertices = np.zeros((1024, 3))
        self.corners = np.zeros(1024, np.int32)  # vertices counted from 0, face after face
        self.sizes = np.zeros(1024, np.int32)  # (faces,) how many corners each has
        self.vertex_count = self.corner_count = self.face_count = 0
        self.highest, self.highest_line = -1, 0  # a face may name a vertex that comes later
        self.farthest, self.most_triangles, self.most_corners = (
            MAX_COORDINATE,
            MAX_TRIANGLES,
            MAX_FACE_CORNERS,
        )

    def read(self) -> tuple[Any, Any, Any]:
        """The vertices, the corners and the sizes."""
        while self.at < len(self.codes):
            self.line = self.at
            if self.find_word():
                keyword: cython.int = self.codes[self.at] | LOWER_CASE
                self.at += 1
                if keyword == V and self.at_break():
                    self.read_vertex()
                elif keyword == F and self.at_break():
                    self.read_face()
            while self.codes[self.at] != NEWLINE:
                self.at += 1
            self.at += 1
        return (
            np.array(self.vertices[: self.vertex_count]),
            np.array(self.corners[: self.corner_count]),
            np.array(self.sizes[: self.face_count]),
        )

    def read_vertex(self) -> None:
        x = self.read_coordinate()
        y = self.read_coordinate()
        z = self.read_coordinate()
        if not x * x + y * y + z * z <= self.farthest * self.farthest:
            raise ValueError(f"a vertex must be finite and within {MAX_COORDINATE:,.0f} m of the origin")
        row: cython.int = self.vertex_count
        if row == 3 * self.most_triangles:
            raise ValueError(f"the file passes the limit of {3 * MAX_TRIANGLES:,} vertices")
        if row == self.vertices.shape[0]:
            self.vertices = grown(np.asarray(self.vertices), 2 * row)
        self.vertices[row, 0], self.vertices[row, 1], self.vertices[row, 2] = x, y, z
        self.vertex_count += 1

    def read_coordinate(self) -> cython.double:
        """Plain decimals are read here, and any other way of writing a number by Python."""
        self.find_word()
        start = self.at
        sign = self.read_sign()
        first = self.at
        value, divisor = self.read_digits(0.0), 1.0
        digits = self.at - first
        if self.codes[self.at] == POINT:
            self.at += 1
            first = self.at
            value = self.read_digits(value)
            digits += self.at - first
            for _place in range(self.at - first):
                divisor *= 10.0
        if 0 < digits <= EXACT_DIGITS and self.at_break():
            return sign * value / divisor
        self.skip_word()
        word = self.text[start : self.at]
        try:
            return float(word)
        except ValueError:
            hint = "; write decimals with a point" if b"," in word else ""
            raise ValueError(f"a vertex needs three numbers{hint}") from None

    def read_face(self) -> None:
        size: cython.int = 0
        while size <= self.most_corners and self.find_word():
            if self.corner_count == self.corners.shape[0]:
                self.corners = grown(np.asarray(self.corners), 2 * self.corner_count)
            self.corners[self.corner_count] = self.read_corner()
            self.corner_count += 1
            size += 1
        if not 3 <= size <= self.most_corners:
            raise ValueError(f"a face needs from 3 to {MAX_FACE_CORNERS:,} corners")
        if self.face_count == self.sizes.shape[0]:
            self.sizes = grown(np.asarray(self.sizes), 2 * self.face_count)
        self.sizes[self.face_count] = size
        self.face_count += 1
        if self.corner_count - 2 * self.face_count > self.most_triangles:
            raise ValueError(f"the file passes the limit of {MAX_TRIANGLES:,} triangles")

    def read_corner(self) -> cython.int:
        """The vertex of `vertex/texture/normal`. A negative one counts back from the latest."""
        sign = self.read_sign()
        first = self.at
        number = self.read_digits(0.0)
        if self.at == first or not (self.codes[self.at] == SLASH or self.at_break()):
            raise ValueError("a face's corners must be whole numbers")
        self.skip_word()
        if number == 0:
            raise ValueError("vertices are numbered from 1, not 0")
        if number > (3 * self.most_triangles if sign > 0 else self.vertex_count):
            raise ValueError("a face names a vertex that the file lacks")
        vertex = cython.cast(cython.int, number - 1 if sign > 0 else self.vertex_count - number)
        if vertex > self.highest:
            self.highest, self.highest_line = vertex, self.line
        return vertex

    def read_sign(self) -> cython.double:
        byte: cython.int = self.codes[self.at]
        if byte in (PLUS, MINUS):
            self.at += 1
        return -1.0 if byte == MINUS else 1.0

    def read_digits(self, value: cython.double) -> cython.double:
        """`value` with the digits here written after it."""
        while ZERO <= self.codes[self.at] <= NINE:
            digit: cython.int = self.codes[self.at] - ZERO
            value = 10.0 * value + digit
            self.at += 1
        return value

    def find_word(self) -> cython.bint:
        """Move to the line's next word, if it has one. A backslash at its end continues a line."""
        while True:
            byte: cython.int = self.codes[self.at]
            if byte in (NEWLINE, HASH):
                return False
            if not self.at_break():
                return True
            if byte == BACKSLASH and self.codes[self.at + 1] == NEWLINE and self.at + 2 < len(self.codes):
                self.at += 1
            self.at += 1

    def skip_word(self) -> None:
        while not self.at_break():
            self.at += 1

    def at_break(self) -> cython.bint:
        byte: cython.int = self.codes[self.at]
        return byte <= SPACE or byte in (HASH, BACKSLASH)
