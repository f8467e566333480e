"""What a metre of each area costs a walker, worked out from its speeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from swordplay.core.checks import number
from swordplay.core.errors import SwordplayError
from swordplay.core.names import find, unknown

BASE_COSTS = {"door": 2.0}  # and 1 elsewhere
MAX_COST = 1e6  # keeps sums finite, and precise enough to tell routes apart


@dataclass(frozen=True, eq=False)
class Costs:
    """Made by `NavMesh.costs`. Passing one as `speeds` saves working it out on each query."""

    areas: tuple[str, ...]
    per_metre: tuple[float, ...]
    """Beside `areas`: at least 1, or 0 for an area that is never entered."""
    barred: int
    """One bit for each area that is never entered."""
    speeds: Mapping[str, float]
    base: Mapping[str, float]


def area_costs(
    areas: Sequence[str], speeds: Mapping[str, float] | None, base: Mapping[str, float] | None = None
) -> Costs:
    """Base cost × the fastest speed / the area's speed. An area left out goes at the speed of ground."""
    given = _by_area(areas, speeds, "speeds", low=0)
    own_bases = _by_area(areas, base, "base", low=1)
    bases = BASE_COSTS | own_bases
    paces = [given.get(area, given.get("ground", 1.0)) for area in areas]
    fastest = max(paces)
    slowness = [(fastest / pace if pace else 0.0) if fastest else 1.0 for pace in paces]
    per_metre = [
        min(bases.get(area, 1.0) * slow, MAX_COST) for area, slow in zip(areas, slowness, strict=True)
    ]
    barred = sum(1 << index for index, cost in enumerate(per_metre) if cost == 0)
    return Costs(tuple(areas), tuple(per_metre), barred, given, own_bases)


def _by_area(areas: Sequence[str], values: object, what: str, low: float) -> dict[str, float]:
    if values is None:
        return {}
    if not isinstance(values, Mapping):
        raise SwordplayError(f"{what} must map area names to numbers, not {values!r}")
    checked = {}
    for name, value in values.items():
        if (area := find(str(name), areas)) is None:
            raise SwordplayError(f"{what}: {unknown('area', str(name), areas)}")
        checked[area] = number(value, f"{what}[{name!r}]", low)
    return checked
