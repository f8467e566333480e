"""Which fighters are worth posing in this frame. The fight itself never reads a pose."""

import numpy as np
import panda3d.core as p3d

from swordplay.anim.pose.selection_kernel import WITH_IK, WITHOUT_IK
from swordplay.core.arrays import Bytes, Doubles, Doubles2
from swordplay.panda.frame_kernel import enlarge, take_turns
from swordplay.render.shading import Graphics

FEW = 32  # slots; so few are cheaper to pose than to sort
MARGIN = 2.0  # body heights beyond the edge of the view: room for a limb, a shadow or a turning camera
SMALL, TINY = 1 / 25, 1 / 50  # of the view's height
EVERY_FRAME, SMALL_PERIOD, TINY_PERIOD, UNSEEN_PERIOD = 1, 2, 4, 8  # frames

_BANDS = np.array(
    [
        (0, UNSEEN_PERIOD, WITHOUT_IK),
        (TINY, TINY_PERIOD, WITHOUT_IK),
        (SMALL, SMALL_PERIOD, WITHOUT_IK),
        (np.inf, EVERY_FRAME, WITH_IK),
    ]
)


def due_for_posing(
    places: Doubles2,
    heights: Doubles,
    render: p3d.NodePath,
    graphics: Graphics,
    frame: int,
    pose_all: bool = False,
) -> Bytes:
    """The detail in which each slot is wanted. Slots take turns, so each frame poses as many.

    With `pose_all` nobody waits for a turn, but IK is still only for those near enough to see.
    """
    due = np.full(len(places), WITH_IK, np.uint8)
    viewers = [camera for camera in graphics.cameras if len(places) > FEW and _looks_at(camera, render)]
    if not viewers:
        return due
    sizes = np.zeros(len(places))
    for camera in viewers:
        to_clip = render.get_mat(camera) * camera.node().get_lens().get_projection_mat()
        cells = [[to_clip.get_cell(row, column) for column in range(4)] for row in range(4)]
        enlarge(sizes, places, heights, np.array(cells), MARGIN)
    take_turns(due, sizes, _BANDS, frame, WITHOUT_IK if pose_all else 0)
    return due


def _looks_at(camera: p3d.NodePath, render: p3d.NodePath) -> bool:
    return not isinstance(camera.node(), p3d.LightLensNode) and camera.get_top() == render.get_top()
