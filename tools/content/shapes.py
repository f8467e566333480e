"""Flat-shaded, vertex-coloured meshes, built from rings, boxes and plates."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from content.space import Y, Z, frame, unit


@dataclass(frozen=True)
class Paint:
    color: int  # 0xRRGGBB, as a colour picker shows it
    material: str = "matte"
    shade: float = 1.0

    def shaded(self, factor):
        return replace(self, shade=self.shade * factor)

    @property
    def linear(self):
        return np.minimum((np.array(list(self.color.to_bytes(3))) / 255 * self.shade) ** 2.2, 1)


@dataclass(frozen=True)
class Ring:
    """A cross-section of a loft. It may change the paint or the bones for what follows."""

    centre: tuple
    width: float  # half of it, as is the depth
    depth: float | None = None
    bones: str | dict | None = None
    paint: Paint | None = None


@dataclass(frozen=True)
class Face:
    points: np.ndarray  # (corners, 3) counter-clockwise, convex
    normal: np.ndarray
    colors: np.ndarray  # (corners, 3) linear
    bones: list  # for each corner, a joint's name or a map of names to weights


class Shape:
    def __init__(self):
        self.faces = defaultdict(list)  # by material

    def face(self, points, paint, bones=None, shades=None):
        """`bones` and `shades` may be lists, with an entry for each corner."""
        points = np.array(points, float)
        bones = bones if isinstance(bones, list) else [bones] * len(points)
        colors = np.array([paint.shaded(shade).linear for shade in shades or [1] * len(points)])
        distinct = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1) > 1e-6
        if distinct.sum() < 3:
            return
        points, bones = points[distinct], [bone for bone, kept in zip(bones, distinct, strict=True) if kept]
        normal = np.cross(points[1:-1] - points[0], points[2:] - points[0]).sum(axis=0)
        self.faces[paint.material].append(
            Face(points, normal / np.linalg.norm(normal), colors[distinct], bones)
        )

    def loft(self, rings, paint, bones=None, *, sides=6, front=None, pointed=False):
        """A closed tube through `rings`. A flat side faces `front`, or a corner if `pointed`."""
        along = np.subtract(rings[-1].centre, rings[0].centre)
        if front is None:
            front = Z if abs(along[1]) > 0.8 * np.linalg.norm(along) else Y
        across, forward, _ = frame(along, front).T
        angles = np.pi / 2 + 2 * np.pi * (np.arange(sides) + (0 if pointed else 0.5)) / sides
        outline = np.column_stack([np.cos(angles), np.sin(angles)])
        outline /= np.abs(outline).max(axis=0)
        sections = []
        for ring in rings:
            paint, bones = ring.paint or paint, ring.bones or bones
            depth = ring.width if ring.depth is None else ring.depth
            sections.append((ring.centre + outline @ [ring.width * across, depth * forward], paint, bones))
        self._skin(sections)

    def rod(self, start, end, radius, paint, bones=None, *, tip=None, sides=6):
        rings = [Ring(start, radius), Ring(end, radius if tip is None else tip)]
        self.loft(rings, paint, bones, sides=sides)

    def box(self, centre, size, paint, bones=None):
        (x, y, z), (width, depth, height) = centre, np.divide(size, 2)
        rings = [Ring((x, y, z - height), width, depth), Ring((x, y, z + height), width, depth)]
        self.loft(rings, paint, bones, sides=4)

    def plate(self, outline, thickness, paint, bones=None):
        """A convex outline, swept by the vector `thickness` about where it lies."""
        outline, half = np.array(outline, float), np.divide(thickness, 2)
        if np.cross(outline[1] - outline[0], outline[2] - outline[0]) @ half < 0:
            outline = outline[::-1]
        self._skin([(outline - half, paint, bones), (outline + half, paint, bones)])

    def add(self, other, offset=(0, 0, 0), rotation=None):
        """`rotation` may scale too."""
        rotation = np.eye(3) if rotation is None else rotation
        for_normals = np.linalg.inv(rotation).T
        for material, faces in other.faces.items():
            self.faces[material] += [
                replace(
                    face, points=face.points @ rotation.T + offset, normal=unit(for_normals @ face.normal)
                )
                for face in faces
            ]

    def add_both_sides(self, right):
        """Add `right`, and its mirror image on the bones of the left."""
        self.add(right)
        flip = np.array([-1, 1, 1])
        for material, faces in right.faces.items():
            for face in faces:
                bones = [_on_the_left(bones) for bones in reversed(face.bones)]
                self.faces[material].append(
                    Face(face.points[::-1] * flip, face.normal * flip, face.colors[::-1], bones)
                )

    def _skin(self, sections):
        for (low, paint, low_bones), (high, _, high_bones) in pairwise(sections):
            for side in range(len(low)):
                corners = [low[side - 1], low[side], high[side], high[side - 1]]
                self.face(corners, paint, [low_bones, low_bones, high_bones, high_bones])
        self.face(sections[0][0][::-1], *sections[0][1:])
        self.face(*sections[-1])


def weights(bones):
    return {bones: 1.0} if isinstance(bones, str) else bones


def _on_the_left(bones):
    return bones and {name.replace(".R", ".L"): weight for name, weight in weights(bones).items()}
