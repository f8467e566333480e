"""The pieces of a level that are tall enough to have ground inside them."""

import numpy as np

from swordplay.core.arrays import Doubles2, Ints, Ints2
from swordplay.nav.baking.solids.piece_kernel import Groups
from swordplay.nav.baking.solids.shell_kernel import Shells


class TallPieces:
    def __init__(self, vertices: Doubles2, triangles: Ints2, least_height: float) -> None:
        self.vertices, self.triangles, self._least_height = vertices, triangles, least_height
        self._groups = Groups(vertices, triangles)
        # `shells` has only the triangles in `faces`. The `collapsed` ones have no area.
        self.faces, self.corners, self.collapsed = self._groups.select(least_height)
        self.shells = Shells(vertices, self.corners)
        self.piece_of = np.asarray(self.shells.piece_of)  # (faces,)

    def low_groups(self) -> Ints:
        """For each of the level's triangles, its group if that is low, or else -1."""
        is_low = self._groups.heights < self._least_height
        numbers = np.where(is_low, is_low.cumsum(dtype=np.int32) - 1, -1)
        return numbers.take(self._groups.group_of.take(self.triangles[:, 0]))
