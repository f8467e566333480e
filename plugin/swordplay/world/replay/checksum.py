"""A number for each tick that changes if the fight went another way."""

import zlib
from collections.abc import Iterable

from swordplay.core.events import Event
from swordplay.world.events import as_record
from swordplay.world.simulation import Simulation

# The kinds of event that there were when replays had format 1.
_FORMAT_1_KINDS = frozenset(
    "swish shot hit block miss death use dodge knockdown reveal respawn "  # noqa: SIM905
    "arrived fell-short stuck link marker signal transition".split()
)


def checksum(simulation: Simulation, events: Iterable[Event]) -> int:
    """Covers the events, each fighter's place and health, and the random generator."""
    bodies, present = simulation.bodies, simulation.fighters.values()
    slots = [components.slot for components in present]
    generator = simulation.rng.getstate()[1]
    facts = [[as_record(event) for event in events], [each.combatant.health for each in present]]
    total = zlib.crc32(repr([*facts, generator[0], generator[-1]]).encode())
    return zlib.crc32(bodies.heading[slots].data, zlib.crc32(bodies.position[slots].data, total))


def format_1_checksum(simulation: Simulation, events: Iterable[Event]) -> int:
    bodies = simulation.bodies
    happened = repr([as_record(event) for event in events if event.kind in _FORMAT_1_KINDS]).encode()
    return zlib.crc32(happened, zlib.crc32(bodies.heading.data, zlib.crc32(bodies.position.data)))
