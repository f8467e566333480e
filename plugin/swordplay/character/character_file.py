"""The character file: everything that is otherwise guessed, for the user to decide."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from pydantic import BeforeValidator, Field

from swordplay.config import document as config
from swordplay.config.document import Document, Fault, Key, Table
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError
from swordplay.formats.markers.marker_file import Times, listed
from swordplay.formats.model import Skeleton
from swordplay.formats.reading import model_name

SUFFIX = ".character.toml"

Axis: TypeAlias = Literal["+x", "-x", "+y", "-y", "+z", "-z"]
Travel: TypeAlias = Literal["move", "in-place", "keep"]
Use: TypeAlias = Literal[
    "shown", "hidden", "shield", "one-handed", "two-handed", "fists", "bow", "crossbow", "thrown", "tool"
]
Coordinate: TypeAlias = Annotated[float, Field(ge=-1000, le=1000)]
Vector: TypeAlias = tuple[Coordinate, Coordinate, Coordinate]
Speed: TypeAlias = Annotated[float, Field(ge=0.01, le=100)]

_Value = TypeVar("_Value")

_FACINGS = {"+z": 0.0, "z": 0.0, "+x": 90.0, "x": 90.0, "-z": 180.0, "-x": -90.0}


def _degrees(facing: Any) -> Any:
    if isinstance(facing, str):
        if (degrees := _FACINGS.get(facing.strip().lower().replace("−", "-"))) is None:
            raise ValueError(f'must be "+z", "-z", "+x", "-x" or a number of degrees, not {facing!r}')
        return degrees
    return facing


class Joints(Table):
    hips: str | None = None
    spine: str | None = None
    chest: str | None = None
    head: str | None = None
    jaw: str | None = None
    right_hand: str | None = None
    left_hand: str | None = None
    feet: list[str] | None = None


class SocketTable(Table):
    joint: str
    position: Vector | None = None
    """Metres along the joint's axes."""
    blade: Vector | None = None
    """Where a blade points, in the joint's axes."""
    edge: Vector | None = None
    """Where its cutting edge faces."""


def _socket_table(socket: Any) -> Any:
    return {"joint": socket} if isinstance(socket, str) else socket


class CharacterTable(Table):
    model: str
    borrow: bool = True
    clips_from: Annotated[list[str], BeforeValidator(listed)] = Field(default_factory=list, max_length=1000)
    text_keys: str | None = None
    take: str | None = None
    marker_file: str | None = None
    graph: str | None = None
    body: Literal["biped", "creature"] | None = None
    height: Annotated[float, Field(ge=0.01, le=100)] | None = None
    radius: Annotated[float, Field(ge=0.01, le=50)] | None = None
    facing: Annotated[float, BeforeValidator(_degrees)] | None = None
    up: Axis | None = None
    health: Annotated[float, Field(gt=0, le=1e9)] = 100
    weapon: str | None = None
    walk_speed: Speed | None = None
    run_speed: Speed | None = None
    swims: bool | None = None
    flies: bool | None = None
    joints: Joints = Field(default_factory=Joints)
    humanoid: dict[str, str] = Field(default_factory=dict)
    masks: dict[str, dict[str, Annotated[float, Field(ge=0, le=1)]]] = Field(default_factory=dict)
    sockets: dict[str, Annotated[SocketTable, BeforeValidator(_socket_table)]] = Field(default_factory=dict)
    attachments: dict[str, Use] = Field(default_factory=dict)
    roles: dict[str, str] = Field(default_factory=dict)
    root_motion: dict[str, Travel] = Field(default_factory=dict)
    strides: dict[str, tuple[Coordinate, Coordinate]] = Field(default_factory=dict)
    markers: dict[str, dict[str, Times]] = Field(default_factory=dict)


class Choices:
    """What the user decided. It checks their names as they are used, and reports every fault at once."""

    def __init__(self, table: CharacterTable, document: Document, path: Path) -> None:
        self.path = path  # of the character file, which need not exist
        self.origin = Path(document.origin)  # that file if it does, and else the model
        self.table = table
        self._document = document
        self._faults: list[Fault] = []

    @classmethod
    def read(cls, path: Path) -> "Choices":
        return cls.checked(config.read(path), path)

    @classmethod
    def checked(cls, document: Document, path: Path) -> "Choices":
        return cls(document.validate(CharacterTable), document, path)

    @classmethod
    def of(cls, path: Path) -> "Choices":
        """A character file's, or those in the file that lies beside a model."""
        if path.suffix.lower() == ".toml":
            return cls.read(path)
        beside = find_file(path.with_name(model_name(path) + SUFFIX))
        if beside and is_same_file((choices := cls.read(beside)).model, path):
            return choices
        return cls.none(path)

    @classmethod
    def none(cls, model: Path) -> "Choices":
        # There is nothing to check, and building the validator takes a tenth of a cold load.
        table = CharacterTable.model_construct(model=model.name, joints=Joints.model_construct())
        return cls(table, Document(model, {}), model.with_name(model_name(model) + SUFFIX))

    @property
    def model(self) -> Path:
        return self.locate("model", self.table.model)

    @property
    def stem(self) -> str:
        name = self.path.name
        return name[: -len(SUFFIX)] if name.lower().endswith(SUFFIX) else self.path.stem

    def file(self, name: str) -> Path:
        """A file named relative to the character file, with either kind of slash."""
        written = name.replace("\\", "/")
        if written.startswith("../"):  # which must work before this file's folder exists
            return Path(os.path.normpath(self.path.parent.resolve() / written))
        return self.path.parent / written

    def locate(self, key: str, name: str) -> Path:
        try:
            return files.locate(self.file(name))
        except SwordplayError as error:
            self._document.refuse([((key,), str(error))])
            raise

    def find(self, key: Key, what: str, name: str, valid: Iterable[str]) -> str | None:
        choices = list(valid)
        found = names.find(name, choices)
        if found is None:
            self.fault(key, names.unknown(what, name, choices))
        return found

    def node(self, key: Key, name: str, skeleton: Skeleton) -> int | None:
        nodes = nodes_by_name(skeleton)
        found = self.find(key, "joint", name, nodes)
        return None if found is None else nodes[found]

    def by_clip(self, key: str, entries: Mapping[str, _Value], clips: Iterable[str]) -> dict[str, _Value]:
        """The table at `key`, under the clips' own spelling."""
        found = {self.find((key, name), "clip", name, clips): value for name, value in entries.items()}
        return {name: value for name, value in found.items() if name is not None}

    def fault(self, key: Key, why: str) -> None:
        self._faults.append((key, why))

    def refuse_faults(self) -> None:
        self._document.refuse(self._faults)


def find_file(path: Path) -> Path | None:
    """A file that is used if it is there."""
    try:
        return files.locate(path)
    except SwordplayError:
        return None


def is_same_file(first: Path, second: Path) -> bool:
    """A file in a multifile has no place on the disk to compare."""
    return (
        first.samefile(second) if first.exists() and second.exists() else first.resolve() == second.resolve()
    )


def nodes_by_name(skeleton: Skeleton) -> dict[str, int]:
    """Where a name is shared, it means a joint before a mesh, and else the first."""
    nodes: dict[str, int] = {}
    for node in (*skeleton.joints.tolist(), *range(len(skeleton.names))):
        nodes.setdefault(skeleton.names[node], node)
    return nodes
