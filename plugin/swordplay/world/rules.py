"""The settings of a whole world."""

from pydantic import Field

from swordplay.ai.temperament import Temperament
from swordplay.config.document import Table
from swordplay.motion.settings import MotionSettings


class Rules(Table):
    """The settings of a whole world, for `World(rules=...)` or a scene file."""

    strikers: int = Field(default=2, ge=1, le=100)
    """How many attackers may strike at one target at once. The others wait their turn."""
    respawn: float | None = Field(default=None, ge=0, le=1e6)
    """Seconds after which the fallen come back where they were spawned. Without it they stay dead."""
    allies: tuple[tuple[str, ...], ...] = ()
    """Groups of teams that do not fight each other."""
    ai: Temperament = Temperament()
    """The temperament of a fighter spawned with `ai=True`."""
    drop: float = Field(default=0, ge=0, le=100)
    """The bake links ledges to ground up to this many metres below, for fighters to drop down."""
    jump: float = Field(default=0, ge=0, le=20)
    """The bake links the sides of gaps up to this many metres wide, for fighters to jump."""
    fall_damage: float = Field(default=0, ge=0, le=1e9)
    """The health that a fighter loses for each metre that it falls beyond `safe_fall`."""
    safe_fall: float = Field(default=3, ge=0, le=1e6)
    """Metres that a fighter can fall unharmed."""
    motion: MotionSettings = MotionSettings()
