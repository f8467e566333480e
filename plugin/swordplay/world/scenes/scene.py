"""What a world knows of the scene that it came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from swordplay.world.fighter.fighter import Fighter


@dataclass
class Scene:
    """What a world was made from, and what a display needs to know of it."""

    file: Path | None = None
    level_file: Path | None = None
    level_scale: tuple[float, float, float] = (1.0, 1.0, 1.0)
    instanced: bool = False
    colors: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    player: Fighter | None = None
    overrides: dict[str, Any] = field(default_factory=dict)  # the keywords of `load_scene`
