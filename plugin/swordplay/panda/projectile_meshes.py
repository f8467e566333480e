"""Draws projectiles: all those of one model are one mesh, which any shader can draw."""

from typing import TypeAlias

import numpy as np
import panda3d.core as p3d

from swordplay.combat.projectiles import Projectiles
from swordplay.formats.colors import to_linear
from swordplay.panda.styles import COLORS, Style, ability_style
from swordplay.render.copies import MeshCopies
from swordplay.render.materials import MaterialMode
from swordplay.render.props import item_submeshes

SUNK = 0.06  # metres of a stuck projectile that are inside the level

_Look: TypeAlias = tuple[str, Style | None]  # a model, and the style of an ability that glows in it
_Motions: TypeAlias = list[tuple[float, ...]]  # each a position and a velocity


class ProjectileMeshes:
    def __init__(self, render: p3d.NodePath) -> None:
        self._render = render
        self._material_mode: MaterialMode | None = None
        self._flying: dict[_Look, _Copies] = {}
        self._stuck: dict[_Look, _Copies] = {}  # apart, so that they are rebuilt only as they come and go
        self._stuck_shown: list[object] = []

    def draw(self, projectiles: Projectiles, ago: float, material_mode: MaterialMode) -> None:
        """Show them as they were `ago` seconds before the end of the latest tick."""
        if material_mode != self._material_mode:
            self.clear()
            self._material_mode = material_mode
        motions: dict[_Look, _Motions] = {}
        for look, position, velocity in projectiles.flights():
            key = (look, None) if isinstance(look, str) else ("orb", ability_style(look))
            motions.setdefault(key, []).append(position + velocity)
        self._show(self._flying, motions, -ago, 0.0)
        if (stuck := list(projectiles.stuck)) != self._stuck_shown:
            self._stuck_shown, motions = [*stuck], {}
            for each in stuck:
                motions.setdefault((each.model, None), []).append(each.state)
            self._show(self._stuck, motions, 0.0, SUNK)

    def clear(self) -> None:
        for copies in (*self._flying.values(), *self._stuck.values()):
            copies.node.detach_node()
        self._flying, self._stuck, self._stuck_shown = {}, {}, []

    def _show(
        self, meshes: dict[_Look, "_Copies"], motions: dict[_Look, _Motions], seconds: float, metres: float
    ) -> None:
        assert self._material_mode is not None
        for look, states in motions.items():
            if look not in meshes:
                meshes[look] = _Copies(*look, self._material_mode)
            meshes[look].show(self._render, states, seconds, metres)
        for look in meshes.keys() - motions.keys():
            meshes[look].node.detach_node()


class _Copies:
    """Copies of one model. With a style they are drawn in its colour, whatever the light."""

    def __init__(self, model: str, style: Style | None, material_mode: MaterialMode) -> None:
        self._copies = MeshCopies("projectiles", item_submeshes(model), material_mode)
        self.node = node = p3d.NodePath(self._copies.node)
        node.set_tag("nav", "ignore")
        if style is not None:
            node.set_shader_off(1)
            node.set_light_off(1)
            node.set_material_off(1)
            color = material_mode.colors(to_linear(np.array([COLORS[style]], np.float32)))
            node.set_color_scale(*color[0].tolist())

    def show(self, parent: p3d.NodePath, motions: _Motions, seconds: float, metres: float) -> None:
        if not self.node.has_parent():
            self.node.reparent_to(parent)
        self._copies.place(np.array(motions, np.float64), seconds, metres)
