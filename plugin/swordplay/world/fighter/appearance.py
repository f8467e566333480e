"""A fighter's model, and the node that holds it."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping

from panda3d.core import NodePath

from swordplay.character.character import Character
from swordplay.core import names
from swordplay.core.files import File
from swordplay.render.morphs import morph_targets_of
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

    @property
    def morphs(self) -> MutableMapping[str, float]:
        """The weight of each of `character.morph_names`, to read or set. A clip may override it."""
        return _MorphWeights(self)

    @recorded("set_morph")
    def set_morph(self, name: str, weight: float) -> None:
        """Not public: use `morphs[name] = weight`."""
        name, weight = morph_targets_of(self.character).checked(name, weight)
        self.components.morphs[name] = weight
        for observer in self.context.simulation.observers:
            observer.restyled(self)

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


class _MorphWeights(MutableMapping[str, float]):
    def __init__(self, fighter: FighterAppearance) -> None:
        self._fighter = fighter

    def __repr__(self) -> str:
        return repr(dict(self))

    def __getitem__(self, name: str) -> float:
        components, targets = self._fighter.components, morph_targets_of(self._fighter.character)
        if (found := names.find(str(name), targets.by_name)) is None:
            raise KeyError(names.unknown("morph target", str(name), targets.by_name))
        playing = components.animation.clips if targets.channels and not components.removed else ()
        return float(targets.weights(components.morphs, playing)[targets.by_name[found][0]])

    def __setitem__(self, name: str, weight: float) -> None:
        self._fighter.set_morph(name, weight)

    def __delitem__(self, name: str) -> None:
        """Back to the model's own weight."""
        model = self._fighter.character.model
        self[name] = model.morph_weights.get(names.find(str(name), self) or "", 0.0)

    def __iter__(self) -> Iterator[str]:
        return iter(morph_targets_of(self._fighter.character).by_name)

    def __len__(self) -> int:
        return len(morph_targets_of(self._fighter.character).by_name)

    def clear(self) -> None:
        for name in self:
            del self[name]
