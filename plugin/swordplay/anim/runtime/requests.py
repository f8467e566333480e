"""Answers requests by name, for all the characters that play one program (GRAPH-12 to 17)."""

from dataclasses import dataclass

from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.compile.routes import Route
from swordplay.anim.graph.resolve import Link
from swordplay.anim.runtime.state_machine_kernel import Machine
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


class Director:
    def __init__(self, program: CompiledGraph) -> None:
        self.machine = Machine(program, self._replan)
        self._outline, self._router = program.outline, program.router
        self._waiting: dict[tuple[int, int], Link] = {}  # persistent requests, by row and branch

    def request(self, row: int, name: str, persistent: bool) -> Answer:
        if not (goals := self._goals(name)):
            known = [link.rule.request for link in self._outline.links if link.rule.request]
            return Answer(names.unknown("request", name, known))
        accepted = False
        for goal in goals:
            if self._head_for(row, goal):
                accepted = True
            elif persistent:
                self._waiting[row, goal.branch] = goal
        if accepted:
            return ACCEPTED
        return Answer("; ".join(self._refusal(row, goal) for goal in reversed(goals)), persistent)

    def cancel(self, row: int, name: str | None = None) -> bool:
        goals = self._outline.links if name is None else self._goals(name)
        keys = [key for key, goal in self._waiting.items() if key[0] == row and any(goal is g for g in goals)]
        for key in keys:
            del self._waiting[key]
        return bool(keys)

    def retry(self) -> None:
        for (row, branch), goal in list(self._waiting.items()):
            if self._head_for(row, goal):
                self._waiting.pop((row, branch), None)

    def _goals(self, name: str) -> tuple[Link, ...]:
        if not isinstance(name, str):
            raise SwordplayError(f"a request must be a name, not {name!r:.60}")
        return self._router.goals_of(name)

    def _head_for(self, row: int, goal: Link) -> bool:
        """The best route of all is cached. Only if a condition closes it is there a search."""
        machine, branch = self.machine, goal.branch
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
        branch = self._outline.links[goal].branch
        return self._router.route(self.machine.leaf(row, branch), goal, self._closed(row, branch, now))

    def _closed(self, row: int, branch: int, now: float) -> frozenset[int]:
        gated = (link.number for link in self._outline.links if link.rule.when and link.branch == branch)
        return frozenset(number for number in gated if not self.machine.is_open(row, branch, number, now))

    def _refusal(self, row: int, goal: Link) -> str:
        outline, request = self._outline, goal.rule.request
        if (leaf := self.machine.leaf(row, goal.branch)) < 0:
            top = outline.branches[goal.branch]
            return f"{request!r} is answered by {top!r}, which runs only in {outline.parents[top]!r}"
        if not (route := self._router.route(leaf, goal.number)):
            return f"no route from {outline.leaves[leaf]!r} to {goal.source!r}, where {request!r} starts"
        closed = self._closed(row, goal.branch, self.machine.now)
        step = outline.links[next(number for number in reversed(route) if number in closed)]
        return f"the way from {step.source!r} to {step.target!r} needs `{step.rule.when}`, which is false"
