"""Sends characters towards the transitions that requests name (GRAPH-12 to 17)."""

from __future__ import annotations

from typing import Any

import cython

from swordplay.core import names
from swordplay.core.errors import SwordplayError

if not cython.compiled:
    from swordplay.anim.runtime.state_machine_kernel import StateMachine


class Goal:
    """A transition that answers a request."""

    def __init__(self, transition: Any) -> None:
        self.number, self.branch, self.direct = transition.number, transition.branch, transition.rule.direct
        self.routes: dict[
            int, tuple[int, ...]
        ] = {}  # by leaf: the best route from there, whatever the conditions


class Requests:
    """`waiting` holds the goal of each persistent request, by row and branch. It belongs to the caller."""

    def __init__(self, compiled: Any, machine: StateMachine, waiting: dict[tuple[int, int], int]) -> None:
        self.machine, self.waiting = machine, waiting
        self.graph, self.router = compiled.resolved, compiled.router
        self.goals = {name: tuple(map(Goal, transitions)) for name, transitions in self.router.goals.items()}
        machine.replan = self.replan

    def send(self, row: cython.int, name: object, persistent: cython.bint) -> bool:
        """Whether any branch accepted it."""
        goal: Goal
        accepted: cython.bint = False
        self.machine.crossfades.prefetch_states(row)
        for goal in self.goals_of(name):
            if self.head_for(row, goal):
                accepted = True
            elif persistent:
                self.waiting[row, goal.branch] = goal.number
        return accepted

    def cancel(self, row: cython.int, name: object = None) -> bool:
        if name is None:
            keys = [(row, branch) for branch in range(len(self.graph.branches))]
        else:
            goals = self.goals_of(name)
            keys = [
                (row, each.branch) for each in goals if self.waiting.get((row, each.branch)) == each.number
            ]
        return sum([self.waiting.pop(key, None) is not None for key in keys]) > 0

    def retry(self) -> None:
        for (row, branch), number in list(self.waiting.items()):
            if self.head_for(row, Goal(self.graph.transitions[number])):
                self.waiting.pop((row, branch), None)

    def replan(self, row: cython.int, goal: cython.int, now: cython.double) -> Any:
        branch = self.graph.transitions[goal].branch
        return self.router.route(self.machine.leaf(row, branch), goal, self.closed(row, branch, now))

    def closed(self, row: cython.int, branch: cython.int, now: cython.double) -> frozenset[int]:
        """The branch's transitions whose conditions bar the way."""
        gated = [each.number for each in self.graph.transitions if each.rule.when and each.branch == branch]
        return frozenset([number for number in gated if not self.machine.is_open(row, branch, number, now)])

    def goals_of(self, name: object) -> tuple:  # type: ignore[type-arg]
        if not isinstance(name, str):
            raise SwordplayError(f"a request must be a name, not {name!r:.60}")
        return self.goals.get(name) or self.goals.get(names.fold(name), ())

    def head_for(self, row: cython.int, goal: Goal) -> cython.int:
        """Only if a condition closes the best route of all is there a search."""
        leaf: cython.int = self.machine.leaf(row, goal.branch)
        if leaf < 0:
            return False
        route = goal.routes.get(leaf)
        if route is None:
            route = goal.routes[leaf] = self.router.route(leaf, goal.number)
        if not route:
            return False
        if not self.machine.follow(row, goal.branch, route):
            route = () if goal.direct else self.replan(row, goal.number, self.machine.now)
            if not route:
                return False
            self.machine.follow(row, goal.branch, route)
        if self.waiting and not goal.direct:
            self.waiting.pop((row, goal.branch), None)
        return True
