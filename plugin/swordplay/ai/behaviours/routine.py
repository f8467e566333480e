"""What a fighter does between fights: it carries out its order, or keeps to its post."""

import math

from swordplay.ai.behaviour import Activity
from swordplay.ai.behaviours.built_in import BuiltIn, Controlled
from swordplay.ai.behaviours.fight import stand_still
from swordplay.ai.orders import Follow, GoTo, Patrol

AT_POST = 0.5  # metres
FACING = 1.0  # degrees
RETURN_PACE = 0.5  # of its speed

RETURNING = Activity("returning", "it has left its post")


class Following(BuiltIn):
    def wants(self, fighter: Controlled, /) -> bool:
        return isinstance(fighter.components.agent.games_order, Follow)

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        if isinstance(order := agent.order, Follow):
            agent.mover.chase(order.subject, order.gap)


class Patrolling(BuiltIn):
    def wants(self, fighter: Controlled, /) -> bool:
        return isinstance(fighter.components.agent.games_order, Patrol)

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        if isinstance(order := agent.order, Patrol) and not agent.mover.travelling:
            order.next_point = (order.next_point + order.under_way) % len(order.points)
            order.under_way = True
            agent.mover.go_to(order.points[order.next_point], pace=order.pace)

    def stop(self, fighter: Controlled, /) -> None:
        if isinstance(order := fighter.components.agent.order, Patrol):
            order.under_way = False


class Travelling(BuiltIn):
    """The mover makes the trip by itself, so all that is left is to see it end."""

    def wants(self, fighter: Controlled, /) -> bool:
        return isinstance(fighter.components.agent.games_order, GoTo)

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        if isinstance(agent.order, GoTo) and not agent.mover.travelling:
            agent.order = None


class Idle(BuiltIn):
    """Goes back to the place and the heading that it left for a search (SENSE-02)."""

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        if agent.post is None or agent.mover.travelling:
            return
        place, heading = agent.post
        away = math.dist(agent.context.bodies.point(agent.slot), place) > AT_POST
        if away and agent.activity is None:
            agent.activity = RETURNING
            agent.mover.go_to(place, pace=RETURN_PACE, quiet=True)
        elif agent.context.senses.off_heading(agent.slot, heading) > FACING:
            agent.activity = RETURNING
            agent.mover.face_heading(heading)
        else:
            self.stop(fighter)
            agent.post = agent.activity = None

    def stop(self, fighter: Controlled, /) -> None:
        if fighter.components.agent.post is not None:
            stand_still(fighter.components.agent)
