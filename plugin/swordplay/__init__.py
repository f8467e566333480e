"""Combat for Panda3D: glTF fighters that strike on markers and walk a baked navmesh."""

from swordplay.core.errors import SwordplayError
from swordplay.core.kernels import KERNELS

__all__ = ["KERNELS", "SwordplayError"]
