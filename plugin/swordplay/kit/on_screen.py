"""Which fighters the player can see, and in what colours."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import panda3d.core as p3d

from swordplay.kit.drawing.canvas import GREY, Canvas, Color
from swordplay.panda.world_figures import TEAM_COLORS
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

MOST_FIGHTERS = 24  # so that a battle costs no more Python in a frame than a skirmish
PLAYER_RANGE, CAMERA_RANGE = 26.0, 60.0  # metres from the player, or without one, from the camera
FROM_ABOVE = -55.0  # degrees of pitch below which the camera is taken to look through roofs


class OnScreen(NamedTuple):
    fighter: Fighter
    x: float  # of the top of its head, on the canvas
    y: float
    distance: float  # metres from the camera


def team_color(world: World, team: str | None) -> Color:
    """A little paler than its fighters wear it, to read on a dark panel."""
    color = (world.scene and world.scene.colors.get(str(team))) or TEAM_COLORS.get(str(team).casefold())
    red, green, blue = (0.15 + 0.85 * part for part in color or GREY[:3])
    return red, green, blue, 1.0


def camera_transform(base: ShowBase) -> p3d.TransformState:
    """Relative to `render`. A game with no window has no camera, and is seen from the origin."""
    return (base.cam or base.render).get_transform(base.render)


def within_range(base: ShowBase, player: Fighter | None) -> tuple[p3d.LPoint3, float]:
    """The centre and radius of the part of the fight that is worth drawing details for."""
    return (player.pos, PLAYER_RANGE) if player else (camera_transform(base).get_pos(), CAMERA_RANGE)


def nearest_fighters(base: ShowBase, world: World, player: Fighter | None) -> list[Fighter]:
    """The living and visible fighters in front of the camera, nearest the player first."""
    bodies, camera = world.simulation.bodies, camera_transform(base)
    centre, radius = within_range(base, player)
    distances = np.linalg.norm(bodies.position - np.array(centre), axis=1)
    ahead = (bodies.position - np.array(camera.get_pos())) @ np.array(camera.get_quat().get_forward()) > 0
    slots = np.flatnonzero((bodies.alive != 0) & (bodies.invisible == 0) & ahead & (distances < radius))
    return [bodies.owners[slot] for slot in slots[np.argsort(distances[slots])[:MOST_FIGHTERS]].tolist()]


def fighters_on_screen(
    base: ShowBase, world: World, fighters: list[Fighter], canvas: Canvas
) -> list[OnScreen]:
    """Those whose heads are in view and not behind a wall."""
    camera = camera_transform(base)
    eye, mesh = camera.get_pos(), world.navmesh if camera.get_hpr().y > FROM_ABOVE else None
    found = []
    for fighter in fighters:
        head = drawn_point(fighter, 1.0)
        if (spot := canvas.project(head)) and (mesh is None or mesh.sight.clear(eye, head)):
            found.append(OnScreen(fighter, *spot, (head - eye).length()))
    return found


def drawn_point(fighter: Fighter, up: float = 0.0) -> p3d.LPoint3:
    """A point on a body as it is drawn between ticks: `up` is 0 at the feet and 1 at the top of the head."""
    return fighter.node.get_pos() + p3d.LVector3(0, 0, up * fighter.height)
