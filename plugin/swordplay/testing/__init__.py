"""Testing fights without a window. Installing swordplay adds the `world` and `make_world` pytest fixtures."""

from swordplay.testing.events import Events
from swordplay.testing.running import run_for, run_until, strike

__all__ = ["Events", "run_for", "run_until", "strike"]
