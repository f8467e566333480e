"""What each fighter is thinking, and what its animation graph is playing."""

from swordplay.arena.canvas import BLUE, GOLD, PANEL, PLAIN, WHITE, Canvas, faded, tinted
from swordplay.arena.overlays.overlay import LIFT, Overlay
from swordplay.arena.view import Seen, View, team_color

MOST_LABELS = 8
_ROW = 20


class AiStates(Overlay):
    title = "AI state"

    def draw(self, view: View) -> None:
        for seen in view.seen[:MOST_LABELS]:
            fighter = seen.fighter
            if fighter.ai is not False or fighter is not view.subject:
                doing, why = fighter.activity
                _label(view, seen, f"{tinted(doing, GOLD)}  {why}")
            if (target := fighter.target) is not None:
                ends = [tuple(each.node.get_pos() + LIFT) for each in (fighter, target)]
                color = team_color(self._world, fighter.team)
                view.sketch.lines(ends, [color, faded(color, 0.1)])


class GraphStates(Overlay):
    title = "graph states"

    def draw(self, view: View) -> None:
        if view.subject is not None:
            _draw_weights(view.panels, view.subject.states)
        for seen in view.seen[:MOST_LABELS]:
            if seen.fighter is not view.subject:
                names = (
                    tinted(name, BLUE) + ("" if weight > 0.995 else f" {weight:.0%}")
                    for name, weight in seen.fighter.states.items()
                )
                _label(view, seen, "  ".join(names))


def _draw_weights(canvas: Canvas, states: dict[str, float]) -> None:
    x, y = 30, 216
    canvas.box(x - 14, y, 250, _ROW * len(states) + 34, PANEL)
    canvas.text("Graph states", x, y + _ROW, GOLD)
    for row, (name, weight) in enumerate(states.items(), 2):
        canvas.text(name, x, y + row * _ROW)
        canvas.bar(x + 112, y + row * _ROW - 9, 66, 8, weight, BLUE)
        canvas.text(f"{weight:.0%}", x + 222, y + row * _ROW, align="right")


def _label(view: View, seen: Seen, text: str) -> None:
    """A line over a fighter's head, moved up until it covers no other."""
    canvas, foot = view.tags, seen.y - 24
    half, bottom = canvas.measure(text) / 2 + 6, foot
    for left, right, other_bottom in sorted(view.labels, key=lambda label: -label[2]):
        if left < seen.x + half and seen.x - half < right and abs(other_bottom - bottom) <= _ROW:
            bottom = other_bottom - _ROW - 1
    view.labels.append((seen.x - half, seen.x + half, bottom))
    canvas.box(seen.x, bottom, 1, foot - bottom, faded(WHITE, 0.5))
    canvas.box(seen.x - half, bottom - _ROW, 2 * half, _ROW, PANEL)
    canvas.text(text, seen.x, bottom - 5, PLAIN, align="centre")
