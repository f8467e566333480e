"""The systems of one world, how a fighter joins them, and the order that they run in."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING, Protocol
from weakref import WeakKeyDictionary

from swordplay.ai.system import Minds
from swordplay.anim.graph_file import load_graph
from swordplay.anim.performer import Performer
from swordplay.anim.stage import Stage
from swordplay.character.character import Character
from swordplay.combat.system import Combat
from swordplay.combat.weapon_file import WeaponTable
from swordplay.combat.weapons import Weapon
from swordplay.core.arrays import Bytes
from swordplay.core.bodies import Bodies, Medium
from swordplay.core.checks import Point
from swordplay.core.clock import Clock
from swordplay.core.events import Event
from swordplay.motion.system import Motion
from swordplay.world.events import Respawn
from swordplay.world.fighter import Fighter
from swordplay.world.ground import Ground
from swordplay.world.rules import Rules

if TYPE_CHECKING:
    from swordplay.anim.graph import Graph


class Observer(Protocol):
    """Whatever draws the world."""

    def spawned(self, fighter: Fighter) -> None: ...
    def noded(self, fighter: Fighter) -> None: ...
    def removed(self, fighter: Fighter) -> None: ...
    def restyled(self, fighter: Fighter) -> None: ...
    def destroyed(self) -> None: ...


class Simulation:
    """The works under `World`, which checks and records a game's inputs before they come here."""

    def __init__(self, ground: Ground, weapons: WeaponTable, seed: int, rules: Rules) -> None:
        self.timings: dict[str, float] | None = None  # set it to {} to sum the seconds of each system
        self._rules = rules
        self._ground = ground
        self._events: list[Event] = []  # since the last step ended
        self._observers: list[Observer] = []
        self._fighters: dict[Fighter, None] = {}
        self._graphs: WeakKeyDictionary[Character, Graph] = WeakKeyDictionary()
        self._spawned = self._ticks = 0

        rng, self._bodies, self._clock = Random(seed), Bodies(), Clock()
        self._stage = Stage(self._events.append)
        self._motion = Motion(self._bodies, self._clock, self._events.append, rules.motion)
        self._combat = Combat(self._bodies, self._clock, rng, self._from_combat, weapons, None)
        self._combat.on_look_changed = self._restyled
        self._minds = Minds(self._bodies, self._clock, rng, rules.strikers, rules.allies)
        self._posed = self._bodies.position.copy(), self._bodies.heading.copy(), 0
        self._systems: dict[str, Callable[[float], None]] = {
            "navmesh": self._update_ground,
            "ai": self._think,
            "motion": self._move,
            "animation": self._animate,
            "combat": self._fight,
        }

    def _tick(self, dt: float) -> None:
        for name, system in self._systems.items():
            if self.timings is None:
                system(dt)
            else:
                start = perf_counter()
                system(dt)
                self.timings[name] = self.timings.get(name, 0.0) + perf_counter() - start
        self._ticks += 1

    def _update_ground(self, dt: float) -> None:
        self._ground.update(self._ticks)

    def _think(self, dt: float) -> None:
        self._minds.run(self._motion.held_heading)

    def _move(self, dt: float) -> None:
        self._stage.collect_travel(self._motion.shove)
        self._motion.advance(dt)

    def _animate(self, dt: float) -> None:
        feed, velocity, medium = self._stage.feed, self._motion.local_velocity, self._bodies.medium
        feed("right", velocity[:, 0])
        feed("forward", velocity[:, 1])
        feed("turn", self._motion.turn_rate)
        feed("swimming", medium == Medium.WATER.value)
        feed("flying", medium == Medium.AIR.value)
        feed("aim", self._combat.torso_pitch())
        self._stage.advance(dt)

    def _fight(self, dt: float) -> None:
        self._combat.advance(dt)
        self._clock.advance_to(self._clock.now + dt)

    def _admit(self, fighter: Fighter, position: Point, heading: float, weapon: str | Weapon | None) -> None:
        """Put a fighter into every system, or into none if one refuses it."""
        character = fighter.character
        mesh = self._ground.mesh_for(character.radius, character.height)
        slot = self._bodies.add(fighter, position, heading, character.radius, character.height)
        with ExitStack() as undo:
            undo.callback(self._bodies.remove, slot)
            fighter._slot = slot
            fighter._performer = self._perform(fighter, character)
            undo.callback(self._stage.remove, fighter._performer)
            fighter._mover = self._motion.add(
                slot, mesh, max_speed=character.run_speed, **_abilities(character)
            )
            undo.callback(self._motion.remove, fighter._mover)
            fighter._combatant = self._combat.add(slot, character, fighter._performer, weapon)
            undo.pop_all()
        fighter._mover.on_link = lambda kind: fighter._performer.request(kind)
        fighter._mind = self._minds.add(slot, fighter._mover, fighter._combatant, mesh)
        fighter._home = self._bodies.point(slot), heading
        self._spawned += 1

    def _dismiss(self, fighter: Fighter) -> None:
        for observer in self._observers:
            observer.removed(fighter)
        del self._fighters[fighter]
        self._minds.remove(fighter._mind)
        self._combat.remove(fighter._combatant)
        self._motion.remove(fighter._mover)
        self._stage.remove(fighter._performer)
        fighter._removed = True
        fighter._bodies, fighter._slot = self._bodies.remove(fighter._slot), 0
        if fighter._node:
            fighter._node.detach_node()

    def _from_combat(self, event: Event) -> None:
        self._events.append(event)
        if event.kind == "hit":
            event.victim._mind.provoke(event.fighter._mind.agent)
        elif event.kind == "death":
            self._minds.retire(event.fighter._mind)
            if self._rules.respawn is not None:
                self._clock.at(event.time + self._rules.respawn, lambda: self._respawn(event.fighter))

    def _respawn(self, fighter: Fighter) -> None:
        if not (fighter._removed or fighter.alive):
            position, self._bodies.heading[fighter._slot] = fighter._home
            self._revive(fighter._slot)
            fighter._mover.teleport(position)
            self._events.append(Respawn(self._clock.now, fighter))

    def _revive(self, slot: int) -> None:
        mind = self._minds[slot]
        if not mind.agent.alive:
            mind.agent.combatant.revive()
            self._minds.revive(mind)

    def _perform(self, fighter: Fighter, character: Character) -> Performer:
        built_in = "biped" if character.biped else "creature"
        graph = self._graphs.get(character) or load_graph(character.graph_file or built_in)
        performer = self._stage.add(character.rig, graph, slot=fighter._slot, owner=fighter)
        self._graphs[character] = graph
        return performer

    def _recast(self, fighter: Fighter, character: Character) -> None:
        mesh = fighter._mind.agent.mesh = self._ground.mesh_for(character.radius, character.height)
        performer = self._perform(fighter, character)
        self._stage.remove(fighter._performer)
        fighter._character, fighter._performer = character, performer
        self._bodies.resize(fighter._slot, character.radius, character.height)
        self._motion.refit(fighter._mover, mesh, **_abilities(character))
        fighter._combatant.change_character(character, performer)
        self._restyled(fighter._slot)

    def _restyled(self, slot: int) -> None:
        fighter = self._bodies.owners[slot]
        if self._observers and fighter in self._fighters:
            for observer in self._observers:
                observer.restyled(fighter)

    def _pose(self, ago: float = 0.0, wanted: Bytes | None = None) -> None:
        self._stage.update_poses(ago, wanted)
        self._posed = self._bodies.position.copy(), self._bodies.heading.copy(), self._spawned

    def _placement_when_posed(self, id: int, slot: int) -> tuple[Point, float]:
        if id >= self._posed[2]:
            self._pose()
        positions, headings, _ = self._posed
        return positions[slot], headings[slot]


def _abilities(character: Character) -> dict[str, bool]:
    return {
        "swims": character.swims,
        "flies": character.flies,
        "sidesteps": character.biped or "strafe-left" in character.roles,
        "backs": character.biped or "walk-back" in character.roles,
    }
