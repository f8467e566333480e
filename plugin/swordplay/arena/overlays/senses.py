"""What each fighter under AI can see and hear, and where it believes that its enemy is."""

import numpy as np

from swordplay.ai.agent_kernel import Agent
from swordplay.arena.overlays.overlay import LIFT, Overlay
from swordplay.arena.overlays.view import View
from swordplay.core.arrays import Doubles, Doubles2
from swordplay.core.checks import Point
from swordplay.kit.drawing.canvas import BLUE, GOLD, GREEN, RED, faded
from swordplay.kit.drawing.sketch import arc, circle
from swordplay.kit.on_screen import drawn_point
from swordplay.world.fighter.fighter import Fighter

MOST_CONES = 12
LONGEST_CONE = 16.0  # metres; one that sees farther has no line at its far edge
ALL_SEEING_RING = 1.0  # metres, round a fighter from which nothing is hidden


class SensesOverlay(Overlay):
    """A cone is green while its fighter is calm, yellow while it searches and red while it fights."""

    title = "senses"

    def draw(self, view: View) -> None:
        for fighter in view.nearest[:MOST_CONES]:
            agent = fighter.components.agent
            if agent.initiative:
                self._draw_cone(view, fighter, agent)
            if agent.initiative and agent.temperament.hearing:
                hearing = circle(drawn_point(fighter) + LIFT, agent.temperament.hearing, sides=47)
                view.sketch.lines(hearing, faded(BLUE, 0.8))  # every other side, which dashes it
            if place := agent.search.place if agent.search else agent.fight and agent.fight.seen_at:
                _mark_last_known(view, fighter, place)

    def _draw_cone(self, view: View, fighter: Fighter, agent: Agent) -> None:
        temperament, feet = agent.temperament, np.array(drawn_point(fighter) + LIFT)
        color = RED if agent.fight else GOLD if agent.search else GREEN
        reach = (
            min(temperament.sight_range, temperament.guard_range) if agent.order else temperament.sight_range
        )
        if not agent.limited and reach > LONGEST_CONE:
            view.sketch.path(circle(feet, ALL_SEEING_RING), color)
            return
        heading, half = fighter.node.get_h(), temperament.fov / 2
        edge = arc(feet, min(reach, LONGEST_CONE), heading - half, heading + half, sides=32)
        if temperament.needs_sight:
            edge = self._cut_by_walls(fighter, edge)
        view.sketch.ribbon(np.tile(feet, (len(edge), 1)), edge, faded(color, 0.4), faded(color, 0.08))
        if half < 180:
            view.sketch.path([edge[0], feet, edge[-1]], color)
        if reach <= LONGEST_CONE:
            view.sketch.path(edge, color)

    def _cut_by_walls(self, fighter: Fighter, edge: Doubles2) -> Doubles2:
        if (mesh := self._world.navmesh) is None:
            return edge
        feet, eyes = np.array(drawn_point(fighter) + LIFT), _eyes(fighter)
        hits = (mesh.sight.cast(eyes, eyes + point - feet) for point in edge)
        return np.asarray(feet + (edge - feet) * [[1.0 if share is None else share] for share in hits])


def _eyes(fighter: Fighter) -> Doubles:
    return np.array(drawn_point(fighter, fighter.world.weapons.settings.eye_height))


def _mark_last_known(view: View, fighter: Fighter, place: Point) -> None:
    spot = np.array(place) + np.array(LIFT)
    view.sketch.lines([_eyes(fighter), spot], [faded(GOLD, 0.2), GOLD])
    view.sketch.lines([spot, np.add(spot, (0, 0, 1.8))], GOLD)
    view.sketch.path(circle(spot, 0.4, sides=4), GOLD)
