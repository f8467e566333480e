"""Draws projectiles: all those of one model are one mesh, which any shader can draw."""

from dataclasses import replace

import numpy as np
import panda3d.core as p3d

from swordplay.combat.projectiles import Projectiles
from swordplay.core.arrays import Doubles2, Doubles3
from swordplay.skin.materials import Finish
from swordplay.skin.parts import Part, merge
from swordplay.skin.props import item_parts, make_prop

SUNK = 0.06  # metres of a stuck projectile that are inside the level


class Missiles:
    def __init__(self, render: p3d.NodePath) -> None:
        self._render = render
        self._finish: Finish | None = None
        self._models: dict[str, list[Part]] = {}
        # By model and by whether they fly, so that those in the walls are rebuilt only as they come and go.
        self._volleys: dict[tuple[str, bool], tuple[p3d.NodePath, Doubles2]] = {}

    def draw(self, projectiles: Projectiles, ago: float, finish: Finish) -> None:
        """Show them as they were `ago` seconds before the end of the latest tick."""
        if finish != self._finish or not len(projectiles):
            self.clear()
            self._finish = finish
        if not len(projectiles):
            return
        velocities, directions = projectiles.velocities, projectiles.directions
        flying = np.asarray(velocities.any(axis=1))
        tips = projectiles.positions + np.where(flying[:, None], -ago * velocities, SUNK * directions)
        rows: dict[tuple[str, bool], list[int]] = {}
        for row, key in enumerate(zip(projectiles.models, flying.tolist(), strict=True)):
            rows.setdefault(key, []).append(row)
        for key in self._volleys.keys() - rows.keys():
            self._volleys.pop(key)[0].remove_node()
        for key, chosen in rows.items():
            self._show(key, tips[chosen], directions[chosen], finish)

    def clear(self) -> None:
        for path, _ in self._volleys.values():
            path.remove_node()
        self._volleys.clear()

    def _show(self, key: tuple[str, bool], tips: Doubles2, directions: Doubles2, finish: Finish) -> None:
        if key in self._volleys:
            path, shown = self._volleys[key]
            if np.array_equal(tips, shown):
                return
            path.remove_node()
        model, _ = key
        if model not in self._models:
            self._models[model] = _with_tip_at_origin(merge(item_parts(model)))
        axes = _axes(directions)
        copies = [_copies(part, axes, tips) for part in self._models[model]]
        path = self._render.attach_new_node(make_prop("projectiles", copies, finish))
        path.set_tag("nav", "ignore")
        self._volleys[key] = path, tips


def _with_tip_at_origin(parts: list[Part]) -> list[Part]:
    length = max((part.positions[:, 2].max() for part in parts), default=0)
    return [replace(part, positions=part.positions - np.array([0, 0, length], np.float32)) for part in parts]


def _axes(directions: Doubles2) -> Doubles3:
    """(projectiles, 3, 3) turns that take a model's +Z along each direction."""
    heading = np.arctan2(directions[:, 0], directions[:, 1])
    right = np.column_stack([np.cos(heading), -np.sin(heading), np.zeros(len(heading))])
    return np.stack([right, np.cross(directions, right), directions], axis=1)


def _copies(part: Part, axes: Doubles3, origins: Doubles2) -> Part:
    count, size, turns = len(origins), len(part.positions), axes.astype(np.float32)
    tangents = np.tile(part.tangents, (count, 1))
    tangents[:, :3] = (part.tangents[:, :3] @ turns).reshape(-1, 3)
    return replace(
        part,
        triangles=(part.triangles + size * np.arange(count, dtype=np.int32)[:, None, None]).reshape(-1, 3),
        positions=(part.positions @ turns + origins[:, None].astype(np.float32)).reshape(-1, 3),
        normals=(part.normals @ turns).reshape(-1, 3),
        tangents=tangents,
        uvs=np.tile(part.uvs, (count, 1)),
        colors=np.tile(part.colors, (count, 1)),
    )
