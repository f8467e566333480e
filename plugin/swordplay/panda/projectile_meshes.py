"""Draws projectiles: all those of one model are one mesh, which any shader can draw."""

import numpy as np
import panda3d.core as p3d

from swordplay.combat.projectiles import Projectiles
from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Point
from swordplay.formats.colors import to_linear
from swordplay.panda.styles import COLORS, Style, ability_style
from swordplay.render.copies import MeshCopies
from swordplay.render.materials import MaterialMode
from swordplay.render.props import item_submeshes

SUNK = 0.06  # metres of a stuck projectile that are inside the level


class ProjectileMeshes:
    def __init__(self, render: p3d.NodePath) -> None:
        self._render = render
        self._material_mode: MaterialMode | None = None
        # By model and by whether they fly, so that those in the walls are rebuilt only as they come and go.
        self._copies: dict[tuple[str, bool], _Copies] = {}
        self._orbs: dict[Style, _Copies] = {}  # for abilities that name no model

    def draw(self, projectiles: Projectiles, ago: float, material_mode: MaterialMode) -> None:
        """Show them as they were `ago` seconds before the end of the latest tick."""
        if material_mode != self._material_mode:
            self.clear()
            self._material_mode = material_mode
        rows: dict[tuple[str, bool], list[int]] = {}
        if len(projectiles):
            velocities, directions = projectiles.velocities, projectiles.directions
            flying = np.asarray(velocities.any(axis=1))
            tips = projectiles.positions + np.where(flying[:, None], -ago * velocities, SUNK * directions)
            for row, key in enumerate(zip(projectiles.models, flying.tolist(), strict=True)):
                rows.setdefault(key, []).append(row)
            for key, chosen in rows.items():
                if key not in self._copies:
                    self._copies[key] = _Copies(key[0], material_mode)
                self._copies[key].show(self._render, tips[chosen], directions[chosen])
        for key in self._copies.keys() - rows.keys():
            self._copies[key].hide()
        self._draw_orbs(projectiles, ago, material_mode)

    def clear(self) -> None:
        for copies in (*self._copies.values(), *self._orbs.values()):
            copies.hide()
        self._copies.clear()
        self._orbs.clear()

    def _draw_orbs(self, projectiles: Projectiles, ago: float, material_mode: MaterialMode) -> None:
        flights: dict[Style, list[tuple[Point, Point]]] = {}
        for ability, position, velocity in projectiles.without_models():
            flights.setdefault(ability_style(ability), []).append((position, velocity))
        for style, states in flights.items():
            if style not in self._orbs:
                self._orbs[style] = _Copies("orb", material_mode)
                self._orbs[style].glow(COLORS[style], material_mode)
            positions, velocities = np.array(states).transpose(1, 0, 2).copy()
            speeds = np.maximum(np.linalg.norm(velocities, axis=1, keepdims=True), 1e-9)
            self._orbs[style].show(self._render, positions - ago * velocities, velocities / speeds)
        for style in self._orbs.keys() - flights.keys():
            self._orbs[style].hide()


class _Copies:
    """Copies of one model."""

    def __init__(self, model: str, material_mode: MaterialMode) -> None:
        self._copies = MeshCopies("projectiles", item_submeshes(model), material_mode)
        self._node = p3d.NodePath(self._copies.node)
        self._node.set_tag("nav", "ignore")
        self._tips = np.zeros((0, 3))

    def show(self, parent: p3d.NodePath, tips: Doubles2, directions: Doubles2) -> None:
        if not self._node.has_parent():
            self._node.reparent_to(parent)
        if not np.array_equal(tips, self._tips):
            self._tips = tips
            self._copies.place(tips, directions)

    def glow(self, color: tuple[float, float, float, float], material_mode: MaterialMode) -> None:
        """Draw it in one colour, whatever the light."""
        self._node.set_shader_off(1)
        self._node.set_light_off(1)
        self._node.set_material_off(1)
        self._node.set_color_scale(
            *material_mode.colors(to_linear(np.array([color], np.float32)))[0].tolist()
        )

    def hide(self) -> None:
        self._node.detach_node()
