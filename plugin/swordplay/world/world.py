"""The whole game, with no window: what a program may ask of it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar, overload

from swordplay.ai.temperament import Temperament
from swordplay.anim.stage import MAX_STEP
from swordplay.character.character import Character
from swordplay.character.loading import load_character
from swordplay.combat.hits import Resolver
from swordplay.combat.weapon_file import WeaponTable, load_weapons
from swordplay.combat.weapons import Weapon
from swordplay.core import checks
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.core.files import File
from swordplay.nav.alterations import Obstacle, checked_obstacle
from swordplay.nav.geometry import Geometry, read_geometry
from swordplay.nav.links import Link, checked_link
from swordplay.nav.mesh import NavMesh
from swordplay.world.fighter import Fighter
from swordplay.world.fighter_state import Brain, Control, checked_control
from swordplay.world.ground import Ground
from swordplay.world.journal import Journal, checksum, recorded
from swordplay.world.listeners import Listeners
from swordplay.world.recording import Recording
from swordplay.world.rules import Rules
from swordplay.world.simulation import Simulation

if TYPE_CHECKING:
    from swordplay.panda.display import Display
    from swordplay.world.scene import Scene

TICK = 1 / 60  # seconds; a longer step is cut into equal ticks no longer than this
MAX_FIGHTERS = 100_000

_Kind = TypeVar("_Kind", bound=Event)


class World(Simulation):
    """Fighters on a level. One seed and one series of inputs give one fight.

    `level` is a `NodePath`, a file or a `NavMesh`; none is flat ground. `weapons` is a file or a
    mapping that overlays the built-in table.
    """

    def __init__(
        self, level: Any = None, *, weapons: Any = None, seed: int = 0, rules: Rules | None = None
    ) -> None:
        if not isinstance(rules, Rules | None):
            raise SwordplayError(f"rules must be a swordplay.Rules, not {rules!r}")
        self.seed = checks.whole_number(seed, "seed")
        table = load_weapons(weapons)  # before the level, which takes longer to refuse
        super().__init__(Ground.of(level), table, self.seed, rules or Rules())
        self.paused = False  # this and `time_scale` are for the task that `init` adds
        self.time_scale = 1.0
        self.scene: Scene | None = None
        self.display: Display | None = None  # what draws it, after `init` or `attach`
        self._weapon_overlay = weapons
        self._listeners = Listeners()
        self._characters: dict[File, Character] = {}  # those that were spawned by name
        self._stepping = self._destroyed = False
        # Inputs are noted from the start, since `record` may still be called, until the first tick.
        self._recording: Recording | None = Recording(self)
        self._journal: Journal | None = self._recording._journal
        self._ground.begin(self._use_mesh)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def time(self) -> float:
        return self._clock.now

    @property
    def fighters(self) -> list[Fighter]:
        """In the order that they were spawned, the dead included."""
        return list(self._fighters)

    @property
    def weapons(self) -> WeaponTable:
        return self._combat.weapons

    @property
    def navmesh(self) -> NavMesh | None:
        """The mesh that a person walks on. Flat ground has none."""
        return self._ground.first if self._ground.meshes else None

    @property
    def doors(self) -> dict[str, bool]:
        """Whether each of the level's doors was last set open."""
        return self.navmesh.doors if self.navmesh else {}

    def spawn(
        self,
        character: Character | File,
        pos: Position,
        *,
        team: str | None = None,
        weapon: str | Weapon | None = None,
        ai: Control = False,
        heading: float = 0,
    ) -> Fighter:
        """A fighter standing on the ground nearest `pos`, with its weapon drawn."""
        loaded, position = self._character(character), checks.point(pos, "pos")
        return self._spawn(loaded, position, team=team, weapon=weapon, ai=ai, heading=heading)

    @recorded
    def remove(self, fighter: Fighter) -> None:
        """Take a fighter out of the world. Removing it again does nothing."""
        if not isinstance(fighter, Fighter) or fighter.world is not self:
            raise SwordplayError(f"{fighter!r} is not a fighter of this world")
        if not fighter._removed:
            self._dismiss(fighter)

    def step(self, dt: float) -> list[Event]:
        """Advance by `dt` seconds. Returns what happened in time order, after telling the listeners."""
        dt = checks.number(dt, "dt", 0, MAX_STEP)
        self._require_life()
        if self._stepping:
            raise SwordplayError("step cannot be called from inside a step, as by a listener or a brain")
        self._stepping = True
        try:
            self._advance(dt)
            events = sorted(self._events, key=attrgetter("time"))
            self._events.clear()
            self._listeners.deliver(events)
        finally:
            self._stepping = False
        return events

    def update_poses(self) -> None:
        """Compute every fighter's pose. A window does this once a frame; the fight never needs it."""
        if self.display:
            self.display.draw(exactly=True)
        else:
            self._pose()

    @overload
    def on(self, kind: type[_Kind], callback: Callable[[_Kind], object]) -> Callable[[], None]: ...
    @overload
    def on(self, kind: str, callback: Callable[[Event], object]) -> Callable[[], None]: ...
    def on(self, kind: str | type[Event], callback: Callable[[Any], object]) -> Callable[[], None]:
        """Call `callback` with each event of a kind, at the end of its step. Returns what unsubscribes."""
        return self._listeners.add(kind, callback)

    @recorded
    def set_hostile(self, team: str, other: str, hostile: bool = True) -> None:
        self._minds.set_hostile(team, other, hostile)

    @recorded
    def set_resolver(self, resolver: Resolver | None) -> None:
        """Replace the damage rule with a function from a hit to its damage or `Outcome`."""
        self._combat.resolver = None if resolver is None else self._consulting(resolver)

    @recorded
    def set_morale_test(self, flees: Callable[[Fighter, Fighter], bool] | None) -> None:
        """Replace `Temperament.flee_below` with a function of a fighter and its enemy: True to flee."""
        self._minds.morale_test = None if flees is None else self._consulting(flees)

    @recorded
    def set_door(self, name: str, open: bool) -> None:
        """Open or close a door. Like each change to the ground, it takes effect a few ticks later."""
        self._ground.set_door(name, open)

    @recorded
    def add_obstacle(self, pos: Position, size: Position, heading: float = 0, shape: str = "box") -> Obstacle:
        """Stand a "box" or a "cylinder" of (width, depth, height) with the middle of its base at `pos`."""
        obstacle = checked_obstacle(pos, size, heading, shape)
        self._ground.add_obstacle(obstacle)
        return obstacle

    @recorded
    def remove_obstacle(self, obstacle: Obstacle) -> None:
        self._ground.remove_obstacle(obstacle)

    @recorded
    def add_link(
        self, start: Position, end: Position, kind: str = "jump", two_way: bool = False, *, cost: float = 1
    ) -> Link:
        """Join two points of ground by a jump, a drop or a climb, at `cost` for each metre."""
        link = checked_link(start, end, kind, two_way, cost)
        self._ground.add_link(link)
        return link

    @recorded
    def remove_link(self, link: Link) -> None:
        self._ground.remove_link(link)

    @recorded
    def focus(self, pos: Position | None, radius: float | None = None) -> None:
        """Keep the navmesh only within `radius` metres of `pos`, or with None everywhere."""
        self._ground.focus(None if pos is None else checks.point(pos, "pos"), radius)

    def rebake(self, level: Any) -> None:
        """Read the level again after changing it. Only the tiles that differ are baked."""
        self._set_level(read_geometry(level))

    def reload_weapons(self, weapons: Any = None) -> None:
        """Take a new overlay. An attack under way finishes with the old numbers."""
        self._set_weapons(load_weapons(weapons))
        self._weapon_overlay = weapons

    @recorded
    def reload_character(self, old: Character, new: Character) -> None:
        """Turn every fighter of one character into another, such as the same file read again."""
        new = self._character(new)
        for fighter in self._fighters:
            if fighter.character is old:
                self._recast(fighter, new)
        self._characters = {name: new if known is old else known for name, known in self._characters.items()}
        if new is not old:
            self._graphs.pop(old, None)

    def record(self) -> Recording:
        """Keep a replay of this world, to `save` at any time. Call it before the first step."""
        if self._recording is None:
            raise SwordplayError("a replay starts from the beginning: call record() before the first step")
        self._recording._start()
        return self._recording

    def destroy(self) -> None:
        """Remove every fighter, task, node and listener. The world cannot be used afterwards."""
        if self._destroyed:
            return
        self._recording = self._journal = None
        for fighter in self.fighters:
            self.remove(fighter)
        for observer in list(self._observers):
            observer.destroyed()
        self._observers.clear()
        self._listeners.clear()
        self._ground.close()
        self._minds.reactions.withdraw_announcements()
        self._destroyed = True

    def _advance(self, dt: float) -> None:
        ticks = math.ceil(dt / TICK - 1e-6) or (dt > 0)
        for _ in range(ticks):
            self._tick(dt / ticks)

    def _tick(self, dt: float) -> None:
        if self._recording and not self._recording._started:
            self._recording = self._journal = None
        first_event = len(self._events)
        super()._tick(dt)
        if self._journal:
            self._journal.end_tick(dt, checksum(self._bodies, self._events[first_event:]))

    def _hand_over(self, slot: int, control: Control) -> None:
        mind, fighter = self._minds[slot], self._bodies.owners[slot]
        mind.agent.temperament = control if isinstance(control, Temperament) else self.rules.ai
        mind.initiative = control is True or isinstance(control, Temperament)
        mind.brain = None
        if not isinstance(control, bool | Temperament):
            mind.brain = partial(self._consulting(partial(_prompt, control)), fighter)
        mind.obey(None)

    def _consulting(self, callback: Callable[..., Any]) -> Callable[..., Any]:
        if not callable(callback):
            raise SwordplayError(f"expected a function, not {callback!r}")
        return lambda *given: self._journal.consult(callback, given) if self._journal else callback(*given)

    def _character(self, character: Character | File) -> Character:
        if isinstance(character, Character):
            return character
        if not isinstance(character, str | PathLike):
            raise SwordplayError(f"expected a Character from load_character, or its name, not {character!r}")
        if character not in self._characters:
            self._characters[character] = load_character(character)
        return self._characters[character]

    @recorded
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
        character, position = self._character(character), checks.point(pos, "pos")
        heading, ai = math.remainder(checks.number(heading, "heading"), 360.0), checked_control(ai)
        self._minds.battlefield.teams.number(team)
        if len(self._fighters) >= MAX_FIGHTERS:
            raise SwordplayError(f"a world holds at most {MAX_FIGHTERS:,} fighters; remove some first")
        fighter = Fighter(self, self._spawned, character)
        self._admit(fighter, position, heading, weapon)
        fighter.team, fighter.ai = team, ai
        self._fighters[fighter] = None
        for observer in self._observers:
            observer.spawned(fighter)
        return fighter

    @recorded
    def _set_weapons(self, weapons: WeaponTable) -> None:
        self._combat.weapons = weapons

    @recorded
    def _set_level(self, geometry: Geometry) -> None:
        self._ground.rebake(geometry)

    def _use_mesh(self, mesh: NavMesh) -> None:
        if not self._ground.meshes:
            self._combat.sight = mesh.sight
        if self._recording:
            self._recording._add_mesh(mesh)

    def _require_life(self) -> None:
        if self._destroyed:
            raise SwordplayError("this world has been destroyed; make a new one")

    def _journal_for_input(self) -> Journal | None:
        self._require_life()
        return self._journal


def _prompt(brain: Brain, fighter: Fighter) -> None:
    """Drops what `react` returns, which a replay would otherwise have to hold."""
    brain.react(fighter)
