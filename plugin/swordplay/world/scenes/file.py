"""The scene file: a level, rules, and squads of fighters."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, JsonValue

from swordplay.ai.temperament import Temperament
from swordplay.config import document as config
from swordplay.config.document import Document, Table
from swordplay.core import files, names
from swordplay.core.checks import Place
from swordplay.core.errors import SwordplayError
from swordplay.world.rules import Rules

SUFFIX = ".scene.toml"

Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(gt=0, le=1e9)]
Metres = Annotated[float, Field(ge=0, le=1e4)]


class Resource(Table):
    maximum: Amount
    regeneration: float = Field(default=0, ge=0, le=1e9)
    """How much comes back each second."""


class Squad(Table):
    team: str | None = None
    character: str = "soldier"
    """A built-in name, or a file relative to the scene."""
    weapon: str | None = None
    count: int = Field(default=1, ge=0, le=100_000)
    """With `--fighters`, the squad's share of them."""
    at: Place | None = None
    """Where it gathers. Without it, a place is chosen on the largest connected ground."""
    size: tuple[Metres, Metres] | None = None
    """The width and depth of a rectangle round `at` that it fills. Without it, it stands close together."""
    heading: float | None = None
    """Degrees counter-clockwise from +Y. Without it, it faces the middle of everybody."""
    scatter: bool = False
    """Whether its fighters stand all over the level, instead of together."""
    ai: Temperament | None = None
    patrol: tuple[Place, ...] = ()
    """The points that it walks round between fights."""
    pace: float = Field(default=0.4, ge=0.01, le=1)
    """The fraction of its speed at which it patrols."""
    data: dict[str, JsonValue] = Field(default_factory=dict)
    """The game's own values. Each fighter gets a copy, as its `data`."""
    abilities: tuple[str, ...] = ()
    resources: dict[str, Resource] = Field(default_factory=dict)
    health: Amount | None = None
    """This and the keys below set the `Fighter` attributes of the same names."""
    block_chance: Share | None = None
    dodge_distance: float | None = Field(default=None, ge=0, le=100)
    knockdown_threshold: Amount | None = None
    recoils_mid_attack: bool | None = None
    can_fall: bool | None = None


class SceneFile(Table):
    level: str | None = None
    """A built-in name, or a file relative to the scene. Without it the ground is flat."""
    area_per_fighter: float | None = Field(default=None, ge=1, le=1e4)
    """Square metres. The level is scaled to give each fighter this much."""
    weapons: str | None = None
    """A file, relative to the scene, that overlays the built-in weapons."""
    instanced: bool = False
    """Whether the arena draws the fighters as one crowd."""
    colors: dict[str, tuple[Share, Share, Share]] = Field(default_factory=dict)
    """Red, green and blue for each team."""
    rules: Rules = Rules()
    squads: tuple[Squad, ...] = ()
    """In the arena you play the first fighter of the first squad."""


def find_scene(name_or_file: Any) -> Path:
    """A file, or else a built-in scene."""
    built_in = files.built_in("scenes", SUFFIX)
    is_bare = isinstance(name_or_file, str) and not Path(name_or_file).suffix
    if is_bare and not os.path.isfile(name_or_file):  # noqa: PTH113 - Path's raises on too long a name
        if name := names.find(name_or_file, built_in):
            return built_in[name]
        raise SwordplayError(f"{names.unknown('scene', name_or_file, built_in)} (or name a {SUFFIX} file)")
    return files.locate(name_or_file)


def read_scene(name_or_file: Any) -> tuple[SceneFile, Document]:
    document = config.read(find_scene(name_or_file))
    if not document.text.strip():
        raise SwordplayError(f"{document.origin}: the file is empty; a scene needs some [[squads]]")
    return document.validate(SceneFile), document


def beside(document: Document, name: str) -> Path:
    """A file that a scene names, written with either kind of slash."""
    return Path(document.origin).parent / name.replace("\\", "/")
