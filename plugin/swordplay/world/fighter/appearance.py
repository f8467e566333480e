"""A fighter's model, and the node that holds it."""

from __future__ import annotations

from panda3d.core import NodePath

from swordplay.character.character import Character
from swordplay.core.files import File
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.replay.journal import recorded


class FighterAppearance(FighterHandle):
    made_node: NodePath | None = None  # `node`, once something has asked for it

    @property
    def node(self) -> NodePath:
        """At its feet and turned with it. After `init` it is under `render` and holds the model."""
        observers = self.context.simulation.observers
        if self.made_node is None:
            self.made_node = NodePath(f"fighter-{self.id}")
            self.made_node.set_tag("nav", "ignore")
            self._place(self.made_node)
            for observer in () if self.components.removed else observers:
                observer.node_made(self)
        elif not observers:  # a display places it itself, between ticks
            self._place(self.made_node)
        return self.made_node

    def transform(self, character: Character | File) -> None:
        """Become another character. An attack under way carries on."""
        self._transform(self.context.character(character))

    @recorded("transform")
    def _transform(self, character: Character) -> None:
        self.context.simulation.change_character(self.components, self.context.character(character))

    def _place(self, node: NodePath) -> None:
        bodies, slot = self.components.bodies, self.components.slot
        if not node.is_empty():
            node.set_pos(*bodies.point(slot))
            node.set_h(bodies.heading.item(slot))
