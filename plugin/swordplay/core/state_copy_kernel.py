"""A copy of all the state that an object leads to, which can be put back in place."""

from collections import deque
from enum import Enum, auto
from functools import cache
from random import Random
from types import MethodType
from typing import Any

import numpy as np

from swordplay.core.state import State, layout_of


class _Kind(Enum):
    RECORD = auto()  # a state that is no more than its slots, and so can be read without building a dict
    STATE = auto()
    ARRAY = auto()
    SEQUENCE = auto()
    DICT = auto()
    SET = auto()
    TUPLE = auto()
    METHOD = auto()
    RANDOM = auto()


_RECORD, _STATE, _ARRAY, _SEQUENCE, _DICT, _SET, _TUPLE, _METHOD, _RANDOM = _Kind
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


@cache
def kind_of(cls: Any) -> _Kind | None:
    """None is a value that never changes, or that is not ours to copy."""
    kind = next((kind for base, kind in _BASES.items() if issubclass(cls, base)), None)
    if kind is _STATE and cls.get_state is State.get_state and cls.set_state is State.set_state:
        names, _, has_dict = layout_of(cls)
        return _RECORD if names and not has_dict else _STATE
    return kind


class StateCopy:
    def __init__(self, *roots: object) -> None:
        self.records: list[tuple[State, list[str], tuple[Any, ...]]] = []
        self.states: list[tuple[State, dict[str, Any]]] = []
        self.contents: list[tuple[Any, Any]] = []  # each container, array or generator, and what it held
        self.empty: list[Any] = []  # containers, which most are
        self.kinds: dict[type, _Kind | None] = {}
        self.seen: set[int] = set()
        self.waiting: list[Any] = []
        self.visit(roots)
        while self.waiting:
            self.copy(self.waiting.pop())
        self.seen.clear()

    def visit(self, values: tuple[Any, ...]) -> None:
        for value in values:
            cls: Any = type(value)
            if value is None or cls is float or cls is bool or cls is int or cls is str:
                continue
            if cls not in self.kinds:
                self.kinds[cls] = kind_of(cls)
            if self.kinds[cls] is not None:
                key = id(value)
                if key not in self.seen:
                    self.seen.add(key)
                    self.waiting.append(value)

    def copy(self, value: Any) -> None:
        cls: Any = type(value)
        kind = self.kinds[cls]
        if kind is _RECORD:
            names, read, _ = layout_of(cls)
            values = read(value)
            self.records.append((value, names, values))
            self.visit(values)
        elif kind is _STATE:
            state = value.get_state()
            self.states.append((value, state))
            self.visit(tuple(state.values()))
        elif kind is _TUPLE:
            self.visit(tuple(value))
        elif kind is _METHOD:
            self.visit((value.__self__,))
        elif kind is _RANDOM:
            self.contents.append((value, value.getstate()))
        elif kind is _ARRAY:
            if value.flags.writeable:
                self.contents.append((value, value.tobytes()))  # many times quicker than copying records
        elif not value:
            self.empty.append(value)
        else:
            self.contents.append((value, value.copy()))
            self.visit((*value, *value.values()) if kind is _DICT else tuple(value))

    def put_back(self) -> None:
        for value in self.empty:
            value.clear()
        for value, held in self.contents:
            kind = self.kinds[type(value)]
            if kind is _ARRAY:
                value[...] = np.ndarray(value.shape, value.dtype, held)
            elif kind is _RANDOM:
                value.setstate(held)
            else:
                value.clear()
                (value.extend if kind is _SEQUENCE else value.update)(held)
        for value, names, values in self.records:
            value.set_state(dict(zip(names, values, strict=False)))
        for value, state in self.states:
            value.set_state(state)
