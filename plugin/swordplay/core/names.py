"""Comparing names as people type them, and suggesting the one that they meant."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_SEPARATORS = re.compile(r"[\s_-]+")
_MOST_LISTED = 12


def fold(name: str) -> str:
    """`name` without letter case, and with space, `_` and `-` alike: `Min_Attack` is `min attack`."""
    return _SEPARATORS.sub(" ", name).strip().casefold()


def find(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that `name` spells: exactly if there is one, otherwise once folded."""
    names = list(valid)
    if name in names:
        return name
    folded = fold(name)
    return next((candidate for candidate in names if fold(candidate) == folded), None)


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """A sentence that refuses `name` and offers the nearest valid one, or else a choice."""
    by_fold = {fold(candidate): candidate for candidate in valid}
    refusal = f"unknown {what} {name!r}"
    if not by_fold:
        return f"{refusal}; there are none"
    cutoff = 0.6 if len(by_fold) <= _MOST_LISTED else 0.0
    if nearest := get_close_matches(fold(name)[:200], by_fold, n=1, cutoff=cutoff):
        return f"{refusal}; did you mean {by_fold[nearest[0]]!r}?"
    return f"{refusal}; choose from {', '.join(by_fold.values())}"
