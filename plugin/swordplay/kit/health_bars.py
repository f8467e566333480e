"""Bars over the heads of fighters."""

from collections.abc import Iterable

from swordplay.kit.drawing.canvas import DARK, WHITE, Canvas, Color
from swordplay.kit.on_screen import fighters_on_screen, nearest_fighters, team_color
from swordplay.kit.part import DRAWING_SORT, KitPart, base_of, checked_fighter
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

DRAIN = 0.5  # of a bar in a second


class HealthBars(KitPart):
    """Draws a bar in its team's colour over each of the 24 nearest fighters that the camera can see.

    `player` gets no bar, and the nearest are counted from it instead of from the camera.
    A target with no team, such as a barrel, gets one only once it is hurt.
    """

    def __init__(self, world: World, *, player: Fighter | None = None) -> None:
        base = base_of(world)
        self._player = player and checked_fighter(player, world)
        super().__init__(base, world, DRAWING_SORT)
        self._canvas = self._new_canvas()
        self._bars = DrainingBars(self._canvas)

    def _update(self, dt: float) -> None:
        nearest = [
            each for each in nearest_fighters(self._base, self._world, self._player) if self._has_bar(each)
        ]
        others = fighters_on_screen(self._base, self._world, nearest, self._canvas)
        self._bars.advance(self._time, (each.fighter for each in others))
        for fighter, x, y, distance in reversed(others):
            size = min(max(380 / distance, 26), 70)
            width = size * min(max(fighter.max_health / 100, 1), 6) ** 0.5  # a boss's is longer
            box = (x - width / 2, y - 8 - size / 6, width, max(3, round(size / 11)))
            self._bars.draw(fighter, box, team_color(self._world, fighter.team))
        self._canvas.flush()

    def _has_bar(self, fighter: Fighter) -> bool:
        is_prop = fighter.team is None and not fighter.character.model.meshes  # from `add_target`
        return fighter is not self._player and not (is_prop and health_share(fighter) == 1)


class DrainingBars:
    """Lost health stays on a bar in white and drains away, so that the size of a blow can be seen."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._shown: dict[Fighter, float] = {}  # the share of each bar that is not yet empty
        self._time = 0.0

    def advance(self, time: float, fighters: Iterable[Fighter]) -> None:
        drain, self._time = DRAIN * abs(time - self._time), time
        self._shown = {each: max(health_share(each), self._shown.get(each, 0) - drain) for each in fighters}

    def draw(self, fighter: Fighter, box: tuple[float, float, float, float], color: Color) -> None:
        x, y, width, height = map(round, box)
        self._canvas.box(x - 1, y - 1, width + 2, height + 2, DARK)
        self._canvas.box(x, y, width * self._shown[fighter], height, WHITE)
        self._canvas.box(x, y, width * health_share(fighter), height, color)


def health_share(fighter: Fighter) -> float:
    return min(fighter.health / fighter.max_health, 1.0)
