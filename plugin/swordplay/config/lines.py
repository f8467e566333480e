"""Finding the line on which each key of a TOML file stands. Neither TOML library keeps positions."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from swordplay.core import names

Key: TypeAlias = tuple[str | int, ...]  # the way to a value, as ("weapons", "axe", "chop", 0)

_HEADER = re.compile(r"\s*(\[\[?)([^\[\]=]+)\]\]?\s*(#.*)?$")
_ASSIGNMENT = re.compile(r"""\s*((?:"[^"]*"|'[^']*'|[\w. -])+)=""")
_KEY_PART = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^.\s]+))""")


def lines_of_keys(text: str) -> Iterator[tuple[Key, int]]:
    """Each folded key with its line."""
    table: Key = ()
    assigned: Key = ()
    items = 0  # of the list that is being assigned, so far
    lengths: dict[Key, int] = {}  # of arrays of tables, so far
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            *parents, last = _key_parts(header[2]) or ("",)
            table = ()
            for part in parents:
                table = (*table, part)
                if table in lengths:
                    table = (*table, lengths[table] - 1)
            table = (*table, last)
            if header[1] == "[[":
                lengths[table] = lengths.get(table, 0) + 1
                table = (*table, lengths[table] - 1)
            yield table, number
        elif assignment := _ASSIGNMENT.match(line):
            parts = _key_parts(assignment[1])
            assigned, items = (*table, *parts), int("{" in line)
            yield from (((*table, *parts[:length]), number) for length in range(1, len(parts) + 1))
        elif line.lstrip().startswith("{"):  # one table of a list that takes several lines
            yield (*assigned, items), number
            items += 1


def _key_parts(dotted: str) -> tuple[str, ...]:
    return tuple(names.fold("".join(groups)) for groups in _KEY_PART.findall(dotted))
