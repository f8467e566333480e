"""Names for C-contiguous arrays, by element type and number of dimensions.

A compiled kernel reads the same names from `arrays.pxd`, as typed memoryviews.
"""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Doubles: TypeAlias = NDArray[np.float64]
Doubles2: TypeAlias = NDArray[np.float64]
Doubles3: TypeAlias = NDArray[np.float64]
Floats: TypeAlias = NDArray[np.float32]
Floats2: TypeAlias = NDArray[np.float32]
Floats3: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int32]
Ints2: TypeAlias = NDArray[np.int32]
Ints3: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Longs2: TypeAlias = NDArray[np.int64]
Longs3: TypeAlias = NDArray[np.int64]
Shorts: TypeAlias = NDArray[np.int16]
Shorts2: TypeAlias = NDArray[np.int16]
Shorts3: TypeAlias = NDArray[np.int16]
Bytes: TypeAlias = NDArray[np.uint8]
Bytes2: TypeAlias = NDArray[np.uint8]
Bytes3: TypeAlias = NDArray[np.uint8]

_Element = TypeVar("_Element", bound=np.generic)


def grown(array: NDArray[_Element], rows: int, fill: float = 0) -> NDArray[_Element]:
    """A copy of `array` with `rows` rows, the new ones set to `fill`."""
    bigger = np.full((rows, *array.shape[1:]), fill, array.dtype)
    bigger[: len(array)] = array
    return bigger
