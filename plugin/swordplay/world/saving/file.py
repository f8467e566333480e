"""The saved game's file.

`game.json` says, in a form that every later release reads, all that the public interface can tell of
the fight. Two more entries hold the exact state, which only the build that wrote them uses.
"""

import hashlib
import platform
import sys
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, JsonValue

import swordplay.core
from swordplay.ai.saved import SavedAi
from swordplay.anim.runtime.saved import SavedAnimation
from swordplay.combat.saved import SavedCombatant
from swordplay.core.checks import Place
from swordplay.core.kernels import KERNELS
from swordplay.motion.saved import SavedMovement
from swordplay.world.archive import Archive
from swordplay.world.rules import Rules
from swordplay.world.saved_level import SavedLevel
from swordplay.world.scenes.look import Look

FORMAT = 1
TABLE, ARRAYS = "exact/state.json", "exact/arrays.bin"

Count = Annotated[int, Field(ge=0, le=1 << 60)]


Size = Annotated[float, Field(ge=1e-3, le=1e4)]


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class NamedFile(Record):
    """A file that the save names. A game's folder may move, so it is looked for in more than one place."""

    built_in: str | None = None
    absolute: str | None = None
    from_save: str | None = None  # relative to the saved game


class SavedCharacter(Record):
    file: NamedFile | str  # a string is a built-in's name
    clips_from: list[NamedFile | str] = []
    first_release: bool = False
    spawned_as: list[str] = []  # the names that stand for it in `spawn`
    signature: str = ""  # of its files; the exact state fits no other


class SavedFighter(Record):
    id: Count
    character: Count  # an index
    size: tuple[Size, Size] | None = None  # the radius and height of a target, which are not its character's
    home: tuple[Place, float]
    died: float = 0.0  # when it last did, from which its respawn is timed
    team: str | None = None
    data: dict[str, JsonValue] = {}
    morphs: dict[str, float] = {}
    ai: SavedAi
    animation: SavedAnimation
    combat: SavedCombatant
    motion: SavedMovement


class SavedGame(Record):
    format: int = FORMAT
    build: str  # see `this_build`
    exact_digest: str
    seed: int
    time: float = Field(ge=0, le=1e12)
    ticks: Count
    spawned: Count
    rules: Rules
    weapons: dict[str, Any]
    level: SavedLevel
    level_file: NamedFile | None
    look: Look | None
    hostility: list[tuple[str, str, bool]] = []
    characters: list[SavedCharacter]
    fighters: list[SavedFighter]


SAVED_GAME = Archive("saved game", "load another one", SavedGame, "game.json", FORMAT)


@cache
def this_build() -> str:
    """Differs whenever the exact state might: with any line of swordplay, its kernels or the platform."""
    package = Path(swordplay.core.__file__).parent.parent
    sources = [Path(sys.executable)] if getattr(sys, "frozen", False) else sorted(package.rglob("*.py"))
    return f"{digest(*(path.read_bytes() for path in sources))} {KERNELS} {sys.platform} {platform.machine()}"


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:32]
