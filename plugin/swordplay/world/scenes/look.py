"""A scene as replays and saved games hold it."""

from collections.abc import Mapping
from typing import Self

from pydantic import BaseModel, ConfigDict

from swordplay.core import files
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.scenes.scene import Scene

Triple = tuple[float, float, float]


class Look(BaseModel):
    """What a window needs beyond the fight itself."""

    model_config = ConfigDict(allow_inf_nan=False)

    level_file: str | None = None  # a built-in one by its name alone
    level_scale: Triple = (1.0, 1.0, 1.0)
    instanced: bool = False
    colors: dict[str, Triple] = {}
    player: int | None = None

    @classmethod
    def of(cls, scene: Scene) -> Self:
        level = scene.level_file.resolve() if scene.level_file else None
        built_in = level is not None and level.parent == files.content("models")
        return cls(
            level_file=None if level is None else level.name if built_in else str(level),
            level_scale=scene.level_scale,
            instanced=scene.instanced,
            colors=scene.colors,
            player=scene.player.id if scene.player else None,
        )

    def scene(self, fighters: Mapping[int, Fighter]) -> Scene:
        level = files.content("models") / self.level_file if self.level_file else None
        return Scene(
            level_file=level if level and files.exists(level) else None,
            level_scale=self.level_scale,
            instanced=self.instanced,
            colors=self.colors,
            player=None if self.player is None else fighters.get(self.player),
        )
