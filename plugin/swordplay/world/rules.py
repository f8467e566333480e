"""The settings of a whole world."""

from pydantic import Field

from swordplay.ai.temperament import Temperament
from swordplay.config.document import Table
from swordplay.motion.settings import MotionSettings


class Rules(Table):
    strikers: int = Field(default=2, ge=1, le=100)
    """How many attackers may strike at one target at once. The others wait their turn."""
    respawn: float | None = Field(default=None, ge=0, le=1e6)
    """Seconds after which the fallen come back where they were spawned. Without it they stay dead."""
    allies: tuple[tuple[str, ...], ...] = ()
    """Groups of teams that do not fight each other."""
    ai: Temperament = Temperament()
    """The temperament of a fighter spawned with `ai=True`."""
    motion: MotionSettings = MotionSettings()
