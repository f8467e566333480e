"""The body that a navmesh is baked for, how finely, and the profiles that name common sizes."""

import math
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from swordplay.config import document as config
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError

MAX_RADIUS_CELLS = 64
_SUFFIX = ".profile.toml"
_FINEST_CELL, _USUAL_CELL = 0.04, 0.2  # metres, for a cell that is chosen to suit a radius
_SQUEEZE = 1.05  # a body this much bigger than a profile still uses it


class BakeSettings(config.Table):
    """The body that a navmesh is baked for, the fineness of the bake, and the links that it looks for."""

    radius: float = Field(default=0.4, ge=0, le=100)
    """Metres that the mesh keeps from walls and drops."""
    height: float = Field(default=1.8, ge=0.02, le=500)
    """Metres of headroom that the body needs."""
    climb: float = Field(default=0.5, ge=0, le=500)
    """The highest step, in metres."""
    slope: float = Field(default=45.0, ge=0, lt=90)
    """The steepest ground, in degrees."""
    cell: float = Field(default=0.16, ge=0.005, le=50)
    """Metres along a cell. Walls are placed to within one. Halving it takes four times as long."""
    cell_height: float = Field(default=0.1, ge=0.002, le=50)
    """Metres by which the mesh's height may stray from the ground's."""
    tile_cells: int = Field(default=128, ge=16, le=512)
    """Cells along a tile, the least that a change rebakes."""
    two_sided: bool = False
    """Whether faces that point down can be stood on too, for levels with flipped faces."""
    drop: float = Field(default=0.0, ge=0, le=100)
    """The bake links ledges to ground up to this many metres below. With 0 it does not."""
    jump: float = Field(default=0.0, ge=0, le=20)
    """The bake links the sides of gaps up to this many metres wide, from edge to edge."""

    @property
    def foot(self) -> float:
        """Metres across the widest gap in the ground that the body does not notice."""
        return self.height / 7

    @property
    def seam(self) -> float:
        """Metres by which two tiles may disagree about a floor that they share, and still be joined."""
        return min(max(self.climb, self.cell_height), self.height / 2)

    @model_validator(mode="after")
    def _radius_is_few_cells(self) -> Self:
        if self.radius > MAX_RADIUS_CELLS * self.cell:
            least = self.radius / MAX_RADIUS_CELLS
            raise ValueError(f"a radius of {self.radius:g} m needs a cell of at least {least:.3g} m")
        return self


def load_profile(profile: BakeSettings | files.File | None) -> BakeSettings:
    """Settings from a built-in profile's name or a profile file. None gives the defaults."""
    if profile is None or isinstance(profile, BakeSettings):
        return profile or BakeSettings()
    if isinstance(profile, str) and not Path(profile).suffix and os.sep not in profile:
        if (name := names.find(profile, built_in_profiles())) is None:
            raise SwordplayError(names.unknown("profile", profile, built_in_profiles()))
        return built_in_profiles()[name]
    document = config.read(profile)
    if not document.data:
        raise SwordplayError(
            f"{document.origin}: the profile sets nothing; give at least a radius or a height"
        )
    return _validated(BakeSettings(), document)


def overridden(settings: BakeSettings, changes: Mapping[str, Any]) -> BakeSettings:
    """`settings` with each of `changes` that is not None."""
    given = {name: value for name, value in changes.items() if value is not None}
    return _validated(settings, config.Document("bake settings", given)) if given else settings


@cache
def built_in_profiles() -> Mapping[str, BakeSettings]:
    """By name, narrowest first."""
    found = {name: load_profile(path) for name, path in files.built_in("navmesh", _SUFFIX).items()}
    return dict(sorted(found.items(), key=lambda entry: entry[1].radius))


def profile_for(radius: float, height: float, *, drop: float = 0, jump: float = 0) -> BakeSettings:
    """The smallest built-in profile that holds a body, or the largest one scaled up, with those links."""
    return _holding(radius, height).model_copy(update={"drop": float(drop), "jump": float(jump)})


def _holding(radius: float, height: float) -> BakeSettings:
    for settings in built_in_profiles().values():
        scale = max(radius / settings.radius, height / settings.height)
        if scale <= _SQUEEZE:
            return settings
    lengths = ("radius", "height", "climb", "cell", "cell_height")
    return overridden(settings, {name: getattr(settings, name) * math.ceil(scale) for name in lengths})


def _cell_for(radius: float) -> float:
    """The body's width becomes an odd number of cells, which wastes the least of a doorway."""
    cells = min(max(math.ceil(radius / _USUAL_CELL - 0.5 - 1e-9), 2), 6) + 0.5
    return max(radius / cells, _FINEST_CELL)


def _validated(base: BakeSettings, document: config.Document) -> BakeSettings:
    """A radius given without a cell brings a cell to suit it."""
    faults: list[config.Fault] = []
    given = config.known_keys(BakeSettings, document.data, (), faults)
    radius = given.get("radius")
    if isinstance(radius, int | float | np.number) and 0 < radius <= 100 and radius != base.radius:
        given.setdefault("cell", _cell_for(float(radius)))
    settings, more = config.check(BakeSettings, base.model_dump() | given)
    document.refuse(faults + more)
    assert settings is not None
    return settings
