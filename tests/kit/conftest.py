import panda3d.core as p3d
import pytest

import swordplay
from support.showbase import windowless_base


@pytest.fixture
def base():
    """A game with a camera and no window, so that frames cost nothing to render."""
    with windowless_base() as base:
        base.camera = base.render.attach_new_node("camera")
        base.camLens = p3d.PerspectiveLens()
        base.cam = base.camera.attach_new_node(p3d.Camera("cam", base.camLens))
        yield base
        base.task_mgr.removeTasksMatching("swordplay*")
        base.messenger.clear()


@pytest.fixture
def world(base):
    return swordplay.init(base)


@pytest.fixture
def hero(world):
    return world.spawn("soldier", (0, 0, 0), team="blue")
