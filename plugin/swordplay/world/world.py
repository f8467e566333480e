"""`World`: a fight that runs with or without a window."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, overload

from panda3d.core import NodePath

from swordplay.ai.behaviour import Control, checked_control
from swordplay.ai.context import NOBODY
from swordplay.ai.perception_kernel import make_noise
from swordplay.anim.runtime.system import MAX_STEP
from swordplay.character.character import Character
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import checks
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.core.files import File
from swordplay.motion.driver import Driver
from swordplay.nav.navmesh import NavMesh
from swordplay.world.api.combat import WorldCombat
from swordplay.world.api.level import WorldLevel
from swordplay.world.context import Context
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.level import Level
from swordplay.world.listeners import Listeners
from swordplay.world.replay.checksum import checksum
from swordplay.world.replay.journal import recorded
from swordplay.world.replay.recording import Recording
from swordplay.world.rules import Rules
from swordplay.world.saving.load import Loading
from swordplay.world.saving.save import save
from swordplay.world.saving.snapshot import Snapshot
from swordplay.world.scenes.scene import Scene
from swordplay.world.simulation import Simulation

TICK = 1 / 60  # seconds; a longer step is cut into equal ticks no longer than this
MAX_FIGHTERS = 100_000

_Kind = TypeVar("_Kind", bound=Event)


class World(WorldLevel, WorldCombat):
    """Fighters on a level. One seed and one series of inputs give one fight.

    `level` is a `NodePath`, a file or a `NavMesh`; none is flat ground. `weapons` is a file or a
    mapping that overlays the built-in table. `cache` is a folder in which bakes are kept by the level's
    content, so that the next launch skips them. A bake calls `progress(done, total)` as it goes.
    """

    def __init__(
        self,
        level: Any = None,
        *,
        weapons: Any = None,
        seed: int = 0,
        rules: Rules | None = None,
        cache: File | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> None:
        if not isinstance(rules, Rules | None):
            raise SwordplayError(f"rules must be a swordplay.Rules, not {rules!r}")
        seed = checks.whole_number(seed, "seed")
        table = load_weapons(weapons)  # before the level, which takes longer to refuse
        self.context = Context(
            self,
            Simulation(Level.of(level, cache=cache, progress=progress), table, seed, rules or Rules()),
            weapons,
        )
        self.paused = False  # this and `time_scale` are for the task that `init` adds
        self.time_scale = 1.0
        self.scene: Scene | None = None
        self.display: Any = None  # the `Display` that draws it, after `init` or `attach`
        self._listeners = Listeners()
        self._stepping = False
        # Inputs are noted from the start, since `record` may still be called, until the first tick.
        self._recording: Recording | None = Recording(self.context)
        self.context.inputs.journal = self._recording.journal
        self.simulation.begin(self._use_mesh)

    @property
    def seed(self) -> int:
        """What the world's one random generator started from."""
        return self.simulation.seed

    @property
    def timings(self) -> dict[str, float] | None:
        """Set it to `{}`, and it sums the seconds that each system takes."""
        return self.simulation.timings

    @timings.setter
    def timings(self, timings: dict[str, float] | None) -> None:
        self.simulation.timings = timings

    @property
    def pose_threads(self) -> int:
        """How many threads compute poses. The poses are the same with any number."""
        return self.simulation.animation.threads

    @pose_threads.setter
    def pose_threads(self, threads: int) -> None:
        self.simulation.animation.threads = checks.whole_number(threads, "pose_threads", 1, 16)

    @property
    def rules(self) -> Rules:
        """The settings of the whole world."""
        return self.simulation.rules

    @property
    def time(self) -> float:
        """Seconds of simulated time so far."""
        return self.simulation.clock.now

    @property
    def fighters(self) -> list[Fighter]:
        """In the order that they were spawned, the dead included."""
        return list(self.simulation.fighters)

    def spawn(
        self,
        character: Character | File,
        pos: Position,
        *,
        team: str | None = None,
        weapon: str | Weapon | None = None,
        ai: Control = False,
        heading: float = 0,
        driven_by: NodePath | None = None,
    ) -> Fighter:
        """A fighter standing on the ground nearest `pos`, with its weapon drawn.

        With `driven_by`, it takes its position and heading from that node instead.
        """
        loaded, position = self.context.character(character), checks.point(pos, "pos")
        if driven_by is not None:
            Driver(driven_by).placement()  # refuses a bad node before anything changes
        fighter = self._spawn(loaded, position, team=team, weapon=weapon, ai=ai, heading=heading)
        if driven_by is not None:
            fighter.driven_by = driven_by
        return fighter

    @recorded("remove")
    def remove(self, fighter: Fighter) -> None:
        """Take a fighter out of the world. Removing it again does nothing."""
        if not isinstance(fighter, Fighter) or fighter.world is not self:
            raise SwordplayError(f"{fighter!r} is not a fighter of this world")
        if not fighter.components.removed:
            self.context.remove(fighter)

    def step(self, dt: float) -> list[Event]:
        """Advance by `dt` seconds. Returns what happened in time order, after telling the listeners."""
        dt = checks.number(dt, "dt", 0, MAX_STEP)
        self.context.require_not_destroyed()
        if self._stepping or self.context.inputs.busy:
            raise SwordplayError("step cannot be called from inside a step, as by a listener or a brain")
        inputs, self._stepping = self.context.inputs, True
        try:
            inputs.busy += 1
            try:
                self._advance(dt)
            finally:
                inputs.busy -= 1
            events = self.simulation.take_events()
            self._listeners.deliver(events)
        finally:
            self._stepping = False
        inputs.run_deferred()
        return events

    def update_poses(self) -> None:
        """Compute every fighter's pose. A window does this once a frame; the fight never needs it."""
        if self.display:
            self.display.draw(exactly=True)
        else:
            self.simulation.pose()

    @overload
    def on(self, kind: type[_Kind], callback: Callable[[_Kind], object]) -> Callable[[], None]: ...
    @overload
    def on(self, kind: str, callback: Callable[[Event], object]) -> Callable[[], None]: ...
    def on(self, kind: str | type[Event], callback: Callable[[Any], object]) -> Callable[[], None]:
        """Call `callback` with each event of a kind, at the end of its step. Returns what unsubscribes."""
        return self._listeners.add(kind, callback)

    @recorded("set_hostile")
    def set_hostile(self, team: str, other: str, hostile: bool = True) -> None:
        """Make two teams enemies, or with False allies."""
        self.simulation.ai.set_hostile(team, other, hostile)

    def is_hostile(self, team: str | None, other: str | None) -> bool:
        """Whether two teams are enemies. None, the neutral team, has no enemies."""
        return self.simulation.ai.context.teams.is_hostile(team, other)

    @recorded("make_noise")
    def make_noise(self, pos: Position, radius: float, source: Fighter | None = None) -> None:
        """Those within both `radius` and their own `hearing` go to look at `pos`, except its `source`."""
        place, radius = checks.point(pos, "pos"), checks.number(radius, "radius", 0, 1e7)
        if source is not None and (not isinstance(source, Fighter) or source.world is not self):
            raise SwordplayError(f"source must be a fighter of this world, or None, not {source!r}")
        slot = NOBODY if source is None or source.components.removed else source.components.slot
        make_noise(self.simulation.ai.context, place, radius, slot)

    @recorded("set_morale_test")
    def set_morale_test(self, flees: Callable[[Fighter, Fighter], bool] | None) -> None:
        """Replace `Temperament.flee_below` with a function of a fighter and its enemy: True to flee."""
        self.simulation.ai.context.morale_test = None if flees is None else self.context.consulting(flees)

    @recorded("reload_character")
    def reload_character(self, old: Character, new: Character) -> None:
        """Turn every fighter of one character into another, such as the same file read again."""
        new = self.context.character(new)
        for fighter in self.simulation.fighters:
            if fighter.character is old:
                self.simulation.change_character(fighter.components, new)
        named = self.context.characters
        named |= {name: new for name, known in named.items() if known is old}
        if new is not old:
            self.simulation.graphs.pop(old, None)

    def record(self) -> Recording:
        """Keep a replay of this world, to `save` at any time. Call it before the first step."""
        if self._recording is None:
            raise SwordplayError("a replay starts from the beginning: call record() before the first step")
        self._recording.start()
        return self._recording

    def snapshot(self) -> Snapshot:
        """This moment of the fight, in memory, to `restore` later. Taking it changes nothing.

        From inside a brain, a behaviour or a hook, it is of the moment at which the step ends.
        """
        return self._snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Put the fight back as it was. `Fighter` objects, listeners, hooks and the display stay.

        From inside a brain, a behaviour or a hook, it takes effect when the step ends.
        """
        self.context.require_not_destroyed()
        if not isinstance(snapshot, Snapshot):
            raise SwordplayError(f"expected a Snapshot from World.snapshot(), not {snapshot!r:.60}")
        snapshot.require_world(self.context)
        self.context.inputs.run_or_defer(snapshot.put_back)

    def save(self, file: File) -> None:
        """Write a saved game. It names the level and the models, and does not copy them.

        From inside a brain, a behaviour or a hook, it is written when the step ends.
        """
        self.context.require_not_destroyed()
        self.context.inputs.run_or_defer(lambda: save(self.context, self.scene, file))

    def load(self, file: File) -> None:
        """Put a saved game in place of this fight, as `restore` does. A refused file changes nothing."""
        self.context.require_not_destroyed()
        self.context.inputs.run_or_defer(partial(self.apply_saved_game, Loading(file)))

    def apply_saved_game(self, loading: Loading) -> None:
        """Not public. Replace the fight with a saved game that has been read."""
        loading.prepare(self.context)
        self._stop_recording()
        loading.finish(self.context)
        if loading.game.look:
            shown = loading.game.look.scene({fighter.id: fighter for fighter in self.fighters})
            self.scene = replace(self.scene, player=shown.player) if self.scene else shown

    def destroy(self) -> None:
        """Remove every fighter, task, node and listener. The world cannot be used afterwards."""
        if self.context.destroyed:
            return
        self._stop_recording()
        for fighter in self.fighters:
            self.remove(fighter)
        for observer in list(self.simulation.observers):
            observer.destroyed()
        self.simulation.observers.clear()
        self._listeners.clear()
        self.context.inputs.deferred.clear()
        self.simulation.level.close()
        self.simulation.ai.scheduler.clear()
        self.context.destroyed = True

    def _snapshot(self, *more: object) -> Snapshot:
        self.context.require_not_destroyed()
        snapshot = Snapshot(self.context, *more)
        self.context.inputs.run_or_defer(snapshot.take)
        return snapshot

    def _advance(self, dt: float) -> None:
        ticks = math.ceil(dt / TICK - 1e-6) or (dt > 0)
        for _ in range(ticks):
            self._tick(dt / ticks)

    def _tick(self, dt: float) -> None:
        if drivers := self.context.drivers:
            for fighter, driver in list(drivers.items()):
                fighter.follow_node(driver)
        if self._recording and not self._recording.started:
            self._stop_recording()
        first_event = len(self.simulation.events)
        self.simulation.tick(dt)
        if journal := self.context.inputs.journal:
            journal.end_tick(dt, checksum(self.simulation, self.simulation.events[first_event:]))

    @recorded("spawn")
    def _spawn(
        self,
        character: Character,
        pos: Position,
        *,
        team: str | None = None,
        weapon: str | Weapon | None = None,
        ai: Control = False,
        heading: float = 0,
    ) -> Fighter:
        """Recorded once the character is loaded, so that a replay carries its files and not its name."""
        character, position = self.context.character(character), checks.point(pos, "pos")
        heading, ai = math.remainder(checks.number(heading, "heading"), 360.0), checked_control(ai)
        self.simulation.ai.context.teams.check(team)
        if len(self.simulation.fighters) >= MAX_FIGHTERS:
            raise SwordplayError(f"a world holds at most {MAX_FIGHTERS:,} fighters; remove some first")
        fighter = Fighter(self.context, self.simulation.spawned)
        self.simulation.add(fighter, character, position, heading, weapon)
        self.context.handles[fighter.id] = fighter
        fighter.team, fighter.ai = team, ai
        self.simulation.announce(fighter)
        return fighter

    def _use_mesh(self, mesh: NavMesh) -> None:
        if self._recording:
            self._recording.add_mesh(mesh)

    def _stop_recording(self) -> None:
        self._recording = self.context.inputs.journal = None


def load_world(file: File, *, level: Any = None) -> World:
    """The world of a saved game. `level` is needed only where the level was not a file."""
    loading = Loading(file)
    world = World(loading.own_level() if level is None else level, rules=loading.game.rules)
    world.apply_saved_game(loading)
    return world
