"""Checks a graph's parts against their dataclasses' types, and builds them from a file's tables.

One walk serves both ways of writing a graph, so they accept the same things and word faults alike.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from swordplay.assets.config import Fault, Key
from swordplay.core import names

LARGEST = 1e9
MAX_NESTING = 200  # keys


@dataclasses.dataclass(frozen=True)
class Between:
    low: float = -LARGEST
    high: float = LARGEST


def conform(expected: Any, value: Any, at: Key, faults: list[Fault]) -> Any:
    """A private copy of `value` as the type `expected`. It is of no use if `faults` has grown."""
    if len(at) > MAX_NESTING:
        return faults.append((at[:3], f"is nested over {MAX_NESTING} deep; name some of its blocks"))
    options = get_args(expected) if get_origin(expected) in (Union, UnionType) else (expected,)
    tables = [option for option in options if dataclasses.is_dataclass(option)]
    if type(value) in tables:
        return _table(type(value), vars(value), at, faults)
    if tables and isinstance(value, Mapping):
        kind = _kind(tables, value, at, faults)
        return kind and _table(kind, value, at, faults)
    for option in options:
        if _has_shape(option, value):
            return _value(option, value, at, faults)
    wanted = " or ".join(dict.fromkeys(_wording(option) for option in options if option is not NoneType))
    return faults.append((at, f"must be {wanted}, not {value!r:.60}"))


def conform_fields(kind: Any, given: Mapping[str, Any], at: Key, faults: list[Fault]) -> dict[str, Any]:
    types = _types(kind)
    found: dict[str, Any] = {}
    for key, value in given.items():
        if (name := names.find(str(key), types)) is None:
            faults.append(((*at, str(key)), names.unknown("key", str(key), types)))
        elif name in found:
            faults.append(((*at, key), f"{name!r} is given twice; keep one"))
        else:
            found[name] = conform(types[name], value, (*at, name), faults)
    return found


@cache
def _types(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _kind(tables: list[Any], value: Mapping[str, Any], at: Key, faults: list[Fault]) -> Any:
    """The one of several dataclasses whose first field is among the keys."""
    by_key = {next(iter(_types(table))): table for table in tables}
    present = [key for key in by_key if len(tables) == 1 or names.find(key, map(str, value))]
    if len(present) == 1:
        return by_key[present[0]]
    strays = [str(key) for key in value if not any(names.find(str(key), _types(table)) for table in tables)]
    hint = f" ({names.unknown('key', strays[0], by_key)})" if strays else ""
    return faults.append((at, f"a block needs exactly one of the keys {', '.join(present or by_key)}{hint}"))


def _table(kind: Any, given: Mapping[str, Any], at: Key, faults: list[Fault]) -> Any:
    found = conform_fields(kind, given, at, faults)
    for field in dataclasses.fields(kind):
        if field.name not in found and field.default is field.default_factory is dataclasses.MISSING:
            faults.append(((*at, field.name), "is missing; add it"))
            found[field.name] = None
    return kind(**found)


def _has_shape(option: Any, value: Any) -> bool:
    origin = get_origin(option)
    if option is float or origin is Annotated:
        return isinstance(value, Real) and not isinstance(value, bool)
    if origin in (Sequence, tuple):
        return isinstance(value, list | tuple) and (origin is Sequence or len(value) == 2)
    return isinstance(value, str if origin is Literal else origin or option)


def _value(option: Any, value: Any, at: Key, faults: list[Fault]) -> Any:
    origin, arguments = get_origin(option), get_args(option)
    if option is float or origin is Annotated:
        limits = arguments[1] if arguments else Between()
        if limits.low <= value <= limits.high:
            return float(value)
        return faults.append((at, f"must be from {limits.low:g} to {limits.high:g}, not {value!r:.30}"))
    if origin is Literal:
        if (choice := names.find(value, arguments)) is None:
            faults.append((at, names.unknown("value", value, arguments)))
        return choice
    if origin is Mapping:
        return {str(key): conform(arguments[1], item, (*at, str(key)), faults) for key, item in value.items()}
    if origin in (Sequence, tuple):
        return tuple(conform(arguments[0], item, (*at, index), faults) for index, item in enumerate(value))
    return value


def _wording(option: Any) -> str:
    origin = get_origin(option) or option
    if origin in (float, Annotated):
        return "a number"
    words = {bool: "true or false", str: "text", Literal: "text", Sequence: "a list", tuple: "two numbers"}
    return words.get(origin, "a table")
