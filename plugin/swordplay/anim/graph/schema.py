"""The types of a graph's fields, which pydantic checks in a file and in objects from Python alike."""

import dataclasses
import re
import reprlib
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import groupby
from typing import Annotated, Any, TypeAlias, TypeVar, cast

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    GetCoreSchemaHandler,
    StrictBool,
    StrictFloat,
    StrictStr,
    Tag,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import CoreSchema, ErrorDetails, core_schema

from swordplay.config.document import Document, Fault, Key
from swordplay.core import names

LARGEST = 1e9
MAX_NESTING = 100  # blocks written within blocks
MAX_VALUES = 200_000

_Definition = TypeVar("_Definition")

# Pydantic puts the label of a union's member into the place of a fault. This label is taken out again.
OPTION = Tag("\0")
ANY_CASE = BeforeValidator(lambda value: names.fold(value) if isinstance(value, str) else value)
AS_TUPLE = AfterValidator(tuple)


def between(low: float, high: float = LARGEST) -> AfterValidator:
    """Unlike pydantic's own bounds, its fault names both ends."""

    def check(number: float) -> float:
        if not low <= number <= high:
            raise ValueError(f"must be from {low:g} to {high:g}, not {number:g}")
        return number

    return AfterValidator(check)


Flag: TypeAlias = Annotated[StrictBool, OPTION]
Text: TypeAlias = StrictStr
Number: TypeAlias = Annotated[StrictFloat, between(-LARGEST), OPTION]
NonNegative: TypeAlias = Annotated[StrictFloat, between(0), OPTION]
Seconds: TypeAlias = Annotated[StrictFloat, between(0, 3600)]
Fraction: TypeAlias = Annotated[StrictFloat, between(0, 1)]

_WANTED = {
    "float_type": "a number",
    "bool_type": "true or false",
    "string_type": "text",
    "literal_error": "text",
    "is_instance_of": "a list",
    "sequence_str": "a list",
    "tuple_type": "two numbers",
    "dict_type": "a table",
    "dataclass_type": "a table",
}


@dataclasses.dataclass
class _Budget:
    """Blocks from Python can share parts, and so be far larger than the code that made them."""

    document: Document
    values: int = 0
    depth: int = 0


class Definition:
    """A dataclass that defines part of a graph. In a file, its keys may be in any case, with `-` for `_`."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.with_info_before_validator_function(cls._as_table, handler(source))

    @classmethod
    def _as_table(cls, given: Any, info: ValidationInfo) -> Any:
        """A key that does not belong gets the reason as its value, for pydantic to report."""
        given = vars(given) if type(given) is cls else given
        if not isinstance(given, Mapping):
            return given
        budget: Any = info.context
        budget.values += len(given)
        if budget.values > MAX_VALUES:
            budget.document.refuse([((), f"a graph may hold {MAX_VALUES:,} values")])
        table = {}
        for key, value in given.items():
            if (name := names.find(str(key), keys_of(cls))) is None:
                table[str(key)] = names.unknown("key", str(key), keys_of(cls))
            elif name in table:
                table[name.upper()] = f"{name!r} is given twice; keep one"
            else:
                table[name] = value
        return table


def keys_of(kind: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)]


def validate(kind: type[_Definition], document: Document) -> _Definition:
    """A private copy of the document's data, as a `kind`."""
    try:
        checked: _Definition = _adapter(cast(Any, kind)).validate_python(
            document.data, context=_Budget(document)
        )
    except ValidationError as error:
        document.refuse(list(_faults(error.errors())))
    return checked


def validate_nested(kind: Any, value: Any, info: ValidationInfo) -> Any:
    """For a field that may hold its own kind."""
    budget: Any = info.context
    if budget.depth == MAX_NESTING:
        budget.document.refuse([((), f"its blocks are nested over {MAX_NESTING} deep")])
    budget.depth += 1
    try:
        return _adapter(kind).validate_python(value, context=budget)
    finally:
        budget.depth -= 1


def shown(value: object) -> str:
    return type(value).__name__ if dataclasses.is_dataclass(value) else reprlib.repr(value)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _place(detail: ErrorDetails) -> Key:
    return tuple(part for part in detail["loc"] if part != OPTION.tag)


def _faults(details: list[ErrorDetails]) -> Iterator[Fault]:
    """Each member of a union has its own complaint. That of a member of the right type says the most."""
    places = {_place(detail)[:length] for detail in details for length in range(len(_place(detail)))}
    for place, group in groupby(details, _place):
        alike = list(group)
        if specific := next(filter(None, map(_specific_reason, alike)), None):
            yield place, specific
        elif place not in places:  # or else the fault is in one of its items
            wanted = " or ".join(dict.fromkeys(_WANTED[detail["type"]] for detail in alike))
            yield place, f"must be {wanted}, not {shown(alike[0]['input'])}"


def _specific_reason(detail: ErrorDetails) -> str | None:
    given, context = detail["input"], detail.get("ctx", {})
    match detail["type"]:
        case "missing":
            return "is missing; add it"
        case "unexpected_keyword_argument":
            return str(given)
        case "value_error":
            return str(context["error"])
        case "literal_error" if isinstance(given, str):
            return names.unknown("value", given, re.findall(r"'([^']*)'", context["expected"]))
    return None if detail["type"] in _WANTED else f"{detail['msg'].lower()}, in {shown(given)}"
