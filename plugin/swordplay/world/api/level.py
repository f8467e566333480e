"""A world's level, and the changes that a game makes to it."""

from __future__ import annotations

from typing import Any

from swordplay.core import checks
from swordplay.core.checks import Position
from swordplay.nav.mesh.alterations import Obstacle, checked_obstacle
from swordplay.nav.mesh.links import Link, checked_link
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.sources.geometry import Geometry
from swordplay.nav.sources.reading import read_geometry
from swordplay.world.api.base import WorldBase
from swordplay.world.replay.journal import recorded


class WorldLevel(WorldBase):
    @property
    def navmesh(self) -> NavMesh | None:
        """The mesh that a person walks on. Flat ground has none."""
        return self.simulation.level.first if self.simulation.level.meshes else None

    @property
    def doors(self) -> dict[str, bool]:
        """Whether each of the level's doors was last set open."""
        return self.navmesh.doors if self.navmesh else {}

    @recorded("set_door")
    def set_door(self, name: str, open: bool) -> None:
        """Open or close a door. Like each change to the ground, it takes effect a few ticks later."""
        self.simulation.level.set_door(name, open)

    @recorded("add_obstacle")
    def add_obstacle(self, pos: Position, size: Position, heading: float = 0, shape: str = "box") -> Obstacle:
        """Stand a "box" or a "cylinder" of (width, depth, height) with the middle of its base at `pos`."""
        obstacle = checked_obstacle(pos, size, heading, shape)
        self.simulation.level.add_obstacle(obstacle)
        return obstacle

    @recorded("remove_obstacle")
    def remove_obstacle(self, obstacle: Obstacle) -> None:
        """Take away what `add_obstacle` returned."""
        self.simulation.level.remove_obstacle(obstacle)

    @recorded("add_link")
    def add_link(
        self, start: Position, end: Position, kind: str = "jump", two_way: bool = False, *, cost: float = 1
    ) -> Link:
        """Join two points of ground by a jump, a drop or a climb, at `cost` for each metre."""
        link = checked_link(start, end, kind, two_way, cost)
        self.simulation.level.add_link(link)
        return link

    @recorded("remove_link")
    def remove_link(self, link: Link) -> None:
        """Take away one of `navmesh.links`, such as what `add_link` returned."""
        self.simulation.level.remove_link(link)

    @recorded("focus")
    def focus(self, pos: Position | None, radius: float | None = None) -> None:
        """Keep the navmesh only within `radius` metres of `pos`, or with None everywhere."""
        self.simulation.level.focus(None if pos is None else checks.point(pos, "pos"), radius)

    def rebake(self, level: Any) -> None:
        """Read the level again after changing it. Only the tiles that differ are baked."""
        self._set_level(read_geometry(level))

    @recorded("set_level")
    def _set_level(self, geometry: Geometry) -> None:
        self.simulation.level.rebake(geometry)
