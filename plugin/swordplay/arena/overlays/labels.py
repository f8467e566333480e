"""What each fighter is thinking, and what its animation graph is playing."""

from swordplay.arena.canvas import BLUE, GOLD, GREY, LINE, PANEL, WHITE, Color, faded
from swordplay.arena.overlays.overlay import LIFT, Overlay
from swordplay.arena.view import View, team_color

MOST_LABELS = 8
_ROW = 14 * LINE


class AiStates(Overlay):
    title = "AI state"

    def draw(self, view: View) -> None:
        for fighter, x, y, _ in view.seen[:MOST_LABELS]:
            if fighter.ai is False and fighter is view.subject:
                continue
            doing, why = fighter.activity
            _label(view, x, y - 28, [(doing, GOLD), (why, WHITE)], above=True)
            if (target := fighter.target) is not None:
                ends = [tuple(each.node.get_pos() + LIFT) for each in (fighter, target)]
                color = team_color(self._world, fighter.team)
                view.sketch.lines(ends, [color, faded(color, 0.1)])


class GraphStates(Overlay):
    title = "graph states"

    def draw(self, view: View) -> None:
        for seen in view.seen[:MOST_LABELS]:
            if feet := view.tags.project(seen.fighter.node.get_pos()):
                rows = [
                    (name, BLUE) if weight > 0.995 else (f"{name} {weight:.0%}", GREY)
                    for name, weight in seen.fighter.states.items()
                ]
                _label(view, feet[0], feet[1] + 6, rows, above=False)


def _label(view: View, x: float, y: float, rows: list[tuple[str, Color]], above: bool) -> None:
    """A panel of centred rows at a point, moved up or down until it covers no other."""
    canvas = view.tags
    width = max((canvas.measure(text) for text, _ in rows), default=0) + 12
    height = len(rows) * _ROW + 4
    left, top = x - width / 2, y - height if above else y
    for other_left, other_top, other_right, other_bottom in sorted(
        view.labels, key=lambda box: box[1], reverse=above
    ):
        if (
            left < other_right
            and other_left < left + width
            and top < other_bottom
            and other_top < top + height
        ):
            top = other_top - height - 2 if above else other_bottom + 2
    view.labels.append((left, top, left + width, top + height))
    canvas.box(x - 1, top + height if above else y, 1, y - top - height if above else top - y, WHITE)
    canvas.box(left, top, width, height, PANEL)
    for row, (text, color) in enumerate(rows):
        canvas.text(text, x, top + 16 + row * _ROW, color, align="centre")
