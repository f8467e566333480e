"""A graph compiled for one rig: the flat tables that the kernels run for all of its characters."""

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.clip_binding import Casting
from swordplay.anim.compile.expressions import PanelBuilder
from swordplay.anim.compile.masks import MaskBuilder
from swordplay.anim.compile.nodes import NodeBuilder
from swordplay.anim.compile.routes import Router
from swordplay.anim.compile.tables import VOICES, Edge, Layer, Leaf, table
from swordplay.anim.events import PHASES, TransitionEvent
from swordplay.anim.graph.declarations import Faults
from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.resolve import Link
from swordplay.anim.pose.clip_cache import ClipCache
from swordplay.anim.rig import Rig
from swordplay.core.arrays import Floats3


class CompiledGraph:
    def __init__(self, graph: Graph, rig: Rig) -> None:
        faults = Faults()
        self.rig = rig
        self.outline = outline = graph.outline
        self.router = Router(outline)
        self.library = ClipCache(rig)
        self.lanes = self.library.lanes
        self.panel = PanelBuilder(outline)
        self.casting = Casting(rig, self.library, faults)
        masks = MaskBuilder(rig, self.lanes, outline.masks, faults)
        built = NodeBuilder(outline, rig, self.panel, self.casting, masks)
        self.automatic: list[int] = []
        self.cells = self.steps = 0  # that each character needs
        leaves = [self._leaf(index, built) for index in range(len(outline.leaves))]
        layers = [self._layer(index, leaves) for index in range(len(outline.branches))]
        edges = [self._edge(link, built) for link in outline.links]
        faults.refuse()

        # A block works in at most two more poses than the one that it feeds.
        self.library.make_room(8 + 2 * max(shape.depth for shape in outline.wiring.states.values()))
        self.notices, self.clocks = built.notices, built.clocks
        self.masks, self.axes = masks.packed(), _axes_in_scene(rig)
        self.leaves = table(Leaf, leaves)
        self.layers = table(Layer, layers)
        self.edges = table(Edge, edges)
        self.nodes = table(tables.Node, built.nodes)
        self.inlets = table(tables.Inlet, built.inlets)
        self.players = table(tables.Player, built.players)
        self.cues = table(tables.Cue, built.cues)
        self.calculations = table(tables.Calculation, self.panel.calculations)
        self.sites = table(tables.Site, self.panel.sites)
        self.spokes = table(tables.Spoke, self.panel.spokes)
        self.paths = table(tables.Span, self.casting.paths)
        self.waypoints = table(tables.Waypoint, self.casting.waypoints)
        self.chains = table(tables.Span, masks.chains)
        self.joints = table(tables.Joint, masks.joints)

    def _leaf(self, index: int, built: NodeBuilder) -> Leaf:
        outline, name = self.outline, self.outline.leaves[index]
        line = outline.lineage(name)
        guests = sum(1 << bit for bit, top in enumerate(outline.branches) if outline.parents.get(top) in line)
        first = len(self.automatic)
        exits = self.router.exits[index]
        self.automatic += [link.number for link in exits if link.automatic]
        return Leaf(*built.leaf(name), guests, first, len(self.automatic))

    def _layer(self, index: int, leaves: list[Leaf]) -> Layer:
        outline, top = self.outline, self.outline.branches[index]
        own = [
            leaf
            for leaf, name in zip(leaves, outline.leaves, strict=True)
            if outline.branch_of(name) == index
        ]
        host = outline.branch_of(outline.parents[top]) if index else -1
        layer = Layer(host, outline.entered(top), self.cells, max(leaf.players for leaf in own), self.steps)
        self.cells += VOICES * layer.cells
        self.steps += len(own)  # a cheapest route leaves each leaf at most once
        return layer

    def _edge(self, link: Link, built: NodeBuilder) -> Edge:
        rule = link.rule
        playing, ended = (self.panel.dial(rule.when or 1.0, ended=each) for each in (False, True))
        events = () if rule.silent else PHASES
        notices = [
            built.notice(TransitionEvent, phase, rule.signal, link.source, link.target) for phase in events
        ]
        return Edge(rule.fade, link.leaf, playing, ended, notices[0] if notices else -1, rule.uninterruptible)


def _axes_in_scene(rig: Rig) -> Floats3:
    """(3, 1, 3) the body's right, forward and up. A fit that mirrors also reverses turns."""
    turn = np.array(rig.fit, np.float64).reshape(4, 4)[:3, :3]
    axes = turn.T * np.sign(np.linalg.det(turn))
    axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-30)
    return np.ascontiguousarray(axes[:, None], np.float32)
