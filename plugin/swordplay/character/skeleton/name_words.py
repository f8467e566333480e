"""The words in the name of a joint, a mesh or a clip, whatever tool wrote it."""

import re
import unicodedata
from collections.abc import Container, Mapping
from typing import Literal, TypeAlias

Side: TypeAlias = Literal["left", "right"]

_WORD = re.compile(r"[12][Hh](?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SIDES: dict[str, Side] = {
    "l": "left",
    "lf": "left",
    "left": "left",
    "r": "right",
    "rt": "right",
    "right": "right",
}
_LONGEST_NAME = 200


def split(name: str) -> list[str]:
    """`mixamorig:LeftUpLeg` is mixamorig, left, up, leg."""
    plain = unicodedata.normalize("NFKD", name[-_LONGEST_NAME:]).encode("ascii", "ignore").decode()
    return [word.lower() for word in _WORD.findall(plain)]


def vocabulary(groups: Mapping[str, str]) -> dict[str, str]:
    """Each synonym's meaning, from meanings with their synonyms apart by spaces."""
    return {word: meaning for meaning, synonyms in groups.items() for word in synonyms.split()}


def known_words(name: str, known: Container[str]) -> list[str]:
    """Like `split`, but words are joined or parted to be known ones: `Up_Leg`, `walkforward`."""
    parts, result = split(name), []
    while parts:
        joinable = (count for count in (3, 2) if count <= len(parts) and "".join(parts[:count]) in known)
        count = next(joinable, 1)
        word, parts = "".join(parts[:count]), parts[count:]
        result += _parted(word, known) or [word]
    return result


def side(words: list[str]) -> Side | None:
    return next((_SIDES[word] for word in reversed(words) if word in _SIDES), None)


def without_side(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in _SIDES)


def _parted(word: str, known: Container[str], most: int = 4) -> list[str] | None:
    if word in known:
        return [word]
    for length in range(len(word) - 2, 2, -1) if most > 1 else ():
        if word[:length] in known and (rest := _parted(word[length:], known, most - 1)):
            return [word[:length], *rest]
    return None
