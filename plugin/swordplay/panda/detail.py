"""Which fighters are worth posing in this frame. The fight itself never reads a pose."""

from typing import Any

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Bytes, Doubles, Doubles2
from swordplay.skin.shading import Graphics

FEW = 32  # slots; so few are cheaper to pose than to sort
MARGIN = 2.0  # body heights beyond the edge of the view: room for a limb, a shadow or a turning camera
SMALL, TINY = 1 / 25, 1 / 50  # of the view's height
EVERY_FRAME, SMALL_PERIOD, TINY_PERIOD, UNSEEN_PERIOD = 1, 2, 4, 8  # frames


def due_for_posing(
    feet: Doubles2, heights: Doubles, render: p3d.NodePath, graphics: Graphics, frame: int
) -> Bytes | None:
    """A flag for each slot, or None for all. Slots take turns, so every frame poses about as many."""
    if len(feet) <= FEW:
        return None
    viewers = [camera for camera in graphics.cameras if _looks_at(camera, render)]
    if not viewers:
        return None
    size = np.max([_apparent_size(feet, heights, camera, render) for camera in viewers], axis=0)
    periods = np.array([UNSEEN_PERIOD, TINY_PERIOD, SMALL_PERIOD, EVERY_FRAME])
    period = periods[np.searchsorted([0, TINY, SMALL], size)]
    return np.array((np.arange(len(feet)) + frame) % period == 0, np.uint8)


def _looks_at(camera: p3d.NodePath, render: p3d.NodePath) -> bool:
    return not isinstance(camera.node(), p3d.LightLensNode) and camera.get_top() == render.get_top()


def _apparent_size(feet: Doubles2, heights: Doubles, camera: Any, render: p3d.NodePath) -> Doubles:
    """The part of the view's height that each body fills, or 0 where it is out of view."""
    to_clip = np.array(render.get_mat(camera) * camera.node().get_lens().get_projection_mat(), np.float64)
    x, y, _, depth = (feet @ to_clip[:3] + to_clip[3]).T
    across, up, _, away = np.linalg.norm(to_clip[:3], axis=0)
    margin = MARGIN * heights
    seen = (np.abs(x) < depth + margin * (across + away)) & (np.abs(y) < depth + margin * (up + away))
    return np.where(seen, heights * up / (2 * np.maximum(depth, 1e-6)), 0.0)
