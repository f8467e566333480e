"""Draws projectiles: all those of one model are one mesh, which any shader can draw."""

import numpy as np
import panda3d.core as p3d

from swordplay.combat.projectiles import Projectiles
from swordplay.core.arrays import Doubles2, Floats3
from swordplay.core.checks import Point
from swordplay.formats.colors import to_linear
from swordplay.panda.styles import COLORS, Style, ability_style
from swordplay.render import merged_meshes
from swordplay.render.materials import Finish, material_state
from swordplay.render.props import item_parts

SUNK = 0.06  # metres of a stuck projectile that are inside the level


class ProjectileMeshes:
    def __init__(self, render: p3d.NodePath) -> None:
        self._render = render
        self._finish: Finish | None = None
        # By model and by whether they fly, so that those in the walls are rebuilt only as they come and go.
        self._copies: dict[tuple[str, bool], _Copies] = {}
        self._orbs: dict[Style, _Copies] = {}  # for abilities that name no model

    def draw(self, projectiles: Projectiles, ago: float, finish: Finish) -> None:
        """Show them as they were `ago` seconds before the end of the latest tick."""
        if finish != self._finish:
            self.clear()
            self._finish = finish
        rows: dict[tuple[str, bool], list[int]] = {}
        if len(projectiles):
            velocities, directions = projectiles.velocities, projectiles.directions
            flying = np.asarray(velocities.any(axis=1))
            tips = projectiles.positions + np.where(flying[:, None], -ago * velocities, SUNK * directions)
            for row, key in enumerate(zip(projectiles.models, flying.tolist(), strict=True)):
                rows.setdefault(key, []).append(row)
            for key, chosen in rows.items():
                if key not in self._copies:
                    self._copies[key] = _Copies(key[0], finish)
                self._copies[key].show(self._render, tips[chosen], directions[chosen])
        for key in self._copies.keys() - rows.keys():
            self._copies[key].hide()
        self._draw_orbs(projectiles, ago, finish)

    def clear(self) -> None:
        for copies in (*self._copies.values(), *self._orbs.values()):
            copies.hide()
        self._copies.clear()
        self._orbs.clear()

    def _draw_orbs(self, projectiles: Projectiles, ago: float, finish: Finish) -> None:
        flights: dict[Style, list[tuple[Point, Point]]] = {}
        for ability, position, velocity in projectiles.without_models():
            flights.setdefault(ability_style(ability), []).append((position, velocity))
        for style, states in flights.items():
            if style not in self._orbs:
                self._orbs[style] = _Copies("orb", finish)
                self._orbs[style].glow(COLORS[style], finish)
            positions, velocities = np.array(states).transpose(1, 0, 2)
            speeds = np.maximum(np.linalg.norm(velocities, axis=1, keepdims=True), 1e-9)
            self._orbs[style].show(self._render, positions - ago * velocities, velocities / speeds)
        for style in self._orbs.keys() - flights.keys():
            self._orbs[style].hide()


class _Copies:
    """Copies of one model."""

    def __init__(self, model: str, finish: Finish) -> None:
        self._node = p3d.NodePath(p3d.GeomNode("projectiles"))
        self._node.set_tag("nav", "ignore")
        self._tips = np.zeros((0, 3))
        pieces = merged_meshes.merge(item_parts(model), finish.pbr)
        self._length = max((piece.positions[:, 2].max().item() for piece in pieces), default=0.0)
        self._pieces = [
            (
                piece.triangles,
                merged_meshes.vertex_data(piece, finish),
                material_state(piece.material, finish),
            )
            for piece in pieces
        ]

    def show(self, parent: p3d.NodePath, tips: Doubles2, directions: Doubles2) -> None:
        if not self._node.has_parent():
            self._node.reparent_to(parent)
        if np.array_equal(tips, self._tips):
            return
        self._tips, turns, origins = tips, _turns(directions), tips - self._length * directions
        self._node.node().remove_all_geoms()
        for triangles, model, state in self._pieces:
            rows = np.frombuffer(model.get_array(0).get_handle().get_data(), np.float32).reshape(
                -1, merged_meshes.WIDTH
            )
            copies = rows @ turns
            copies[..., :3] += origins[:, None]
            data = p3d.GeomVertexData("", model.format, p3d.Geom.UH_stream)
            merged_meshes.fill(data.modify_array(0), copies)
            firsts = np.arange(0, len(tips) * len(rows), len(rows), dtype=np.int32)
            self._node.node().add_geom(
                merged_meshes.make_geom(data, triangles + firsts[:, None, None]), state
            )

    def glow(self, color: tuple[float, float, float, float], finish: Finish) -> None:
        """Draw it in one colour, whatever the light."""
        self._node.set_shader_off(1)
        self._node.set_light_off(1)
        self._node.set_material_off(1)
        self._node.set_color_scale(*finish.colors(to_linear(np.array([color], np.float32)))[0].tolist())

    def hide(self) -> None:
        self._node.detach_node()


def _turns(directions: Doubles2) -> Floats3:
    """For each direction, what turns a vertex's position, normal and tangent so that +Z lies along it."""
    x, y, z = directions.T
    heading = np.arctan2(x, y)
    cosine, sine = np.cos(heading), np.sin(heading)
    axes = np.array([[cosine, -sine, 0 * z], [z * sine, z * cosine, -np.hypot(x, y)], [x, y, z]])
    turns = np.tile(np.eye(merged_meshes.WIDTH, dtype=np.float32), (len(directions), 1, 1))
    for first in (0, 3, 6):
        turns[:, first : first + 3, first : first + 3] = axes.transpose(2, 0, 1)
    return turns
