"""Answers requests by name, for all the characters that play one compiled graph (GRAPH-12 to 17)."""

from dataclasses import dataclass

from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.compile.routes import Route
from swordplay.anim.graph.resolve import ResolvedTransition
from swordplay.anim.runtime.state_machine_kernel import StateMachine
from swordplay.core import names
from swordplay.core.errors import SwordplayError


@dataclass(frozen=True)
class Answer:
    """True if a request was accepted. Otherwise `reason` says why not."""

    reason: str = ""
    waiting: bool = False  # a persistent request that will be tried again

    def __bool__(self) -> bool:
        return not self.reason


ACCEPTED = Answer()


class Requests:
    """`waiting` holds the goal of each persistent request, by row and branch. It belongs to the caller."""

    def __init__(
        self, compiled: CompiledGraph, machine: StateMachine, waiting: dict[tuple[int, int], int]
    ) -> None:
        self._machine, self._waiting = machine, waiting
        self._graph, self._router = compiled.resolved, compiled.router
        machine.replan = self._replan

    def send(self, row: int, name: str, persistent: bool) -> Answer:
        if not (goals := self._goals(name)):
            return Answer(names.unknown("request", name, self._graph.requests))
        accepted = False
        for goal in goals:
            if self._head_for(row, goal):
                accepted = True
            elif persistent:
                self._waiting[row, goal.branch] = goal.number
        if accepted:
            return ACCEPTED
        return Answer("; ".join(self._refusal(row, goal) for goal in reversed(goals)), persistent)

    def cancel(self, row: int, name: str | None = None) -> bool:
        if name is None:
            keys = [(row, branch) for branch in range(len(self._graph.branches))]
        else:
            goals = self._goals(name)
            keys = [
                (row, each.branch) for each in goals if self._waiting.get((row, each.branch)) == each.number
            ]
        return sum(self._waiting.pop(key, None) is not None for key in keys) > 0

    def retry(self) -> None:
        for (row, branch), goal in list(self._waiting.items()):
            if self._head_for(row, self._graph.transitions[goal]):
                self._waiting.pop((row, branch), None)

    def _goals(self, name: str) -> tuple[ResolvedTransition, ...]:
        if not isinstance(name, str):
            raise SwordplayError(f"a request must be a name, not {name!r:.60}")
        return self._router.goals_of(name)

    def _head_for(self, row: int, goal: ResolvedTransition) -> bool:
        """The best route of all is cached. Only if a condition closes it is there a search."""
        machine, branch = self._machine, goal.branch
        if (leaf := machine.leaf(row, branch)) < 0 or not (route := self._router.route(leaf, goal.number)):
            return False
        if not machine.follow(row, branch, route):
            if goal.rule.direct or not (route := self._replan(row, goal.number, machine.now)):
                return False
            machine.follow(row, branch, route)
        if self._waiting and not goal.rule.direct:
            self._waiting.pop((row, branch), None)
        return True

    def _replan(self, row: int, goal: int, now: float) -> Route:
        branch = self._graph.transitions[goal].branch
        return self._router.route(self._machine.leaf(row, branch), goal, self._closed(row, branch, now))

    def _closed(self, row: int, branch: int, now: float) -> frozenset[int]:
        gated = (each.number for each in self._graph.transitions if each.rule.when and each.branch == branch)
        return frozenset(number for number in gated if not self._machine.is_open(row, branch, number, now))

    def _refusal(self, row: int, goal: ResolvedTransition) -> str:
        graph, request = self._graph, goal.rule.request
        if (leaf := self._machine.leaf(row, goal.branch)) < 0:
            top = graph.branches[goal.branch]
            return f"{request!r} is answered by {top!r}, which runs only in {graph.parents[top]!r}"
        if not (route := self._router.route(leaf, goal.number)):
            return f"no route from {graph.leaves[leaf]!r} to {goal.source!r}, where {request!r} starts"
        closed = self._closed(row, goal.branch, self._machine.now)
        step = graph.transitions[next(number for number in reversed(route) if number in closed)]
        return f"the way from {step.source!r} to {step.target!r} needs `{step.rule.when}`, which is false"
