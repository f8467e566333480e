"""Where to draw each body between two ticks."""

import numpy as np

from swordplay.core.arrays import Doubles2, grown
from swordplay.core.bodies import Bodies
from swordplay.panda.frame_kernel import gather, rewind

TELEPORT = 2.0  # metres in a tick; a longer move is not interpolated


class Interpolation:
    """Each array is (slots, 4): position and heading."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._start, self._end, self._places = np.zeros((3, 0, 4))

    def begin_tick(self) -> None:
        self._fit()
        self._note(self._start)

    def end_tick(self) -> None:
        self._fit()
        self._note(self._end)

    def forget(self, slot: int) -> None:
        """The slot's past is another fighter's."""
        self._start[slot : slot + 1] = np.nan

    def places(self, share: float) -> Doubles2:
        """As they were a share of a tick before its end. The next call overwrites them."""
        self._fit()
        self._note(self._places)
        rewind(self._places, self._start, self._end, share, TELEPORT)
        return self._places

    def _note(self, places: Doubles2) -> None:
        gather(places, self._bodies.position, self._bodies.heading)

    def _fit(self) -> None:
        if (slots := self._bodies.capacity) > len(self._places):
            arrays = self._start, self._end, self._places
            self._start, self._end, self._places = (grown(array, slots, np.nan) for array in arrays)
