"""Locks and multipliers from any number of sources, which combine and never overwrite each other (FX-06)."""

from math import prod
from typing import Literal, NamedTuple, TypeAlias

Lock: TypeAlias = Literal["move", "act"]

_LARGEST_PRODUCT = 1e12  # so that no pile of stacks reaches infinity


class Modifier(NamedTuple):
    """What one source does to a fighter, or what all of them do together."""

    locks_move: bool = False
    locks_act: bool = False
    speed: float = 1.0
    attack_speed: float = 1.0
    damage_dealt: float = 1.0
    damage_taken: float = 1.0

    def stacked(self, count: int) -> "Modifier":
        return self if count == 1 else combined([self] * count)


NEUTRAL = Modifier()


def combined(modifiers: list[Modifier]) -> Modifier:
    """A lock holds while any source sets it, and multipliers multiply."""
    if len(modifiers) <= 1:
        return modifiers[0] if modifiers else NEUTRAL
    locks_move, locks_act, *factors = zip(*modifiers, strict=True)
    products = (min(prod(each), _LARGEST_PRODUCT) if all(each) else 0.0 for each in factors)
    return Modifier(any(locks_move), any(locks_act), *products)


class Modifiers(NamedTuple):
    """The total is worked out afresh from the sources, so removing one leaves no rounding behind."""

    sources: tuple[tuple[str, Modifier], ...] = ()
    total: Modifier = NEUTRAL

    def of(self, source: str) -> Modifier:
        return dict(self.sources).get(source, NEUTRAL)

    def replacing(self, source: str, modifier: Modifier) -> "Modifiers":
        """These with one source changed. `NEUTRAL` takes it away."""
        sources = [each for each in self.sources if each[0] != source]
        if modifier != NEUTRAL:
            sources.append((source, modifier))
        return Modifiers(tuple(sources), combined([modifier for _, modifier in sources]))


NO_MODIFIERS = Modifiers()
