"""Draws all the instanced figures of a batch, in one call for each loadout and material."""

from functools import lru_cache, partial

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles2, Ints, Longs
from swordplay.render.figure_batch import FigureBatch, set_instances
from swordplay.render.merged_meshes import fill
from swordplay.render.mesh_set import Loadout
from swordplay.render.shading import Shading, attrib_of

_COUNTS_KEPT = 16  # few, because Panda3D looks over every state in each frame


class _Body:
    """Draws the figures of one loadout, which change whenever an archer nocks or looses.

    Panda3D takes long to prepare a changed geom or a new state. So the array of rows is rewritten
    behind the geoms, and the state for each recent number of instances is kept.
    """

    def __init__(self, node: p3d.GeomNode, parent: p3d.NodePath) -> None:
        self.path = parent.attach_new_node(node)
        self._rows = set_instances(node, [0])
        self._state_for = lru_cache(_COUNTS_KEPT)(partial(_with_count, node.state))

    def show(self, rows: Longs) -> None:
        fill(self._rows, rows.astype(np.float32))
        self.path.set_state(self._state_for(len(rows)))


class InstancedFigures:
    """Each loadout has a list of the rows that it draws. All else is in the palette."""

    def __init__(self, batch: FigureBatch, parent: p3d.NodePath) -> None:
        self._batch = batch
        self._parent = parent
        self._shading: Shading | None = None
        self._bodies: dict[Loadout, _Body] = {}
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
            low, high, reach = batch.set_places(places, slots)
            self._fit_bounds(p3d.LPoint3(*low), p3d.LPoint3(*high), reach)

    def clear(self) -> None:
        for body in self._bodies.values():
            body.path.remove_node()
        self._bodies.clear()
        self._shading = None

    def _assign(self, loadout: Loadout, rows: Longs, shading: Shading) -> None:
        if not len(rows):
            if loadout in self._bodies:
                self._bodies.pop(loadout).path.remove_node()
            return
        if loadout not in self._bodies:
            node = p3d.GeomNode(f"instances of {self._batch.mesh_set.character.name}")
            node.set_final(True)
            node.set_tag("nav", "ignore")
            self._batch.fill(node, loadout, shading)
            self._bodies[loadout], self._bounds = _Body(node, self._parent), None
        self._bodies[loadout].show(rows)

    def _fit_bounds(self, low: p3d.LPoint3, high: p3d.LPoint3, reach: float) -> None:
        """With room to spare, so that they seldom change."""
        margin = p3d.LVector3(reach)
        if self._bounds and self._bounds.contains(low - margin) and self._bounds.contains(high + margin):
            return
        self._bounds = p3d.BoundingBox(low - margin * 2, high + margin * 2)
        for body in self._bodies.values():
            body.path.node().set_bounds(self._bounds)


def _with_count(state: p3d.RenderState, count: int) -> p3d.RenderState:
    """NodePath's own setter would drop the override."""
    attrib = attrib_of(state, p3d.ShaderAttrib)
    assert attrib is not None
    return state.set_attrib(attrib.set_instance_count(count), state.get_override(p3d.ShaderAttrib))
