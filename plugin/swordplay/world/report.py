"""Running a world to the end of some time, and saying how the fight went."""

import hashlib
import json
from collections import Counter
from typing import IO, Any

from swordplay.core.events import Event
from swordplay.core.kernels import KERNELS
from swordplay.world.events import as_record
from swordplay.world.world import TICK, World


class Report:
    def __init__(self, world: World, log: IO[bytes] | None = None) -> None:
        self._world = world
        self._log = log
        self._counts: Counter[str] = Counter()
        self._digest = hashlib.sha256()

    def run(self, seconds: float) -> None:
        """Step in the ticks that a window would, so that the fight is the same."""
        for _ in range(round(seconds / TICK)):
            self.step()

    def step(self) -> None:
        for event in self._world.step(TICK):
            self.add(event)

    def add(self, event: Event) -> None:
        line = json.dumps(as_record(event)).encode() + b"\n"
        self._counts[event.kind] += 1
        self._digest.update(line)
        if self._log:
            self._log.write(line)

    def summary(self) -> dict[str, Any]:
        fighters = self._world.fighters
        return {
            "fighters": len(fighters),
            "alive": sum(fighter.alive for fighter in fighters),
            "events": dict(sorted(self._counts.items())),
            "digest": self._digest.hexdigest(),
            "kernels": KERNELS,
        }

    def text(self) -> str:
        fighters, summary = self._world.fighters, self.summary()
        sizes = Counter(fighter.team or "neutral" for fighter in fighters)
        standing = Counter(fighter.team or "neutral" for fighter in fighters if fighter.alive)
        teams = ", ".join(f"{team} {standing[team]} of {size}" for team, size in sizes.items())
        events = ", ".join(f"{count:,} {kind}" for kind, count in summary["events"].items())
        winner = f" {next(iter(standing)).capitalize()} wins." if len(standing) == 1 < len(sizes) else ""
        return (
            f"Standing after {self._world.time:.1f} s: {teams or 'nobody'}.{winner}\n"
            f"Events: {events or 'none'}.\n"
            f"Digest {summary['digest'][:16]}, on {KERNELS} kernels."
        )
