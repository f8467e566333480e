"""Which fighters are worth posing in this frame. The fight itself never reads a pose."""

import numpy as np
import panda3d.core as p3d

from swordplay.anim.pose.selection_kernel import WITH_IK, WITHOUT_IK
from swordplay.core.arrays import Bytes, Doubles, Doubles2
from swordplay.panda.frame_kernel import enlarge
from swordplay.render.shading import Graphics

FEW = 32  # slots; so few are cheaper to pose than to sort
MARGIN = 2.0  # body heights beyond the edge of the view: room for a limb, a shadow or a turning camera
SMALL, TINY = 1 / 25, 1 / 50  # of the view's height
EVERY_FRAME, SMALL_PERIOD, TINY_PERIOD, UNSEEN_PERIOD = 1, 2, 4, 8  # frames

_LIMITS = np.array([0, TINY, SMALL])
_PERIODS = np.array([UNSEEN_PERIOD, TINY_PERIOD, SMALL_PERIOD, EVERY_FRAME])
_DETAILS = np.array([WITHOUT_IK, WITHOUT_IK, WITHOUT_IK, WITH_IK])


def due_for_posing(
    places: Doubles2, heights: Doubles, render: p3d.NodePath, graphics: Graphics, frame: int
) -> Bytes | None:
    """How each slot is wanted, or None for all with IK. Slots take turns, so each frame poses as many."""
    if len(places) <= FEW:
        return None
    viewers = [camera for camera in graphics.cameras if _looks_at(camera, render)]
    if not viewers:
        return None
    sizes = np.zeros(len(places))
    for camera in viewers:
        to_clip = render.get_mat(camera) * camera.node().get_lens().get_projection_mat()
        enlarge(sizes, places, heights, np.array(to_clip, np.float64), MARGIN)
    bands = _LIMITS.searchsorted(sizes)
    turns = np.arange(frame, frame + len(places)) % _PERIODS[bands]
    return np.array((turns == 0) * _DETAILS[bands], np.uint8)


def _looks_at(camera: p3d.NodePath, render: p3d.NodePath) -> bool:
    return not isinstance(camera.node(), p3d.LightLensNode) and camera.get_top() == render.get_top()
