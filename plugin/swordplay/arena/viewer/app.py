"""The viewer's window: it turns keys and the mouse into calls on a `Session`, and draws that."""

from collections.abc import Callable
from typing import Any

import panda3d.core as p3d
from direct.showbase.DirectObject import DirectObject

from swordplay.arena.viewer.panels import FAINT, LIST_WIDTH, ROW, ClipList, Timeline
from swordplay.arena.viewer.preview import BACKGROUND, FIELD_OF_VIEW, Preview
from swordplay.arena.viewer.session import FRAME, Session
from swordplay.arena.window import open_window, picture_format, save_screenshot
from swordplay.character.humanoid.bones import FINGERS
from swordplay.core.errors import SwordplayError
from swordplay.core.files import File
from swordplay.kit.drawing.canvas import GOLD, Canvas

KEYS = {
    "Up, Down": "clip", "Space": "play", "Left, Right": "step", "T": "slow motion", "K": "bones",
    "M": "masks", "B": "blade's arc", "N": "new marker", "Delete": "remove it", "Ctrl+Z": "undo",
    "Ctrl+S": "save", "Esc": "quit",
}  # fmt: skip
SLOW = 0.2
SCREENSHOT_FRAMES = 3  # when a screenshot is asked for without a number of frames
ORBIT = 0.4  # degrees for each unit that the pointer moves


def view(session: Session, frames: int | None = None, screenshot: File | None = None) -> None:
    """Run a viewer until it is closed, or for some frames."""
    if screenshot is not None:
        picture_format(screenshot)
        frames = frames or SCREENSHOT_FRAMES
    opened = open_window()
    if opened is None:
        raise SwordplayError(
            "there is no display for the viewer; --sheet FILE.png draws the poses without one"
        )
    base, _ = opened
    try:
        viewer, frame = Viewer(base, session), 0
        while not viewer.closed and frame != frames:
            viewer.step()
            frame += 1
        if screenshot is not None:
            save_screenshot(base, screenshot)
    finally:
        base.destroy()


class Viewer(DirectObject):
    def __init__(self, base: Any, session: Session) -> None:
        self.session = session
        self.closed = False
        self.notice = "Drag a marker to move it, the track to scrub and the scene to turn."
        self._base = base
        self._canvas = Canvas(base)
        self._preview = Preview(session.character, base.render)
        self._clips = ClipList(self._canvas, session)
        self.timeline = Timeline(self._canvas, session)
        self._typed: str | None = None  # a new marker's name, while it is being typed
        self._skeleton, self._arc = False, True
        masks = sorted(session.character.rig.masks, key=lambda name: name != "upper")
        self._masks: list[str | None] = [None, *masks]  # the first is shown
        self._heading, self._pitch, self._zoom = 115.0, -15.0, 1.6
        self._dragging: Callable[[float, float], None] | None = None
        self._pointer = (0.0, 0.0)
        self._shown: object = None
        self._warned = False
        base.set_background_color(BACKGROUND)
        base.finalizeExit = self._close  # the close button would end the process
        self._bind()

    def step(self) -> None:
        """One frame."""
        session, preview = self.session, self._preview
        self._follow_pointer()
        session.advance(min(p3d.ClockObject.get_global_clock().dt, 0.25))
        if self._shown != (wanted := (session.clip, session.markers, self._arc)):
            self._shown = wanted
            preview.choose_clip(session.clip)
            preview.show_arc(self._arc, session.markers)
        preview.show(session.time)
        preview.show_skeleton(self._skeleton or self._masks[0] is not None, self._masks[0])
        self._frame_the_scene()
        self._clips.draw()
        self.timeline.draw()
        self._draw_text()
        self._canvas.flush()
        self._base.task_mgr.step()

    def _bind(self) -> None:
        session = self.session
        repeating: dict[str, Callable[[], object]] = {
            "arrow_up": lambda: session.choose_next(-1),
            "arrow_down": lambda: session.choose_next(1),
            "arrow_left": lambda: session.seek(session.time - FRAME),
            "arrow_right": lambda: session.seek(session.time + FRAME),
        }
        once: dict[str, Callable[[], object]] = {
            "space": lambda: setattr(session, "playing", not session.playing),
            "t": lambda: setattr(session, "speed", SLOW if session.speed == 1 else 1.0),
            "k": lambda: setattr(self, "_skeleton", not self._skeleton),
            "b": lambda: setattr(self, "_arc", not self._arc),
            "m": lambda: self._masks.append(self._masks.pop(0)),
            "n-up": self._ask_for_name,  # on its way down, the key would type itself
            "delete": session.delete_selected,
            "mouse1": self._press,
            "mouse1-up": self._release,
            "wheel_up": lambda: self._wheel(-1),
            "wheel_down": lambda: self._wheel(1),
            **{f"{modifier}-s": self._save for modifier in ("control", "meta")},
            **{f"{modifier}-z": session.undo for modifier in ("control", "meta")},
        }
        repeats = {f"{key}-repeat": action for key, action in repeating.items()}
        for event, action in (once | repeating | repeats).items():
            self.accept(event, self._unless_typing, [action])
        for event, edit in (("escape", self._escape), ("enter", self._enter), ("backspace", self._backspace)):
            self.accept(event, edit)
        self.accept("keystroke", self._type)
        modifiers = p3d.ModifierButtons()
        modifiers.add_button(p3d.KeyboardButton.control())
        modifiers.add_button(p3d.KeyboardButton.meta())
        for thrower in self._base.buttonThrowers or ():
            thrower.node().modifier_buttons, thrower.node().keystroke_event = modifiers, "keystroke"

    def _unless_typing(self, action: Callable[[], object]) -> None:
        if self._typed is None:
            self._warned = False
            action()

    def _frame_the_scene(self) -> None:
        canvas, camera = self._canvas, self._base.cam
        region = LIST_WIDTH / canvas.width, 1, 1 - self.timeline.top / canvas.height, 1
        camera.node().get_display_region(0).dimensions = region
        camera.node().get_lens().aspect_ratio = (canvas.width - LIST_WIDTH) / self.timeline.top
        camera.node().get_lens().min_fov = FIELD_OF_VIEW
        self._preview.aim(camera, self._heading, self._pitch, self._zoom)

    def _draw_text(self) -> None:
        canvas, session, mask, left = self._canvas, self.session, self._masks[0], LIST_WIDTH + 14
        lines = [
            session.clip or "There are no clips.",
            f"{session.time:.3f} of {session.duration:.3f} s" + (" (slow)" if session.speed != 1 else ""),
            f"role: {', '.join(self._preview.roles) or 'none'}",
            f"markers: {session.source or 'none'}",
            self._preview.origin,
            f"mask: {mask}, from blue (0) to red (1)" if mask else "",
        ]
        canvas.text("\n".join(filter(None, lines)), left, ROW + 4)
        if self._skeleton:
            self._draw_bone_map(left, (len(lines) + 2) * ROW)
        canvas.text("\n".join(KEYS), canvas.width - 110, ROW + 4, align="right")
        canvas.text("\n".join(KEYS.values()), canvas.width - 100, ROW + 4, FAINT)
        notice = self.notice if self._typed is None else f"Name of the new marker, then Enter: {self._typed}_"
        canvas.text(notice, left, self.timeline.top - 2 * ROW, GOLD, wrap=canvas.width - left - 14)

    def _draw_bone_map(self, left: float, top: float) -> None:
        """A hand's many finger bones are only counted."""
        humanoid = self.session.character.humanoid
        fingers = [bone for bone in humanoid if any(finger in bone for finger in ("Thumb", *FINGERS))]
        lines = [f"{bone}: {joint}" for bone, joint in humanoid.items() if bone not in fingers]
        lines += [f"and {len(fingers)} finger bones"] if fingers else []
        rows = max(int((self.timeline.top - 3 * ROW - top) // ROW), 1)
        for column, first in enumerate(range(0, len(lines), rows)):
            self._canvas.text("\n".join(lines[first : first + rows]), left + 230 * column, top, FAINT)

    def _read_pointer(self) -> tuple[float, float]:
        if not self._base.mouseWatcherNode.has_mouse():
            return self._pointer
        x, y = self._base.mouseWatcherNode.get_mouse()
        return (1 + x) / 2 * self._canvas.width, (1 - y) / 2 * self._canvas.height

    def _follow_pointer(self) -> None:
        if self._dragging is not None and (pointer := self._read_pointer()) != self._pointer:
            self._dragging(*pointer)
            self._pointer = pointer

    def _press(self) -> None:
        x, y = self._pointer = self._read_pointer()
        if x < LIST_WIDTH:
            self._clips.press(y)
        elif y >= self.timeline.top:
            self.timeline.press(x, y)
            self._dragging = lambda x, _: self.timeline.drag(x)
        else:
            self._dragging = self._orbit

    def _release(self) -> None:
        self._follow_pointer()
        self._dragging = None

    def _orbit(self, x: float, y: float) -> None:
        self._heading -= ORBIT * (x - self._pointer[0])
        self._pitch = min(max(self._pitch - ORBIT * (y - self._pointer[1]), -89), 89)

    def _wheel(self, notches: int) -> None:
        if self._read_pointer()[0] < LIST_WIDTH:
            self._clips.scroll(3 * notches)
        else:
            self._zoom = min(max(self._zoom * 1.1**notches, 0.2), 5)

    def _ask_for_name(self) -> None:
        self.session.playing, self._dragging, self._typed = False, None, ""

    def _type(self, letter: str) -> None:
        if self._typed is not None and letter.isprintable():
            self._typed += letter

    def _backspace(self) -> None:
        if self._typed is None:
            self.session.delete_selected()  # it is the key that a Mac calls Delete
        else:
            self._typed = self._typed[:-1]

    def _enter(self) -> None:
        self.session.add(self._typed or "")
        self._typed = None

    def _save(self) -> None:
        try:
            file = self.session.save()
        except SwordplayError as error:
            self.notice = str(error)
        else:
            self.notice = f"Saved to {file}" if file else "There is nothing to save."

    def _escape(self) -> None:
        if self._typed is not None:
            self._typed = None
        elif self.session.unsaved and not self._warned:
            self.notice, self._warned = "Ctrl+S saves your changes. Esc again discards them.", True
        else:
            self._close()

    def _close(self) -> None:
        self.closed = True
