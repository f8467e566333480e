"""What overlays get in each frame: who is on the screen, and where to draw."""

from dataclasses import dataclass, field

from swordplay.kit.drawing.canvas import Canvas
from swordplay.kit.drawing.sketch import Sketch
from swordplay.kit.on_screen import OnScreen
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World


@dataclass
class View:
    world: World
    player: Fighter | None  # whom the camera follows
    nearest: list[Fighter]  # in front of the camera, nearest the player first
    on_screen: list[OnScreen]  # those of them that no wall hides
    sketch: Sketch
    tags: Canvas  # for what is tied to a place in the world
    panels: Canvas  # over the tags
    labels: list[tuple[float, float, float]] = field(default_factory=list)  # left, right and bottom of each
