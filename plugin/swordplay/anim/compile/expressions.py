"""Compiles expressions into numbered values, and the calculations that keep them up to date."""

from collections.abc import Iterable

from swordplay.anim.compile import tables
from swordplay.anim.compile.tables import BlendPoint, Calculation, Direction
from swordplay.anim.graph.blocks import Expression
from swordplay.anim.graph.expressions import ENDED, Operation, Term, key_of
from swordplay.anim.graph.graph import Graph

_BITS = 31  # parameters share bits beyond this many; parameter_kernel.bit_of agrees
_ALWAYS = 1  # a calculation over constants alone still has to run once


class ValueBuilder:
    """The first values are the parameters, in order. Equal terms share a value."""

    def __init__(self, graph: Graph) -> None:
        self.initial = [
            float(value) for value in graph.resolved.parameters.values()
        ]  # (values,) at the start
        self.calculations: list[Calculation] = []
        self.points: list[BlendPoint] = []
        self.directions: list[Direction] = []
        self._validator = graph.validator
        self._reads = [1 << index % _BITS for index in range(len(self.initial))]
        self._named = {key_of(name): index for index, name in enumerate(graph.resolved.parameters)}
        self._known: dict[float | tuple[int, int, int], int] = {}
        for name, term in self._validator.formulas.items():
            self._named[name] = self._compile(term, False)

    def value_id(self, expression: Expression, *, ended: bool = False) -> int:
        return self._compile(
            self._validator.term(expression) if isinstance(expression, str) else expression, ended
        )

    def new(self, value: float = 0.0, follows: Iterable[int] = ()) -> int:
        """A value that changes when any that it `follows` does."""
        reads = 0
        for value_id in follows:
            reads |= self._reads[value_id]
        self.initial.append(value)
        self._reads.append(reads)
        return len(self.initial) - 1

    def combine(self, code: int, left: int, right: int) -> int:
        if (key := (code, left, right)) not in self._known:
            self._known[key] = self.calculate(code, self.new(follows=(left, right)), left, right)
            if code == tables.EASE:
                self.new()
        return self._known[key]

    def calculate(self, code: int, out: int, left: int, right: int, span: tuple[int, int] = (0, 0)) -> int:
        self.calculations.append(Calculation(code, out, left, right, self._reads[out] or _ALWAYS, *span))
        return out

    def is_literal(self, value_id: int) -> bool:
        return self._known.get(self.initial[value_id]) == value_id

    def behind(self, wanted: Iterable[int]) -> tuple[list[int], list[Calculation]]:
        """The values and calculations that lead to `wanted`, going back no further than an ease."""
        needed, calculations = set(wanted), []
        for each in reversed(self.calculations):
            if each.out in needed:
                calculations.append(each)
                if each.code != tables.EASE:
                    needed |= {each.left, each.right}
        return sorted(needed), calculations[::-1]

    def add_points(self, points: Iterable[BlendPoint]) -> tuple[int, int]:
        first = len(self.points)
        self.points += points
        return first, len(self.points)

    def _compile(self, term: Term, ended: bool) -> int:
        if isinstance(term, Operation):
            return self.combine(term.code, self._compile(term.left, ended), self._compile(term.right, ended))
        if isinstance(term, str):
            return self._compile(float(ended), ended) if term == ENDED else self._named[term]
        if term not in self._known:
            self._known[term] = self.new(term)
        return self._known[term]
