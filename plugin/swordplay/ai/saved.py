"""What a saved game keeps of a fighter's AI for later releases, whose exact state may differ."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from swordplay.ai import decide
from swordplay.ai.agent_kernel import Agent, Search
from swordplay.ai.behaviours.game import GameBehaviour
from swordplay.ai.game_code import GameCode
from swordplay.ai.orders import Attack, Follow, GoTo, Order, Patrol
from swordplay.ai.system import AiSystem
from swordplay.ai.temperament import Temperament
from swordplay.core.checks import Place, json_values
from swordplay.core.state import GameObject


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class SavedCode(_Record):
    class_name: str
    state: JsonValue = None


class SavedOrder(_Record):
    kind: Literal["go_to", "follow", "patrol", "attack"]
    points: list[Place] = []  # a patrol's, from the next one on
    subject: int | None = None  # a fighter's id
    distance: float = Field(default=0.0, ge=0, le=1e6)  # the tolerance or the gap
    pace: float = Field(default=1.0, ge=0.01, le=1)


class SavedSearch(_Record):
    place: Place
    why: str
    enemy: int | None = None
    ends: float | None = None


class SavedAi(_Record):
    initiative: bool = False
    temperament: Temperament | None = None  # where it has one of its own
    brain: SavedCode | None = None
    behaviours: list[SavedCode | str] | None = None  # where the game has changed them
    order: SavedOrder | None = None
    target: int | None = None
    search: SavedSearch | None = None
    post: tuple[Place, float] | None = None


def describe(agent: Agent) -> SavedAi:
    names = {behaviour: name for name, behaviour in decide.BY_NAME.items()}
    listed = [_code(each, agent) if isinstance(each, GameCode) else names[each] for each in agent.behaviours]
    search = None
    if looking := agent.search:
        enemy = looking.enemy.fighter.id if looking.enemy else None
        search = SavedSearch(place=looking.place, why=looking.why, enemy=enemy, ends=looking.ends)
    return SavedAi(
        initiative=agent.initiative,
        temperament=agent.temperament if agent.own_temperament else None,
        brain=_code(agent.brain, agent) if agent.brain else None,
        behaviours=None if agent.behaviours == decide.DEFAULT else listed,
        order=_describe_order(agent, agent.games_order),
        target=agent.target.fighter.id if agent.target else None,
        search=search,
        post=agent.post,
    )


def apply(saved: SavedAi, agent: Agent, system: AiSystem, agents: Mapping[int, Agent]) -> None:
    """`agents` is by fighter id. The game's own code waits, with its state, until the game sets `ai`."""
    system.hand_over(agent, saved.initiative and (saved.temperament or True))
    if saved.brain:
        agent.control, agent.brain = GameObject(), GameCode(None, saved.brain.class_name, saved.brain.state)
    if saved.behaviours is not None:
        agent.control = GameObject()
        agent.behaviours = tuple(
            decide.BY_NAME[each]
            if isinstance(each, str)
            else GameBehaviour(None, each.class_name, each.state)
            for each in saved.behaviours
        )
    if saved.order:
        system.obey(agent, _order_from(saved.order, agents))
    if isinstance(agent.order, Patrol):
        agent.order.under_way = agent.mover.travelling
    system.schedule(agent)
    agent.post = saved.post
    if saved.target is not None and agent.task is not None and agents[saved.target].alive:
        agent.engage(agents[saved.target])
        agent.noticed = (agents[saved.target],)
    elif search := saved.search:
        enemy = None if search.enemy is None else agents[search.enemy]
        agent.search = Search(search.place, search.why, enemy, search.ends)
        if enemy:
            enemy.concerned[agent.slot], agent.noticed = None, (enemy,)


def _code(code: GameCode, agent: Agent) -> SavedCode:
    state = json_values(
        code.current_state(), f"what {code.class_name}.get_state() returns for {agent.fighter}"
    )
    return SavedCode(class_name=code.class_name, state=state)


def _describe_order(agent: Agent, order: Order | None) -> SavedOrder | None:
    owners = agent.context.bodies.owners
    match order:
        case GoTo(destination, tolerance, pace) if agent.mover.travelling or agent.own_behaviour:
            return SavedOrder(kind="go_to", points=[destination], distance=min(tolerance, 1e6), pace=pace)
        case Follow(subject, gap):
            return SavedOrder(kind="follow", subject=owners[subject].id, distance=gap)
        case Patrol(points, pace, next_point):
            return SavedOrder(kind="patrol", points=[*points[next_point:], *points[:next_point]], pace=pace)
        case Attack(subject):
            return SavedOrder(kind="attack", subject=owners[subject].id)
    return None


def _order_from(saved: SavedOrder, agents: Mapping[int, Agent]) -> Order:
    if saved.subject is not None:
        slot = agents[saved.subject].slot
        return Attack(slot) if saved.kind == "attack" else Follow(slot, saved.distance)
    first = saved.points[0]
    return (
        GoTo(first, saved.distance, saved.pace)
        if saved.kind == "go_to"
        else Patrol(tuple(saved.points), saved.pace)
    )
