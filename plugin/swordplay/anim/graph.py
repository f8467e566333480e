"""An animation graph."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Graph:
    files: tuple[Path, ...] = ()
