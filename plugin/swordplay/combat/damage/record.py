"""The record that all damage travels in, and what a game's resolver may answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from swordplay.combat.events import Hit
from swordplay.combat.tuning.abilities import Reaction
from swordplay.core import checks, names
from swordplay.core.errors import SwordplayError

ChosenReaction: TypeAlias = Reaction | Literal["auto"]


def checked_reaction(reaction: Any) -> Reaction:
    """None is "none"."""
    known: tuple[Reaction, ...] = get_args(Reaction)
    if reaction is not None and (not isinstance(reaction, str) or reaction not in known):
        raise SwordplayError(names.unknown("reaction", str(reaction), known))
    return known[known.index(reaction or "none")]


def checked_kind(kind: Any) -> str:
    if not isinstance(kind, str) or not kind:
        raise SwordplayError(f'a kind of damage must be a name such as "fire", not {kind!r:.60}')
    return kind


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a resolver returns to choose the victim's reaction as well as the damage."""

    damage: float
    reaction: Reaction | None

    def __post_init__(self) -> None:
        checked_reaction(self.reaction)


Resolver: TypeAlias = Callable[[Hit], float | Outcome]


class Damage:
    """Damage on its way to `victim`, from `source` or from nobody. A "damage" hook may change it.

    `amount` is what is left after the block, the multipliers and the resistance. `kind` is reported in
    the `damage` event.
    """

    __slots__ = ("_chosen", "_source", "_stopped", "_threshold", "_victim", "amount", "kind")

    def __init__(
        self, amount: float, kind: str, source: Any, victim: Any, reaction: ChosenReaction, threshold: float
    ) -> None:
        self.amount = amount
        self.kind = kind
        self._source = source
        self._victim = victim
        self._chosen = reaction
        self._threshold = threshold
        self._stopped: float | None = None

    def __repr__(self) -> str:
        return f"<Damage {self.amount} {self.kind} to {self.victim}{', blocked' if self.blocked else ''}>"

    @property
    def source(self) -> Any:
        """The `Fighter` that caused it, or None."""
        return self._source

    @property
    def victim(self) -> Any:
        """The `Fighter` that it is about to hurt."""
        return self._victim

    @property
    def blocked(self) -> bool:
        """Whether it was blocked or parried. Setting it takes `amount` to 0, and clearing it undoes that."""
        return self._stopped is not None

    @blocked.setter
    def blocked(self, blocked: bool) -> None:
        if blocked and self._stopped is None:
            self._stopped, self.amount = self.amount, 0.0
        elif not blocked and self._stopped is not None:
            self.amount, self._stopped = self.amount or self._stopped, None

    @property
    def stopped(self) -> float:
        """The amount that the block took away. Set `amount` to a share of it to let some through."""
        return self._stopped or 0.0

    @property
    def reaction(self) -> Reaction | None:
        """None, "recoil", "stagger" or "knockdown". Until it is set, it follows `amount`."""
        if self._chosen != "auto":
            return None if self._chosen == "none" else self._chosen
        if self._stopped is not None or not self.amount:
            return None
        return "knockdown" if self.amount > self._threshold else "recoil"

    @reaction.setter
    def reaction(self, reaction: Reaction | None) -> None:
        self._chosen = checked_reaction(reaction)

    def get_state(self) -> list[Any]:
        """All that a hook can change, checked, as a replay holds it. Not public."""
        amount = checks.number(self.amount, "the amount that a damage hook sets", 0)
        return [amount, checked_kind(self.kind), self._stopped, self._chosen]

    def set_state(self, state: list[Any]) -> None:
        """Not public."""
        amount, kind, stopped, chosen = state
        self.amount, self.kind = checks.number(amount, "damage", 0), checked_kind(kind)
        self._stopped = None if stopped is None else checks.number(stopped, "blocked damage", 0)
        self._chosen = chosen if chosen == "auto" else checked_reaction(chosen)
