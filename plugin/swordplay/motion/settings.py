"""The numbers that a game may change about movement."""

from typing import Annotated

from pydantic import Field

from swordplay.config.document import Table


class MotionSettings(Table):
    smooth: bool = False
    """Whether bodies gather speed and turn in arcs, instead of answering at once."""
    turn_speed: float = Field(default=900.0, gt=0, le=1e5)
    """Degrees a second, for a body no faster than 2.86 m/s. Faster ones turn faster."""
    passing_margin: float = Field(default=0.14, ge=0, le=2)
    """Metres that walkers aim to leave between each other."""
    paces: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default={})
    """The fraction of `max_speed` in areas of the navmesh: else 0.5 in water and 1 elsewhere. 0 bars one."""
    planning_range: float = Field(default=117.0, ge=5, le=1e6)
    """Metres. A longer trip is planned in legs."""
    search_budget: int = Field(default=400_000, ge=1000, le=10**9)
    """Path nodes that may be expanded each simulated second, for each 1,000 fighters or fewer."""
    friction: float = Field(default=8.0, ge=0.1, le=1e4)
    """Metres a second that a push loses in each second on the ground."""
    air_control: float = Field(default=10.0, ge=0, le=1e4)
    """Metres a second by which `move` may change a flight's velocity in each second."""
    jump_grace: float = Field(default=0.1, ge=0, le=1)
    """Seconds after walking off a ledge, or before landing, in which `jump` still works."""
