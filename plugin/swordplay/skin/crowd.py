"""Draws all the instanced figures of a troupe, in one call for each look and material."""

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles2, Ints
from swordplay.skin.shading import Shading, attrib_of
from swordplay.skin.troupe import PLACE, Troupe, set_instances


class Crowd:
    def __init__(self, troupe: Troupe, parent: p3d.NodePath) -> None:
        self._troupe = troupe
        self._parent = parent
        self._shading: Shading | None = None
        self._bodies: dict[int, p3d.NodePath[p3d.GeomNode]] = {}  # by the number of the look

    def place(self, rows: Ints, places: Doubles2) -> None:
        """Stand these rows of the troupe at `places`: x, y, z and heading."""
        self._troupe.instances[rows, PLACE] = places

    def draw(self, shading: Shading) -> None:
        troupe = self._troupe
        if shading != self._shading:
            self.clear()
            self._shading = shading
        for look, number in troupe.looks.items():
            instances = troupe.instances[troupe.look_of_row == number]
            if not len(instances):
                if number in self._bodies:
                    self._bodies[number].hide()
                continue
            if number not in self._bodies:
                node = p3d.GeomNode(f"crowd of {troupe.wardrobe.character.name}")
                node.set_final(True)
                node.set_tag("nav", "ignore")
                troupe.dress(node, look, shading)
                self._bodies[number] = self._parent.attach_new_node(node)
            self._fill(self._bodies[number], instances)

    def clear(self) -> None:
        for body in self._bodies.values():
            body.remove_node()
        self._bodies.clear()

    def _fill(self, body: "p3d.NodePath[p3d.GeomNode]", instances: np.ndarray) -> None:
        body.show()
        node = body.node()
        set_instances(node, instances)
        attrib = attrib_of(node.state, p3d.ShaderAttrib)
        if attrib and attrib.instance_count != len(instances):  # NodePath's own setter drops the override
            node.set_attrib(
                attrib.set_instance_count(len(instances)), node.state.get_override(p3d.ShaderAttrib)
            )
        feet, reach = instances[:, :3], self._troupe.radii.max() + self._troupe.middle
        low, high = feet.min(axis=0) - reach, feet.max(axis=0) + reach
        node.set_bounds(p3d.BoundingBox(p3d.LPoint3(*low.tolist()), p3d.LPoint3(*high.tolist())))
