"""The level as it is seen, with doors that open."""

from random import Random

import numpy as np
import panda3d.core as p3d

from swordplay.arena.lighting import BACKDROP_BIN, Lighting, Surface
from swordplay.core import files
from swordplay.core.arrays import Doubles3
from swordplay.formats.model import Material
from swordplay.kit.drawing.sketch import SHADOW_PASS
from swordplay.nav.io.storage import is_navmesh_file
from swordplay.render.levels import faceted, load_level_node
from swordplay.render.materials import MaterialMode
from swordplay.render.props import make_prop
from swordplay.world.world import World

DOOR_SECONDS = 0.4
_ROOF_SAMPLES = 60
_BACKDROP = ("ground", "walls", "scenery")  # parts of the built-in levels, nearest first
_GROUND = Material("ground", (0.42, 0.38, 0.3, 1.0))
_FLAT_HALF, _FLAT_SQUARES = 300.0, 30  # metres; haze is worked out at the corners of each square


class LevelModel:
    def __init__(self, render: p3d.NodePath, world: World, lighting: Lighting) -> None:
        file = world.scene.level_file if world.scene else None
        if file is None or is_navmesh_file(file):
            ground = faceted(_triangles_of(world), _GROUND)
            self.node: p3d.NodePath = p3d.NodePath("level")
            self.node.attach_new_node(make_prop("level", [ground], MaterialMode(pbr=False, linear=False)))
        else:
            self.node = load_level_node(file)
            self.node.set_scale(world.scene.level_scale if world.scene else 1)
        self.node.reparent_to(render)
        built_in = file is not None and file.parent == files.content("models")
        for mesh in self.node.find_all_matches("**/+GeomNode"):
            lighting.shade(mesh, surface := _surface(mesh, built_in))
            if surface == "WATER" or (built_in and mesh.name in ("ground", "scenery")):
                mesh.hide(SHADOW_PASS)
            if built_in and mesh.name in _BACKDROP:
                mesh.set_bin(BACKDROP_BIN, _BACKDROP.index(mesh.name))
        if _is_roofed(world, lighting):
            self.node.hide(SHADOW_PASS)
        self._world = world
        self._doors = {name: _Door(node) for name in world.doors if (node := self._named(name))}
        self.update(DOOR_SECONDS)

    def update(self, dt: float) -> None:
        for name, door in self._doors.items():
            door.slide(dt / DOOR_SECONDS if self._world.doors[name] else -dt / DOOR_SECONDS)

    def _named(self, name: str) -> p3d.NodePath | None:
        return next((node for node in self.node.find_all_matches("**") if node.name == name), None)


class _Door:
    """It rises like a portcullis, which suits a door of any shape."""

    def __init__(self, node: p3d.NodePath) -> None:
        low, high = node.get_tight_bounds() or (p3d.LPoint3(), p3d.LPoint3())
        self._node, self._shut, self._height = node, node.get_z(), high.z - low.z
        self._openness = 0.0

    def slide(self, by: float) -> None:
        self._openness = share = min(max(self._openness + by, 0.0), 1.0)
        self._node.set_z(self._shut + 0.85 * self._height * share * share * (3 - 2 * share))


def _is_roofed(world: World, lighting: Lighting) -> bool:
    """Whether the level would put most of its own ground in the shade, as a dungeon does."""
    mesh, rng = world.navmesh, Random(0)
    if mesh is None or not mesh.polygon_count:
        return False
    heads = [p3d.LPoint3(*mesh.random_point(rng)) + p3d.LVector3.up() for _ in range(_ROOF_SAMPLES)]
    return (
        sum(mesh.sight.clear(head, head + lighting.towards_sun * 100) for head in heads) < _ROOF_SAMPLES / 2
    )


def _surface(mesh: p3d.NodePath, built_in: bool) -> Surface:
    if len(mesh.find_all_textures()):
        return "TEXTURED"
    if "water" in mesh.name.casefold():
        return "WATER"
    return "PLAIN" if built_in else "CHECKERED"  # without a pattern, bare ground shows no movement


def _triangles_of(world: World) -> Doubles3:
    """(triangles, corners, 3) of a level that has no file to look at."""
    mesh = world.navmesh
    if mesh is None:
        side = 2 * _FLAT_HALF / _FLAT_SQUARES
        starts = np.arange(-_FLAT_HALF, _FLAT_HALF, side)
        square = side * np.array([[(0, 0, 0), (1, 0, 0), (1, 1, 0)], [(0, 0, 0), (1, 1, 0), (0, 1, 0)]])
        return np.concatenate([square + np.array([x, y, 0]) for x in starts for y in starts])
    if mesh.geometry is not None:
        return np.asarray(mesh.geometry.vertices[mesh.geometry.triangles], np.float64)
    fans = [corners[[0, i, i + 1]] for corners in mesh.polygons() for i in range(1, len(corners) - 1)]
    return np.array(fans).reshape(-1, 3, 3)
