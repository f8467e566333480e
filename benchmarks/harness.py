"""What every benchmark shares: the row that it reports, the timer and the samples."""

import importlib
import os
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One comparison. Less is better on both sides, so `ratio` says how many times better we are."""

    work: str
    ours: float
    peer: float
    unit: str
    peer_name: str
    target: float | None = None  # the least ratio that we accept

    @property
    def ratio(self):
        return self.peer / self.ours

    @property
    def holds(self):
        return self.target is None or self.ratio >= self.target


def measure(topic):
    return list(importlib.import_module(f"benchmarks.{topic}").rows())


def best_of(work, repeat=5, clock=time.process_time):
    """The seconds that `work()` takes at best. Process CPU time ignores the machine's other load."""
    times = []
    for _ in range(repeat):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def sample(name):
    """A file in the folder of sample characters and levels, such as `characters/Knight.glb`."""
    folder = os.environ.get("SWORDPLAY_SAMPLES")
    if not folder:
        raise SystemExit("Set SWORDPLAY_SAMPLES to the folder of samples; docs/benchmarks.md lists them.")
    return Path(folder, name)
