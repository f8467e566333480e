"""Navigation meshes: bake a level, then ask for paths. It needs no window and no `World`."""

from swordplay.nav.api import bake
from swordplay.nav.io.storage import load
from swordplay.nav.mesh.alterations import Obstacle
from swordplay.nav.mesh.links import Link
from swordplay.nav.mesh.updates import Update
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.query.path import Path, RayHit
from swordplay.nav.settings import BakeSettings

__all__ = ["BakeSettings", "Link", "NavMesh", "Obstacle", "Path", "RayHit", "Update", "bake", "load"]
