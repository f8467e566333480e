"""The timeline and the list of clips, in the canvas's units."""

from typing import NamedTuple

from PIL import ImageFont

from swordplay.arena.viewer.preview import hit_windows
from swordplay.arena.viewer.session import Session
from swordplay.kit.drawing.canvas import BLUE, GOLD, WHITE, Canvas

LIST_WIDTH, TIMELINE_HEIGHT = 290, 150
ROW = 20
FAINT = (0.58, 0.62, 0.69, 1.0)

_PANEL, _TRACK, _LIVE = (0.1, 0.11, 0.14, 1.0), (0.24, 0.27, 0.33, 1.0), (0.7, 0.22, 0.2, 1.0)
_MARGIN, _LANES, _GRIP, _LETTER = 30, 5, 6, 14
_TICKS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 600)  # seconds
_LEAST_TICK = 60


class _Flag(NamedTuple):
    """A marker's handle and name."""

    x: float
    top: float
    left: float
    right: float


class Timeline:
    """Markers hang in lanes above a track. Dragging a marker moves it; dragging elsewhere scrubs."""

    def __init__(self, canvas: Canvas, session: Session) -> None:
        self._canvas = canvas
        self._session = session
        self._font = ImageFont.load_default(_LETTER)
        self._grip = 0.0  # from the dragged marker to the pointer

    @property
    def top(self) -> float:
        return self._canvas.height - TIMELINE_HEIGHT

    def x_of(self, time: float) -> float:
        return LIST_WIDTH + _MARGIN + self._length * time / (self._session.duration or 1)

    def flags(self) -> dict[int, _Flag]:
        """By the marker's index. Each takes the highest lane that has room for its name."""
        flags, ends = {}, [0.0] * _LANES
        for index, marker in sorted(enumerate(self._session.markers), key=lambda pair: pair[1].time):
            x, width = self.x_of(marker.time), self._font.getlength(marker.name) + 3 * _GRIP
            left, right = (x - _GRIP, x + width) if x + width < self._canvas.width else (x - width, x + _GRIP)
            lane = next((lane for lane, end in enumerate(ends) if end < left), ends.index(min(ends)))
            ends[lane] = right
            flags[index] = _Flag(x, self.top + 6 + lane * ROW, left, right)
        return flags

    def press(self, x: float, y: float) -> None:
        session = self._session
        under = {
            index: abs(flag.x - x)
            for index, flag in self.flags().items()
            if flag.left <= x <= flag.right and flag.top <= y < flag.top + ROW
        }
        if under:
            session.grab(min(under, key=under.__getitem__))
            self._grip = x - self.x_of(session.time)
        else:
            session.selected = None
            session.seek(self._time_at(x))

    def drag(self, x: float) -> None:
        session = self._session
        if session.selected is None:
            session.seek(self._time_at(x))
        elif abs(x - self._grip - self.x_of(session.time)) >= 0.5:  # a click alone moves nothing
            session.move_selected(self._time_at(x - self._grip))

    def draw(self) -> None:
        canvas, session, track = self._canvas, self._session, self.top + 8 + _LANES * ROW
        canvas.box(LIST_WIDTH, self.top, canvas.width, TIMELINE_HEIGHT, _PANEL)
        self._draw_track(track)
        for index, flag in self.flags().items():
            name, color = session.markers[index].name, GOLD if index == session.selected else BLUE
            canvas.box(flag.x - _GRIP + 1, flag.top + 4, 2 * _GRIP - 2, ROW - 8, color)
            canvas.box(flag.x - 0.5, flag.top + 4, 1, track + 12 - flag.top, color)
            left = flag.left + _GRIP if flag.left < flag.x - _GRIP else flag.x + _GRIP + 3
            canvas.text(name, left, flag.top + 15, color)
        canvas.box(self.x_of(session.time) - 1, self.top + 4, 2, track + 16 - self.top, WHITE)

    @property
    def _length(self) -> float:
        return self._canvas.width - LIST_WIDTH - 2 * _MARGIN

    def _time_at(self, x: float) -> float:
        return (x - self.x_of(0)) / self._length * self._session.duration

    def _draw_track(self, top: float) -> None:
        canvas, duration = self._canvas, self._session.duration
        canvas.box(self.x_of(0), top, self._length, 16, _TRACK)
        for opens, closes in hit_windows(self._session.markers):
            canvas.box(self.x_of(opens), top, self.x_of(closes) - self.x_of(opens), 16, _LIVE)
        step = next((tick for tick in _TICKS if tick * self._length >= _LEAST_TICK * duration), duration / 2)
        for count in range(int(duration / step + 1e-6) + 1):
            canvas.box(self.x_of(count * step), top + 16, 1, 5, FAINT)
            canvas.text(f"{count * step:g}", self.x_of(count * step), top + 35, FAINT, align="centre")


class ClipList:
    def __init__(self, canvas: Canvas, session: Session) -> None:
        self._canvas = canvas
        self._session = session
        self._first = 0  # the clip in the top row
        self._followed: str | None = None  # the choice that was last scrolled into view

    def press(self, y: float) -> None:
        index = self._first + int(y // ROW)
        if 0 <= index < len(self._session.clips):
            self._session.choose(self._session.clips[index])

    def scroll(self, rows: int) -> None:
        self._first = max(min(self._first + rows, len(self._session.clips) - self._rows), 0)

    def draw(self) -> None:
        canvas, session, rows = self._canvas, self._session, self._rows
        if session.clip is not None and session.clip != self._followed:
            self._followed, index = session.clip, session.clips.index(session.clip)
            self._first = min(max(self._first, index - rows + 1), index)
        canvas.box(0, 0, LIST_WIDTH, canvas.height, _PANEL)
        unsaved = session.unsaved
        for row, clip in enumerate(session.clips[self._first : self._first + rows]):
            if clip == session.clip:
                canvas.box(0, row * ROW, LIST_WIDTH, ROW, _TRACK)
            plain = (
                BLUE if clip in session.character.borrowed else WHITE if session.markers_of(clip) else FAINT
            )
            color = GOLD if clip in unsaved else plain
            canvas.text(clip if len(clip) <= 36 else f"...{clip[-33:]}", 8, row * ROW + 15, color)
        if (count := len(session.clips)) > rows:
            share = canvas.height / count
            canvas.box(LIST_WIDTH - 5, share * self._first, 4, share * rows, FAINT)

    @property
    def _rows(self) -> int:
        return int(self._canvas.height // ROW)
