"""One fighter's decisions: whom to fight, when to flee, and when to get on with its order."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from swordplay.ai.behaviours.fight import Fight
from swordplay.ai.behaviours.flee import RECONSIDER_AFTER, Flight
from swordplay.ai.behaviours.melee import Melee
from swordplay.ai.behaviours.ranged import Ranged
from swordplay.ai.behaviours.surround import Ring
from swordplay.ai.context import NOBODY, Activity, Agent
from swordplay.ai.orders import Attack, Follow, Go, Order, Patrol
from swordplay.ai.temperament import Temperament
from swordplay.core.errors import SwordplayError

if TYPE_CHECKING:
    from panda3d.core import PythonTask

    from swordplay.ai.system import AiSystem

REVIEW_INTERVAL = 1.0  # seconds between looks for a better target
SHUN_SECONDS = 10.0  # that it prefers anyone else to a target which it could not reach

NO_ENEMY = Activity("idle", "no enemy is in range")
NO_ORDER = Activity("idle", "it has no AI and no order")
DOWN = Activity("helpless", "it is down or paralysed")


class Brain(Protocol):
    """A game's own decisions for a fighter."""

    def react(self, fighter: Any, /) -> object:
        """Give orders. Called about four times a second, from the fighter's own task."""


Control: TypeAlias = bool | Temperament | Brain


def checked_control(control: Control) -> Control:
    if isinstance(control, bool | Temperament) or callable(getattr(control, "react", None)):
        return control
    raise SwordplayError(
        f"ai must be True, False, a Temperament or an object with a react(fighter) method, not {control!r}"
    )


class Mind:
    """Every fighter has one. It has a task only while it has AI, a brain or an order to carry out."""

    def __init__(self, minds: AiSystem, agent: Agent) -> None:
        self.agent = agent
        self.ring = Ring(agent)
        self.control: Control = False
        self.initiative = False  # whether it picks its own fights
        self.brain: Callable[[], object] | None = None  # the game's own decisions
        self.order: Order | None = None
        self.task: PythonTask | None = None
        self.concerned: dict[Mind, None] = {}  # those who fight, flee or follow this one
        self._minds = minds
        self._fight: Fight | None = None
        self._flight: Flight | None = None
        self._grudge: Agent | None = None  # whom it fights for having hit it
        self._next_review = 0.0
        self._shunned: dict[int, float] = {}  # slot to the time until which

    @property
    def target(self) -> Agent | None:
        return self._fight.target if self._fight else None

    def react(self) -> None:
        if self.brain:
            self.brain()
        agent, now = self.agent, self.agent.battlefield.clock.now
        if self.task is None:  # the brain removed or killed its own fighter
            return
        if agent.combatant.down or agent.combatant.paralysed:
            agent.activity = DOWN
            if self._fight:
                self._fight.pause()
            return
        agent.mover.reconsider()
        if self._flight and self._keep_fleeing(self._flight, now):
            return
        if now >= self._next_review and not agent.combatant.attacking:
            self._review(now)
        if self._fight:
            self._carry_on_fighting(self._fight, now)
        else:
            self._carry_on_with_order()

    def obey(self, order: Order | None) -> None:
        """Drop whatever it is doing for `order`. One about somebody who is dead is over at once."""
        self.disengage()
        if isinstance(self.order, Follow | Patrol):
            self.agent.mover.stop()
        subject = _subject(order)
        self._replace_order(None if subject and not subject.alive else order)
        self._minds.schedule(self)

    def think_again(self) -> None:
        """Choose its target afresh at the next reaction, since friends and enemies have changed."""
        self._grudge, self._next_review = None, 0.0

    def provoke(self, attacker: Agent) -> None:
        if self.initiative and not self._fight and attacker.alive:
            self._grudge, self._next_review = attacker, 0.0

    def forget(self, gone: Agent) -> None:
        """Stop fighting, fleeing or following someone who has died or been removed (AI-12)."""
        if _subject(self.order) is gone:
            if self.target is gone:  # or the blow would fall on whoever stands by
                self.agent.combatant.cancel_attack()
            self.obey(None)
        elif self.target is gone or (self._flight and self._flight.threat is gone):
            self.disengage()

    def disengage(self) -> None:
        other = self._flight.threat if self._flight else self.target
        if busy := self._fight or self._flight:
            busy.end()
        self._fight = self._flight = self._grudge = None
        self._next_review = 0.0
        self.agent.activity = NO_ENEMY if self.initiative else NO_ORDER
        self._let_go_of(other)

    def _replace_order(self, order: Order | None) -> None:
        former, self.order = _subject(self.order), order
        self._let_go_of(former)
        if subject := _subject(order):
            self._minds[subject.slot].concerned[self] = None

    def _let_go_of(self, other: Agent | None) -> None:
        if other and other is not _subject(self.order):
            self._minds[other.slot].concerned.pop(self, None)

    def _carry_on_with_order(self) -> None:
        if self.order is None or isinstance(self.order, Attack):
            self.agent.activity = NO_ENEMY if self.initiative else NO_ORDER
        elif not self.order.carry_on(self.agent):
            self.obey(None)

    def _review(self, now: float) -> None:
        target = self._choose_target(now)
        if target is not self.target or (self._fight and self._fight.ranged != self.agent.combatant.ranged):
            grudge = self._grudge
            self.disengage()
            if target:
                self._grudge = target if target is grudge else None
                self._engage(target)
        self._next_review = now + REVIEW_INTERVAL if target else now

    def _choose_target(self, now: float) -> Agent | None:
        agent, field = self.agent, self.agent.battlefield
        if isinstance(self.order, Attack):
            return self.order.target
        if not self.initiative or isinstance(self.order, Go):
            return None
        sight = agent.temperament.guard_range if self.order else agent.temperament.sight_range
        present = self._fight.target.slot if self._fight else NOBODY
        if self._shunned:
            self._shunned = {slot: until for slot, until in self._shunned.items() if until > now}
        best = field.senses.best_enemy(field.bodies.grid, agent.slot, sight, present, self._shunned)
        if best != NOBODY:
            return self._minds[best].agent
        grudge = self._grudge
        if grudge and grudge.alive and not field.bodies.invisible[grudge.slot]:
            return grudge
        if self._shunned:  # nobody else is left, so it tries again
            best = field.senses.best_enemy(field.bodies.grid, agent.slot, sight, present, ())
        return None if best == NOBODY else self._minds[best].agent

    def _engage(self, target: Agent) -> None:
        other = self._minds[target.slot]
        other.concerned[self] = None
        if isinstance(self.order, Patrol):
            self.order.under_way = False
        ranged = self.agent.combatant.ranged
        self._fight = Ranged(self.agent, target) if ranged else Melee(self.agent, target, other.ring)

    def _carry_on_fighting(self, fight: Fight, now: float) -> None:
        if self._minds.loses_nerve(self.agent, fight.target):
            self._flee(fight.target, "its morale broke", now)
        elif not fight.react(now):
            self._shunned[fight.target.slot] = now + SHUN_SECONDS
            self._flee(fight.target, "it cannot reach the target", now)
        elif not self.agent.combatant.attacking:
            self._arm()

    def _arm(self) -> None:
        combatant = self.agent.combatant
        if combatant.ranged and combatant.ammunition == 0:
            combatant.equip("fists")
            self._next_review = 0.0
        elif combatant.sheathed:
            combatant.draw()

    def _flee(self, threat: Agent, why: str, now: float) -> None:
        self.disengage()
        self.agent.combatant.cancel_attack()
        self._minds[threat.slot].concerned[self] = None
        self._flight = Flight(self.agent, threat, why, now)
        self._flight.react(now)

    def _keep_fleeing(self, flight: Flight, now: float) -> bool:
        if now >= flight.reconsider_at:
            if not self._minds.loses_nerve(self.agent, flight.threat):
                self.disengage()
                return False
            flight.reconsider_at = now + RECONSIDER_AFTER
        flight.react(now)
        return True


def _subject(order: Order | None) -> Agent | None:
    if isinstance(order, Attack):
        return order.target
    return order.leader if isinstance(order, Follow) else None
