"""A figure for each fighter of a world, kept in step with it in a few array operations a frame."""

from collections import Counter, deque
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import panda3d.core as p3d

from swordplay.character.character import Character
from swordplay.core.arrays import Bytes, Doubles2, grown
from swordplay.render.figure import Figure
from swordplay.render.figure_batch import FigureBatch
from swordplay.render.instancing import InstancedFigures
from swordplay.render.materials import Finish
from swordplay.render.mesh_set import MeshSet
from swordplay.render.shading import Graphics, Shading, shading_of, survey
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

REVIEWS_IN_A_FRAME = 4  # figures checked for a shader or lights set on their own nodes
TEAM_COLORS = {
    "red": (0.85, 0.2, 0.17), "blue": (0.2, 0.42, 0.9), "green": (0.25, 0.68, 0.3),
    "yellow": (0.95, 0.8, 0.2), "orange": (0.95, 0.52, 0.15), "purple": (0.58, 0.3, 0.8),
    "black": (0.16, 0.16, 0.18),
}  # fmt: skip


class _Company:
    """The fighters of one character."""

    def __init__(self, troupe: FigureBatch, render: p3d.NodePath, instanced: bool) -> None:
        self.troupe = troupe
        self.crowd = InstancedFigures(troupe, render) if instanced else None
        self.batches: Counter[Any] = Counter()  # where their poses are
        self.slot_of_row = np.zeros(1, np.intp)  # anything for an empty row
        self._row_of_slot = np.full(1, -1, np.int32)  # -1 for others; the last answers for all beyond

    def assign(self, slot: int, row: int) -> None:
        if slot + 1 >= len(self._row_of_slot):
            self._row_of_slot = grown(self._row_of_slot, 2 * slot + 2, -1)
        if len(self.slot_of_row) < len(self.troupe.figures):
            self.slot_of_row = grown(self.slot_of_row, len(self.troupe.figures))
        self._row_of_slot[slot] = row
        if row >= 0:
            self.slot_of_row[row] = slot

    def pose(self, due: Bytes | None) -> None:
        for batch in self.batches:
            rows = self._row_of_slot[np.minimum(batch.slots, len(self._row_of_slot) - 1)]
            if due is not None:
                rows[due[batch.slots] == 0] = -1
            self.troupe.pose(batch.matrices, rows, batch.whole_pose)


@dataclass
class _Member:
    figure: Figure
    company: _Company
    batch: Any
    team: str | None = None  # whose colour it has


class WorldFigures:
    def __init__(self, render: p3d.NodePath, world: World, instanced: bool) -> None:
        self._render = render
        self._world = world
        self._instanced = instanced
        self._companies: dict[Character, _Company] = {}
        self._retired: deque[MeshSet] = deque(maxlen=8)  # kept, in case more of them are spawned
        self._members: dict[Fighter, _Member] = {}
        self._newcomers: set[Fighter] = set()  # not posed yet
        self._reviews: list[Fighter] = []  # still to check, in this round
        self._nodes = np.zeros(0, object)  # (slots,) each fighter's NodePath
        self._has_nodes = False
        self._placed = np.zeros((0, 4))  # (slots, 4) where each node was last put; NaN where there is none
        self._shading: Shading = shading_of(render, survey(), instanced=instanced)

    @property
    def finish(self) -> Finish:
        return self._shading.finish

    def figure(self, fighter: Fighter) -> Figure:
        return self._members[fighter].figure

    def add(self, fighter: Fighter) -> None:
        slot, capacity = fighter.components.slot, self._world.simulation.bodies.capacity
        if slot >= len(self._nodes):
            self._nodes, self._placed = grown(self._nodes, capacity), grown(self._placed, capacity, np.nan)
        self._enlist(fighter)
        self.restyle(fighter)
        if fighter.made_node is not None or not self._instanced:  # a crowd needs no nodes until the game does
            self.adopt_node(fighter)
        self.figure(fighter).shade(self._shading)

    def adopt_node(self, fighter: Fighter) -> None:
        node, slot = (
            p3d.NodePath(fighter.node),
            fighter.components.slot,
        )  # a copy, which the game cannot empty
        if node and fighter in self._members:
            self._has_nodes = True
            node.reparent_to(self._render)
            node.set_pos_hpr(fighter.pos, (fighter.heading, 0, 0))
            self.figure(fighter).move_into(node)
            self._nodes[slot], self._placed[slot] = node, (*fighter.pos, fighter.heading)

    def remove(self, fighter: Fighter) -> None:
        self._discharge(fighter)
        self._placed[fighter.components.slot] = np.nan
        self._nodes[fighter.components.slot] = None

    def restyle(self, fighter: Fighter) -> None:
        member = self._members[fighter]
        if (
            member.batch is not fighter.components.animation.batch
            or member.figure.character is not fighter.character
        ):
            member = self._recast(fighter)
        figure, held = member.figure, fighter.components.combatant.held
        weapon = held.weapon
        kind, model, name = (weapon.type, weapon.model, weapon.name) if weapon else (None, None, "")
        figure.hold(kind, model, name=name, shield=held.shield, projectile=held.projectile)
        figure.ghostly = fighter.invisible
        if member.team != fighter.team:  # a game's own tint lasts until the team changes
            member.team = fighter.team
            figure.tint(self._team_color(fighter.team, member.company.troupe))

    def include_newcomers(self, due: Bytes | None) -> None:
        if due is not None:
            due[[fighter.components.slot for fighter in self._newcomers]] = True

    def draw(self, places: Doubles2, due: Bytes | None, graphics: Graphics) -> None:
        """`places` is each slot's position and heading, and `due` flags those that have a new pose."""
        self._shade(graphics)
        self._place_nodes(places[: len(self._nodes)])
        for company in self._companies.values():
            company.pose(due)
            if company.crowd is not None:
                company.crowd.draw(places[company.slot_of_row], self._shading)
        self._newcomers.clear()

    def clear(self) -> None:
        for fighter in list(self._members):
            self.remove(fighter)
        self._retired.clear()

    def _enlist(self, fighter: Fighter) -> _Member:
        character, slot = fighter.character, fighter.components.slot
        if character not in self._companies:
            troupe = FigureBatch(character)
            self._companies[character] = _Company(troupe, self._render, self._instanced)
        company = self._companies[character]
        figure = Figure(character, company.troupe, instanced=self._instanced)
        figure.before_socket = lambda: fighter.node
        if self._nodes[slot]:
            figure.move_into(self._nodes[slot])
        company.assign(slot, figure.row)
        company.batches[fighter.components.animation.batch] += 1
        self._newcomers.add(fighter)
        self._members[fighter] = member = _Member(figure, company, fighter.components.animation.batch)
        return member

    def _discharge(self, fighter: Fighter) -> None:
        member = self._members.pop(fighter)
        company = member.company
        self._newcomers.discard(fighter)
        member.figure.remove()
        company.assign(fighter.components.slot, -1)
        company.batches -= Counter([member.batch])
        if not company.batches:
            del self._companies[member.figure.character]
            self._retired.append(company.troupe.wardrobe)
            if company.crowd is not None:
                company.crowd.clear()

    def _recast(self, fighter: Fighter) -> _Member:
        """A new figure, which takes over what the game has put on the old one's sockets."""
        sockets = self.figure(fighter).release_sockets()
        self._discharge(fighter)
        member = self._enlist(fighter)
        member.figure.adopt_sockets(sockets)
        member.figure.shade(self._shading)
        return member

    def _team_color(self, team: str | None, troupe: FigureBatch) -> tuple[float, ...] | None:
        """The scene's, or else the colour that the team is named for, if a material asks for one."""
        scene = self._world.scene
        if scene is not None and team in scene.colors:
            return tuple(scene.colors[team])
        return TEAM_COLORS.get(str(team).casefold()) if troupe.wardrobe.has_team_material else None

    def _shade(self, graphics: Graphics) -> None:
        shading = shading_of(self._render, graphics, instanced=self._instanced)
        changed, self._shading = shading != self._shading, shading
        if self._instanced:
            for member in self._members.values() if changed else ():
                member.figure.shade(shading)
            return
        self._reviews = self._reviews or list(self._members)
        turn = [self._reviews.pop() for _ in range(min(REVIEWS_IN_A_FRAME, len(self._reviews)))]
        for fighter in self._members if changed else [*turn, *self._newcomers]:
            if fighter in self._members:
                figure = self.figure(fighter)
                figure.shade(shading_of(figure.node, graphics))

    def _place_nodes(self, places: Doubles2) -> None:
        if not self._has_nodes:
            return
        moved = np.flatnonzero((np.abs(places - self._placed) > 0).any(axis=1))
        self._placed[moved] = places[moved]
        x, y, z, heading = places[moved].T.tolist()
        # `map` keeps the loop out of Python.
        deque(map(p3d.NodePath.set_pos_hpr, self._nodes[moved], x, y, z, heading, repeat(0), repeat(0)), 0)
