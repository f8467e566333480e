"""What each fighter is thinking, and what its animation graph is playing."""

from swordplay.arena.overlays.overlay import LIFT, Overlay
from swordplay.arena.overlays.view import View
from swordplay.kit.drawing.canvas import BLUE, GOLD, PANEL, PLAIN, WHITE, Canvas, faded, tinted
from swordplay.kit.on_screen import OnScreen, team_color

MOST_LABELS = 8
_ROW = 20
_STEPS = (*range(0, -6, -1), *range(1, 24))  # rows to try: up a little way, and then down


class AiOverlay(Overlay):
    title = "AI state"

    def draw(self, view: View) -> None:
        for each in view.on_screen[:MOST_LABELS]:
            fighter = each.fighter
            if fighter.ai is not False or fighter is not view.player:
                doing, why = fighter.activity
                _label(view, each, f"{tinted(doing, GOLD)}  {why}")
            if (target := fighter.target) is not None:
                ends = [tuple(each.node.get_pos() + LIFT) for each in (fighter, target)]
                color = team_color(self._world, fighter.team)
                view.sketch.lines(ends, [color, faded(color, 0.1)])


class GraphOverlay(Overlay):
    title = "graph states"

    def draw(self, view: View) -> None:
        if view.player is not None:
            _draw_weights(view.panels, view.player.states)
        for each in view.on_screen[:MOST_LABELS]:
            if each.fighter is not view.player:
                names = (
                    tinted(name, BLUE) + ("" if weight > 0.995 else f" {weight:.0%}")
                    for name, weight in each.fighter.states.items()
                )
                _label(view, each, "  ".join(names))


def _draw_weights(canvas: Canvas, states: dict[str, float]) -> None:
    x, y = 30, 260
    canvas.box(x - 14, y, 250, _ROW * len(states) + 34, PANEL)
    canvas.text("Graph states", x, y + _ROW, GOLD)
    for row, (name, weight) in enumerate(states.items(), 2):
        canvas.text(name, x, y + row * _ROW)
        canvas.bar(x + 112, y + row * _ROW - 9, 66, 8, weight, BLUE)
        canvas.text(f"{weight:.0%}", x + 222, y + row * _ROW, align="right")


def _label(view: View, each: OnScreen, text: str) -> None:
    """A line over a fighter's head, in the nearest row that is clear of panels and other labels."""
    canvas, foot = view.tags, each.y - 24
    width = canvas.measure(text) + 12
    left = max(min(each.x - width / 2, canvas.width - width), 0)
    rows = (foot + step * (_ROW + 1) for step in _STEPS)
    bottom = next((row for row in rows if _is_clear(view, left, width, row)), foot)
    view.labels.append((left, left + width, bottom))
    canvas.box(each.x, min(bottom, foot), 1, abs(foot - bottom), faded(WHITE, 0.5))
    canvas.box(left, bottom - _ROW, width, _ROW, PANEL)
    canvas.text(text, left + 6, bottom - 5, PLAIN)


def _is_clear(view: View, left: float, width: float, bottom: float) -> bool:
    crowded = any(
        other_left < left + width and left < other_right and abs(other_bottom - bottom) <= _ROW
        for other_left, other_right, other_bottom in view.labels
    )
    return bottom >= _ROW and not crowded and not view.panels.covers(left, bottom - _ROW, width, _ROW)
