"""Reading the node that a game drives a body with."""

import math

from panda3d.core import NodePath

from swordplay.core.checks import Point, number, point
from swordplay.core.errors import SwordplayError


class Driver:
    """It belongs to the running game, not to the fight: snapshots and replays hold only what was read."""

    def __init__(self, node: object) -> None:
        if not isinstance(node, NodePath) or node.is_empty():
            raise SwordplayError(f"driven_by must be a NodePath that is not empty, not {node!r:.60}")
        self.node = node
        self.faulty = False  # whether the last reading was refused
        self._had_parent = node.has_parent()
        self.placement()

    @property
    def removed(self) -> bool:
        """`remove_node` empties the `NodePath` that it is called on, and only detaches any other."""
        return self.node.is_empty() or (self._had_parent and not self.node.has_parent())

    def placement(self) -> tuple[Point, float]:
        """Its position and heading in the space of the scene's root."""
        matrix, name = self.node.get_net_transform(), f"the node {self.node.get_name()!r}"
        if matrix.is_invalid():
            raise SwordplayError(f"{name} has no valid transform")
        forward = matrix.get_mat().get_row3(1)
        heading = number(math.degrees(math.atan2(-forward.x, forward.y)), f"the heading of {name}")
        return point(tuple(matrix.get_mat().get_row3(3)), f"the position of {name}"), heading + 0.0
