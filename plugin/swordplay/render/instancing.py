"""Draws all the instanced figures of a batch, in one call for each loadout and material."""

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles2
from swordplay.render.figure_batch import PLACE, FigureBatch, set_instances
from swordplay.render.mesh_set import Loadout
from swordplay.render.palette_kernel import gather
from swordplay.render.shading import Shading, attrib_of


class InstancedFigures:
    def __init__(self, batch: FigureBatch, parent: p3d.NodePath) -> None:
        self._batch = batch
        self._parent = parent
        self._shading: Shading | None = None
        self._bodies: dict[Loadout, p3d.NodePath[p3d.GeomNode]] = {}

    def draw(self, places: Doubles2, shading: Shading) -> None:
        """`places` has the x, y, z and heading of each row of the batch."""
        batch = self._batch
        if shading != self._shading:
            self.clear()
            self._shading = shading
        batch.instances[:, PLACE] = places
        chosen, box = np.empty_like(batch.instances), np.empty((2, 3), np.float32)
        reach = p3d.LVector3(batch.radii.max().item() + batch.middle)
        for loadout, number in batch.loadouts.items():
            if count := gather(batch.instances, batch.loadout_of_row, number, chosen, box):
                node = self._body(loadout, shading)
                _set_count(node, count)
                set_instances(node, chosen[:count])
                low, high = (p3d.LPoint3(*corner) for corner in box.tolist())
                node.set_bounds(p3d.BoundingBox(low - reach, high + reach))
            elif loadout in self._bodies:
                self._bodies.pop(loadout).remove_node()

    def clear(self) -> None:
        for body in self._bodies.values():
            body.remove_node()
        self._bodies.clear()

    def _body(self, loadout: Loadout, shading: Shading) -> p3d.GeomNode:
        if loadout not in self._bodies:
            node = p3d.GeomNode(f"instances of {self._batch.mesh_set.character.name}")
            node.set_final(True)
            node.set_tag("nav", "ignore")
            self._batch.fill(node, loadout, shading)
            self._bodies[loadout] = self._parent.attach_new_node(node)
        return self._bodies[loadout].node()


def _set_count(node: p3d.GeomNode, count: int) -> None:
    """NodePath's own setter would drop the override."""
    attrib = attrib_of(node.state, p3d.ShaderAttrib)
    if attrib and attrib.instance_count != count:
        node.set_attrib(attrib.set_instance_count(count), node.state.get_override(p3d.ShaderAttrib))
