"""The whole state of a simulation as JSON and raw arrays, which only the build that wrote it can read.

The JSON is a table of nodes, each a tag and its contents. A plain value stands for itself, and
`[n]` refers to node n, so objects that were shared are shared again. Reading makes only swordplay's
own records and sets their attributes: it imports and calls nothing that the file chooses.
"""

import dataclasses
import json
import sys
from collections import deque
from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import Path
from random import Random
from types import BuiltinMethodType, MappingProxyType, MethodType
from typing import Any

import numpy as np
from pydantic import BaseModel

from swordplay.core.state import Shared, State

_PLAIN = {type(None), bool, int, float, str}
_CONTAINERS: dict[str, Any] = {"list": list, "deque": deque, "set": set, "dict": dict}
_FROZEN_CONTAINERS: dict[str, Any] = {"tuple": tuple, "frozenset": frozenset}
_TAGS = {cls: tag for tag, cls in (_CONTAINERS | _FROZEN_CONTAINERS).items()}


class NotStateError(TypeError):
    """Something in the simulation breaks the rules in `core/state.py`. That is our fault, not a user's."""


def encode(root: State, name_of: Callable[[Any], Any]) -> tuple[bytes, bytes]:
    """The table and the arrays. `name_of` gives a tuple that names an object kept elsewhere, or None."""
    encoder = _Encoder(name_of)
    encoder.refer(root)
    while encoder.waiting:
        index, value, encoder.place = encoder.waiting.popleft()
        encoder.nodes[index] = encoder.node(value)
    return json.dumps(encoder.nodes, separators=(",", ":")).encode(), bytes(encoder.arrays)


def decode(table: bytes, arrays: bytes, named: Callable[..., Any]) -> Any:
    """The root of what `encode` wrote. `named` finds an object by the name that `name_of` gave it."""
    return _Decoder(json.loads(table), arrays, named).root()


class _Encoder:
    def __init__(self, name_of: Callable[[Any], Any]) -> None:
        self.nodes: list[Any] = []
        self.arrays = bytearray()
        self.waiting: deque[tuple[int, Any, str]] = deque()
        self.place = ""  # the attribute that led here, for errors
        self._name_of = name_of
        self._indices: dict[int, tuple[int, Any]] = {}  # by id; holding the object keeps its id its own

    def refer(self, value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        if id(value) not in self._indices:
            self._indices[id(value)] = len(self.nodes), value
            self.waiting.append((len(self.nodes), value, self.place))
            self.nodes.append(None)
        return [self._indices[id(value)][0]]

    def node(self, value: Any) -> list[Any]:
        if (tag := _TAGS.get(type(value))) is not None:
            items = [each for pair in value.items() for each in pair] if tag == "dict" else value
            return [tag, [self.refer(item) for item in items], *([value.maxlen] if tag == "deque" else ())]
        if (name := self._name_of(value)) is not None:
            return ["named", self.refer(name)]
        if node := self._own_object(value) or self._standard_object(value):
            return node
        raise NotStateError(f"{self.place} holds {value!r:.80}, which cannot be saved; see core/state.py")

    def _own_object(self, value: Any) -> list[Any] | None:
        cls = type(value)
        if not cls.__module__.startswith("swordplay."):
            return None
        name = f"{cls.__module__}:{cls.__qualname__}"
        if isinstance(value, State):
            return ["state", name, self._attributes(cls, value.get_state())]
        if isinstance(value, Shared):
            return ["shared", name, self.refer(tuple(value.recipe()))]
        if isinstance(value, Enum):
            return ["enum", name, self.refer(value.value)]
        if isinstance(value, tuple):
            return ["named tuple", name, self.refer(tuple(value))]
        if isinstance(value, BaseModel):
            return ["model", name, self._attributes(cls, value.__getstate__())]
        if _is_frozen_dataclass(cls):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            return ["frozen", name, self._attributes(cls, fields)]
        return None

    def _standard_object(self, value: Any) -> list[Any] | None:
        match value:
            case np.ndarray() | np.generic() if not value.dtype.hasobject:
                start = len(self.arrays)
                self.arrays += value.tobytes()
                form = "scalar" if isinstance(value, np.generic) else type(value).__name__
                return [
                    "array",
                    form,
                    _describe_dtype(value.dtype),
                    value.shape,
                    start,
                    value.flags.writeable,
                ]
            case Random():
                return ["random", self.refer(value.getstate())]
            case MethodType(__self__=State()) | BuiltinMethodType(__self__=list(), __name__="append"):
                return ["method", self.refer(value.__self__), value.__name__]
            case MappingProxyType():
                return ["read-only dict", self.refer(dict(value))]
            case Path():
                return ["path", str(value)]
            case bytes():
                return ["bytes", value.hex()]
        return None

    def _attributes(self, cls: type, attributes: Mapping[str, Any]) -> dict[str, Any]:
        encoded = {}
        for name, value in attributes.items():
            self.place = f"{cls.__qualname__}.{name}"
            encoded[name] = self.refer(value)
        return encoded


class _Decoder:
    """Containers are filled as they are met, since keys and recipes need them whole. States come last."""

    def __init__(self, nodes: list[Any], arrays: bytes, named: Callable[..., Any]) -> None:
        self._nodes, self._arrays, self._named = nodes, arrays, named
        self._made: dict[int, Any] = {}
        self._empty_states: deque[tuple[State, dict[str, Any]]] = deque()

    def root(self) -> Any:
        root = self._value([0])
        while self._empty_states:
            state, attributes = self._empty_states.popleft()
            state.set_state(self._attributes(attributes))
        return root

    def _value(self, reference: Any) -> Any:
        if type(reference) in _PLAIN:
            return reference
        (index,) = reference
        if index not in self._made:
            self._made[index] = self._make(*self._nodes[index])
        return self._made[index]

    def _attributes(self, attributes: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self._value(value) for name, value in attributes.items()}

    def _make(self, tag: str, *contents: Any) -> Any:
        if container := _CONTAINERS.get(tag) or _FROZEN_CONTAINERS.get(tag):
            items = [self._value(item) for item in contents[0]]
            return container(
                zip(items[::2], items[1::2], strict=True) if tag == "dict" else items, *contents[1:]
            )
        node: tuple[Any, ...] = tag, *contents
        match node:
            case "named", name:
                return self._named(*self._value(name))
            case "array", form, dtype, shape, start, writeable:
                return self._array(form, _dtype_from(dtype), shape, start, writeable)
            case "random", state:
                (generator := Random()).setstate(self._value(state))
                return generator
            case "method", owner, name:
                return _method(self._value(owner), name)
            case "read-only dict", mapping:
                return MappingProxyType(self._value(mapping))
            case "path", path:
                return Path(path)
            case "bytes", digits:
                return bytes.fromhex(digits)
        return self._own_object(tag, _own_class(contents[0]), contents[1])

    def _own_object(self, tag: str, cls: type, contents: Any) -> Any:
        if tag == "shared" and issubclass(cls, Shared):
            return cls.from_recipe(*self._value(contents))
        if tag == "enum" and issubclass(cls, Enum):
            return cls(self._value(contents))
        if tag == "named tuple" and issubclass(cls, tuple):
            return tuple.__new__(cls, self._value(contents))
        made: Any = cls.__new__(cls) if issubclass(cls, State) else object.__new__(cls)
        if tag == "state" and isinstance(made, State):
            self._empty_states.append((made, contents))
        elif tag == "model" and isinstance(made, BaseModel):
            made.__setstate__(self._attributes(contents))
        elif tag == "frozen" and _is_frozen_dataclass(cls):
            for name, value in self._attributes(contents).items():
                object.__setattr__(made, name, value)
        else:
            raise ValueError(f"{cls.__qualname__} is no {tag}")
        return made

    def _array(self, form: str, dtype: np.dtype[Any], shape: list[int], start: int, writeable: bool) -> Any:
        array = np.ndarray(shape, dtype, self._arrays, start).copy()
        array.flags.writeable = writeable
        return array[()] if form == "scalar" else array.view(np.recarray) if form == "recarray" else array


def _own_class(name: str) -> type:
    module, _, attribute = name.partition(":")
    cls = vars(sys.modules[module])[attribute]
    if not (isinstance(cls, type) and cls.__module__.startswith("swordplay.")):
        raise ValueError(f"{name} is not a class of swordplay's")
    return cls


def _method(owner: Any, name: str) -> Any:
    method = getattr(owner, name)
    if (isinstance(owner, State) and isinstance(method, MethodType)) or name == "append":
        return method
    raise ValueError(f"{name} is not a method of a state")


def _is_frozen_dataclass(cls: type) -> bool:
    return bool(getattr(getattr(cls, "__dataclass_params__", None), "frozen", False))


def _describe_dtype(dtype: np.dtype[Any]) -> Any:
    """numpy's own `descr` loses the alignment that kernels expect of a record."""
    if dtype.subdtype:
        return [_describe_dtype(dtype.subdtype[0]), dtype.shape]
    if dtype.fields is None:
        return dtype.str
    return {
        "names": list(dtype.fields),
        "formats": [_describe_dtype(field[0]) for field in dtype.fields.values()],
        "offsets": [field[1] for field in dtype.fields.values()],
        "itemsize": dtype.itemsize,
        "aligned": dtype.isalignedstruct,
    }


def _dtype_from(described: Any) -> np.dtype[Any]:
    if isinstance(described, list):
        described = _dtype_from(described[0]), tuple(described[1])
    elif isinstance(described, dict):
        described = described | {"formats": [_dtype_from(each) for each in described["formats"]]}
    dtype: np.dtype[Any] = np.dtype(described)
    if dtype.hasobject:
        raise ValueError("an array of objects")
    return dtype
