"""One block of working memory, from which a tile's kernels take their arrays."""

import math
from typing import Any

import numpy as np

_HUGE_PAGE = 1 << 21  # bytes
_LINE = 64  # bytes in a line of the cache


class Workspace:
    """Fresh memory is slow to touch a page at a time, and a small bake does little else.

    numpy asks the system for huge pages under a block as large as this, if the system has them.
    Memory that is never touched costs nothing.
    """

    def __init__(self, size: int) -> None:
        block = np.empty(size + _HUGE_PAGE, np.uint8)
        self._rest = block[-block.ctypes.data % _HUGE_PAGE :]

    def empty(self, shape: tuple[int, ...], dtype: type[np.generic] = np.int32) -> Any:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        taken, self._rest = self._rest[:size], self._rest[size + -size % _LINE :]
        return taken.view(dtype).reshape(shape)
