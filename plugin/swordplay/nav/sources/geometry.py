"""A level as the baker sees it: triangles in metres with Z up, each with an area and a part."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from swordplay.core.arrays import Bytes, Doubles, Doubles2, Ints, Ints2
from swordplay.core.checks import MAX_COORDINATE, point
from swordplay.core.errors import SwordplayError
from swordplay.nav.sources.areas import BLOCKED, BUILT_IN_AREAS, DOOR, MAX_AREAS, WATER
from swordplay.nav.sources.bounds_kernel import Bounds
from swordplay.nav.sources.prisms import Prism, enclosing_box

MAX_TRIANGLES = 10_000_000


@dataclass(frozen=True, eq=False)
class Door:
    name: str
    box: Prism
    faces: Ints  # its triangles

    @property
    def is_threshold(self) -> bool:
        """Whether this is a piece of floor marked as a door, and not a leaf that stands on the floor."""
        sides = np.linalg.norm(np.diff(self.box.outline[:3], axis=0), axis=1)
        return bool(self.box.top - self.box.bottom < sides.min())


@dataclass(frozen=True, eq=False)
class Geometry:
    """Checked when made, so that kernels can trust it."""

    vertices: Doubles2  # (vertices, 3)
    triangles: Ints2  # (triangles, 3) counter-clockwise from outside
    areas: Bytes  # (triangles,) into `area_names`, or BLOCKED
    doors_of: Ints  # (triangles,) into `door_names` where the area is DOOR
    area_names: tuple[str, ...] = BUILT_IN_AREAS
    door_names: tuple[str, ...] = ()  # a double door has its name twice
    origin: str = "the level"  # for messages

    def __post_init__(self) -> None:
        count = len(self.triangles)
        self._require(_is(self.vertices, np.float64, len(self.vertices), 3), "vertices are not rows of three")
        self._require(_is(self.triangles, np.int32, count, 3), "triangles are not rows of three")
        self._require(_is(self.areas, np.uint8, count), "areas do not match its triangles")
        self._require(_is(self.doors_of, np.int32, count), "doors do not match its triangles")
        self._require(count <= MAX_TRIANGLES, f"{count:,} triangles pass the limit of {MAX_TRIANGLES:,}")
        self._require(
            self.vertices.min(initial=0) >= -MAX_COORDINATE
            and self.vertices.max(initial=0) <= MAX_COORDINATE,
            f"vertices are not all finite and within {MAX_COORDINATE:,.0f} m of the origin; "
            "check its transforms and units",
        )
        self._require(_within(self.triangles, len(self.vertices)), "triangles name a vertex that it lacks")
        self._require(self.area_names[:3] == BUILT_IN_AREAS, "built-in areas are missing")
        self._require(len(self.area_names) <= MAX_AREAS, f"areas pass the limit of {MAX_AREAS}")
        named = (self.areas < len(self.area_names)) | (self.areas == BLOCKED)
        self._require(named.all(), "areas lack names")
        self._require(_within(self.doors_of[self.areas == DOOR], len(self.door_names)), "doors lack names")

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(self.vertices, self.triangles)

    @cached_property
    def size(self) -> Doubles:
        """Metres along each axis."""
        return np.maximum(np.subtract(self.bounds.high, self.bounds.low), 0)

    @cached_property
    def doors(self) -> tuple[Door, ...]:
        if not self.door_names:
            return ()
        faces = np.flatnonzero(self.areas == DOOR).astype(np.int32)
        faces = faces[np.argsort(self.doors_of[faces], kind="stable")]
        numbers, starts = np.unique(self.doors_of[faces], return_index=True)
        return tuple(
            Door(self.door_names[number], enclosing_box(self.vertices[self.triangles[own]]), own)
            for number, own in zip(numbers, np.split(faces, starts)[1:], strict=True)
        )

    @cached_property
    def is_solid(self) -> np.ndarray[Any, np.dtype[np.bool_]]:
        """For each triangle: false for water and the leaves of doors."""
        solid: np.ndarray[Any, np.dtype[np.bool_]] = self.areas != WATER
        for door in self.doors:
            solid[door.faces] = door.is_threshold
        return solid

    @property
    def solid_triangles(self) -> Ints2:
        return self.triangles if self.is_solid.all() else self.triangles[self.is_solid]

    @cached_property
    def water_triangles(self) -> Ints2:
        return self.triangles[np.flatnonzero(self.areas == WATER)]

    @cached_property
    def digest(self) -> str:
        """A hash of all that a bake depends on. Rounding to 0.1 mm makes it the same on any machine."""
        corners = np.floor(self.vertices * 10_000 + 0.382).astype("<i8")[self.triangles]
        digest = hashlib.sha256(repr((self.area_names, self.door_names)).encode())
        for array in (corners, self.areas, self.doors_of.astype("<i4")):
            digest.update(array.tobytes())
        return digest.hexdigest()

    def scaled(self, scale: Any) -> "Geometry":
        factors = point(scale, "scale")
        mirrored = np.prod(factors) < 0
        triangles = self.triangles[:, ::-1].copy() if mirrored else self.triangles
        return replace(self, vertices=self.vertices * factors, triangles=triangles)

    def with_areas_of(self, earlier: "Geometry") -> "Geometry":
        """The same level, with its areas numbered as in `earlier`, so that tiles of both can be mixed."""
        area_names = tuple(dict.fromkeys(earlier.area_names + self.area_names))
        if area_names == self.area_names:
            return self
        renumbered = np.full(256, BLOCKED, np.uint8)
        renumbered[: len(self.area_names)] = [area_names.index(name) for name in self.area_names]
        return replace(self, areas=renumbered[self.areas], area_names=area_names)

    def _require(self, condition: Any, fault: str) -> None:
        if not condition:
            raise SwordplayError(f"{self.origin}: its {fault}")


def _is(array: np.ndarray[Any, Any], dtype: type, *shape: int) -> bool:
    return (
        array.dtype == dtype and array.shape == shape and array.flags.c_contiguous and array.flags.writeable
    )


def _within(indices: Ints, count: int) -> bool:
    return not indices.size or bool(indices.min() >= 0 and indices.max() < count)
