"""What every overlay offers."""

from abc import ABC, abstractmethod
from typing import ClassVar

import panda3d.core as p3d

from swordplay.arena.overlays.view import View
from swordplay.world.world import World

LIFT = p3d.LVector3(0, 0, 0.1)  # off the ground, for what is drawn on it


class Overlay(ABC):
    """It is made when it is switched on and closed when it is switched off, so a hidden one costs nothing."""

    title: ClassVar[str]

    def __init__(self, world: World, parent: p3d.NodePath) -> None:
        self._world = world
        self._node = parent.attach_new_node(self.title)

    @abstractmethod
    def draw(self, view: View) -> None: ...

    def close(self) -> None:
        self._node.remove_node()
