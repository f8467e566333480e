"""The pieces that every reader yields, and what their tags mean."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from swordplay.core import names
from swordplay.core.arrays import Doubles2, Ints2
from swordplay.core.errors import SwordplayError, warn
from swordplay.nav.sources.areas import BLOCKED, BUILT_IN_AREAS, DOOR, MAX_AREAS
from swordplay.nav.sources.geometry import MAX_TRIANGLES, Geometry

TAG = "nav"
IGNORE, BLOCK = "ignore", "block"
_SYNONYMS = {"": "ground", "ignored": IGNORE, "blocked": BLOCK, "blocking": BLOCK}
_RESERVED = (IGNORE, BLOCK, *BUILT_IN_AREAS)


class Part(NamedTuple):
    vertices: Doubles2
    triangles: Ints2
    tag: str = "ground"
    name: str = ""  # of the node that has the tag


def meaning(tag: str) -> str:
    folded = names.fold(tag)
    return _SYNONYMS.get(folded, folded if folded in _RESERVED else tag.strip())


def tag_in(extras: Mapping[str, Any], place: str) -> str:
    value = extras.get(names.find(TAG, extras) or TAG, "")
    if not isinstance(value, str):
        raise SwordplayError(f'{place}: its "{TAG}" property must be text such as "water", not {value!r:.60}')
    return meaning(value)


def assemble(parts: Iterable[Part], origin: str) -> Geometry:
    kept = _gathered(parts, origin)
    area_names = _area_names({part.tag for part in kept}, origin)
    codes = {names.fold(name): code for code, name in enumerate(area_names)} | {BLOCK: BLOCKED}
    areas = np.array([codes[names.fold(part.tag)] for part in kept], np.uint8)
    doors = np.where(areas == DOOR, np.cumsum(areas == DOOR) - 1, 0).astype(np.int32)
    counts = [len(part.triangles) for part in kept]
    firsts = accumulate((len(part.vertices) for part in kept), initial=0)
    triangles = np.concatenate(
        [
            part.triangles + first if first else part.triangles
            for part, first in zip(kept, firsts, strict=False)
        ]
    )
    return Geometry(
        np.ascontiguousarray(np.concatenate([part.vertices for part in kept]), np.float64),
        np.ascontiguousarray(triangles, np.int32),
        areas.repeat(counts),
        doors.repeat(counts),
        area_names,
        tuple(part.name for part in kept if part.tag == "door"),
        origin,
    )


def _gathered(parts: Iterable[Part], origin: str) -> list[Part]:
    kept, triangles, vertices = [], 0, 0
    for part in parts:
        if part.tag != IGNORE and len(part.triangles):
            kept.append(part)
            triangles, vertices = triangles + len(part.triangles), vertices + len(part.vertices)
            if max(triangles, vertices / 3) > MAX_TRIANGLES:
                raise SwordplayError(
                    f'{origin}: it has more than {MAX_TRIANGLES:,} triangles; tag the detail {TAG} = "ignore"'
                )
    if not kept:
        raise SwordplayError(
            f"{origin}: it has no triangles to bake; skinned meshes and ignored nodes do not count"
        )
    return kept


def _area_names(tags: set[str], origin: str) -> tuple[str, ...]:
    custom = {names.fold(tag): tag for tag in sorted(tags) if tag not in _RESERVED}
    if len(custom) > (most := MAX_AREAS - len(BUILT_IN_AREAS)):
        raise SwordplayError(f"{origin}: it has {len(custom)} areas of its own; the limit is {most}")
    for folded, tag in custom.items():
        if likely := get_close_matches(folded[:50], _RESERVED, n=1, cutoff=0.8):
            warn(f"{origin}: {TAG} = {tag!r} makes an area of that name; did you mean {likely[0]!r}?")
    return (*BUILT_IN_AREAS, *custom.values())
