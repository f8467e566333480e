"""One fighter as its decisions see it: who controls it, its order, and what it knows of its enemies."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cython

from swordplay.ai.behaviour import Activity, Behaviour
from swordplay.ai.context import NOBODY, AiContext
from swordplay.ai.game_code import GameCode
from swordplay.ai.orders import Follow, GoTo, Order, Patrol, subject_of
from swordplay.ai.temperament import Temperament
from swordplay.combat.combatant import Combatant
from swordplay.core.checks import Point
from swordplay.core.state import GameObject, State
from swordplay.motion.mover import Mover
from swordplay.nav.navmesh import NavMesh

if not cython.compiled:
    from math import inf as INFINITY  # noqa: N812

    from swordplay.ai.senses_kernel import Senses
    from swordplay.combat.summary_kernel import Summary
    from swordplay.core.clock_kernel import Alarm
    from swordplay.core.state_kernel import KernelState
    from swordplay.nav.query.sight_kernel import Rays

LINE_CHECK_INTERVAL = cython.declare(cython.double, 0.5)  # seconds


class Fight(KernelState):
    """One fighter's fight with one target. A new target or a new kind of weapon is a new fight."""

    def __init__(self, target: Agent, ranged: cython.bint) -> None:
        self.target = target
        self.ranged = ranged
        self.seen_at: Point | None = None  # where limited senses last saw the target,
        self.seen_when = 0.0  # and when
        self.line_is_clear = False  # as of the last check of AI-05
        self.next_line_check = 0.0
        self.in_position_since = INFINITY  # or infinite while it is not
        self.in_ring = False  # melee: among those who surround the target
        self.turn_ends = INFINITY  # or infinite until its turn has begun
        self.blocking = False
        self.answer: Alarm | None = None  # a parry or a dodge that waits for its moment
        self.answered_until = 0.0  # the strike of the last attack that it has thought about
        self.winded = False  # it ran out of what its attacks cost, and has not yet recovered
        self.chained = False  # it has decided whether to follow up its attack
        self.strength = 0.0  # ranged: of the next shot, which the aim allows for
        self.side = 0.0  # ranged: the way that it steps to clear its line of fire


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


class Ring(KernelState):
    """The slots of the melee attackers close to one target, in a queue whose first few may strike."""

    def __init__(self) -> None:
        self.queue: list[int] = []
        self.places: dict[int, float] = {}  # the heading from the target to each
        self.next_arrangement = 0.0


class Agent(KernelState):
    """Every fighter has one. It has a task only while it has AI, a brain or an order to carry out."""

    TRANSIENT = frozenset({"alive", "target", "mesh", "rays", "games_order"})

    def __init__(
        self,
        context: AiContext,
        mover: Mover,
        combatant: Combatant,
        temperament: Temperament,
        behaviours: tuple[Behaviour, ...],
    ) -> None:
        self.context = context
        self.slot = combatant.slot
        self.fighter: Any = combatant.owner  # its handle, which events and the game's code get
        self.mover = mover
        self.combatant = combatant
        self.summary: Summary = combatant.summary
        self.temperament = temperament
        self.behaviours = behaviours  # highest priority first

        self.control: GameObject | None = None  # the game's brain or behaviours, as it gave them
        self.own_temperament = False  # whether the game gave one, or only `True`
        self.initiative = False  # whether it picks its own fights
        self.limited = False  # whether its senses can miss an enemy within range, or hear one
        self.brain: GameCode | None = None
        self.own_behaviour: Behaviour | None = None  # the one of the game's that has control
        self.behaviour: Behaviour | None = (
            None  # the built-in one that has control, or carries out that one's order
        )
        self.activity: Activity | None = None  # as that behaviour last said
        self.order: Order | None = None
        self.standing_order: Order | None = None  # put aside while one of the game's behaviours has control
        self.in_own_behaviour = False  # whether orders now come from one of the game's behaviours

        self.fight: Fight | None = None
        self.retreat: Retreat | None = None
        self.search: Search | None = None
        self.ring: Ring | None = None  # of its attackers
        self.post: tuple[Point, float] | None = None  # the place and heading that it left to fight or search
        self.grudge: Agent | None = None  # whom it fights for having hurt it
        self.hurt_when = -1e9
        self.noticed: tuple[Agent, ...] = ()  # those of whom it has sent `noticed`
        self.shunned: tuple[tuple[int, float], ...] = ()  # each slot that it could not reach, and until when
        self.next_review = 0.0
        self.cooldown = 0.0  # seconds until it may attack again (AI-04)
        self.changes = (
            0  # counts orders and disengagements, so that a reaction can tell that a callback made one
        )
        self.removed = False

        self.task: int | None = None  # its number
        self.due = 0.0  # when the next reaction should come,
        self.wakes = 0.0  # and when its task wakes for that
        self.concerned: dict[int, None] = {}  # the slots of those who may be busy with it

    @property
    def alive(self) -> bool:
        return not self.removed and bool(self.context.bodies.alive.item(self.slot))

    @property
    def target(self) -> Agent | None:
        return None if self.fight is None else self.fight.target

    @property
    def mesh(self) -> NavMesh | None:
        return self.mover.terrain.mesh

    @property
    def rays(self) -> Rays | None:
        return None if (mesh := self.mesh) is None else mesh.sight.rays

    def has_line_to(self, other: Agent) -> cython.bint:
        """Whether the level leaves a line from its eyes to the other's."""
        senses: Senses = self.context.senses
        return senses.line_is_clear(self.rays, self.slot, other.slot)

    def has_line_in(self, fight: Fight, now: cython.double) -> cython.bint:
        """`has_line_to` its target, as of a check that is repeated now and then (AI-05)."""
        if now >= fight.next_line_check:
            fight.next_line_check = now + LINE_CHECK_INTERVAL
            fight.line_is_clear = self.has_line_to(fight.target)
        return fight.line_is_clear

    def cool_down(self, fight: Fight, now: cython.double, in_position: cython.bint) -> None:
        """Run the cooldown for the time since the last reaction that was spent ready and in position."""
        is_ready: cython.bint = self.summary.at_rest and not self.summary.hindered
        if in_position and is_ready and fight.in_position_since < INFINITY:
            self.cooldown -= now - max(fight.in_position_since, self.summary.ready_since)
        fight.in_position_since = now if in_position else INFINITY

    def is_clear(self, start: Point, end: Point) -> bool:
        if (mesh := self.mesh) is None:
            return min(start[2], end[2]) >= 0  # flat ground is all that there is
        return bool(mesh.sight.rays.is_clear(*start, *end))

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
        if self.fight is not None or self.retreat or self.search:
            self.switch_to(None)
        if self.fight is not None:
            self.context.attackers[self.fight.target.slot] -= 1
            self.context.target[self.slot] = NOBODY
        self.fight = self.retreat = self.search = self.grudge = None
        self.context.earshot[self.slot] = self.temperament.hearing if self.initiative else 0.0
        self.next_review = 0.0
