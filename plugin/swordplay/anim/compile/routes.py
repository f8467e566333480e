"""Which transition answers a request, and the cheapest way to it (GRAPH-12 to 14)."""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

from swordplay.anim.graph.resolve import ResolvedGraph, ResolvedTransition
from swordplay.core import names

Route: TypeAlias = tuple[int, ...]  # transitions by number; empty where there is no way

ALL_OPEN: frozenset[int] = frozenset()
_MOST_CACHED = 4096


class Router:
    def __init__(self, resolved: ResolvedGraph) -> None:
        self._transitions = resolved.transitions
        # Exact costs, so that 0.1 + 0.2 ties with 0.3.
        self._costs = [Fraction(repr(transition.rule.weight)) for transition in resolved.transitions]
        lineages = [set(resolved.lineage(leaf)) for leaf in resolved.leaves]
        self.exits = [
            [transition for transition in resolved.transitions if transition.source in line]
            for line in lineages
        ]
        self.goals = _goals(resolved)
        self._routes: dict[tuple[int, int, frozenset[int]], Route] = {}

    def route(self, leaf: int, goal: int, closed: frozenset[int] = ALL_OPEN) -> Route:
        """From `leaf` through the transition `goal`, avoiding those that are `closed`."""
        key = leaf, goal, closed
        if (route := self._routes.get(key)) is None:
            if len(self._routes) >= _MOST_CACHED:
                self._routes.clear()
            route = self._routes[key] = self._search(leaf, self._transitions[goal], closed)
        return route

    def _search(self, start: int, goal: ResolvedTransition, closed: frozenset[int]) -> Route:
        """Dijkstra's algorithm. Ties go to fewer steps, then to the transitions declared first."""
        frontier: list[tuple[Fraction, int, Route, int]] = [(Fraction(0), 0, (), start)]
        visited = set()
        while frontier and goal.number not in closed:
            cost, steps, route, leaf = heapq.heappop(frontier)
            if leaf in visited:
                continue
            visited.add(leaf)
            if any(transition is goal for transition in self.exits[leaf]):
                return (*route, goal.number)
            for transition in () if goal.rule.direct else self._open_exits(leaf, closed):
                longer = (*route, transition.number)
                heapq.heappush(
                    frontier, (cost + self._costs[transition.number], steps + 1, longer, transition.leaf)
                )
        return ()

    def _open_exits(self, leaf: int, closed: frozenset[int]) -> Iterator[ResolvedTransition]:
        return (
            transition
            for transition in self.exits[leaf]
            if not transition.rule.direct and transition.number not in closed
        )


def _goals(resolved: ResolvedGraph) -> dict[str, tuple[ResolvedTransition, ...]]:
    """Each request's first match in each branch, under its folded name and as it was declared.

    Side branches come before their hosts, so that those which answer are those active when it arrives.
    """
    rank = {name: index for index, name in enumerate(resolved.depth_first())}
    first: dict[str, dict[int, ResolvedTransition]] = {}
    for transition in sorted(resolved.transitions, key=lambda transition: rank[transition.source]):
        if transition.rule.request is not None:
            first.setdefault(names.fold(transition.rule.request), {}).setdefault(
                transition.branch, transition
            )
    goals: dict[str, tuple[ResolvedTransition, ...]] = {}
    for folded, by_branch in first.items():
        transitions = tuple(
            sorted(by_branch.values(), key=lambda transition: -rank[resolved.branches[transition.branch]])
        )
        goals |= dict.fromkeys(
            [folded, *(transition.rule.request or "" for transition in transitions)], transitions
        )
    return goals
