"""Navigation meshes: bake a level, then ask for paths. It needs no window and no `World`."""

from swordplay.nav.alterations import Obstacle
from swordplay.nav.baking.api import bake
from swordplay.nav.links import Link
from swordplay.nav.live import Update
from swordplay.nav.mesh import NavMesh
from swordplay.nav.path import Path, RayHit
from swordplay.nav.settings import BakeSettings
from swordplay.nav.storage import load

__all__ = ["BakeSettings", "Link", "NavMesh", "Obstacle", "Path", "RayHit", "Update", "bake", "load"]
