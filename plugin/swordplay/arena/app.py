"""The arena as a program: its frame loop, its input, and what outlasts a restart."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from time import perf_counter
from typing import cast

import panda3d.core as p3d
from direct.showbase.DirectObject import DirectObject
from direct.showbase.ShowBase import ShowBase

from swordplay.arena import keys
from swordplay.arena.keys import Key, draw_keys
from swordplay.arena.lighting import Lighting
from swordplay.arena.match import Match
from swordplay.arena.messages import Messages
from swordplay.arena.window import Quality, open_window, picture_format, save_screenshot
from swordplay.core import checks, files
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.kit.drawing.canvas import Canvas
from swordplay.kit.part import DRAWING_SORT, INPUT_SORT
from swordplay.world.replay.playback import Replay
from swordplay.world.report import Report
from swordplay.world.scenes.loading import load_scene
from swordplay.world.watch import Watcher
from swordplay.world.world import TICK, World

POLL_SECONDS = 0.25
SCREENSHOT_FRAMES = 300  # when a screenshot is asked for without a number of frames
FAR = 1000.0  # metres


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
        self.shown = {"keys", *options.overlays}
        self.running = True
        self.tags, self.panels = Canvas(base), Canvas(base, layer=1)
        self._base, self._options = base, options
        self._lighting = Lighting(base, quality)
        self._messages = Messages()
        self._next_poll = 0.0
        base.camLens.set_far(FAR)
        cast(p3d.GraphicsWindow, base.win).set_close_request_event("arena-close")
        base.task_mgr.add(self._poll_files, "arena files", sort=INPUT_SORT - 1)
        base.task_mgr.add(self._draw, "arena display", sort=DRAWING_SORT + 1)
        if options.frames is not None:  # the same picture on any machine
            base.clock.mode, base.clock.dt = p3d.ClockObject.M_non_real_time, TICK
        self._begin(world, playing=options.frames is None)

    def run(self) -> None:
        frames, start = 0, perf_counter()
        try:
            while self.running and frames != self._options.frames:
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

    def switch_to(self, world: World) -> None:
        """Show another world, with the same view and the same player at the controls."""
        old = self.match
        old.close()
        self._begin(world, old.playing)
        world.time_scale = old.world.time_scale
        if old.camera and old.camera.overhead:
            self.match.toggle_overhead()

    def restart(self) -> None:
        world = self.match.world
        if isinstance(world, Replay):
            self.switch_to(Replay(world.file))
        elif world.scene and world.scene.file:
            self.switch_to(load_scene(world.scene.file, **world.scene.overrides))

    def save_replay(self) -> None:
        if self._recording:
            file = self._options.record or f"arena-{datetime.now():%Y%m%d-%H%M%S}.replay"
            self._recording.save(file)
            self._messages.tell(f"Saved {file}")

    def quick_save(self) -> None:
        self.match.world.save(file := self._quick_save_file())
        self._messages.tell(f"Saved {file}. L loads it.")

    def quick_load(self) -> None:
        was_playing, file = self.match.playing, self._quick_save_file()
        if not file.exists():
            raise SwordplayError(f"there is no {file} in this folder yet; K saves one")
        self.match.world.load(file)
        if self.match.sandbox and self.match.playing != was_playing:
            self.match.sandbox.toggle_ai()
        self._messages.tell(f"Loaded {file}")

    def escape(self) -> None:
        if self.match.controls and self.match.controls.mouse_captured:
            self._capture_mouse(False)
            self._messages.tell("The mouse is free. Click to play on, or press Esc again to quit.")
        else:
            self.quit()

    def quit(self) -> None:
        self.running = False

    def _begin(self, world: World, playing: bool) -> None:
        live = not isinstance(world, Replay)
        self._recording = world.record() if live else None
        self._watcher = Watcher(world) if live else None
        self._report = Report(world)
        world.on(Event, self._report.add)
        self.match = Match(self._base, world, self._lighting, self.tags, self.panels)
        self._keys = self._key_rows()
        self.ignore_all()
        self.accept("mouse1", self._capture_mouse, [True])  # in a replay, to look around
        self.accept("arena-close", self.quit)
        for key in (key for row in self._keys for key in row):
            for event, action in key.actions.items():
                self.accept(event, self._act, [action])
        if playing and self.match.sandbox and not self.match.playing:
            self.match.sandbox.toggle_ai()
        self._capture_mouse(playing)

    def _key_rows(self) -> list[list[Key]]:
        """The keys, in the rows of the panel. A replay has only those that change the view."""
        match, sandbox = self.match, self.match.sandbox
        viewing = [*keys.viewing_keys(match), Key("R", "restart", {"r": self.restart})]
        overlays = [*keys.overlay_keys(self.shown), Key("Esc", "free mouse, quit", {"escape": self.escape})]
        if sandbox is None:
            return [viewing, overlays]
        saving = [
            Key("K L", "quick save, load", {"k": self.quick_save, "l": self.quick_load}),
            Key("F9", "save replay", {"f9": self.save_replay}),
        ]
        return [
            [*keys.fighting_keys(sandbox)],
            [*keys.sandbox_keys(match, sandbox), *viewing, *saving],
            overlays,
        ]

    def _quick_save_file(self) -> Path:
        """It is named after the scene, so that each scene has its own."""
        scene = self.match.world.scene
        return Path(f"{scene.file.name.partition('.')[0] if scene and scene.file else 'arena'}.save")

    def _act(self, action: Callable[[], object]) -> None:
        try:
            action()
        except SwordplayError as error:
            self._messages.refuse(str(error))

    def _capture_mouse(self, captured: bool) -> None:
        if self.match.controls:
            self.match.controls.mouse_captured = captured

    def _poll_files(self, task: p3d.PythonTask) -> int:
        if (watcher := self._watcher) is None or perf_counter() < self._next_poll:
            return task.DS_cont
        self._next_poll = perf_counter() + POLL_SECONDS
        if taken := watcher.poll():
            self._messages.tell(f"Reloaded {', '.join(path.name for path in taken)}")
        self._messages.set_fault(watcher.error)
        if watcher.new_world is not None:
            self.switch_to(watcher.new_world)
        return task.DS_cont

    def _draw(self, task: p3d.PythonTask) -> int:
        if not self.running:
            return task.DS_done
        self.match.draw(self._base.clock.dt, self.shown)
        draw_keys(self.panels, self._keys, "keys" in self.shown)
        self._messages.draw(self.panels, _caption(self.match.world))
        self.panels.flush()
        return task.DS_cont


def _caption(world: World) -> str:
    if not isinstance(world, Replay):
        return ""
    return "The replay is over. R shows it again." if world.finished else "Replay"
