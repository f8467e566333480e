"""The arena as a program: its frame loop, its input, and what outlasts a restart."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from time import perf_counter
from typing import cast

import panda3d.core as p3d
from direct.showbase.DirectObject import DirectObject
from direct.showbase.ShowBase import ShowBase

from swordplay.arena import keys
from swordplay.arena.camera import FIELD_OF_VIEW
from swordplay.arena.canvas import Canvas
from swordplay.arena.daylight import Daylight
from swordplay.arena.hud import draw_keys
from swordplay.arena.match import Match
from swordplay.arena.messages import Messages
from swordplay.arena.pointer import Pointer
from swordplay.arena.window import Quality, open_window, picture_format, save_screenshot
from swordplay.core import checks, files
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.panda.display import TASK_SORT
from swordplay.world.replay.playback import Replay
from swordplay.world.report import Report
from swordplay.world.scenes.loading import load_scene
from swordplay.world.watch import Watcher
from swordplay.world.world import TICK, World

SENSITIVITY = 0.16  # degrees for a pixel of the mouse
POLL_SECONDS = 0.25
SCREENSHOT_FRAMES = 300  # when a screenshot is asked for without a number of frames
NEAR, FAR = 0.15, 1000.0  # metres


@dataclass(frozen=True)
class Options:
    frames: int | None = None  # to run, each of one tick, before exiting
    screenshot: files.File | None = None
    record: files.File | None = None
    quality: str | None = None
    overlays: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.frames is not None:
            checks.whole_number(self.frames, "--frames", 1)
        if self.screenshot is not None:
            picture_format(self.screenshot)
            object.__setattr__(self, "frames", self.frames or SCREENSHOT_FRAMES)


def play(world: World, options: Options) -> bool:
    """Show a world until the player quits. With no display it returns False and leaves the world alone."""
    if (opened := open_window(options.quality)) is None:
        return False
    base, quality = opened
    try:
        Arena(base, quality, world, options).run()
    finally:
        base.destroy()
    return True


def watch(replay: Replay, frames: int | None = None, screenshot: files.File | None = None) -> bool:
    return play(replay, Options(frames, screenshot))


class Arena(DirectObject):
    def __init__(self, base: ShowBase, quality: Quality, world: World, options: Options) -> None:
        window = cast(p3d.GraphicsWindow, base.win)
        self.shown = {"keys", *options.overlays}
        self._base, self._options = base, options
        self._daylight, self._pointer = Daylight(base, quality), Pointer(window)
        self._tags, self._panels = Canvas(base), Canvas(base, layer=1)
        self._running, self._focused = True, False
        self._held: set[str] = set()
        self._messages = Messages()
        self._next_poll = 0.0
        base.camLens.set_min_fov(FIELD_OF_VIEW)
        base.camLens.set_near_far(NEAR, FAR)
        window.set_close_request_event("arena-close")
        base.task_mgr.add(self._read_input, "arena input", sort=TASK_SORT - 1)
        base.task_mgr.add(self._draw, "arena display", sort=TASK_SORT + 1)
        if options.frames is not None:  # the same picture on any machine
            base.clock.mode, base.clock.dt = p3d.ClockObject.M_non_real_time, TICK
        self._begin(world, playing=options.frames is None)

    def run(self) -> None:
        frames, start = 0, perf_counter()
        try:
            while self._running and frames != self._options.frames:
                self._base.task_mgr.step()
                frames += 1
            renderer = self._base.win.gsg.driver_renderer or "Panda3D's own rasteriser"
            print(f"{frames:,} frames at {frames / (perf_counter() - start):.0f} fps on {renderer}.")
            print(self._report.text())
            if self._options.screenshot is not None:
                save_screenshot(self._base, self._options.screenshot)
        finally:
            if self._options.record is not None and self._recording:
                self._recording.save(self._options.record)
            self.ignore_all()
            self.match.close()

    def toggle(self, name: str) -> None:
        self.shown ^= {name}

    def restart(self) -> None:
        world = self.match.world
        if isinstance(world, Replay):
            self._switch_to(Replay(world._file))
        elif world.scene and world.scene.file:
            self._switch_to(load_scene(world.scene.file, **world.scene.overrides))

    def save_replay(self) -> None:
        if self._recording:
            file = self._options.record or f"arena-{datetime.now():%Y%m%d-%H%M%S}.replay"
            self._recording.save(file)
            self._messages.tell(f"Saved {file}")

    def escape(self) -> None:
        if self._pointer.captured:
            self._pointer.capture(False)
            self._messages.tell("The mouse is free. Click to play on, or press Esc again to quit.")
        else:
            self.quit()

    def quit(self) -> None:
        self._running = False

    def _begin(self, world: World, playing: bool) -> None:
        live = not isinstance(world, Replay)
        self._recording = world.record() if live else None
        self._watcher = Watcher(world) if live else None
        self._report = Report(world)
        world.on(Event, self._report.add)
        self.match = Match(self._base, world, self._daylight, self._tags, self._panels)
        self._bindings = keys.bindings(self)
        self._listen()
        if playing:
            self._take_control()

    def _switch_to(self, world: World) -> None:
        old = self.match
        old.close()
        self._begin(world, old.playing)
        self.match.camera.overhead, world.time_scale = old.camera.overhead, old.world.time_scale

    def _listen(self) -> None:
        self.ignore_all()
        self.accept("mouse1", self._pointer.capture)  # in a replay, to look around
        self.accept("arena-close", self.quit)
        self.accept("window-event", self._mind_focus)
        for binding in (binding for group in self._bindings for binding in group):
            for event, action in binding.actions.items():
                self.accept(event, self._act, [action, binding.takes_control and not event.endswith("-up")])
        for key in (*keys.MOVES, keys.WALK):
            self.accept(key, self._held.add, [key])
            self.accept(f"{key}-up", self._held.discard, [key])

    def _act(self, action: Callable[[], object], takes_control: bool) -> None:
        if takes_control:
            self._take_control()
            self._steer()  # keys pressed in this same frame choose the type of attack and the way to dodge
        try:
            action()
        except SwordplayError as error:
            self._messages.refuse(str(error))

    def _take_control(self) -> None:
        self._pointer.capture()
        if self.match.player:
            self.match.player.take_control()

    def _mind_focus(self, window: p3d.GraphicsWindow) -> None:
        """Let go of the mouse when the player switches to an editor."""
        focused = bool(window.get_properties().foreground)
        if self._focused and not focused:
            self._pointer.capture(False)
            self._held.clear()
        self._focused = focused

    def _read_input(self, task: p3d.PythonTask) -> int:
        self._poll_files()
        right, down = self._pointer.movement() * SENSITIVITY
        self.match.camera.turn(-right, -down)
        self._steer()
        return task.DS_cont

    def _steer(self) -> None:
        moves = [keys.MOVES[key] for key in self._held if key in keys.MOVES]
        if player := self.match.player:
            if moves:
                self._take_control()
            if player.in_control:
                player.steer(sum(x for x, _ in moves), sum(y for _, y in moves), keys.WALK in self._held)

    def _poll_files(self) -> None:
        if (watcher := self._watcher) is None or perf_counter() < self._next_poll:
            return
        self._next_poll = perf_counter() + POLL_SECONDS
        if taken := watcher.poll():
            self._messages.tell(f"Reloaded {', '.join(path.name for path in taken)}")
        self._messages.set_fault(watcher.error)
        if watcher.new_world is not None:
            self._switch_to(watcher.new_world)

    def _draw(self, task: p3d.PythonTask) -> int:
        if not self._running:
            return task.DS_done
        self.match.draw(self._base.clock.dt, self.shown)
        draw_keys(self._panels, self._bindings, "keys" in self.shown)
        self._messages.draw(self._panels, _caption(self.match.world))
        self._panels.flush()
        return task.DS_cont


def _caption(world: World) -> str:
    if not isinstance(world, Replay):
        return ""
    return "The replay is over. R shows it again." if world.finished else "Replay"
