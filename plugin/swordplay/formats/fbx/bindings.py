"""Safe use of ufbx's Python bindings, in a child process."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.formats.model import finite

_Object = TypeVar("_Object")

_kept: list[Any] = []


def kept(value: _Object) -> _Object:
    """Never release `value`: the bindings crash when a scene or one of its elements is freed."""
    _kept.append(value)
    return value


def elements(sequence: Iterable[Any]) -> list[Any]:
    """Go through every list of elements with this, since its items come without a reference of their own."""
    return kept(list(sequence))


def rows(vectors: Iterable[Iterable[float]], width: int) -> Doubles2:
    return finite(np.fromiter(chain.from_iterable(vectors), np.float64).reshape(-1, width))


def matrix(columns: Any) -> Doubles2:
    """ufbx's four columns are our four rows."""
    return np.column_stack([rows(columns, 3), (0, 0, 0, 1)])
