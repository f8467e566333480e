"""Which transition answers a request, and the cheapest way to it (GRAPH-12 to 14)."""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

from swordplay.anim.graph.resolve import Link, Outline
from swordplay.core import names

Route: TypeAlias = tuple[int, ...]  # transitions by number; empty where there is no way

ALL_OPEN: frozenset[int] = frozenset()
_MOST_CACHED = 4096


class Router:
    def __init__(self, outline: Outline) -> None:
        self._links = outline.links
        # Exact costs, so that 0.1 + 0.2 ties with 0.3.
        self._costs = [Fraction(repr(link.rule.weight)) for link in outline.links]
        lineages = [set(outline.lineage(leaf)) for leaf in outline.leaves]
        self.exits = [[link for link in outline.links if link.source in line] for line in lineages]
        self.goals = _goals(outline)
        self._routes: dict[tuple[int, int, frozenset[int]], Route] = {}

    def goals_of(self, request: str) -> tuple[Link, ...]:
        return self.goals.get(request) or self.goals.get(names.fold(request), ())

    def route(self, leaf: int, goal: int, closed: frozenset[int] = ALL_OPEN) -> Route:
        """From `leaf` through the transition `goal`, avoiding those that are `closed`."""
        key = leaf, goal, closed
        if (route := self._routes.get(key)) is None:
            if len(self._routes) >= _MOST_CACHED:
                self._routes.clear()
            route = self._routes[key] = self._search(leaf, self._links[goal], closed)
        return route

    def _search(self, start: int, goal: Link, closed: frozenset[int]) -> Route:
        """Dijkstra's algorithm. Ties go to fewer steps, then to the transitions declared first."""
        frontier: list[tuple[Fraction, int, Route, int]] = [(Fraction(0), 0, (), start)]
        visited = set()
        while frontier and goal.number not in closed:
            cost, steps, route, leaf = heapq.heappop(frontier)
            if leaf in visited:
                continue
            visited.add(leaf)
            if any(link is goal for link in self.exits[leaf]):
                return (*route, goal.number)
            for link in () if goal.rule.direct else self._open_exits(leaf, closed):
                longer = (*route, link.number)
                heapq.heappush(frontier, (cost + self._costs[link.number], steps + 1, longer, link.leaf))
        return ()

    def _open_exits(self, leaf: int, closed: frozenset[int]) -> Iterator[Link]:
        return (link for link in self.exits[leaf] if not link.rule.direct and link.number not in closed)


def _goals(outline: Outline) -> dict[str, tuple[Link, ...]]:
    """Each request's first match in each branch, under its folded name and as it was declared.

    Side branches come before their hosts, so that those which answer are those active when it arrives.
    """
    rank = {name: index for index, name in enumerate(outline.depth_first())}
    first: dict[str, dict[int, Link]] = {}
    for link in sorted(outline.links, key=lambda link: rank[link.source]):
        if link.rule.request is not None:
            first.setdefault(names.fold(link.rule.request), {}).setdefault(link.branch, link)
    goals: dict[str, tuple[Link, ...]] = {}
    for folded, by_branch in first.items():
        links = tuple(sorted(by_branch.values(), key=lambda link: -rank[outline.branches[link.branch]]))
        goals |= dict.fromkeys([folded, *(link.rule.request or "" for link in links)], links)
    return goals
