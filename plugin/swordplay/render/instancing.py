"""Draws all the instanced figures of a batch, in one call for each loadout and material."""

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles2, Ints, Longs
from swordplay.render.figure_batch import FigureBatch, set_instances
from swordplay.render.mesh_set import Loadout
from swordplay.render.shading import Shading, attrib_of


class InstancedFigures:
    """Geometry changes only when a figure comes, goes or changes loadout. All else is in the palette."""

    def __init__(self, batch: FigureBatch, parent: p3d.NodePath) -> None:
        self._batch = batch
        self._parent = parent
        self._shading: Shading | None = None
        self._bodies: dict[Loadout, p3d.NodePath[p3d.GeomNode]] = {}
        self._bounds: p3d.BoundingBox | None = None

    def draw(self, places: Doubles2, slots: Ints, shading: Shading) -> None:
        """`places` has the x, y, z and heading of each slot, and `slots` has each row's slot or -1."""
        batch = self._batch
        if shading != self._shading:
            self.clear()
            self._shading = shading
            batch.changed_loadouts.update(batch.loadouts.values())
        for loadout, number in batch.loadouts.items() if batch.changed_loadouts else ():
            if number in batch.changed_loadouts:
                self._assign(loadout, np.flatnonzero(batch.loadout_of_row == number), shading)
        batch.changed_loadouts.clear()
        if self._bodies:
            low, high = (p3d.LPoint3(*corner) for corner in batch.set_places(places, slots).tolist())
            self._fit_bounds(low, high, batch.radii.max().item() + batch.middle)

    def clear(self) -> None:
        for body in self._bodies.values():
            body.remove_node()
        self._bodies.clear()
        self._shading = None

    def _assign(self, loadout: Loadout, rows: Longs, shading: Shading) -> None:
        if not len(rows):
            self._bodies.pop(loadout, p3d.NodePath()).remove_node()
            return
        if loadout not in self._bodies:
            node = p3d.GeomNode(f"instances of {self._batch.mesh_set.character.name}")
            node.set_final(True)
            node.set_tag("nav", "ignore")
            self._batch.fill(node, loadout, shading)
            self._bodies[loadout], self._bounds = self._parent.attach_new_node(node), None
        _set_count(self._bodies[loadout].node(), len(rows))
        set_instances(self._bodies[loadout].node(), rows)

    def _fit_bounds(self, low: p3d.LPoint3, high: p3d.LPoint3, reach: float) -> None:
        """With room to spare, so that they seldom change."""
        margin = p3d.LVector3(reach)
        if self._bounds and self._bounds.contains(low - margin) and self._bounds.contains(high + margin):
            return
        self._bounds = p3d.BoundingBox(low - margin * 2, high + margin * 2)
        for body in self._bodies.values():
            body.node().set_bounds(self._bounds)


def _set_count(node: p3d.GeomNode, count: int) -> None:
    """NodePath's own setter would drop the override."""
    attrib = attrib_of(node.state, p3d.ShaderAttrib)
    if attrib and attrib.instance_count != count:
        node.set_attrib(attrib.set_instance_count(count), node.state.get_override(p3d.ShaderAttrib))
