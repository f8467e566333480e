"""The clip that the followed fighter is playing, with its sections, markers and playhead."""

from collections.abc import Callable
from itertools import groupby

from swordplay.arena.overlays.overlay import Overlay
from swordplay.arena.overlays.view import View
from swordplay.formats.model import Clip
from swordplay.kit.drawing.canvas import BLUE, GOLD, GREY, PANEL, RED, TRACK, WHITE, Canvas, faded
from swordplay.world.fighter.fighter import Fighter

LEFT, RIGHT, TOP, HEIGHT = 346, 16, 96, 112  # beside the status panel, and above the timings
ROWS = 3  # of marker names
_PADDING = 14


class TimelineOverlay(Overlay):
    title = "clip timeline"

    def draw(self, view: View) -> None:
        if view.player is None or (playing := current_clip(view.player)) is None:
            return
        canvas, (clip, time) = view.panels, playing
        top, right = TOP, canvas.width - RIGHT - _PADDING
        left, track = LEFT + _PADDING, top + 32

        def x_of(seconds: float) -> float:
            return left + (right - left) * min(max(seconds / (clip.duration or 1.0), 0.0), 1.0)

        canvas.box(LEFT, top, canvas.width - LEFT - RIGHT, HEIGHT, faded(PANEL, 0.9))
        guessed = "  (guessed markers)" if clip.marker_source == "guess" and clip.markers else ""
        canvas.text(clip.name + guessed, left, top + 21, GOLD)
        canvas.text(f"{time:.2f} of {clip.duration:.2f} s", right, top + 21, GREY, align="right")
        canvas.box(left, track, right - left, 14, TRACK)
        if attack := view.player.components.combatant.controller.attack:
            timeline = attack.move.timeline
            sections = (timeline.wind_up, timeline.release, timeline.follow_throughs[attack.size])
            known = sections[:2] if attack.strength is None else sections  # the release picks the last
            for section, color in zip(known, (GOLD, RED, BLUE), strict=False):
                start, stop = x_of(section.start), x_of(section.stop)
                canvas.box(start, track, stop - start, 14, faded(color, 0.7))
        _draw_markers(canvas, clip, x_of, track, right)
        canvas.box(x_of(time) - 1.5, track - 6, 3, 26, WHITE)


def current_clip(fighter: Fighter) -> tuple[Clip, float] | None:
    """The clip of its attack, draw or sheathe, or else the one with the most weight, and its time."""
    clips = fighter.character.rig.clips
    if action := fighter.components.combatant.timeline:
        return clips[action.clip], action.time
    name, time, _ = max(
        fighter.components.animation.clips, key=lambda each: each[2], default=(None, 0.0, 0.0)
    )
    return None if name is None else (clips[name], time)


def _draw_markers(
    canvas: Canvas, clip: Clip, x_of: Callable[[float], float], track: float, right: float
) -> None:
    """Each name goes in the first row that has room for it."""
    taken = [0.0] * ROWS  # how far to the right each row is filled
    for time, together in groupby(clip.markers, key=lambda marker: marker.time):
        x, text = x_of(time), ", ".join(marker.name for marker in together)
        width = canvas.measure(text)
        start = min(x + 4, right - width) if x + 4 + width < right else x - 4 - width
        row = next((row for row, end in enumerate(taken) if end < min(start, x)), taken.index(min(taken)))
        taken[row] = max(start + width, x) + 6
        canvas.box(x, track, 1, 32 + 18 * row, faded(WHITE, 0.55))
        canvas.text(text, start, track + 32 + 18 * row)
