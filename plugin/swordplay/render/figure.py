"""One character on screen: an ordinary node that shows whatever pose it is given."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import panda3d.core as p3d

from swordplay.character.character import Character
from swordplay.core import checks
from swordplay.core.arrays import Floats2, Floats3
from swordplay.core.errors import SwordplayError
from swordplay.core.names import find, unknown
from swordplay.formats.colors import to_linear
from swordplay.render.blend_table import BlendTables
from swordplay.render.figure_batch import FigureBatch, set_instances
from swordplay.render.mesh_set import Loadout
from swordplay.render.morphs import Playing
from swordplay.render.props import Item
from swordplay.render.shaders import FLASH_BRIGHTNESS
from swordplay.render.shading import Shading, current_graphics, shading_of

GHOST_OPACITY = 0.25


class Figure:
    """`node` is in body space: metres, facing +Y, with the feet at the origin.

    A figure that shares a `batch` is posed and shaded with it. An `instanced` one has no geometry
    under its node, because `InstancedFigures` draws it.
    """

    def __init__(
        self, character: Character, batch: FigureBatch | None = None, *, instanced: bool = False
    ) -> None:
        self.character = character
        self.node: p3d.NodePath = p3d.NodePath(character.name)
        self.node.set_tag("nav", "ignore")
        self._batch = batch or FigureBatch(character)
        self.row = self._batch.join(self)
        self.before_socket: Callable[[], object] = lambda: None  # lets a world place an instanced `node`
        self._instanced = instanced
        self.follows_undrawn_nodes = False  # with a socket
        self._ghostly = False
        self._flash = 0.0
        self._body: p3d.NodePath[p3d.GeomNode] = p3d.NodePath()
        self._shading: Shading | None = None
        self._blends: BlendTables | None = None
        self._sockets: dict[str, tuple[p3d.NodePath, int, Floats2]] = {}
        self._pose: Floats3 = self._batch.mesh_set.rest
        self._tint = np.ones((1, 3), np.float32)  # linear
        self._chosen_morphs: dict[str, float] = {}
        self._playing: Playing = ()
        self._morph_changes = np.zeros_like(self._batch.mesh_set.morph_targets.defaults)
        self._loadout = self._batch.mesh_set.default_loadout()
        self._rebuild()
        if batch is None:
            self.pose(self._pose)

    def pose(self, matrices: Floats3) -> None:
        """Show a pose, (nodes, 4, 4) in body space, shaded as the scene that `node` is or will be in."""
        self.set_pose(matrices)
        graphics = current_graphics()
        self.shade(shading_of(self.node if self.node.has_parent() else graphics.scene or self.node, graphics))

    def set_pose(self, matrices: Floats3) -> None:
        """Show a pose and leave the shading alone, as suits a figure that a world draws."""
        pose = np.asarray(matrices, np.float32)
        self._batch.set_pose(self.row, pose)
        self.follow(pose)

    def socket(self, name: str) -> p3d.NodePath:
        """A node that follows a socket or a joint. Anything parented to it is in metres."""
        self.before_socket()
        if not (name in self._sockets and self._sockets[name][0]):
            self._add_socket(name, p3d.NodePath(str(name)))
        return self._sockets[name][0]

    def hold(
        self,
        kind: str | None = None,
        model: str | None = None,
        *,
        name: str = "",
        shield: bool = False,
        projectile: str | None = None,
        length: float | None = None,
        scale: float | None = None,
        grip: tuple[float, float, float] | None = None,
    ) -> None:
        """Show a weapon of a group such as "one-handed", or with no arguments, empty hands.

        `model` and `projectile` are built-in items or model files. The character's own weapon of
        that kind, the one most like `name`, takes the place of a built-in model. `length`, `scale`
        and `grip` fit `model` as a weapon's keys do.
        """
        item = None if model is None else Item(model, length, scale, grip and tuple(grip))
        armed = self._batch.mesh_set.armed(kind, item, name, shield, projectile)
        self._set_loadout(replace(armed, morphed=True) if self._loadout.morphed else armed)

    def set_morphs(self, weights: Mapping[str, float]) -> None:
        """Give morph targets these weights, by name. The others go back to their defaults."""
        targets = self._batch.mesh_set.morph_targets
        self._chosen_morphs = dict(targets.checked(name, weight) for name, weight in weights.items())
        self.play_morphs(self._playing)

    def play_morphs(self, playing: Playing) -> None:
        """Show what clips do to morph targets. Each clip is a name, a time and a weight."""
        targets, self._playing = self._batch.mesh_set.morph_targets, list(playing)
        changes = targets.weights(self._chosen_morphs, self._playing) - targets.defaults
        if not np.array_equal(changes, self._morph_changes):
            self._morph_changes = changes
            self._batch.set_morphs(self.row, changes)
            if self._blends is not None or not self._loadout.morphed:
                self._loadout = replace(self._loadout, morphed=True)
                self._rebuild()

    def tint(self, color: Iterable[float] | None) -> None:
        """Multiply a material named "team" by `color`, or the whole figure mildly if it has none."""
        rgb = tuple(color)[:3] if isinstance(color, Iterable) else color
        srgb = np.clip([checks.point((1, 1, 1) if rgb is None else rgb, "a tint")], 0, 1)
        self._tint[:] = to_linear(srgb)
        self._rebuild()

    @property
    def flash(self) -> float:
        """How brightly the whole figure glares, from 0 to 1."""
        return self._flash

    @flash.setter
    def flash(self, amount: float) -> None:
        self._flash = checks.number(amount, "flash", 0, 1)
        self._update_color()

    @property
    def ghostly(self) -> bool:
        """Whether it is drawn faintly, or if it is instanced, not at all."""
        return self._ghostly

    @ghostly.setter
    def ghostly(self, ghostly: bool) -> None:
        if ghostly != self._ghostly:
            self._ghostly = ghostly
            self._rebuild()

    def release_sockets(self) -> dict[str, p3d.NodePath]:
        released = {name: path for name, (path, _, _) in self._sockets.items() if path}
        self._sockets.clear()
        for path in released.values():
            path.detach_node()
        return released

    def adopt_sockets(self, released: dict[str, p3d.NodePath]) -> None:
        """Carry on moving another figure's socket nodes, those that this character has too."""
        for name, path in released.items():
            with suppress(SwordplayError):
                self._add_socket(name, path)

    def shade(self, shading: Shading) -> None:
        if shading != self._shading:
            self._shading = shading
            self._rebuild()

    def follow(self, pose: Floats3) -> None:
        """Move what the palette does not: sockets, and vertices that Panda3D skins."""
        self._pose = pose
        if self._blends is not None:
            self._blends.pose(pose)
        for path, node, matrix in self._sockets.values():
            if path:  # the game may have removed it
                path.set_mat(p3d.LMatrix4(*(matrix @ pose[node]).ravel().tolist()))

    def fit_bounds(self) -> None:
        if self._body:
            radius = float(self._batch.radii[self.row])
            self._body.node().set_bounds(p3d.BoundingSphere((0, 0, self._batch.middle), radius))

    def move_into(self, node: p3d.NodePath) -> None:
        """Make `node` the figure's own, which saves Panda3D a level in each traversal."""
        self.node.get_children().reparent_to(node)
        self.node = node

    def remove(self) -> None:
        """Stop drawing it, and detach its sockets."""
        self._batch.leave(self.row)
        self._body.remove_node()
        self.release_sockets()

    def _set_loadout(self, loadout: Loadout) -> None:
        if loadout != self._loadout:
            self._loadout = loadout
            self._rebuild_body()

    def _rebuild(self) -> None:
        shading = self._shading
        self._shown_tint = shading.material_mode.colors(self._tint)[0] if shading else self._tint[0]
        self._batch.set_color(self.row, self._shown_tint, self._flash)
        self._rebuild_body()

    def _rebuild_body(self) -> None:
        batch, shading = self._batch, self._shading
        if self._instanced:
            batch.set_loadout(self.row, None if self._ghostly else self._loadout)
        if self._instanced or shading is None:
            return
        body = p3d.GeomNode("body")
        body.set_final(True)  # our bounds hold the pose; those of the geoms hold only the rest pose
        if shading.shader is None:
            self._blends = self._blends or BlendTables(batch.mesh_set)
            self._blends.fill(body, self._loadout, shading, self._shown_tint, self._morph_changes)
            batch.followers.add(self.row)
            self.follow(self._pose)
        else:
            self._blends = None
            batch.fill(body, self._loadout, shading)
            set_instances(body, [self.row])
        self._body.remove_node()
        self._body = self.node.attach_new_node(body)
        if self._ghostly:
            self._body.set_transparency(p3d.TransparencyAttrib.M_alpha, 1)
            self._body.set_alpha_scale(GHOST_OPACITY)
        self._update_color()
        self.fit_bounds()

    def _update_color(self) -> None:
        if self._blends is not None:
            glare = 1 + self.flash * (FLASH_BRIGHTNESS - 1)
            self._body.set_color_scale(glare, glare, glare, self._body.get_sa())
        else:
            self._batch.set_color(self.row, self._shown_tint, self._flash)

    def _add_socket(self, name: str, path: p3d.NodePath) -> None:
        node, matrix = self._anchor(name)
        drawn = self.character.rig.essential
        self.follows_undrawn_nodes |= drawn is not None and node not in drawn
        self._sockets[name] = path, *self._batch.mesh_set.on_moving_node(node, matrix)
        path.reparent_to(self.node)
        self._batch.followers.add(self.row)
        self.follow(self._pose)

    def _anchor(self, name: str) -> tuple[int, Floats2]:
        sockets, names = self.character.sockets, self.character.model.skeleton.names
        found = find(name, [*sockets, *names]) if isinstance(name, str) else None
        if found is None:
            refusal = unknown("socket or joint", str(name), [*sockets, *names])
            raise SwordplayError(f"{self.character.path}: {refusal}")
        if found in sockets:
            return sockets[found].node, sockets[found].matrix
        node = names.index(found)
        scale = abs(np.linalg.det(self._batch.mesh_set.rest[node, :3, :3])) ** (1 / 3) or 1.0
        return node, np.diag([1 / scale, 1 / scale, 1 / scale, 1]).astype(np.float32)
