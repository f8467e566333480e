"""A copy of all the state that an object leads to, which can be put back in place."""

from collections import deque
from enum import Enum, auto
from itertools import compress
from random import Random
from types import MethodType
from typing import Any

import numpy as np

from swordplay.core.state import State


class _Kind(Enum):
    STATE = auto()
    ARRAY = auto()
    SEQUENCE = auto()
    DICT = auto()
    SET = auto()
    TUPLE = auto()
    METHOD = auto()
    RANDOM = auto()


_STATE, _ARRAY, _SEQUENCE, _DICT, _SET, _TUPLE, _METHOD, _RANDOM = _Kind
_BASES: dict[type, _Kind] = {
    State: _STATE,
    np.ndarray: _ARRAY,
    list: _SEQUENCE,
    deque: _SEQUENCE,
    dict: _DICT,
    set: _SET,
    tuple: _TUPLE,
    MethodType: _METHOD,
    Random: _RANDOM,
}


class _Kinds(dict[type, _Kind | None]):
    """By class. None is a value that never changes, or that is not ours to copy."""

    def __missing__(self, cls: type) -> _Kind | None:
        kind = self[cls] = next((kind for base, kind in _BASES.items() if issubclass(cls, base)), None)
        return kind


_KINDS = _Kinds()


class StateCopy:
    def __init__(self, *roots: object) -> None:
        self._states: list[tuple[State, dict[str, Any]]] = []
        self._contents: list[tuple[Any, Any]] = []  # each container, array or generator, and what it held
        kinds, states, contents = _KINDS, self._states, self._contents
        kind_of = kinds.__getitem__
        seen: set[int] = set()
        waiting: list[Any] = [root for root in roots if kinds[type(root)]]
        for value in waiting:  # it grows on the way
            if (key := id(value)) in seen:
                continue
            seen.add(key)
            kind, inside = kinds[type(value)], value
            if kind is _STATE:
                states.append((value, state := value.get_state()))
                inside = state.values()
            elif kind is _ARRAY:
                if value.flags.writeable:
                    contents.append((value, value.tobytes()))  # many times quicker than copying records
                continue
            elif kind is _METHOD:
                inside = (value.__self__,)
            elif kind is _RANDOM:
                contents.append((value, value.getstate()))
                continue
            elif kind is not _TUPLE:
                contents.append((value, value.copy()))
                if not value:
                    continue
                if kind is _DICT:
                    inside = [*value, *value.values()]
            waiting += compress(inside, map(kind_of, map(type, inside)))  # keeps the loop out of Python

    def put_back(self) -> None:
        for value, held in self._contents:
            kind = _KINDS[type(value)]
            if kind is _ARRAY:
                value[...] = np.ndarray(value.shape, value.dtype, held)
            elif kind is _RANDOM:
                value.setstate(held)
            else:
                value.clear()
                (value.extend if kind is _SEQUENCE else value.update)(held)
        for value, state in self._states:
            value.set_state(state)
