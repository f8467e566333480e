"""Playing a recorded fight again, and noticing the first tick at which it differs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from swordplay.ai.behaviour import Behaviour, Behaviours
from swordplay.combat.damage.record import Outcome
from swordplay.combat.events import Hit
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.core import files
from swordplay.core.errors import SwordplayError, warn
from swordplay.core.state import State
from swordplay.nav.io.storage import from_bytes
from swordplay.nav.mesh.links import checked_link
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.level import Level
from swordplay.world.replay import file as replay_file
from swordplay.world.replay.characters import load_stored
from swordplay.world.replay.checksum import checksum, format_1_checksum
from swordplay.world.replay.journal import INPUTS, Call
from swordplay.world.replay.recording import TABLES, this_build
from swordplay.world.saving.snapshot import Snapshot
from swordplay.world.stored_weapons import without_absent_models
from swordplay.world.world import World

_FROM_FIELDS: dict[str, Callable[..., Any]] = {"outcome": Outcome, "link": checked_link}


class DivergenceError(SwordplayError):
    """A replay did not go as it was recorded."""


@dataclass
class _Cursor(State):
    """How far a replay has come."""

    calls: int = 0
    consultations: int = 0
    time_in_hand: float = 0.0  # seconds that were stepped, but are less than the next tick
    fighters: dict[int, Fighter] = field(default_factory=dict)  # by id


class Replay(World):
    """A world that gives itself the recorded inputs as it is stepped, and stops at their end."""

    def __init__(self, file: files.File, strict: bool = True) -> None:
        self.diverged_at: int | None = None  # the first tick that differed
        self.file, self._strict = file, strict
        self._script, self._entries = replay_file.read(file)
        self._folder = TemporaryDirectory(prefix="swordplay-replay-")
        folder, script = Path(self._folder.name), self._script
        replay_file.extract(file, self._entries, folder)
        try:
            meshes = [from_bytes(self._entries[name], name) for name in script.meshes]
            self._characters = [load_stored(stored, folder) for stored in script.characters]
            geometry = meshes[0].geometry if meshes and not script.one_mesh_for_all else None
            weapons = without_absent_models(script.weapons)
            super().__init__(
                Level(geometry, meshes, version_1_paths=script.format == 1),
                weapons=weapons,
                seed=script.seed,
                rules=script.rules,
            )
        except SwordplayError as error:
            raise replay_file.damaged(file, str(error).replace(str(folder), "")) from error
        self._stop_recording()

        self.length = len(script.checksums)  # ticks
        self._tick_sizes = [seconds for count, seconds in script.ticks for _ in range(count)]
        self._calls = [Call(*call) for call in script.calls if call[1] is None]
        self._consulted_calls: dict[int, list[Call]] = {}
        for call in map(Call._make, script.calls):
            if call.during is not None:
                self._consulted_calls.setdefault(call.during, []).append(call)
        self._checksum = format_1_checksum if script.format == 1 else checksum
        self.simulation.ai.context.uses_combos = script.format > 1
        self._cursor = _Cursor()
        self._give_inputs()
        self.scene = script.look.scene(self._cursor.fighters) if script.look else None

    @property
    def finished(self) -> bool:
        """Whether it has played every tick."""
        return self.simulation.ticks == self.length

    def snapshot(self) -> Snapshot:
        return self._snapshot(self._cursor)

    def load(self, file: files.File) -> None:
        raise SwordplayError(f"a replay plays only its own fight; open {file} with load_world")

    def destroy(self) -> None:
        super().destroy()
        self._folder.cleanup()

    def _advance(self, dt: float) -> None:
        cursor, simulation = self._cursor, self.simulation
        cursor.time_in_hand += dt
        while not self.finished and self._tick_sizes[simulation.ticks] <= cursor.time_in_hand + 1e-9:
            tick, first_event = simulation.ticks, len(simulation.events)
            cursor.time_in_hand -= self._tick_sizes[tick]
            self._tick(self._tick_sizes[tick])
            if self._checksum(simulation, simulation.events[first_event:]) != self._script.checksums[tick]:
                self._diverge(tick, "positions or events differ")
            self._give_inputs()

    def _diverge(self, tick: int, why: str) -> None:
        if self.diverged_at is not None:
            return
        self.diverged_at = tick
        message = f"{self.file}: diverges at tick {tick} of {self.length} ({self.time:.3f} s): {why}"
        if self._script.made_with != this_build():
            message += f". It was recorded by {self._script.made_with}, and this is {this_build()}"
        if self._strict:
            raise DivergenceError(message)
        warn(message)

    def _give_inputs(self) -> None:
        cursor, calls = self._cursor, self._calls
        while cursor.calls < len(calls) and calls[cursor.calls].tick <= self.simulation.ticks:
            cursor.calls += 1
            self._repeat(calls[cursor.calls - 1])

    def _repeat(self, call: Call) -> None:
        try:
            method = INPUTS[call.name]
            arguments = [self._decode(value) for value in call.arguments]
            keywords = {key: self._decode(value) for key, value in call.keywords.items()}
            if not hasattr(arguments[0], "accept_input") or not hasattr(arguments[0], method.__name__):
                raise TypeError(call.name)
            result = method(*arguments, **keywords)
        except SwordplayError as error:
            self._diverge(self.simulation.ticks, f"{call.name} was refused: {error}")
            return
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise replay_file.damaged(
                self.file, f"{call.name!r:.60} at tick {call.tick} is no input"
            ) from error
        if isinstance(result, Fighter):
            self._cursor.fighters[result.id] = result

    def _decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        match kind:
            case "world":
                return self
            case "fighter":
                return self._cursor.fighters[content]
            case "character":
                return self._characters[content]
            case "weapons":
                return load_weapons(without_absent_models(dict(content)))
            case "level":
                return from_bytes(self._entries[content], content).geometry
            case "mapping":
                return {key: self._decode(item) for key, item in content.items()}
            case "callback":
                return _StandIn(self)
            case "behaviour":
                return _StandInBehaviour(self)
            case "behaviours":
                first, temperament, replaced = self._decode(content)
                return Behaviours(*first, temperament=temperament, **replaced)
            case "unrecorded":
                raise SwordplayError(f"a replay cannot hold a {content}")
        if make := _FROM_FIELDS.get(kind):
            return make(*content)
        return TABLES[kind].model_validate(content)

    def consult_script(self) -> Any:
        number = self._cursor.consultations
        self._cursor.consultations += 1
        for call in self._consulted_calls.get(number, ()):
            self._repeat(call)
        try:
            return self._decode(self._script.answers.get(number))
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise replay_file.damaged(self.file, f"answer {number} cannot be read") from error


class _StandIn:
    """Takes the place of the game's brain, resolver or morale test, and does what that did."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay

    def __call__(self, subject: object, *_more: object) -> Any:
        answer = self._replay.consult_script()
        # After a divergence, a blow may land that the recording has no answer for.
        return subject.damage if answer is None and isinstance(subject, Hit) else answer

    react = __call__


class _StandInBehaviour(_StandIn, Behaviour):
    wants = start = stop = _StandIn.__call__


def load_replay(file: files.File, *, strict: bool = True) -> Replay:
    """The world of a replay file, at its start. Where it diverges it raises, or unless `strict` warns."""
    return Replay(file, strict)
