"""A figure for each fighter of a world, kept in step with it in a few array operations a frame."""

from collections import deque
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
import panda3d.core as p3d

from swordplay.anim.pose.selection_kernel import WITHOUT_IK
from swordplay.anim.pose.skinning_kernel import PaletteWriter
from swordplay.anim.rig import Rig
from swordplay.character.character import Character
from swordplay.core.arrays import Bytes, Doubles2, grown
from swordplay.render.figure import Figure
from swordplay.render.figure_batch import FigureBatch
from swordplay.render.instancing import InstancedFigures
from swordplay.render.materials import MaterialMode
from swordplay.render.mesh_set import MeshSet
from swordplay.render.shading import Graphics, Shading, current_graphics, shading_of
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

CHECKS_IN_A_FRAME = 4  # figures checked for a shader or lights set on their own nodes
TEAM_COLORS = {
    "red": (0.85, 0.2, 0.17), "blue": (0.2, 0.42, 0.9), "green": (0.25, 0.68, 0.3),
    "yellow": (0.95, 0.8, 0.2), "orange": (0.95, 0.52, 0.15), "purple": (0.58, 0.3, 0.8),
    "black": (0.16, 0.16, 0.18),
}  # fmt: skip


class _Group:
    """The fighters of one character."""

    def __init__(self, batch: FigureBatch, render: p3d.NodePath, instanced: bool) -> None:
        self.batch = batch
        self.instancing = InstancedFigures(batch, render) if instanced else None
        self.fighters: dict[int, Fighter] = {}  # by row
        self.slot_of_row = np.full(1, -1, np.int32)  # -1 for an empty row
        self._row_of_slot = np.zeros(0, np.int32)  # -1 for others

    def add(self, fighter: Fighter, row: int) -> None:
        slot = fighter.components.slot
        if slot >= len(self._row_of_slot):
            self._row_of_slot = grown(self._row_of_slot, 2 * slot + 1, -1)
        if len(self.slot_of_row) < len(self.batch.figures):
            self.slot_of_row = grown(self.slot_of_row, len(self.batch.figures), -1)
        self.fighters[row], self.slot_of_row[row], self._row_of_slot[slot] = fighter, slot, row

    def remove(self, row: int) -> None:
        del self.fighters[row]
        self._row_of_slot[self.slot_of_row[row]] = -1
        self.slot_of_row[row] = -1

    def palette(self) -> PaletteWriter:
        return self.batch.writer(self._row_of_slot)


@dataclass
class _Entry:
    figure: Figure
    group: _Group
    team: str | None = None  # whose colour it has
    morphs: dict[str, float] = field(default_factory=dict)  # the weights that it was last given


class WorldFigures:
    def __init__(self, render: p3d.NodePath, world: World, instanced: bool) -> None:
        self._render = render
        self._world = world
        self._instanced = instanced
        self._groups: dict[Character, _Group] = {}
        self._unused: deque[MeshSet] = deque(maxlen=8)  # kept, in case more of them are spawned
        self._entries: dict[Fighter, _Entry] = {}
        self._unposed: set[Fighter] = set()  # new since the last frame
        self._morphing: set[Fighter] = set()  # whose clips animate morph targets
        self._unchecked: list[Fighter] = []  # still to check, in this round
        self._nodes = np.zeros(0, object)  # (slots,) each fighter's NodePath
        self._has_nodes = False
        self._placed = np.zeros((0, 4))  # (slots, 4) where each node was last put; NaN where there is none
        self._graphics, self._state = current_graphics(), render.get_net_state()  # that `_shading` is for
        self._shading: Shading = shading_of(render, self._graphics, instanced=instanced)

    @property
    def material_mode(self) -> MaterialMode:
        return self._shading.material_mode

    def figure(self, fighter: Fighter) -> Figure:
        return self._entries[fighter].figure

    def add(self, fighter: Fighter) -> None:
        slot, capacity = fighter.components.slot, self._world.simulation.bodies.capacity
        if slot >= len(self._nodes):
            self._nodes, self._placed = grown(self._nodes, capacity), grown(self._placed, capacity, np.nan)
        self._make_figure(fighter)
        self.restyle(fighter)
        if (
            fighter.made_node is not None or not self._instanced
        ):  # instancing needs no nodes until the game does
            self.adopt_node(fighter)
        self.figure(fighter).shade(self._shading)

    def adopt_node(self, fighter: Fighter) -> None:
        node = p3d.NodePath(fighter.node)  # a copy, which the game cannot empty
        slot = fighter.components.slot
        if node and fighter in self._entries:
            self._has_nodes = True
            node.reparent_to(self._render)
            node.set_pos_hpr(fighter.pos, (fighter.heading, 0, 0))
            self.figure(fighter).move_into(node)
            self._nodes[slot], self._placed[slot] = node, (*fighter.pos, fighter.heading)

    def remove(self, fighter: Fighter) -> None:
        self._remove_figure(fighter)
        self._placed[fighter.components.slot] = np.nan
        self._nodes[fighter.components.slot] = None

    def restyle(self, fighter: Fighter) -> None:
        entry = self._entries[fighter]
        if entry.figure.character is not fighter.character:
            entry = self._replace_figure(fighter)
        figure, held = entry.figure, fighter.components.combatant.held
        if weapon := held.weapon:
            figure.hold(
                weapon.type,
                weapon.model,
                name=weapon.name,
                shield=held.shield,
                projectile=held.projectile,
                length=weapon.length,
                scale=weapon.scale,
                grip=weapon.grip,
            )
        else:
            figure.hold(shield=held.shield, projectile=held.projectile)
        if entry.morphs != (morphs := fighter.components.morphs):
            entry.morphs, known = dict(morphs), entry.group.batch.mesh_set.morph_targets.by_name
            figure.set_morphs({name: weight for name, weight in morphs.items() if name in known})
        figure.ghostly = fighter.invisible
        if entry.team != fighter.team:  # a game's own tint lasts until the team changes
            entry.team = fighter.team
            figure.tint(self._team_color(fighter.team, entry.group.batch))

    def include_newcomers(self, due: Bytes) -> None:
        for fighter in self._unposed:
            due[fighter.components.slot] = due[fighter.components.slot] or WITHOUT_IK

    def palettes(self) -> dict[Rig, PaletteWriter]:
        """Where this frame's poses are to be written, before `draw`."""
        return {character.rig: group.palette() for character, group in self._groups.items()}

    def draw(self, places: Doubles2, due: Bytes, graphics: Graphics) -> None:
        """`places` is each slot's position and heading, and `due` flags those that have a new pose."""
        self._shade(graphics)
        self._place_nodes(places)
        for fighter in self._morphing:
            if due[fighter.components.slot]:
                self.figure(fighter).play_morphs(fighter.components.animation.posed_clips())
        for group in self._groups.values():
            group.batch.fit_bounds()
            for row in group.batch.followers:
                if due[group.slot_of_row[row]]:
                    self._follow(group.fighters[row])
            if group.instancing is not None:
                group.instancing.draw(places, group.slot_of_row, self._shading)
        self._unposed.clear()

    def clear(self) -> None:
        for fighter in list(self._entries):
            self.remove(fighter)
        self._unused.clear()

    def _follow(self, fighter: Fighter) -> None:
        figure, animation = self.figure(fighter), fighter.components.animation
        batch, row = animation.batch, animation.row
        figure.follow(batch.whole_pose(row) if figure.follows_undrawn_nodes else batch.matrices[row])

    def _make_figure(self, fighter: Fighter) -> _Entry:
        character, slot = fighter.character, fighter.components.slot
        if character not in self._groups:
            batch = FigureBatch(character, instanced=self._instanced)
            self._groups[character] = _Group(batch, self._render, self._instanced)
        group = self._groups[character]
        figure = Figure(character, group.batch, instanced=self._instanced)
        figure.before_socket = lambda: fighter.node
        if self._nodes[slot]:
            figure.move_into(self._nodes[slot])
        group.add(fighter, figure.row)
        self._unposed.add(fighter)
        if group.batch.mesh_set.morph_targets.channels:
            self._morphing.add(fighter)
        self._entries[fighter] = entry = _Entry(figure, group)
        return entry

    def _remove_figure(self, fighter: Fighter) -> None:
        entry = self._entries.pop(fighter)
        group = entry.group
        self._unposed.discard(fighter)
        self._morphing.discard(fighter)
        entry.figure.remove()
        group.remove(entry.figure.row)
        if not group.fighters:
            del self._groups[entry.figure.character]
            self._unused.append(group.batch.mesh_set)
            if group.instancing is not None:
                group.instancing.clear()

    def _replace_figure(self, fighter: Fighter) -> _Entry:
        """A new figure, which takes over what the game has put on the old one's sockets."""
        sockets = self.figure(fighter).release_sockets()
        self._remove_figure(fighter)
        entry = self._make_figure(fighter)
        entry.figure.adopt_sockets(sockets)
        entry.figure.shade(self._shading)
        return entry

    def _team_color(self, team: str | None, batch: FigureBatch) -> tuple[float, ...] | None:
        """The scene's, or else the colour that the team is named for, if a material asks for one."""
        scene = self._world.scene
        if scene is not None and team in scene.colors:
            return tuple(scene.colors[team])
        return TEAM_COLORS.get(str(team).casefold()) if batch.mesh_set.has_team_material else None

    def _shade(self, graphics: Graphics) -> None:
        shading, state = self._shading, self._render.get_net_state()
        if graphics is not self._graphics or state != self._state:  # the display renews `graphics` often
            self._graphics, self._state = graphics, state
            shading = shading_of(self._render, graphics, instanced=self._instanced)
        changed, self._shading = shading != self._shading, shading
        if self._instanced:
            for entry in self._entries.values() if changed else ():
                entry.figure.shade(shading)
            return
        self._unchecked = self._unchecked or list(self._entries)
        turn = [self._unchecked.pop() for _ in range(min(CHECKS_IN_A_FRAME, len(self._unchecked)))]
        for fighter in self._entries if changed else [*turn, *self._unposed]:
            if fighter in self._entries:
                figure = self.figure(fighter)
                figure.shade(shading_of(figure.node, graphics))

    def _place_nodes(self, places: Doubles2) -> None:
        if not self._has_nodes:
            return
        places = places[: len(self._nodes)]
        moved = np.flatnonzero((np.abs(places - self._placed[: len(places)]) > 0).any(axis=1))
        self._placed[moved] = places[moved]
        x, y, z, heading = places[moved].T.tolist()
        # `map` keeps the loop out of Python.
        deque(map(p3d.NodePath.set_pos_hpr, self._nodes[moved], x, y, z, heading, repeat(0), repeat(0)), 0)
