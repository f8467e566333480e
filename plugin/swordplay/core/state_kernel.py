"""The base of the states that kernels define."""

from swordplay.core.state import State


class Compiled:
    """Cython wants the first base of a compiled class to be compiled too."""


class KernelState(Compiled, State):
    """Its state is what its `.pxd` declares as public. List its properties in `TRANSIENT`."""
