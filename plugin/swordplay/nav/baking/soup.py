"""Moved to `mesh.tile`."""

from swordplay.nav.mesh.tile import TileKey as Key

__all__ = ["Key"]
