"""Playing a recorded fight again, and noticing the first tick at which it differs."""

import os
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from swordplay.character.loading import load_character
from swordplay.combat.damage.resolve import Outcome
from swordplay.combat.events import Hit
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.core import files
from swordplay.core.errors import SwordplayError, warn
from swordplay.nav.io.storage import from_bytes
from swordplay.nav.mesh.links import checked_link
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.level import Level
from swordplay.world.replay import file as replay_file
from swordplay.world.replay.file import Look
from swordplay.world.replay.journal import INPUTS, Call, checksum
from swordplay.world.replay.recording import TABLES, this_build
from swordplay.world.scenes.scene import Scene
from swordplay.world.world import World


class DivergenceError(SwordplayError):
    """A replay did not go as it was recorded."""


class Replay(World):
    """A world that gives itself the recorded inputs as it is stepped, and stops at their end."""

    def __init__(self, file: files.File, strict: bool = True) -> None:
        self.diverged_at: int | None = None  # the first tick that differed
        self._file, self._strict = file, strict
        self._script, self._entries = replay_file.read(file)
        self._folder = TemporaryDirectory(prefix="swordplay-replay-")
        folder, script = Path(self._folder.name), self._script
        replay_file.extract(file, self._entries, folder)
        try:
            meshes = [from_bytes(self._entries[name], name) for name in script.meshes]
            self._cast = [load_character(folder / name) for name in script.characters]
            geometry = meshes[0].geometry if meshes and not script.one_mesh_for_all else None
            weapons = _without_absent_models(script.weapons)
            super().__init__(Level(geometry, meshes), weapons=weapons, seed=script.seed, rules=script.rules)
        except SwordplayError as error:
            raise replay_file.damaged(file, str(error).replace(str(folder), "")) from error
        self._stop_recording()

        self.length = len(script.checksums)  # ticks
        self._tick_sizes = deque(seconds for count, seconds in script.ticks for _ in range(count))
        self._calls = deque(Call(*call) for call in script.calls if call[1] is None)
        self._consulted_calls: dict[int, list[Call]] = {}
        for call in map(Call._make, script.calls):
            if call.during is not None:
                self._consulted_calls.setdefault(call.during, []).append(call)
        self._consultations = 0
        self._by_id: dict[int, Fighter] = {}
        self._time_in_hand = 0.0
        self._give_inputs()
        self.scene = self._scene(script.look) if script.look else None

    @property
    def finished(self) -> bool:
        return not self._tick_sizes

    def destroy(self) -> None:
        super().destroy()
        self._folder.cleanup()

    def _advance(self, dt: float) -> None:
        self._time_in_hand += dt
        while self._tick_sizes and self._tick_sizes[0] <= self._time_in_hand + 1e-9:
            seconds, first_event = self._tick_sizes.popleft(), len(self.simulation.events)
            self._time_in_hand -= seconds
            self._tick(seconds)
            if (
                checksum(self.simulation.bodies, self.simulation.events[first_event:])
                != self._script.checksums[self.simulation.ticks - 1]
            ):
                self._diverge(self.simulation.ticks - 1, "positions or events differ")
            self._give_inputs()

    def _diverge(self, tick: int, why: str) -> None:
        if self.diverged_at is not None:
            return
        self.diverged_at = tick
        message = f"{self._file}: diverges at tick {tick} of {self.length} ({self.time:.3f} s): {why}"
        if self._script.made_with != this_build():
            message += f". It was recorded by {self._script.made_with}, and this is {this_build()}"
        if self._strict:
            raise DivergenceError(message)
        warn(message)

    def _give_inputs(self) -> None:
        while self._calls and self._calls[0].tick <= self.simulation.ticks:
            self._repeat(self._calls.popleft())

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
                self._file, f"{call.name!r:.60} at tick {call.tick} is no input"
            ) from error
        if isinstance(result, Fighter):
            self._by_id[result.id] = result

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
                return self._by_id[content]
            case "character":
                return self._cast[content]
            case "weapons":
                return load_weapons(_without_absent_models(dict(content)))
            case "outcome":
                return Outcome(*content)
            case "link":
                return checked_link(*content)
            case "level":
                return from_bytes(self._entries[content], content).geometry
            case "mapping":
                return {key: self._decode(item) for key, item in content.items()}
            case "callback":
                return _StandIn(self)
            case "unrecorded":
                raise SwordplayError(f"a replay cannot hold a {content}")
        return TABLES[kind].model_validate(content)

    def consult_script(self) -> Any:
        number, self._consultations = self._consultations, self._consultations + 1
        for call in self._consulted_calls.get(number, ()):
            self._repeat(call)
        try:
            return self._decode(self._script.answers.get(number))
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise replay_file.damaged(self._file, f"answer {number} cannot be read") from error

    def _scene(self, look: Look) -> Scene:
        level = files.content("models") / look.level_file if look.level_file else None
        return Scene(
            level_file=level if level and level.is_file() else None,
            level_scale=look.level_scale,
            instanced=look.instanced,
            colors=look.colors,
            player=None if look.player is None else self._by_id.get(look.player),
        )


class _StandIn:
    """Takes the place of the game's brain, resolver or morale test, and does what that did."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay

    def __call__(self, subject: object, *_more: object) -> Any:
        answer = self._replay.consult_script()
        # After a divergence, a blow may land that the recording has no answer for.
        return subject.damage if answer is None and isinstance(subject, Hit) else answer

    react = __call__


def _without_absent_models(table: dict[str, Any]) -> dict[str, Any]:
    """A weapon's own model is not in the replay. It changes no fight, so its type's built-in stands in."""
    weapons = table.get("weapons")
    for fields in weapons.values() if isinstance(weapons, dict) else ():
        for key in ("model", "projectile") if isinstance(fields, dict) else ():
            model = fields.get(key)
            if isinstance(model, str) and "." in model and not os.path.isfile(model):  # noqa: PTH113
                del fields[key]
    return table


def load_replay(file: files.File, *, strict: bool = True) -> Replay:
    """The world of a replay file, at its start. Where it diverges it raises, or unless `strict` warns."""
    return Replay(file, strict)
