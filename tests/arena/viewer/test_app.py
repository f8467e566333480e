import shutil

import panda3d.core as p3d
import pytest

from support.window import differing, in_own_process, open_window, photograph
from swordplay import load_character
from swordplay.arena.viewer.app import Viewer
from swordplay.arena.viewer.session import Session
from swordplay.core import files
from swordplay.kit.drawing.canvas import LEAST_HEIGHT, LEAST_WIDTH

CHOP = "one-handed-chop"


@in_own_process
def test_the_mouse_and_keys_drag_a_marker_add_another_and_save(tmp_path):
    model = shutil.copy(files.content("models") / "soldier.glb", tmp_path)
    base = open_window("win-size 640 360")
    viewer = Viewer(base, Session(load_character(model), CHOP))
    mouse = p3d.VirtualMouse("mouse")
    mouse.set_window_size(round(LEAST_WIDTH), round(LEAST_HEIGHT))  # so that it moves in the canvas's units
    mouse.set_mouse_on(True)
    base.mouseWatcher.reparent_to(base.dataRoot.attach_new_node(mouse))

    def send(*buttons):
        """A leading minus releases a button."""
        for name in buttons:
            button = p3d.ButtonRegistry.ptr().find_button(name.lstrip("-"))
            (mouse.release_button if name.startswith("-") else mouse.press_button)(button)
        viewer.step()

    def point(x, y):
        mouse.set_mouse_pos(round(x), round(y))

    send()
    hit = [marker.name for marker in viewer.session.markers].index("hit")
    flag = viewer.timeline.flags()[hit]
    point(flag.x, flag.top + 10)
    send("mouse1")
    point(viewer.timeline.x_of(0.25), flag.top + 40)
    send("-mouse1")
    send("n", "-n")
    for letter in "kyah":
        base.messenger.send("keystroke", [letter])
    send("enter")
    send("escape")
    assert not viewer.closed

    send("control", "s", "-s", "-control")
    saved = {marker.name: marker.time for marker in load_character(model).clips[CHOP].markers}
    assert saved["hit"] == saved["kyah"] == pytest.approx(0.25, abs=0.01)

    send()
    for key in "kmb":
        before = photograph(base)
        send(key, f"-{key}")
        send()
        assert differing(photograph(base), before) > 100, key
    send("-escape", "escape")
    assert viewer.closed
