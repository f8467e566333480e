"""Checks a graph's parts against their dataclasses' types, and builds them from a file's tables.

One walk serves both ways of writing a graph, so they accept the same things and word faults alike.
"""

import dataclasses
import reprlib
from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from swordplay.config.document import Document, Fault, Key
from swordplay.core import names

LARGEST = 1e9
MAX_NESTING = 200  # keys
MAX_VALUES = 200_000

_Whole = TypeVar("_Whole")


@dataclasses.dataclass(frozen=True)
class Between:
    low: float = -LARGEST
    high: float = LARGEST


def conform(kind: type[_Whole], document: Document) -> _Whole:
    """A private copy of the document's data, as the dataclass `kind`."""
    walk = _Walk(document)
    whole: _Whole = walk.visit(kind, document.data, ())
    document.refuse(walk.faults)
    return whole


class _Walk:
    """A value that has a fault comes out as None."""

    def __init__(self, document: Document) -> None:
        self.faults: list[Fault] = []
        self._document = document
        self._visited = 0

    def visit(self, expected: Any, value: Any, at: Key) -> Any:
        self._visited += 1
        if len(at) > MAX_NESTING:
            self._document.refuse([(at[:3], f"is nested over {MAX_NESTING} deep")])
        if self._visited > MAX_VALUES:
            self._document.refuse([(at[:3], f"a graph may hold {MAX_VALUES:,} values")])
        options = get_args(expected) if get_origin(expected) in (Union, UnionType) else (expected,)
        tables = [option for option in options if dataclasses.is_dataclass(option)]
        if type(value) in tables:
            return self._table(type(value), vars(value), at)
        if tables and isinstance(value, Mapping):
            kind = tables[0] if len(tables) == 1 else self._kind(tables, value, at)
            return kind and self._table(kind, value, at)
        for option in options:
            if _has_shape(option, value):
                return self._plain(option, value, at)
        wanted = " or ".join(dict.fromkeys(_wording(option) for option in options if option is not NoneType))
        shown = type(value).__name__ if dataclasses.is_dataclass(value) else reprlib.repr(value)
        return self.faults.append((at, f"must be {wanted}, not {shown}"))

    def _kind(self, tables: list[Any], given: Mapping[str, Any], at: Key) -> Any:
        """The one of several dataclasses whose first field is among the keys."""
        by_key, keys = {next(iter(_types(table))): table for table in tables}, [str(key) for key in given]
        present = [name for name in by_key if name in map(names.fold, keys)]
        if len(present) == 1:
            return by_key[present[0]]
        strays = [key for key in keys if not any(names.find(key, _types(table)) for table in tables)]
        hint = f" ({names.unknown('key', strays[0], by_key)})" if strays else ""
        why = f"a block needs exactly one of the keys {', '.join(present or by_key)}{hint}"
        return self.faults.append((at, why))

    def _table(self, kind: Any, given: Mapping[str, Any], at: Key) -> Any:
        types = _types(kind)
        found: dict[str, Any] = {}
        for key, value in given.items():
            if (name := names.find(str(key), types)) is None:
                self.faults.append(((*at, str(key)), names.unknown("key", str(key), types)))
            elif name in found:
                self.faults.append(((*at, key), f"{name!r} is given twice; keep one"))
            else:
                found[name] = self.visit(types[name], value, (*at, name))
        for field in dataclasses.fields(kind):
            if field.name not in found and field.default is field.default_factory is dataclasses.MISSING:
                self.faults.append(((*at, field.name), "is missing; add it"))
                found[field.name] = None
        return kind(**found)

    def _plain(self, option: Any, value: Any, at: Key) -> Any:
        origin, arguments = get_origin(option), get_args(option)
        if option is float or origin is Annotated:
            low, high = dataclasses.astuple(arguments[1] if arguments else Between())
            if low <= value <= high:
                return float(value)
            return self.faults.append((at, f"must be from {low:g} to {high:g}, not {value!r:.30}"))
        if origin is Literal:
            if (choice := names.find(value, arguments)) is None:
                self.faults.append((at, names.unknown("value", value, arguments)))
            return choice
        if origin is Mapping:
            return {str(key): self.visit(arguments[1], item, (*at, str(key))) for key, item in value.items()}
        if origin in (Sequence, tuple):
            return tuple(self.visit(arguments[0], item, (*at, index)) for index, item in enumerate(value))
        return value


@cache
def _types(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _has_shape(option: Any, value: Any) -> bool:
    origin = get_origin(option)
    if option is float or origin is Annotated:
        return isinstance(value, Real) and not isinstance(value, bool)
    if origin in (Sequence, tuple):
        return isinstance(value, list | tuple) and (origin is Sequence or len(value) == 2)
    return isinstance(value, str if origin is Literal else origin or option)


def _wording(option: Any) -> str:
    origin = get_origin(option) or option
    if origin in (float, Annotated):
        return "a number"
    words = {bool: "true or false", str: "text", Literal: "text", Sequence: "a list", tuple: "two numbers"}
    return words.get(origin, "a table")
