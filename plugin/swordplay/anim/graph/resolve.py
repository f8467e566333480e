"""A graph with its names resolved and its structure checked. It knows nothing of any character."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from swordplay.anim.graph.blocks import Block, Expression
from swordplay.anim.graph.declarations import Declarations, Faults, Place
from swordplay.anim.graph.states import ROOT, Contents, Mask, State, Transition
from swordplay.config.document import Document
from swordplay.core import names

MAX_PARTS = 1000  # of each named kind
MAX_TRANSITIONS = 5000
MAX_BRANCHES = 31
MAX_NESTING = 32  # states within states
COVERING = ("mask", "weight", "outside", "mesh_space")


@dataclass(frozen=True)
class ResolvedTransition:
    """A transition between states that exist."""

    number: int  # in the order of declaration
    rule: Transition
    place: Place
    source: str
    target: str
    branch: int
    leaf: int  # that it enters

    @property
    def automatic(self) -> bool:
        return self.rule.request is None and self.rule.when is not None


class ResolvedGraph:
    """Branch 0 is the main one. A leaf is a state with no regular child, so each branch is at one leaf."""

    def __init__(
        self, contents: Contents, document: Document, base: ResolvedGraph | None, faults: Faults
    ) -> None:
        top = Place(document, ())
        self.document = document
        self.states: Declarations[State] = Declarations("state", base.states if base else None)
        self.blocks: Declarations[Block] = Declarations("block", base.blocks if base else None)
        self.masks: Declarations[Mask] = Declarations("mask", base.masks if base else None)
        self.parameters: Declarations[float] = Declarations("parameter", base.parameters if base else None)
        self.formulas: Declarations[Expression] = Declarations("formula", base.formulas if base else None)
        self._declare(contents, top, faults)
        own = [(rule, top.at("transitions", index)) for index, rule in enumerate(contents.transitions)]
        self.rules: list[tuple[Transition, Place]] = own + (base.rules_beneath(contents) if base else [])
        if len(self.rules) > MAX_TRANSITIONS:
            faults.add(top.at("transitions"), f"a graph may have {MAX_TRANSITIONS} transitions")
        faults.refuse()

        self.parents: dict[str, str] = {}
        self.children: dict[str, list[str]] = {name: [] for name in self.states}
        self._nest(faults)
        faults.refuse()

        # A detached state that is declared again moves up, so an extension can put a layer beneath it.
        again = [self.states.spelling(name) or name for name in contents.states]
        order = [
            name for name in (*(base.branches if base else ()), *again)[::-1] if self.states[name].detached
        ]
        self.branches: list[str] = [ROOT, *reversed(dict.fromkeys(order))]
        self.leaves = [name for name in self.states if not self.regular_children(name)]
        self._check_states(top, faults)
        self.transitions = list(self._resolve_transitions(faults))

    @property
    def requests(self) -> list[str]:
        return list(dict.fromkeys(each.rule.request for each in self.transitions if each.rule.request))

    def rules_beneath(self, extension: Contents) -> list[tuple[Transition, Place]]:
        """The transitions that a graph which extends this one inherits."""
        taken = {names.fold(rule.request) for rule in extension.transitions if rule.request}
        return [
            (rule, place)
            for rule, place in self.rules
            if not (rule.replaceable and names.fold(rule.request or "") in taken)
        ]

    def regular_children(self, name: str) -> list[str]:
        return [child for child in self.children[name] if not self.states[child].detached]

    def lineage(self, name: str) -> list[str]:
        """The state, and its ancestors up to the top of its branch."""
        line = [name]
        while line[-1] != ROOT and not self.states[line[-1]].detached:
            line.append(self.parents[line[-1]])
        return line

    def branch_of(self, name: str) -> int:
        return self.branches.index(self.lineage(name)[-1])

    def entered(self, name: str) -> int:
        """The leaf that entering the state leads to (GRAPH-08)."""
        while children := self.regular_children(name):
            default = self.states.spelling(self.states[name].default or "")
            name = default if default in children else children[0]
        return self.leaves.index(name)

    def depth_first(self, name: str = ROOT) -> Iterator[str]:
        yield name
        for child in self.children[name]:
            yield from self.depth_first(child)

    def inherited(self, name: str, setting: str) -> tuple[Any, Place] | None:
        """A setting such as `mask`, from the nearest state that sets it."""
        for each in self.lineage(name):
            if (value := getattr(self.states[each], setting)) is not None:
                return value, self.states.places[each].at(setting)
        return None

    def _declare(self, contents: Contents, top: Place, faults: Faults) -> None:
        self.states.declare({ROOT: State()}, top.at("states"), faults)
        for section in ("states", "blocks", "masks", "parameters", "formulas"):
            declarations = getattr(self, section)
            declarations.declare(getattr(contents, section), top.at(section), faults)
            if len(declarations) > MAX_PARTS:
                faults.add(top.at(section), f"a graph may have {MAX_PARTS} {section}")
        if self.states[ROOT] != State():
            faults.add(self.states.places[ROOT], f"{ROOT!r} is the state above all others; use another name")

    def _nest(self, faults: Faults) -> None:
        for name, state in self.states.items():
            place = self.states.places[name].at("parent")
            if name != ROOT and (parent := self.states.resolve(state.parent, place, faults)):
                self.parents[name] = parent
                self.children[parent].append(name)
        for name in self.parents:
            line = [name]
            while line[-1] in self.parents and len(line) <= MAX_NESTING:
                line.append(self.parents[line[-1]])
            place = self.states.places[name].at("parent")
            if name in line[1:]:
                faults.add(
                    place, f"these parents form a cycle: {' > '.join(line[: line.index(name, 1) + 1])}"
                )
            elif line[-1] in self.parents and len(set(line)) == len(line):
                faults.add(place, f"states may nest {MAX_NESTING} deep")

    def _check_states(self, top: Place, faults: Faults) -> None:
        if ROOT in self.leaves:
            faults.add(top.at("states"), "a graph needs a state that is not detached")
        if len(self.branches) > MAX_BRANCHES:
            faults.add(top.at("states"), f"a graph may have {MAX_BRANCHES - 1} detached states")
        for name, state in self.states.items():
            place, children = self.states.places[name], self.regular_children(name)
            if children and state.play is not None:
                faults.add(place.at("play"), f"it has the child {children[0]!r}, so it cannot play a block")
            if state.default is not None and self.states.spelling(state.default) not in children:
                faults.unknown(place.at("default"), "child", state.default, children)
            if self.lineage(name)[-1] != ROOT:
                continue
            if not children and state.play is None and name != ROOT:
                faults.add(place, "it needs a block to `play`, or a state whose `parent` it is")
            for setting in COVERING:
                if getattr(state, setting) is not None:
                    faults.add(place.at(setting), "only a detached state and its children may set this")

    def _resolve_transitions(self, faults: Faults) -> Iterator[ResolvedTransition]:
        for number, (rule, place) in enumerate(self.rules):
            source = self.states.resolve(rule.source, place.at("source"), faults)
            target = self.states.resolve(rule.target, place.at("target"), faults)
            if source is None or target is None:
                continue
            if self.branch_of(source) != self.branch_of(target):
                faults.add(
                    place, f"{source!r} and {target!r} are in different branches, and cannot be linked"
                )
            if rule.silent and rule.signal is not None:
                faults.add(place.at("signal"), "a silent transition cannot send a signal")
            yield ResolvedTransition(
                number, rule, place, source, target, self.branch_of(source), self.entered(target)
            )
