"""What IK remembers of each character from one pose to the next."""

import numpy as np

from swordplay.core.arrays import Doubles2

BODY_NUMBERS, FOOT_NUMBERS = 10, 12


def blank_memory(legs: int) -> Doubles2:
    """(0, numbers), to be grown. A row of zeros is a character that has had no pose."""
    return np.zeros((0, BODY_NUMBERS + legs * FOOT_NUMBERS))
