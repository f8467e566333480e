"""Moved to `nav.sources`."""

from swordplay.nav.sources.areas import BUILT_IN_AREAS
from swordplay.nav.sources.geometry import Geometry
from swordplay.nav.sources.reading import read_geometry

__all__ = ["BUILT_IN_AREAS", "Geometry", "read_geometry"]
