"""Path queries against Detour, on the pairs that Detour draws. Each side snaps, searches and straightens.

`python -m benchmarks.queries` prints how far the two agree.
"""

from functools import cached_property
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import recast
from benchmarks.dungeon_kit import dungeon_file
from benchmarks.harness import Row, best_of
from swordplay import nav

PAIRS = 2000
SINGLE_CALL_ALLOWANCE = 5  # µs


class Comparison:
    def __init__(self, obj, pairs=PAIRS, repeat=5):
        self.peer = recast.run(obj, pairs=pairs, repeat=repeat)
        self.mesh = nav.bake(obj, **recast.SETTINGS)
        self.starts, self.goals = (recast.z_up(self._column(end)) for end in ("start", "goal"))
        self.paths = self.mesh.find_paths(self.starts, self.goals)
        self.theirs = self._column("reached")
        self.ours = np.array([path.status == "complete" for path in self.paths])

    @cached_property
    def fair(self):
        """Which pairs have neither end inside a solid. Recast makes mesh there, and we do not."""
        level = self.mesh.geometry
        corners = level.vertices[level.triangles]
        return ~(inside_solid(corners, self.starts) | inside_solid(corners, self.goals))

    @property
    def agreement(self):
        """The share of fair pairs that both reach or both do not."""
        return np.mean((self.ours == self.theirs)[self.fair])

    @property
    def lengths(self):
        """The summed metres of the paths that both complete: ours, then Detour's."""
        both = self.ours & self.theirs & self.fair
        return np.array([path.length for path in self.paths])[both].sum(), self._column("length")[both].sum()

    @property
    def worst_excess(self):
        shortest = self.mesh.find_paths(self.starts, self.goals, exact=True)
        return max(
            path.length / best.length for path, best in zip(self.paths, shortest, strict=True) if best.length
        )

    def batched(self, exact=False):
        """µs a query."""
        return (
            1e6
            * best_of(lambda: self.mesh.find_paths(self.starts, self.goals, exact=exact))
            / len(self.starts)
        )

    def one_by_one(self):
        pairs, find_path = list(zip(self.starts, self.goals, strict=True)), self.mesh.find_path
        return 1e6 * best_of(lambda: [find_path(start, goal) for start, goal in pairs]) / len(pairs)

    def _column(self, name):
        return np.array([pair[name] for pair in self.peer["pairs"]])


def inside_solid(corners, points, clearance=0.5):
    """Whether a line straight up from just over each point leaves more solids than it enters."""
    low, high = corners.min(axis=1), corners.max(axis=1)
    inside = []
    for point in points + np.array([1e-5, 2e-5, clearance]):  # off the seams between triangles
        near = (low[:, 0] <= point[0]) & (high[:, 0] >= point[0])
        near = np.flatnonzero(near & (low[:, 1] <= point[1]) & (high[:, 1] >= point[1]))
        around = corners[near] - point
        weights = np.cross(np.roll(around, -1, axis=1), np.roll(around, -2, axis=1))[..., 2]
        facing = (weights > 0).all(axis=1).astype(int) - (weights < 0).all(axis=1)  # 1 for up, -1 for down
        inside.append(facing[facing * (weights * around[..., 2]).sum(axis=1) > 0].sum() > 0)
    return np.array(inside)


def comparisons():
    with TemporaryDirectory() as folder:
        for name, obj in (recast.levels(folder) | {"dungeon kit": dungeon_file(folder)}).items():
            yield name, Comparison(obj)


def rows():
    for name, comparison in comparisons():
        batched, peer = comparison.batched(), comparison.peer["query_us"]
        yield Row(f"Path query, {name}", batched, peer, "µs", "Detour", target=4.8 if "city" in name else 2.4)
        yield Row(f"Summed path length, {name}", *comparison.lengths, "m", "Detour", target=1 / 1.005)
        yield Row(
            f"Longest path over the shortest, {name}", comparison.worst_excess, 1.05, "×", "The limit", 1
        )
        yield Row(f"Exact path query, {name}", comparison.batched(exact=True), peer, "µs", "Detour")
        if name == "nav_test":  # its searches are the shortest, so their own spread hides the least
            added = comparison.one_by_one() - batched
            yield Row("A single call from Python adds", added, SINGLE_CALL_ALLOWANCE, "µs", "The limit", 1)


if __name__ == "__main__":
    print("| Level | Pairs outside solids | Those that agree | All pairs that agree | Length ratio |")
    print("|---|--:|--:|--:|--:|")
    for level, found in comparisons():
        shares = f"{found.agreement:.2%} | {np.mean(found.ours == found.theirs):.2%}"
        print(f"| {level} | {found.fair.sum():,} | {shares} | {np.divide(*found.lengths):.4f} |")
