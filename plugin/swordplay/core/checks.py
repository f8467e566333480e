"""Checks on the arguments of public calls. Kernels have none of their own."""

import json
import math
import operator
from collections.abc import Iterable
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from swordplay.core.errors import SwordplayError

Point: TypeAlias = tuple[float, float, float]
Position: TypeAlias = Iterable[float]  # as a game gives one: a tuple, an array or a Panda3D point

MAX_COORDINATE = 1e6  # metres

_Coordinate: TypeAlias = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Place: TypeAlias = tuple[_Coordinate, _Coordinate, _Coordinate]  # a point, as a file holds one


def number(value: Any, what: str, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float from `low` to `high`."""
    try:
        result = math.nan if isinstance(value, str | bytes) else float(value)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if not math.isfinite(result):
        raise SwordplayError(f"{what} must be a finite number, not {value!r}")
    if result < low:
        raise SwordplayError(f"{what} must be at least {low:g}, not {result:g}")
    if result > high:
        raise SwordplayError(f"{what} must be at most {high:g}, not {result:g}")
    return result


def whole_number(value: Any, what: str, low: float = -math.inf, high: float = math.inf) -> int:
    try:
        result = operator.index(value)
    except TypeError:
        raise SwordplayError(f"{what} must be a whole number, not {value!r}") from None
    number(result, what, low, high)
    return result


def flag(value: object, what: str) -> bool:
    """The truth of `value`, which an array of several values does not have."""
    try:
        return bool(value)
    except (TypeError, ValueError):
        raise SwordplayError(f"{what} must be True or False, not {value!r:.60}") from None


def json_values(value: Any, what: str) -> Any:
    """`value` as it comes back from a JSON file."""
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise SwordplayError(f"{what} must hold only JSON values: {error}") from None


def point(value: Any, what: str) -> Point:
    """`value`, any sequence of three numbers, as a point within the world's limits."""
    try:
        x, y, z = value
        if abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and abs(z) <= MAX_COORDINATE:
            return float(x), float(y), float(z)
    except (TypeError, ValueError):
        pass
    raise SwordplayError(
        f"{what} must be three finite numbers (x, y, z) within {MAX_COORDINATE:,.0f} m, not {value!r}"
    )
