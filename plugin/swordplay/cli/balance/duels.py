"""Seeded duels between every pair of weapons and abilities, on all cores."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import combinations
from multiprocessing import get_context
from typing import Any, TypeAlias

from swordplay.character.loading import load_character
from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayWarning
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

Pair: TypeAlias = tuple[str, str]
WinRates: TypeAlias = dict[str, dict[str, float]]  # how often a weapon beats each other; a draw is half

TIME_LIMIT = 120.0  # seconds, after which a duel is a draw
START_GAP = 8.0  # metres
# Duels share a world, out of each other's sight, so that the kernels have a crowd to work on.
# The number is fixed, so the results do not depend on the number of cores.
_PER_WORLD = 64
_SPACING = 2000.0  # metres
_MOST_WORKERS = 60  # Windows allows no more

_character = cache(load_character)


def duel_count(weapons: Sequence[str], each: int) -> int:
    return each * len(weapons) * (len(weapons) - 1) // 2


def win_rates(
    model: str,
    table: dict[str, Any],
    weapons: Sequence[str],
    each: int,
    seed: int,
    progress: Callable[[int], object],
) -> WinRates:
    """Play `each` duels a pair, swapping sides each time. `progress` is told how many more are done."""
    duels = [
        (second, first) if round % 2 else (first, second)
        for first, second in combinations(weapons, 2)
        for round in range(each)
    ]
    batches = [duels[start : start + _PER_WORLD] for start in range(0, len(duels), _PER_WORLD)]
    seeds = [seed * len(batches) + index for index in range(len(batches))]
    wins: Counter[Pair] = Counter()
    for batch, won in zip(batches, _on_all_cores(partial(_play, model, table), batches, seeds), strict=True):
        wins.update(won)
        progress(len(batch))
    return {
        weapon: {
            other: 0.5 + (wins[weapon, other] - wins[other, weapon]) / (2 * each)
            for other in weapons
            if other != weapon
        }
        for weapon in weapons
    }


def _on_all_cores(
    play: Callable[[list[Pair], int], list[Pair]], batches: list[list[Pair]], seeds: list[int]
) -> Iterator[list[Pair]]:
    workers = min(len(batches), os.cpu_count() or 1, _MOST_WORKERS)
    if workers <= 1:
        yield from map(play, batches, seeds)
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"))  # forking a process with threads is unsafe
    try:
        yield from pool.map(play, batches, seeds)
    finally:
        pool.shutdown(cancel_futures=True)


def _duellist(world: World, model: str, name: str, pos: Point, **options: Any) -> Fighter:
    """With the weapon of that name, or else with fists and the ability."""
    is_weapon = name in world.weapons
    fighter = world.spawn(_character(model), pos, weapon=name if is_weapon else "fists", ai=True, **options)
    fighter.abilities = [] if is_weapon else [name]
    return fighter


def _play(model: str, table: dict[str, Any], duels: list[Pair], seed: int) -> list[Pair]:
    """The winner's and the loser's weapon, for each duel that is not a draw."""
    world, sides = World(weapons=table, seed=seed), {}
    with warnings.catch_warnings(action="ignore", category=SwordplayWarning):  # the frame data gave them
        for index, (south, north) in enumerate(duels):
            first = _duellist(world, model, south, (index * _SPACING, 0, 0), team="south")
            second = _duellist(
                world, model, north, (index * _SPACING, START_GAP, 0), team="north", heading=180
            )
            first.attack(second)
            second.attack(first)
            sides[first], sides[second] = (second, (north, south)), (first, (south, north))
    results = []
    while sides and world.time < TIME_LIMIT:
        for event in world.step(0.25):
            if event.kind == "death" and event.fighter in sides:
                winner, result = sides.pop(event.fighter)
                del sides[winner]
                results.append(result)
                world.remove(winner)
                world.remove(event.fighter)
    world.destroy()
    return results
