"""The navmesh, and the way that each fighter means to go."""

import math

import numpy as np

from swordplay.arena.overlays.overlay import LIFT, Overlay
from swordplay.arena.overlays.view import View
from swordplay.kit.drawing.canvas import RED, WHITE
from swordplay.kit.drawing.sketch import circle, unlit
from swordplay.kit.on_screen import team_color
from swordplay.world.fighter.fighter import Fighter

MOST_PATHS = 60  # in a larger fight, only those of the fighters in view
SHORTFALL = 1.5  # metres; a moving target gets this far between two plans


class NavigationOverlay(Overlay):
    title = "navmesh, paths"

    _version = -1

    def draw(self, view: View) -> None:
        mesh = self._world.navmesh
        if mesh is not None and mesh.version != self._version:
            self._version = mesh.version
            self._node.node().remove_all_children()
            mesh.debug_node().reparent_to(self._node)
            unlit(self._node)
        fighters = self._world.fighters
        for fighter in fighters if len(fighters) <= MOST_PATHS else (each.fighter for each in view.on_screen):
            if fighter.alive and len(fighter.components.mover.path):
                _draw_path(view, fighter)


def _draw_path(view: View, fighter: Fighter) -> None:
    """A goal that the path does not reach is marked in red."""
    mover = fighter.components.mover
    on_ground = np.vstack([tuple(fighter.node.get_pos()), mover.path, mover.destination])
    *points, goal = on_ground + 2 * np.array(LIFT)
    view.sketch.path(points, team_color(view.world, fighter.team))
    for corner in points[1:-1]:
        view.sketch.path(circle(corner, 0.12, sides=4), WHITE)
    view.sketch.path(circle(points[-1], 0.3, sides=12), WHITE)
    if math.dist(points[-1], goal) > SHORTFALL:
        view.sketch.lines([points[-1], goal], RED)
        view.sketch.path(circle(goal, 0.3, sides=12), RED)
