"""What effects and overlays get in each frame: what is in sight, and where to draw."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import panda3d.core as p3d

from swordplay.arena.camera import Camera
from swordplay.arena.canvas import GREY, Canvas, Color
from swordplay.arena.sketch import Sketch
from swordplay.panda.world_figures import TEAM_COLORS
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

MOST_SEEN = 24  # so that a battle costs no more Python in a frame than a skirmish
SEEING_RANGE = 26.0  # metres from the followed fighter


class Seen(NamedTuple):
    fighter: Fighter
    x: float  # of the top of its head, on the canvas
    y: float
    distance: float  # metres from the camera


@dataclass
class View:
    world: World
    time: float  # of the world, as drawn: a little before its latest tick
    subject: Fighter | None  # whom the camera follows
    seen: list[Seen]  # nearest the subject first
    sketch: Sketch
    tags: Canvas  # for what is tied to a place in the world
    panels: Canvas  # over the tags
    labels: list[tuple[float, float, float]] = field(default_factory=list)  # left, right and bottom of each


def team_color(world: World, team: str | None) -> Color:
    """A little paler than its fighters wear it, to read on a dark panel."""
    color = (world.scene and world.scene.colors.get(str(team))) or TEAM_COLORS.get(str(team).casefold())
    red, green, blue = (0.15 + 0.85 * part for part in color or GREY[:3])
    return red, green, blue, 1.0


def fighters_in_sight(world: World, centre: p3d.LPoint3, camera: Camera, canvas: Canvas) -> list[Seen]:
    """The living fighters nearest `centre` whose heads are in view and not behind a wall."""
    bodies, eye, mesh = world.simulation.bodies, camera.position, world.navmesh
    distances = np.linalg.norm(bodies.position - np.array(centre), axis=1)
    ahead = (bodies.position - np.array(eye)) @ np.array(camera.forward) > 0
    slots = np.flatnonzero((bodies.alive != 0) & ahead & (distances < SEEING_RANGE))
    seen = []
    for slot in slots[np.argsort(distances[slots])[:MOST_SEEN]].tolist():
        fighter = bodies.owners[slot]
        head = fighter.node.get_pos() + p3d.LVector3(0, 0, fighter.height)
        spot = canvas.project(head)
        if (
            spot
            and not fighter.invisible
            and (mesh is None or camera.overhead or mesh.sight.clear(eye, head))
        ):
            seen.append(Seen(fighter, *spot, (head - eye).length()))
    return seen
