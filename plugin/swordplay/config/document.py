"""Reading TOML files into validated tables, with every fault reported at once and by line."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from swordplay.config.lines import Key as Key
from swordplay.config.lines import lines_of_keys
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError

Fault: TypeAlias = tuple[Key, str]

_MOST_FAULTS = 40


if TYPE_CHECKING:
    _Model = BaseModel
else:

    class _Refusing(type(BaseModel)):
        """Words the faults of a table built in Python as a file's. A nested table does not come here."""

        def __call__(cls, /, *given, **fields):
            try:
                return super().__call__(*given, **fields)
            except ValidationError as error:
                Document(cls.__name__, fields).validate(cls)
                raise SwordplayError(str(error)) from error

    class _Model(BaseModel, metaclass=_Refusing):
        pass


class Table(_Model):
    """Base of every TOML table. In a file, keys and fixed choices may be in any case, with `-` for `_`."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _accept_any_spelling_of_keys(cls, data: Any) -> Any:
        return _keys_as_fields(cls, data) if isinstance(data, dict) else data

    @field_validator("*", mode="wrap")
    @classmethod
    def _accept_any_spelling_of_choices(cls, given: Any, validate: Callable[[Any], Any]) -> Any:
        try:
            value = validate(given)
        except ValidationError as error:
            if not (spellings := _misspelt_choices(error)):
                raise
            value = validate(_replaced(given, spellings))
        _refuse_flags_for_numbers(given, value)
        return value


_Table = TypeVar("_Table", bound=BaseModel)


class ConfigError(SwordplayError):
    """Every fault found in a file, one a line."""

    def __init__(self, messages: Iterable[str]) -> None:
        self.messages = list(messages)
        shown = self.messages[:_MOST_FAULTS]
        if more := len(self.messages) - len(shown):
            shown.append(f"and {more} more")
        super().__init__("\n".join(shown))

    def __reduce__(self) -> tuple[Any, ...]:
        return ConfigError, (self.messages,)


@dataclass(frozen=True)
class Document:
    """A parsed file, or data from Python, that can say where each of its keys stands."""

    origin: Path | str
    data: dict[str, Any]
    text: str = ""

    def validate(self, table: type[_Table]) -> _Table:
        parsed, faults = check(table, self.data)
        self.refuse(faults)
        assert parsed is not None
        return parsed

    def refuse(self, faults: Sequence[Fault]) -> None:
        """Raise one error for all the faults, if there are any."""
        if faults:
            lines = dict(lines_of_keys(self.text))
            raise ConfigError(dict.fromkeys(f"{self._place(key, lines)}: {why}" for key, why in faults))

    def describe(self, key: Key, why: str) -> str:
        """One fault as a line of text."""
        return f"{self._place(key, dict(lines_of_keys(self.text)))}: {why}"

    @contextmanager
    def blaming(self, *key: str | int) -> Iterator[None]:
        """Report an error in what a key names, such as another file, at that key's line."""
        try:
            yield
        except SwordplayError as error:
            self.refuse([(key, str(error))])

    def _place(self, key: Key, lines: Mapping[Key, int]) -> str:
        folded = tuple(names.fold(part) if isinstance(part, str) else part for part in key)
        known = (lines[folded[:length]] for length in range(len(key), 0, -1) if folded[:length] in lines)
        line = next(known, None)
        place = f"{self.origin}:{line}" if line else str(self.origin)
        dotted = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)
        return f"{place}: {dotted.removeprefix('.')}" if key else place


def read(file: files.File, newest_format: int = 1) -> Document:
    """Parse a TOML file and check its `format`, which is then left out of the data."""
    path = files.locate(file)
    return parse(files.read_text(path), path, newest_format)


def parse(text: str, path: Path, newest_format: int = 1) -> Document:
    try:
        data = tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
    except ValueError as error:
        raise ConfigError([_syntax_fault(path, text, str(error))]) from error
    except RecursionError as error:
        raise ConfigError([f"{path}: its lists or tables are nested too deeply"]) from error
    document = Document(path, data, text)
    version = data.pop(names.find("format", data) or "format", 1)
    if isinstance(version, bool) or not isinstance(version, int | float) or version % 1 or version < 1:
        document.refuse([(("format",), f"must be a whole number, as in `format = 1`, not {version!r}")])
    if version > newest_format:
        advice = f"this swordplay reads formats up to {newest_format}; upgrade swordplay"
        document.refuse([(("format",), f"the file has format {version}, but {advice}")])
    return document


def check(table: type[_Table], data: Any, at: Key = ()) -> tuple[_Table | None, list[Fault]]:
    """Validate `data`, which stands at `at` in its file. The table is None if there are faults."""
    try:
        return table.model_validate(data), []
    except ValidationError as error:
        return None, [_explain(detail, at) for detail in error.errors()]


def known_keys(table: type[BaseModel], data: Any, at: Key, faults: list[Fault]) -> Any:
    """`data` with its keys spelt as `table` spells them, to merge before validating. Others are faults."""
    if not isinstance(data, dict):
        return data
    spelt = _keys_as_fields(table, data)
    faults += [((*at, key), value.why) for key, value in spelt.items() if isinstance(value, _RefusedKey)]
    return {key: value for key, value in spelt.items() if not isinstance(value, _RefusedKey)}


@dataclass(frozen=True)
class _RefusedKey:
    """Stands in for the value of a key that pydantic will refuse, to carry the reason to its error."""

    why: str


def _keys_as_fields(table: type[BaseModel], data: dict[Any, Any]) -> dict[Any, Any]:
    fields = [field.alias or name for name, field in table.model_fields.items()]
    spelt = {}
    for key, value in data.items():
        name = names.find(str(key), fields)
        if name is None and table.model_config.get("extra") != "forbid":
            spelt[key] = value
        elif name is None:
            spelt[str(key)] = _RefusedKey(names.unknown("key", str(key), fields))
        elif name != key and (name in data or name in spelt):
            spelt[key] = _RefusedKey(f"{name!r} is given twice; keep one")
        else:
            spelt[name] = value
    return spelt


def _choices(detail: ErrorDetails) -> list[str]:
    return re.findall(r"'([^']*)'", detail["ctx"]["expected"])


def _misspelt_choices(error: ValidationError) -> dict[str, str]:
    refused = [each for each in error.errors() if each["type"] == "literal_error"]
    return {
        given: choice
        for each in refused
        if isinstance(given := each["input"], str) and (choice := names.find(given, _choices(each)))
    }


def _replaced(value: Any, spellings: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {spellings.get(key, key): _replaced(item, spellings) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_replaced(item, spellings) for item in value]
    return spellings.get(value, value) if isinstance(value, str) else value


def _refuse_flags_for_numbers(given: Any, value: Any) -> None:
    """pydantic reads `true` as 1 unless it is strict, and then it would refuse a list for a tuple."""
    if isinstance(given, bool) and type(value) in (int, float):
        raise ValueError(f"must be a number, not {str(given).lower()}")
    if isinstance(given, dict) and isinstance(value, dict):
        given, value = list(given.values()), list(value.values())
    if isinstance(given, list | tuple) and isinstance(value, list | tuple):
        for pair in zip(given, value, strict=False):
            _refuse_flags_for_numbers(*pair)


def _explain(detail: ErrorDetails, at: Key) -> Fault:
    key, given = (*at, *(part for part in detail["loc"] if part != "[key]")), detail["input"]
    match detail["type"]:
        case "missing":
            return key, "is missing; add it"
        case "extra_forbidden" if isinstance(given, _RefusedKey):
            return key, given.why
        case "literal_error" if isinstance(given, str):
            return key, names.unknown("value", given, _choices(detail))
        case "value_error":
            return key, str(detail["ctx"]["error"])
        case "model_type" | "dict_type":
            return key, f"must be a table, not {given!r:.60}"
        case "tuple_type" | "list_type":
            return key, f"must be a list in square brackets, not {given!r:.60}"
    rule = re.sub(r"^\w+ should", "must", detail["msg"]).replace(" after validation", "")
    return key, rule if ", not " in rule else f"{rule}, not {given!r:.60}"


def _syntax_fault(path: Path, text: str, message: str) -> str:
    lines = text.rstrip().split("\n")
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message)
    number = min(int(place[1]), len(lines)) if place and place[1] else len(lines)
    line = lines[number - 1].strip()
    cause = message[: place.start()] if place else message
    return f"{path}:{number}: not valid TOML: {cause[:1].lower()}{cause[1:]}, in {line!r:.80}{_hint(line)}"


def _hint(line: str) -> str:
    if re.search("[“”‘’„]", line):
        return "; use straight quotes"
    if re.search(r"=\s*-?\d+,\d", line):
        return "; write decimals with a point"
    if re.search(r"=\s*-?\.\d", line):
        return "; write a 0 before the point"
    if re.search(r'"[^"]*\\', line):
        return "; write paths with / or in 'single quotes'"
    if re.search(r"=\s*(true|false)\b", line, re.IGNORECASE):
        return "; write true and false in lower case"
    return "; put text in quotes" if re.search(r"=\s*[A-Za-z]", line) else ""
