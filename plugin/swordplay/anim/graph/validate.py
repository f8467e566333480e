"""Checks on what feeds what: blocks' inputs, and the names in expressions (GRAPH-01, 07)."""

from __future__ import annotations

import keyword
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from swordplay.anim.graph import blocks, expressions
from swordplay.anim.graph.blocks import Additive, Aim, Blend, Block, Clip, Empty, Expression, Masked, Space
from swordplay.anim.graph.declarations import Faults, Place
from swordplay.anim.graph.expressions import ENDED, Term, key_of
from swordplay.anim.graph.resolve import ResolvedGraph
from swordplay.core.errors import SwordplayError

MAX_DEPTH = 100  # of a chain of blocks
MAX_BLOCKS = 10_000  # in all states, counting a named block once for each use
MAX_POINTS = 64


class Shape(NamedTuple):
    delta: bool
    depth: int
    size: int


_UNKNOWN = Shape(False, 1, 1)


class Validator:
    def __init__(self, resolved: ResolvedGraph, faults: Faults) -> None:
        self._resolved, self._faults = resolved, faults
        self._names = self._variables()
        self._terms: dict[Expression, Term] = {}
        self._shapes: dict[str, Shape] = {}
        self.formulas = self._order_formulas()  # each after those that it uses
        self.states: dict[str, Shape] = {}  # of the block that each plays
        self._check_blocks()
        self._check_states()
        for transition in resolved.transitions:
            if transition.rule.when is not None:
                self._read(transition.rule.when, transition.place.at("when"), (ENDED,))

    def term(self, expression: Expression) -> Term:
        return self._terms[expression]

    def is_delta(self, block: Block) -> bool:
        while not isinstance(block, str) and not isinstance(block, Clip | Empty):
            if (first := next(blocks.inputs_of(block), None)) is None:
                return False
            block = first[1]
        if isinstance(block, str):
            return self._shapes.get(self._resolved.blocks.spelling(block) or "", _UNKNOWN).delta
        return block.delta if isinstance(block, Clip) else block.empty == "delta"

    def _variables(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for declarations in (self._resolved.parameters, self._resolved.formulas):
            for name, place in declarations.places.items():
                key = key_of(name)
                if not key.isidentifier():
                    self._faults.add(place, "a name may hold only letters, digits and _")
                elif key in found or key in (ENDED, *expressions.CONSTANTS) or keyword.iskeyword(key):
                    self._faults.add(place, f"the name {name!r} is taken; choose another")
                found[key] = name
        return found

    def _read(self, expression: Expression, place: Place, also: tuple[str, ...] = ()) -> Term:
        try:
            term = self._terms[expression] = expressions.parse(expression)
        except SwordplayError as error:
            self._faults.add(place, str(error))
            return 0.0
        for name in expressions.names_in(term):
            if name == ENDED and not also:
                self._faults.add(place, f"only a transition's `when` can test {ENDED!r}")
            elif name not in self._names and name not in also:
                self._faults.unknown(place, "parameter", name, [*self._names.values(), *also])
        return term

    def _order_formulas(self) -> dict[str, Term]:
        formulas = self._resolved.formulas
        terms = {name: self._read(formula, formulas.places[name]) for name, formula in formulas.items()}
        uses = {
            name: [self._names.get(key, "") for key in expressions.names_in(terms[name])] for name in terms
        }
        return {key_of(name): terms[name] for name in self._in_order(uses, formulas.places, "formulas")}

    def _in_order(self, uses: Mapping[str, list[str]], places: Mapping[str, Place], what: str) -> list[str]:
        try:
            return [name for name in TopologicalSorter(uses).static_order() if name in uses]
        except CycleError as error:
            cycle = error.args[1][::-1]
            self._faults.add(places[cycle[0]], f"these {what} form a cycle: {' > '.join(cycle)}")
            return list(uses)

    def _check_blocks(self) -> None:
        named = self._resolved.blocks
        uses = {name: [named.spelling(each) or "" for each in references(named[name])] for name in named}
        for name in self._in_order(uses, named.places, "blocks"):
            self._shapes[name] = self._shape(named[name], named.places[name])

    def _check_states(self) -> None:
        resolved, blocks_so_far = self._resolved, 0
        for name, state in resolved.states.items():
            place = resolved.states.places[name]
            for key, expression in blocks.expressions_of(state):
                self._read(expression, place.at(*key))
            if state.play is None:
                continue
            shape = self.states[name] = self._shape(state.play, place := place.at("play"))
            if shape.delta and resolved.branch_of(name) == 0:
                self._faults.add(place, "a delta needs a pose to go on: use `add`, or a detached state")
            if shape.depth > MAX_DEPTH:
                self._faults.add(place, f"its blocks chain {shape.depth} deep; the limit is {MAX_DEPTH}")
            if blocks_so_far <= MAX_BLOCKS < (blocks_so_far := blocks_so_far + shape.size):
                self._faults.add(place, f"a graph's states may play {MAX_BLOCKS:,} blocks in all")

    def _shape(self, block: Block, place: Place) -> Shape:
        if isinstance(block, str):
            name = self._resolved.blocks.resolve(block, place, self._faults)
            shape = self._shapes.get(name or "", _UNKNOWN)
            return shape._replace(depth=shape.depth + 1)
        for key, expression in blocks.expressions_of(block):
            self._read(expression, place.at(*key))
        inputs = [self._shape(source, place.at(*key)) for key, source in blocks.inputs_of(block)]
        if why := _fault(block, [shape.delta for shape in inputs]):
            self._faults.add(place, why)
        size = 1 + sum(shape.size for shape in inputs) + len(getattr(block, "space", ()))
        depth = 1 + max((shape.depth for shape in inputs), default=0)
        return Shape(self.is_delta(block), depth, min(size, MAX_BLOCKS + 1))


def references(block: Block) -> Iterator[str]:
    """The named blocks that it uses directly."""
    if isinstance(block, str):
        yield block
    for _, source in blocks.inputs_of(block):
        yield from references(source)


def _fault(block: Block, deltas: list[bool]) -> str | None:
    match block:
        case Blend(blend=()):
            return "a blend needs an input"
        case Blend() | Masked() if len(set(deltas)) > 1:
            return "it mixes absolute poses and deltas; use `add` to put a delta on a pose"
        case Additive() if not deltas[1]:
            return "`add` must be a delta, such as a clip with `delta = true`"
        case Aim() if deltas[0]:
            return "only an absolute pose can be aimed"
        case Clip(clip=()):
            return "it needs the name of a clip"
        case Clip() if deltas and deltas[0] != block.delta:
            return "`otherwise` must be a delta if the clip is, and only then"
        case Clip() if not block.delta and (block.reference is not None or block.reference_time):
            return "only a clip with `delta = true` has a reference pose"
        case Space():
            return _space_fault(block)
    return None


def _space_fault(space: Space) -> str | None:
    if not 0 < len(space.space) <= MAX_POINTS or not all(point.clip for point in space.space):
        return f"a space needs from 1 to {MAX_POINTS} points, each with a clip"
    if any(isinstance(point.at, tuple) != (space.y is not None) for point in space.space):
        return "each point's `at` must be two numbers if the space has `y`, and otherwise one"
    if len({point.at for point in space.space}) < len(space.space):
        return "two of its points are at the same place"
    if space.swivel != 0 and not space.ground:
        return "only a space with `ground = true` can swivel"
    return None
