"""All the agents of one world: their orders, their teams and who controls them."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from swordplay.ai import decide
from swordplay.ai.agent_kernel import Agent
from swordplay.ai.behaviour import Behaviour, Behaviours, Control
from swordplay.ai.behaviours.game import GameBehaviour
from swordplay.ai.context import AiContext
from swordplay.ai.game_code import GameCode
from swordplay.ai.orders import Attack, Order, subject_of
from swordplay.ai.perception_kernel import FIGHTING_NOISE, make_noise, provoke
from swordplay.ai.scheduler_kernel import Scheduler
from swordplay.ai.temperament import Temperament
from swordplay.combat.combatant import Combatant
from swordplay.core.arrays import Doubles, Ints
from swordplay.core.events import Event
from swordplay.core.state import GameObject, State
from swordplay.motion.mover import Mover

_NOISY = frozenset({"swish", "shot", "hit", "block", "parry", "ability"})


class AiSystem(State):
    def __init__(self, context: AiContext, temperament: Temperament, allies: Iterable[Sequence[str]]) -> None:
        self.context = context
        self.scheduler = Scheduler(context.rng)
        self.agents: dict[int, Agent] = {}  # by slot
        self._temperament = temperament  # of those that have none of their own
        for teams in allies:
            for team, other in combinations(teams, 2):
                self.set_hostile(team, other, False)

    @property
    def target(self) -> Ints:
        """(slots,) whom each is fighting, or -1."""
        return self.context.target

    def restored(self) -> None:
        self.context.restored()
        self.scheduler.restored(self.agents.values())

    def add(self, slot: int, mover: Mover, combatant: Combatant) -> Agent:
        self.context.make_room()
        self.agents[slot] = Agent(self.context, mover, combatant, self._temperament, decide.DEFAULT)
        self.refit(self.agents[slot])
        return self.agents[slot]

    def refit(self, agent: Agent) -> None:
        character = agent.combatant.character
        self.context.running_speed[agent.slot] = (character.walk_speed + character.run_speed) / 2

    def remove(self, agent: Agent) -> None:
        agent.removed = True
        self._retire(agent)
        del self.agents[agent.slot]

    def run(self, held_heading: Doubles, eye_height: float) -> None:
        """Run the reactions that are due, and turn every archer towards its mark."""
        self.context.senses.eye_height = self.context.eye_height = eye_height
        self.scheduler.run(self.context.clock.now)
        self.context.aim.update(held_heading)

    def hear_of(self, event: Event) -> None:
        """Take in something that happened in combat."""
        kind, context = event.kind, self.context
        if kind == "death":
            if not (agent := event.fighter.components.agent).alive and not agent.removed:
                self._retire(agent)
        elif kind == "hit" or (kind == "block" and event.victim.components.agent.limited):
            provoke(event.victim.components.agent, event.fighter.components.agent)
        elif kind == "damage" and event.source is not None:
            provoke(event.victim.components.agent, event.source.components.agent)
        if context.anyone_hears and kind in _NOISY and (agent := event.fighter.components.agent).alive:
            make_noise(context, context.senses.place_of(agent.slot), FIGHTING_NOISE, agent.slot)

    def set_team(self, agent: Agent, team: str | None) -> None:
        number = self.context.teams.number(team)
        self.context.make_room()
        self.context.bodies.team[agent.slot] = number
        self.context.bodies.moved()
        for affected in [agent, *self._concerned_with(agent)]:
            _think_again(affected)

    def set_hostile(self, team: str, other: str, hostile: bool) -> None:
        self.context.teams.set_hostile(team, other, hostile)
        self.context.make_room()
        for agent in self.agents.values():
            _think_again(agent)

    def obey(self, agent: Agent, order: Order | None) -> None:
        """Drop whatever it is doing for `order`. One about somebody who is dead is over at once."""
        if agent.own_behaviour and not agent.in_own_behaviour:
            agent.own_behaviour.stop(agent.fighter)
            if agent.removed and order is not None:
                return
        agent.switch_to(None)
        if agent.own_behaviour is None:
            agent.disengage()
            agent.post = None
        if (slot := subject_of(order)) is not None:
            subject = self.agents.get(slot)
            if subject is None or not subject.alive:
                order = None
            else:
                subject.concerned[agent.slot] = None
        agent.take_order(order)
        agent.next_review = 0.0
        self.schedule(agent)

    def revive(self, agent: Agent) -> None:
        agent.cooldown = 0.0
        self.obey(agent, None)

    def schedule(self, agent: Agent) -> None:
        """Start or stop its task, so that it has one exactly while it has something to decide."""
        busy = agent.alive and bool(agent.initiative or agent.brain or agent.order)
        if not busy:
            self.scheduler.stop(agent)
        elif agent.task is None:
            self.scheduler.start(agent, self.context.clock.now)
        if not (busy and (agent.initiative or isinstance(agent.order, Attack))):
            agent.combatant.targets = None

    def control_of(self, agent: Agent) -> Control:
        if agent.control is not None and agent.control.value is not None:
            given: Control = agent.control.value
            return given
        return agent.temperament if agent.own_temperament else agent.initiative

    def hand_over(self, agent: Agent, control: Control) -> None:
        """Put `control` in charge. After a load, the game's own objects get their saved state (SAVE-06)."""
        plan = Behaviours(control) if isinstance(control, Behaviour) else control
        listed = plan.in_order() if isinstance(plan, Behaviours) else []
        is_brain = not isinstance(plan, bool | Temperament | Behaviours)
        given = [control] if is_brain else [each for each in listed if not isinstance(each, str)]
        waiting = [code for code in game_code_of(agent) if code.instance is None]
        if agent.own_behaviour and (len(waiting) != len(given) or not waiting):
            agent.own_behaviour.stop(agent.fighter)
        agent.control = None if isinstance(control, bool | Temperament) else GameObject(control)
        if not waiting or len(waiting) != len(given) or is_brain != (agent.brain is not None):
            self._install(agent, plan, listed, GameCode(control) if is_brain else None)
            saved = {code.class_name: code.saved for code in waiting}
            waiting = game_code_of(agent)
            for code in waiting:
                code.saved = saved.get(code.class_name)
        for code, instance in zip(waiting, given, strict=False):
            code.supply(instance)

    def _install(
        self, agent: Agent, plan: Control, listed: list[Behaviour | str], brain: GameCode | None
    ) -> None:
        if agent.removed:  # by the behaviour that was just stopped
            return
        own = plan.temperament if isinstance(plan, Behaviours) else plan
        agent.own_temperament = isinstance(own, Temperament)
        agent.temperament = temperament = own if isinstance(own, Temperament) else self._temperament
        agent.brain, agent.initiative = brain, brain is None and plan is not False
        agent.limited = agent.initiative and temperament.has_senses
        self.context.anyone_hears |= agent.initiative and temperament.hearing > 0
        made = [decide.BY_NAME[each] if isinstance(each, str) else GameBehaviour(each) for each in listed]
        agent.behaviours = tuple(made) if isinstance(plan, Behaviours) else decide.DEFAULT
        self.obey(agent, None)

    def _retire(self, agent: Agent) -> None:
        """End the task of a fighter who is dead or gone, and every fight with it (AI-12)."""
        concerned = self._concerned_with(agent)
        agent.concerned.clear()
        for other in concerned:
            self._forget(other, agent)
        if agent.own_behaviour:
            agent.own_behaviour.stop(agent.fighter)
        agent.noticed = ()
        self.obey(agent, None)

    def _concerned_with(self, agent: Agent) -> list[Agent]:
        others = (self.agents.get(slot) for slot in agent.concerned)
        return [other for other in others if other is not None and other.is_busy_with(agent)]

    def _forget(self, agent: Agent, gone: Agent) -> None:
        if subject_of(agent.standing_order) == gone.slot:
            agent.standing_order = None
        ordered = subject_of(agent.order) == gone.slot
        if ordered and agent.target is gone:  # or the blow would fall on whoever stands by
            agent.combatant.cancel_attack()
        agent.noticed = tuple(other for other in agent.noticed if other is not gone)
        if ordered or agent.is_busy_with(gone):
            agent.disengage()
        if ordered:
            agent.take_order(None)
            self.schedule(agent)


def game_code_of(agent: Agent) -> list[GameCode]:
    if agent.control is None:
        return []
    return [agent.brain] if agent.brain else [each for each in agent.behaviours if isinstance(each, GameCode)]


def _think_again(agent: Agent) -> None:
    """Choose its target afresh at the next reaction, since friends and enemies have changed."""
    agent.grudge, agent.next_review = None, 0.0
