"""Changing a few values in a TOML file that a person wrote, and nothing else in it."""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from swordplay.core import files, names
from swordplay.core.errors import SwordplayError


def parse(path: Path, if_new: str = "") -> tomlkit.TOMLDocument:
    text = files.read_text(path).replace("\N{NO-BREAK SPACE}", " ") if path.exists() else if_new
    try:
        return tomlkit.parse(text if text.endswith("\n") else text + "\n")
    except TOMLKitError as error:
        raise SwordplayError(f"{path}: not valid TOML: {error}") from error


def spelling(parent: Any, key: str) -> str:
    """`key` as the file spells it, if it is there."""
    return names.find(key, parent) or key


def table(parent: Any, *keys: str) -> Any:
    """The table at the end of `keys`, which is made if need be."""
    for depth, key in enumerate(keys, 1):
        spelt = spelling(parent, key)
        if spelt not in parent:
            inline = isinstance(parent, InlineTable)
            parent[spelt] = tomlkit.inline_table() if inline else tomlkit.table(depth < len(keys))
        parent = parent[spelt]
    return parent


def save(path: Path, document: tomlkit.TOMLDocument) -> None:
    from_windows = path.exists() and b"\r\n" in files.read_bytes(path)
    files.write_atomically(path, document.as_string().replace("\n", "\r\n" if from_windows else "\n"))
