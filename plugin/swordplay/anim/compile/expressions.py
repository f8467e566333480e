"""Compiles expressions into dials and the calculations that keep them up to date."""

from collections.abc import Iterable

from swordplay.anim.compile import tables
from swordplay.anim.compile.tables import Calculation, Site, Spoke
from swordplay.anim.graph.blocks import Expression
from swordplay.anim.graph.expressions import ENDED, Operation, Term, key_of
from swordplay.anim.graph.resolve import Outline

_BITS = 31  # parameters share bits beyond this many; dial_kernel.bit_of agrees
_ALWAYS = 1  # a calculation over constants alone still has to run once


class PanelBuilder:
    """The first dials are the parameters, in order. Equal terms share a dial."""

    def __init__(self, outline: Outline) -> None:
        self.values = [float(value) for value in outline.parameters.values()]  # (dials,) at the start
        self.calculations: list[Calculation] = []
        self.sites: list[Site] = []
        self.spokes: list[Spoke] = []
        self._wiring = outline.wiring
        self._reads = [1 << index % _BITS for index in range(len(self.values))]
        self._named = {key_of(name): index for index, name in enumerate(outline.parameters)}
        self._known: dict[float | tuple[int, int, int], int] = {}
        for name, term in self._wiring.formulas.items():
            self._named[name] = self._dial(term, False)

    def dial(self, expression: Expression, *, ended: bool = False) -> int:
        return self._dial(self._wiring.term(expression) if isinstance(expression, str) else expression, ended)

    def new(self, value: float = 0.0, follows: Iterable[int] = ()) -> int:
        """A dial that changes when any that it `follows` does."""
        reads = 0
        for dial in follows:
            reads |= self._reads[dial]
        self.values.append(value)
        self._reads.append(reads)
        return len(self.values) - 1

    def combine(self, code: int, left: int, right: int) -> int:
        if (key := (code, left, right)) not in self._known:
            self._known[key] = self.calculate(code, self.new(follows=(left, right)), left, right)
            if code == tables.EASE:
                self.new()
        return self._known[key]

    def calculate(self, code: int, out: int, left: int, right: int, span: tuple[int, int] = (0, 0)) -> int:
        self.calculations.append(Calculation(code, out, left, right, self._reads[out] or _ALWAYS, *span))
        return out

    def add_sites(self, sites: Iterable[Site]) -> tuple[int, int]:
        first = len(self.sites)
        self.sites += sites
        return first, len(self.sites)

    def _dial(self, term: Term, ended: bool) -> int:
        if isinstance(term, Operation):
            return self.combine(term.code, self._dial(term.left, ended), self._dial(term.right, ended))
        if isinstance(term, str):
            return self._dial(float(ended), ended) if term == ENDED else self._named[term]
        if term not in self._known:
            self._known[term] = self.new(term)
        return self._known[term]
