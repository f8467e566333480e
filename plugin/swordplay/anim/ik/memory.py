"""What IK remembers of each character from one pose to the next."""

import numpy as np

from swordplay.anim.ik.block import Body, Foot, columns_before
from swordplay.core.arrays import Doubles2

BODY_NUMBERS, FOOT_NUMBERS = columns_before(Body, "seconds"), columns_before(Foot, "new_toes")


def blank_memory(legs: int) -> Doubles2:
    """(0, numbers), to be grown. A row of zeros is a character that has had no pose."""
    return np.zeros((0, BODY_NUMBERS + legs * FOOT_NUMBERS))
