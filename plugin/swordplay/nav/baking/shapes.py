"""Moved to `sources.prisms`."""

from swordplay.nav.sources.prisms import Prism, rectangle, rotation

__all__ = ["Prism", "rectangle", "rotation"]
