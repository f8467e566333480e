"""One fighter as its decisions see it: who controls it, its order, and what it knows of its enemies."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from swordplay.ai.behaviour import Activity, Behaviour
from swordplay.ai.context import NOBODY, AiContext
from swordplay.ai.game_code import GameCode
from swordplay.ai.orders import Follow, GoTo, Order, Patrol, subject_of
from swordplay.ai.temperament import Temperament
from swordplay.combat.combatant import Combatant
from swordplay.core.checks import Point
from swordplay.core.clock_kernel import Alarm
from swordplay.core.state import GameObject, State
from swordplay.motion.mover import Mover
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.query.sight_kernel import Rays


@dataclass(eq=False, slots=True)
class Fight(State):
    """One fighter's fight with one target. A new target or a new kind of weapon is a new fight."""

    target: Agent
    ranged: bool
    seen_at: Point | None = None  # where limited senses last saw the target,
    seen_when: float = 0.0  # and when
    line_is_clear: bool = False  # as of the last check of AI-05
    next_line_check: float = 0.0
    in_position_since: float | None = None
    in_ring: bool = False  # melee: among those who surround the target
    turn_ends: float | None = None
    blocking: bool = False
    answer: Alarm | None = None  # a parry or a dodge that waits for its moment
    answered_until: float = 0.0  # the strike of the last attack that it has thought about
    winded: bool = False  # it ran out of what its attacks cost, and has not yet recovered
    chained: bool = False  # it has decided whether to follow up its attack
    strength: float = 0.0  # ranged: of the next shot, which the aim allows for
    side: float = 0.0  # ranged: the way that it steps to clear its line of fire


@dataclass(eq=False, slots=True)
class Retreat(State):
    threat: Agent
    why: str
    reconsider_at: float
    to_refuge: bool = False
    burst_ends: float = 0.0


@dataclass(eq=False, slots=True)
class Search(State):
    """A place to look at: where an enemy was last seen, or where a noise was."""

    place: Point
    why: str
    enemy: Agent | None = None
    ends: float | None = None  # for a noise, it is set on arrival
    under_way: bool = False


@dataclass(eq=False, slots=True)
class Ring(State):
    """The slots of the melee attackers close to one target, in a queue whose first few may strike."""

    queue: list[int] = field(default_factory=list)
    places: dict[int, float] = field(default_factory=dict)  # the heading from the target to each
    next_arrangement: float = 0.0


@dataclass(eq=False, slots=True, repr=False)
class Agent(State):
    """Every fighter has one. It has a task only while it has AI, a brain or an order to carry out."""

    context: AiContext
    slot: int
    fighter: Any  # its handle, which events and the game's code get
    mover: Mover
    combatant: Combatant
    temperament: Temperament
    behaviours: tuple[Behaviour, ...]  # highest priority first

    control: GameObject | None = None  # the game's brain or behaviours, as it gave them
    own_temperament: bool = False  # whether the game gave one, or only `True`
    initiative: bool = False  # whether it picks its own fights
    limited: bool = False  # whether its senses can miss an enemy within range, or hear one
    brain: GameCode | None = None
    own_behaviour: Behaviour | None = None  # the one of the game's that has control
    behaviour: Behaviour | None = None  # the built-in one that has control, or carries out that one's order
    activity: Activity | None = None  # as that behaviour last said
    order: Order | None = None
    standing_order: Order | None = None  # put aside while one of the game's behaviours has control
    in_own_behaviour: bool = False  # whether orders now come from one of the game's behaviours

    fight: Fight | None = None
    retreat: Retreat | None = None
    search: Search | None = None
    ring: Ring | None = None  # of its attackers
    post: tuple[Point, float] | None = None  # the place and heading that it left to fight or search
    grudge: Agent | None = None  # whom it fights for having hurt it
    hurt_when: float = -1e9
    noticed: tuple[Agent, ...] = ()  # those of whom it has sent `noticed`
    shunned: tuple[tuple[int, float], ...] = ()  # each slot that it could not reach, and until when
    next_review: float = 0.0
    cooldown: float = 0.0  # seconds until it may attack again (AI-04)
    changes: int = 0  # counts orders and disengagements, so that a reaction can tell that a callback made one
    removed: bool = False

    task: int | None = None  # its number
    due: float = 0.0  # when the next reaction should come,
    wakes: float = 0.0  # and when its task wakes for that
    concerned: dict[int, None] = field(default_factory=dict)  # the slots of those who may be busy with it

    @property
    def alive(self) -> bool:
        return not self.removed and bool(self.context.bodies.alive.item(self.slot))

    @property
    def target(self) -> Agent | None:
        return self.fight.target if self.fight else None

    @property
    def mesh(self) -> NavMesh | None:
        return self.mover.terrain.mesh

    @property
    def rays(self) -> Rays | None:
        return None if (mesh := self.mesh) is None else mesh.sight.rays

    def has_line_to(self, other: Agent) -> bool:
        """Whether the level leaves a line from its eyes to the other's."""
        return self.context.senses.line_is_clear(self.rays, self.slot, other.slot)

    def is_clear(self, start: Point, end: Point) -> bool:
        if (mesh := self.mesh) is None:
            return min(start[2], end[2]) >= 0  # flat ground is all that there is
        return mesh.sight.clear(start, end)

    def is_busy_with(self, other: Agent) -> bool:
        """Whether it fights, flees, seeks or has an order about the other."""
        return (
            self.target is other
            or (self.retreat is not None and self.retreat.threat is other)
            or (self.search is not None and self.search.enemy is other)
            or other.slot in (subject_of(self.order), subject_of(self.standing_order))
        )

    @property
    def games_order(self) -> Order | None:
        """Its order from the game, as against one from the behaviour that has control."""
        return self.standing_order if self.own_behaviour else self.order

    def take_order(self, order: Order | None) -> None:
        if isinstance(self.order, Follow | Patrol):
            self.mover.stop()
        self.order = order
        if isinstance(order, GoTo):
            self.mover.go_to(order.destination, tolerance=order.tolerance, pace=order.pace)

    def switch_to(self, behaviour: Behaviour | None) -> None:
        former, self.behaviour, self.activity = self.behaviour, behaviour, None
        if former is not None:
            former.stop(self.fighter)
        if behaviour is not None:
            behaviour.start(self.fighter)

    def parry(self, fight: Fight) -> None:
        fight.answer = None
        if self.combatant.can_parry and not self.combatant.attacking:
            fight.blocking = True
            self.combatant.block(True)

    def dodge(self, fight: Fight) -> None:
        fight.answer = None
        self.combatant.dodge("back")

    def engage(self, target: Agent) -> None:
        context = self.context
        self.fight = fight = Fight(target, self.combatant.ranged)
        self.combatant.targets = (target.combatant,)
        target.concerned[self.slot] = None
        context.attackers[target.slot] += 1
        context.target[self.slot], context.earshot[self.slot] = target.slot, 0.0
        if fight.ranged:
            fight.strength, fight.side = context.rng.random(), context.rng.choice((-1.0, 1.0))

    def disengage(self) -> None:
        """Stop fighting, fleeing or searching."""
        self.changes += 1
        if self.fight or self.retreat or self.search:
            self.switch_to(None)
        if fight := self.fight:
            self.context.attackers[fight.target.slot] -= 1
            self.context.target[self.slot] = NOBODY
        self.fight = self.retreat = self.search = self.grudge = None
        self.context.earshot[self.slot] = self.temperament.hearing if self.initiative else 0.0
        self.next_review = 0.0
