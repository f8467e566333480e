"""Whom a fighter knows of, and which of them it fights (SENSE-01 to SENSE-03)."""

import cython

from swordplay.ai.agent_kernel import Search
from swordplay.ai.context import NOBODY, AiContext
from swordplay.ai.events import Lost, Noticed
from swordplay.ai.orders import Attack, GoTo
from swordplay.core.checks import Point

if not cython.compiled:
    from swordplay.ai.agent_kernel import Agent, Fight
    from swordplay.ai.senses_kernel import Senses

REVIEW_INTERVAL = cython.declare(cython.double, 1.0)  # seconds between looks for a better target
ARMS_LENGTH = 2.0  # metres of gap within which it keeps track of its target, even behind its back
# Seconds for which it knows the way to whoever hurt it, while it turns round.
STARTLED_SECONDS = cython.declare(cython.double, 1.5)
RUNNING_NOISE, FIGHTING_NOISE, ALARM_NOISE = 12.0, 15.0, 20.0  # metres that each carries
MOST_REMEMBERED = 16  # enemies of whom it has sent `noticed`


def agent_at(context: AiContext, slot: int) -> Agent:
    agent: Agent = context.bodies.owners[slot].components.agent
    return agent


def can_see(agent: Agent, other: Agent) -> bool:
    temperament, senses = agent.temperament, agent.context.senses
    return senses.sees(agent.rays, agent.slot, other.slot, temperament.sight_range, temperament.fov)


def review(agent: Agent, now: cython.double) -> None:
    """Choose whom to fight, and start that fight if it is a new one."""
    target, fight = choose_target(agent, now), agent.fight
    if target is not agent.target or (fight and fight.ranged != agent.combatant.ranged):
        grudge = agent.grudge
        agent.disengage()
        if target:
            agent.grudge = target if target is grudge else None
            agent.engage(target)
            notice(agent, target, now, alone=fight is None)
        elif fight and not is_friend(agent, fight.target):
            if fight.seen_at:
                search_for(agent, fight.target, fight.seen_at, fight.seen_when)
            elif fight.target in agent.noticed:  # with unlimited senses, it is nowhere to be found
                agent.context.emit(Lost(now, agent.fighter, fight.target.fighter))
    if target is None and agent.search is None:
        agent.noticed = ()
    agent.next_review = now + REVIEW_INTERVAL if target else now


def sense(agent: Agent, now: cython.double) -> None:
    """For limited senses: keep sight of the target or lose it, listen, and give up a search in time."""
    if fight := agent.fight:
        track(agent, fight, now)
    elif agent.temperament.hearing and not (agent.search and agent.search.enemy):
        listen_for_steps(agent)
    if (search := agent.search) and search.ends is not None and now >= search.ends:
        agent.disengage()
        if search.enemy is not None and search.enemy in agent.noticed:
            agent.context.emit(Lost(now, agent.fighter, search.enemy.fighter))
        agent.noticed = ()


def provoke(agent: Agent, attacker: Agent) -> None:
    """It turns on whoever hurts it, or on where that came from if a wall is in the way."""
    if not agent.initiative or attacker is agent or (agent.fight and not is_worse(agent, attacker)):
        return
    if not attacker.alive:
        return
    now = agent.context.clock.now
    if agent.limited and not agent.retreat and picks_fights(agent):
        search_for(
            agent, attacker, agent.context.bodies.point(attacker.slot), now, "it was attacked from there"
        )
        agent.hurt_when = now
    agent.grudge, agent.next_review = attacker, 0.0


def is_worse(agent: Agent, attacker: Agent) -> bool:
    """Limited senses may have missed an attacker who is much nearer than the present target."""
    target, gap = agent.target, agent.context.senses.gap
    if not agent.limited or target is None or isinstance(agent.games_order, Attack):
        return False
    return gap(agent.slot, attacker.slot) + ARMS_LENGTH < gap(agent.slot, target.slot)


def make_noise(context: AiContext, place: Point, radius: float, source: int = NOBODY) -> None:
    for slot in context.senses.listeners(*place, radius):
        if slot != source:
            hear(agent_at(context, slot), place, "it heard a noise")


def picks_fights(agent: Agent) -> cython.bint:
    return agent.initiative and not isinstance(agent.games_order, GoTo)


def choose_target(agent: Agent, now: cython.double) -> Agent | None:
    context, temperament = agent.context, agent.temperament
    for order in (agent.order, agent.standing_order):
        if isinstance(order, Attack):
            return agent_at(context, order.subject)
    if not picks_fights(agent):
        return None
    if (
        now < agent.hurt_when + STARTLED_SECONDS
        and (grudge := agent.grudge)
        and grudge.alive
        and knows_where(agent, grudge, now)
    ):
        return grudge
    if agent.shunned:
        agent.shunned = tuple(each for each in agent.shunned if each[1] > now)
    sight = temperament.guard_range if agent.games_order and not agent.search else temperament.sight_range
    rays = agent.rays if temperament.needs_sight else None
    present = agent.fight.target.slot if agent.fight else NOBODY
    senses: Senses = context.senses
    grid, shunned = context.bodies.grid, dict(agent.shunned) if agent.shunned else ()
    best = senses.best_enemy(grid, rays, agent.slot, sight, temperament.fov, present, shunned)
    if best == NOBODY:
        grudge = agent.grudge
        if grudge and grudge.alive and knows_where(agent, grudge, now):
            return grudge
        if agent.shunned:  # nobody else is left, so it tries again
            best = senses.best_enemy(grid, rays, agent.slot, sight, temperament.fov, present, ())
    if best == NOBODY:
        return None
    return agent.target if best == present else agent_at(context, best)


def knows_where(agent: Agent, other: Agent, now: cython.double) -> cython.bint:
    """Whether it can keep track of someone that it is aware of, at any distance."""
    temperament = agent.temperament
    senses: Senses = agent.context.senses
    all_round = now < agent.hurt_when + STARTLED_SECONDS or senses.gap(agent.slot, other.slot) < ARMS_LENGTH
    rays = agent.rays if temperament.needs_sight else None
    return senses.sees(rays, agent.slot, other.slot, 1e300, 360.0 if all_round else temperament.fov)


def track(agent: Agent, fight: Fight, now: cython.double) -> None:
    if isinstance(agent.order, Attack) or isinstance(agent.standing_order, Attack):
        return
    if knows_where(agent, fight.target, now):
        fight.seen_at, fight.seen_when = agent.context.senses.place_of(fight.target.slot), now
    elif fight.seen_at is not None:
        grudge = agent.grudge
        search_for(agent, fight.target, fight.seen_at, fight.seen_when)
        agent.grudge = grudge


def is_friend(agent: Agent, other: Agent) -> bool:
    return not agent.context.senses.is_enemy(agent.slot, other.slot)


def notice(agent: Agent, target: Agent, now: cython.double, *, alone: bool) -> None:
    context = agent.context
    if isinstance(agent.order, Attack) or isinstance(agent.standing_order, Attack):
        return
    if agent.limited and agent.fight:
        leave_post(agent)
        agent.fight.seen_at, agent.fight.seen_when = context.bodies.point(target.slot), now
    if target in agent.noticed:
        return
    agent.noticed = (*agent.noticed[1 - MOST_REMEMBERED :], target)
    context.emit(Noticed(now, agent.fighter, target.fighter))
    if alone and context.anyone_hears:
        raise_alarm(agent, target, now)


def raise_alarm(agent: Agent, enemy: Agent, now: cython.double) -> None:
    context, bodies = agent.context, agent.context.bodies
    for slot in context.senses.listeners(*bodies.point(agent.slot), ALARM_NOISE):
        if not context.senses.is_enemy(agent.slot, slot) and context.senses.is_enemy(slot, enemy.slot):
            hear(agent_at(context, slot), bodies.point(enemy.slot), "an ally raised the alarm")


def listen_for_steps(agent: Agent) -> None:
    context = agent.context
    reach = min(agent.temperament.hearing, RUNNING_NOISE)
    for _, slot in sorted(
        context.senses.running_strangers(context.bodies.grid, agent.slot, reach, context.running_speed)
    ):
        if not context.bodies.owners[slot].components.animation.parameters.get("sneaking"):
            hear(agent, context.bodies.point(slot), "it heard someone running")
            return


def hear(agent: Agent, place: Point, why: str) -> None:
    if not picks_fights(agent) or agent.retreat or agent.fight:
        return
    leave_post(agent)
    if search := agent.search:  # it goes on looking for the same enemy, in the new place
        search.place, search.why, search.under_way = place, why, False
        search.ends = search.ends if search.enemy else None
    else:
        agent.search = Search(place, why)


def search_for(
    agent: Agent, enemy: Agent, place: Point, seen: float, why: str = "it lost sight of the enemy"
) -> None:
    agent.disengage()
    leave_post(agent)
    enemy.concerned[agent.slot] = None
    agent.search = Search(place, why, enemy, seen + agent.temperament.memory)


def leave_post(agent: Agent) -> None:
    if agent.post is None and agent.games_order is None:
        bodies = agent.context.bodies
        agent.post = bodies.point(agent.slot), bodies.heading.item(agent.slot)
