"""Draws all the instanced figures of a troupe, in one call for each look and material."""

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles2
from swordplay.render.figure_batch import PLACE, FigureBatch, set_instances
from swordplay.render.mesh_set import Look
from swordplay.render.palette_kernel import gather
from swordplay.render.shading import Shading, attrib_of


class InstancedFigures:
    def __init__(self, troupe: FigureBatch, parent: p3d.NodePath) -> None:
        self._troupe = troupe
        self._parent = parent
        self._shading: Shading | None = None
        self._bodies: dict[Look, p3d.NodePath[p3d.GeomNode]] = {}

    def draw(self, places: Doubles2, shading: Shading) -> None:
        """`places` has the x, y, z and heading of each row of the troupe."""
        troupe = self._troupe
        if shading != self._shading:
            self.clear()
            self._shading = shading
        troupe.instances[:, PLACE] = places
        chosen, box = np.empty_like(troupe.instances), np.empty((2, 3), np.float32)
        reach = p3d.LVector3(troupe.radii.max().item() + troupe.middle)
        for look, number in troupe.looks.items():
            if count := gather(troupe.instances, troupe.look_of_row, number, chosen, box):
                node = self._body(look, shading)
                _set_count(node, count)
                set_instances(node, chosen[:count])
                low, high = (p3d.LPoint3(*corner) for corner in box.tolist())
                node.set_bounds(p3d.BoundingBox(low - reach, high + reach))
            elif look in self._bodies:
                self._bodies.pop(look).remove_node()

    def clear(self) -> None:
        for body in self._bodies.values():
            body.remove_node()
        self._bodies.clear()

    def _body(self, look: Look, shading: Shading) -> p3d.GeomNode:
        if look not in self._bodies:
            node = p3d.GeomNode(f"crowd of {self._troupe.wardrobe.character.name}")
            node.set_final(True)
            node.set_tag("nav", "ignore")
            self._troupe.dress(node, look, shading)
            self._bodies[look] = self._parent.attach_new_node(node)
        return self._bodies[look].node()


def _set_count(node: p3d.GeomNode, count: int) -> None:
    """NodePath's own setter would drop the override."""
    attrib = attrib_of(node.state, p3d.ShaderAttrib)
    if attrib and attrib.instance_count != count:
        node.set_attrib(attrib.set_instance_count(count), node.state.get_override(p3d.ShaderAttrib))
