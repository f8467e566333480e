"""Stamina, mana and the like. Each is a formula of time, so it costs nothing from tick to tick (FX-03)."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from swordplay.core import names

_ROUNDING = 1e-9  # by which a sum of steps may fall short of a cost


class Resource(NamedTuple):
    maximum: float
    regeneration: float  # a second
    amount: float  # at the time `since`
    since: float

    def value(self, now: float) -> float:
        return min(self.maximum, self.amount + self.regeneration * (now - self.since))

    def set_to(self, amount: float, now: float) -> "Resource":
        return Resource(self.maximum, self.regeneration, min(max(amount, 0.0), self.maximum), now)


Resources: TypeAlias = dict[str, Resource]


def can_pay(resources: Resources, cost: Mapping[str, float], now: float) -> bool:
    """A fighter that lacks a resource owes none of it."""
    return all(resources[name].value(now) + _ROUNDING >= price for name, price in _owed(resources, cost))


def pay(resources: Resources, cost: Mapping[str, float], now: float) -> None:
    for name, price in _owed(resources, cost):
        resources[name] = resources[name].set_to(resources[name].value(now) - price, now)


def _owed(resources: Resources, cost: Mapping[str, float]) -> list[tuple[str, float]]:
    return [(name, price) for wanted, price in cost.items() if (name := names.find(wanted, resources))]
