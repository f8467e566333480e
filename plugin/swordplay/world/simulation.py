"""The systems of one world, how a fighter joins them, and the order that they run in."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from operator import attrgetter
from random import Random
from time import perf_counter
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from swordplay.ai.context import AiContext
from swordplay.ai.system import AiSystem
from swordplay.anim.graph.file import load_graph
from swordplay.anim.graph.graph import Graph
from swordplay.anim.ik.goals import Surroundings
from swordplay.anim.pose.skinning_kernel import PaletteWriter
from swordplay.anim.rig import Rig
from swordplay.anim.runtime.instance import GraphInstance
from swordplay.anim.runtime.system import AnimationSystem
from swordplay.character.character import Character
from swordplay.combat.system import CombatSystem
from swordplay.combat.tuning.table import WeaponTable
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.arrays import Bytes, Doubles2
from swordplay.core.bodies import Bodies, Medium
from swordplay.core.checks import Point
from swordplay.core.clock_kernel import Clock
from swordplay.core.events import Event
from swordplay.core.state import State
from swordplay.motion.system import MotionSystem
from swordplay.nav.navmesh import NavMesh
from swordplay.world.components import Components
from swordplay.world.events import Respawn
from swordplay.world.level import Level
from swordplay.world.rules import Rules


class Handle(Protocol):
    """What the simulation needs of a `Fighter`. Events name fighters by these."""

    id: int
    components: Components


class Observer(Protocol):
    """Whatever draws the world."""

    def spawned(self, fighter: Any) -> None: ...
    def node_made(self, fighter: Any) -> None: ...
    def removed(self, fighter: Any) -> None: ...
    def restyled(self, fighter: Any) -> None: ...
    def restored(self) -> None: ...
    def destroyed(self) -> None: ...


class Simulation(State):
    """The whole state of a fight. `World` checks and records a game's inputs before they come here."""

    TRANSIENT = frozenset({"timings", "observers", "graphs", "_posed"})

    def __init__(self, level: Level, weapons: WeaponTable, seed: int, rules: Rules) -> None:
        self.seed = seed
        self.rules = rules
        self.level = level
        self.events: list[Event] = []  # since the last step ended
        self.fighters: dict[Any, Components] = {}  # by handle, in the order that they were spawned
        self.spawned = self.ticks = 0

        self.rng, self.bodies, self.clock = Random(seed), Bodies(), Clock()
        self.animation = AnimationSystem(self.events.append)
        self.motion = MotionSystem(self.bodies, self.clock, self._from_motion, rules.motion)
        self.combat = CombatSystem(self.bodies, self.clock, self.rng, self._from_combat, weapons, None)
        self.combat.on_look_changed = self._restyled
        shared = AiContext(self.motion, self.rng, self.events.append, rules.strikers)
        shared.eye_height = weapons.settings.eye_height
        self.ai = AiSystem(shared, rules.ai, rules.allies)
        self.combat.emit_marker = self.events.append
        self.combat.on_push = self._push
        self.combat.are_allied = shared.teams.are_allied

        self.timings: dict[str, float] | None = None
        self.observers: list[Observer] = []
        self.graphs: WeakKeyDictionary[Character, Graph] = WeakKeyDictionary()
        self._posed = self.bodies.position.copy(), self.bodies.heading.copy(), 0

    def begin(self, on_new_mesh: Callable[[NavMesh], object]) -> None:
        self.level.begin(on_new_mesh, drop=self.rules.drop, jump=self.rules.jump)
        self.combat.sight = self.level.sight

    def start_at(self, time: float, ticks: int) -> None:
        """Before the first spawn, for a fight that is rebuilt from a saved game."""
        self.clock.now = self.animation.time = time
        self.ticks = ticks
        self.rng.seed(f"{self.seed} {ticks}")

    def take_over(self, old: "Simulation") -> None:
        """Take on all that the running game had attached to the simulation that this one replaces."""
        self.timings, self.observers, self.graphs = old.timings, old.observers, old.graphs
        self.ai.context.consult = old.ai.context.consult
        self.ai.context.morale_test = old.ai.context.morale_test
        self.combat.hooks, self.animation.threads = old.combat.hooks, old.animation.threads
        self.level.on_new_mesh = old.level.on_new_mesh

    def restored(self) -> None:
        """Rebuild what is transient, after a restore or a load."""
        self.level.restored()
        self.bodies.restored()
        self.clock.restored()
        self.motion.restored()
        self.combat.sight = self.level.sight
        self.animation.restored()
        self.combat.restored()
        self.ai.restored()
        self._posed = self.bodies.position.copy(), self.bodies.heading.copy(), 0

    def tick(self, dt: float) -> None:
        for name, stage in _STAGES.items():
            if self.timings is None:
                stage(self, dt)
            else:
                start = perf_counter()
                stage(self, dt)
                self.timings[name] = self.timings.get(name, 0.0) + perf_counter() - start
        self.ticks += 1

    def update_level(self, dt: float) -> None:
        self.level.update(self.ticks)

    def think(self, dt: float) -> None:
        self.apply_graph_locks()
        self.ai.run(self.motion.held_heading, self.combat.settings.eye_height)

    def move(self, dt: float) -> None:
        self.animation.collect_travel(self.motion.root_motion)
        self.combat.replace_travel(self.motion.root_motion, dt)
        self.motion.advance(dt)

    def animate(self, dt: float) -> None:
        feed, velocity, medium = self.animation.feed, self.motion.local_velocity, self.bodies.medium
        feed("right", velocity[:, 0])
        feed("forward", velocity[:, 1])
        feed("turn", self.motion.turn_rate)
        feed("swimming", medium == Medium.WATER.value)
        feed("flying", medium == Medium.AIR.value)
        feed("aim", self.combat.torso_pitch())
        self.animation.advance(dt)
        self.apply_graph_locks()

    def apply_graph_locks(self) -> None:
        for fighter, locks in self.animation.changed_locks():
            fighter.components.combatant.set_locks("graph", locks)

    def fight(self, dt: float) -> None:
        self.combat.advance(dt)
        self.clock.advance_to(self.clock.now + dt)

    def take_events(self) -> list[Event]:
        events = sorted(self.events, key=attrgetter("time"))
        self.events.clear()
        return events

    def add(
        self,
        fighter: Handle,
        character: Character,
        position: Point,
        heading: float,
        weapon: str | Weapon | None,
    ) -> None:
        """Put a fighter into every system, or into none if one refuses it."""
        self.combat.weapons.find("fists" if weapon is None else weapon)
        mesh = self.level.mesh_for(character.radius, character.height)
        self.motion.require_ground(mesh, position, flies=character.flies)
        slot = self.bodies.add(fighter, position, heading, character.radius, character.height)
        with ExitStack() as undo:
            undo.callback(self.bodies.remove, slot)
            animation = self._add_animation(slot, character)
            undo.callback(self.animation.remove, animation)
            mover = self.motion.add(slot, mesh, max_speed=character.run_speed, **_ways_of_moving(character))
            undo.callback(self.motion.remove, mover)
            combatant = self.combat.add(slot, character, animation, weapon)
            undo.pop_all()
        mover.on_request = animation.request
        agent = self.ai.add(slot, mover, combatant)
        home = self.bodies.point(slot), heading
        fighter.components = Components(
            fighter.id, self.bodies, slot, animation, mover, combatant, agent, home
        )
        self.spawned += 1

    def announce(self, fighter: Handle) -> None:
        """List a new fighter and show it, once it has its team."""
        self.fighters[fighter] = fighter.components
        for observer in self.observers:
            observer.spawned(fighter)

    def remove(self, fighter: Handle) -> None:
        for observer in self.observers:
            observer.removed(fighter)
        components = self.fighters.pop(fighter)
        self.ai.remove(components.agent)
        self.combat.remove(components.combatant)
        self.motion.remove(components.mover)
        self.animation.remove(components.animation)
        components.removed = True
        components.bodies, components.slot = self.bodies.remove(components.slot), 0

    def revive(self, components: Components) -> None:
        if not components.agent.alive:
            components.combatant.revive()
            self.ai.revive(components.agent)

    def team_of(self, components: Components) -> str | None:
        return self.ai.context.teams.name(components.bodies.team.item(components.slot))

    def set_team(self, components: Components, team: str | None) -> None:
        self.ai.set_team(components.agent, team)
        self._restyled(components.slot)

    def change_character(self, components: Components, character: Character) -> None:
        mesh = self.level.mesh_for(character.radius, character.height)
        animation = self._add_animation(components.slot, character)
        components.combatant.set_locks("graph", ())
        self.animation.remove(components.animation)
        components.animation, components.mover.on_request = animation, animation.request
        self.bodies.resize(components.slot, character.radius, character.height)
        self.motion.refit(components.mover, mesh, **_ways_of_moving(character))
        components.combatant.change_character(character, animation)
        self.ai.refit(components.agent)
        self._restyled(components.slot)

    def resize(self, components: Components, radius: float, height: float) -> None:
        """Give a body a size of its own. It stays on the navmesh of its character."""
        self.bodies.resize(components.slot, radius, height)
        self.motion.refit(components.mover, components.mover.terrain.mesh)

    def graph_of(self, character: Character) -> Graph:
        built_in = "biped" if character.biped else "creature"
        return self.graphs.get(character) or load_graph(character.graph_file or built_in)

    def pose(
        self,
        ago: float = 0.0,
        wanted: Bytes | None = None,
        places: Doubles2 | None = None,
        palettes: Mapping[Rig, PaletteWriter] | None = None,
    ) -> None:
        """`places` is where a window draws each body, between two ticks, and `palettes` what skins it."""
        floors = self.level.sight.floors if self.level.sight else None
        surroundings = Surroundings.of(self.bodies, self.ai.target, floors, places)
        self.animation.update_poses(ago, wanted, surroundings, drawn=places is not None, palettes=palettes)
        self._posed = surroundings.position, surroundings.heading, self.spawned

    def placement_when_posed(self, components: Components) -> tuple[Point, float]:
        if components.id >= self._posed[2]:
            self.pose()
        positions, headings, _ = self._posed
        return positions[components.slot], headings[components.slot]

    def _add_animation(self, slot: int, character: Character) -> GraphInstance:
        graph = self.graph_of(character)
        animation = self.animation.add(character.rig, graph, slot=slot, owner=self.bodies.owners[slot])
        self.graphs[character] = graph
        return animation

    def _from_combat(self, event: Event) -> None:
        self.events.append(event)
        self.ai.hear_of(event)
        if event.kind == "death":
            self.await_respawn(event.fighter.components, event.time)

    def await_respawn(self, components: Components, died: float) -> None:
        components.died = died
        if self.rules.respawn is not None:
            self.clock.at(died + self.rules.respawn, self._respawn, components)

    def _from_motion(self, event: Event) -> None:
        self.events.append(event)
        if event.kind == "fell-out":  # by an alarm, so that the death comes after it
            self.clock.at(event.time, event.fighter.components.combatant.fall_out)
        elif event.kind == "landed" and self.rules.fall_damage and event.height > self.rules.safe_fall:
            damage = self.rules.fall_damage * (event.height - self.rules.safe_fall)
            self.clock.at(event.time, event.fighter.components.combatant.take_fall_damage, damage)

    def _push(self, slot: int, velocity: Point) -> None:
        self.motion.movers[slot].push(velocity)

    def _respawn(self, components: Components) -> None:
        if not (components.removed or self.bodies.alive[components.slot]):
            position, self.bodies.heading[components.slot] = components.home
            self.revive(components)
            components.mover.teleport(position)
            self.events.append(Respawn(self.clock.now, self.bodies.owners[components.slot]))

    def _restyled(self, slot: int) -> None:
        fighter = self.bodies.owners[slot]
        if self.observers and fighter in self.fighters:
            for observer in self.observers:
                observer.restyled(fighter)


_STAGES = {
    "navmesh": Simulation.update_level,
    "ai": Simulation.think,
    "motion": Simulation.move,
    "animation": Simulation.animate,
    "combat": Simulation.fight,
}


def _ways_of_moving(character: Character) -> dict[str, bool]:
    return {
        "swims": character.swims,
        "flies": character.flies,
        "sidesteps": character.biped or "strafe-left" in character.roles,
        "backs": character.biped or "walk-back" in character.roles,
    }
