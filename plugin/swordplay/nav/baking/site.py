"""Moved to `inputs`."""

from swordplay.nav.baking.inputs import BakeInput as Site

__all__ = ["Site"]
