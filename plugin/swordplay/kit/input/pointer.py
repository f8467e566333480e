"""Holding the mouse in the window, and reading how far it moves."""

import panda3d.core as p3d


class Pointer:
    """Moves the pointer back to the middle when it nears an edge, since many systems lack relative mode."""

    def __init__(self, window: p3d.GraphicsOutput | None) -> None:
        self.captured = False
        self._window = window if isinstance(window, p3d.GraphicsWindow) else None  # a buffer has no mouse
        self._last: p3d.LVector2 | None = None

    def capture(self, captured: bool = True) -> None:
        if captured == self.captured:
            return
        self.captured, self._last = captured, None
        if self._window is not None:
            mode = p3d.WindowProperties.M_confined if captured else p3d.WindowProperties.M_absolute
            self._window.request_properties(p3d.WindowProperties(cursor_hidden=captured, mouse_mode=mode))

    def movement(self) -> p3d.LVector2:
        """Pixels right and down since the last call."""
        if (
            self._window is None
            or not self.captured
            or not (pointer := self._window.get_pointer(0)).in_window
        ):
            self._last = None
            return p3d.LVector2()
        now, middle = p3d.LVector2(pointer.x, pointer.y), p3d.LVector2(*(self._window.size // 2))
        moved, self._last = now - (self._last or now), now
        if (now - middle).length() > min(middle) / 4 and self._window.move_pointer(0, *map(int, middle)):
            self._last = middle
        return moved
