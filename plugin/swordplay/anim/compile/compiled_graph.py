"""A graph compiled for one rig: the flat tables that the kernels run for all of its characters."""

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.clip_binding import ClipBinding
from swordplay.anim.compile.expressions import ValueBuilder
from swordplay.anim.compile.masks import MaskBuilder
from swordplay.anim.compile.nodes import NodeBuilder
from swordplay.anim.compile.routes import Router
from swordplay.anim.compile.tables import MAX_ACTIVE, Branch, Edge, Leaf, table
from swordplay.anim.events import PHASES, TransitionEvent
from swordplay.anim.graph.declarations import Faults
from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.resolve import ResolvedTransition
from swordplay.anim.graph.states import LOCKS
from swordplay.anim.pose.clip_cache import ClipCache
from swordplay.anim.rig import Rig
from swordplay.core.arrays import Floats3


class CompiledGraph:
    def __init__(self, graph: Graph, rig: Rig) -> None:
        faults = Faults()
        self.rig = rig
        self.resolved = resolved = graph.resolved
        self.router = Router(resolved)
        self.clip_cache = ClipCache(rig)
        self.layout = self.clip_cache.layout
        self.values = ValueBuilder(graph)
        self.binding = ClipBinding(rig, self.clip_cache, faults)
        masks = MaskBuilder(rig, self.layout, resolved.masks, faults)
        built = NodeBuilder(graph, rig, self.values, self.binding, self.clip_cache, masks)
        self.automatic: list[int] = []
        self.player_states = self.steps = 0  # that each character needs
        leaves = [self._leaf(index, built) for index in range(len(resolved.leaves))]
        branches = [self._branch(index, leaves) for index in range(len(resolved.branches))]
        edges = [self._edge(transition, built) for transition in resolved.transitions]
        faults.refuse()

        # A block works in at most two more poses than the one that it feeds.
        self.working_poses = 8 + 2 * max(shape.depth for shape in graph.validator.states.values())
        self.event_templates, self.clocks = built.event_templates, built.clocks
        self.parameter_ids = {name: index for index, name in enumerate(resolved.parameters)}
        self.clock_ids = {name: index for index, name in enumerate(self.clocks)}
        self.has_locks = any(leaf.locks for leaf in leaves)
        self.masks, self.axes = masks.packed(), _axes_in_scene(rig)
        self.leaves = table(Leaf, leaves)
        self.branches = table(Branch, branches)
        self.edges = table(Edge, edges)
        self.nodes = table(tables.Node, built.nodes)
        self.inputs = table(tables.NodeInput, built.inputs)
        self.players = table(tables.Player, built.players)
        self.watched = np.array(built.watched, np.int32)
        self.marker_phases = table(tables.MarkerPhase, built.marker_phases)
        self.calculations = table(tables.Calculation, self.values.calculations)
        self.points = table(tables.BlendPoint, self.values.points)
        self.directions = table(tables.Direction, self.values.directions)
        # What a pose reads, for making one as of a moment between two ease times.
        weights = [each.weight for each in built.inputs]
        weights += [node.outside for node in built.nodes if node.kind == tables.MASKED]
        posed, steps = self.values.behind(weights)
        self.posed_values = np.array(posed, np.int32)
        self.posed_eases = np.array([each.out for each in steps if each.code == tables.EASE], np.int32)
        self.posed_calculations = table(
            tables.Calculation, [each for each in steps if each.code != tables.EASE]
        )
        self.chains = table(tables.Span, masks.chains)
        self.joints = table(tables.Joint, masks.joints)

    def _leaf(self, index: int, built: NodeBuilder) -> Leaf:
        resolved, name = self.resolved, self.resolved.leaves[index]
        line = resolved.lineage(name)
        side_branches = sum(
            1 << bit for bit, top in enumerate(resolved.branches) if resolved.parents.get(top) in line
        )
        first = len(self.automatic)
        exits = self.router.exits[index]
        self.automatic += [transition.number for transition in exits if transition.automatic]
        locked = {lock for each in line for lock in resolved.states[each].locks}
        locks = sum(1 << bit for bit, lock in enumerate(LOCKS) if lock in locked)
        foot_ik, _ = resolved.inherited(name, "foot_ik") or (True, None)
        return Leaf(*built.leaf(name), side_branches, first, len(self.automatic), locks, foot_ik)

    def _branch(self, index: int, leaves: list[Leaf]) -> Branch:
        resolved, top = self.resolved, self.resolved.branches[index]
        own = [
            leaf
            for leaf, name in zip(leaves, resolved.leaves, strict=True)
            if resolved.branch_of(name) == index
        ]
        parent = resolved.branch_of(resolved.parents[top]) if index else -1
        watched = max(leaf.end_watched - leaf.first_watched for leaf in own)
        branch = Branch(parent, resolved.entered(top), self.player_states, watched, self.steps)
        self.player_states += MAX_ACTIVE * branch.player_states
        self.steps += len(own)  # a cheapest route leaves each leaf at most once
        return branch

    def _edge(self, transition: ResolvedTransition, built: NodeBuilder) -> Edge:
        rule = transition.rule
        playing, ended = (self.values.value_id(rule.when or 1.0, ended=each) for each in (False, True))
        events = () if rule.silent else PHASES
        event_ids = [
            built.event_id(TransitionEvent, phase, rule.signal, transition.source, transition.target)
            for phase in events
        ]
        return Edge(
            rule.fade,
            transition.leaf,
            playing,
            ended,
            event_ids[0] if event_ids else -1,
            rule.uninterruptible,
        )


def _axes_in_scene(rig: Rig) -> Floats3:
    """(3, 1, 3) the body's right, forward and up. A fit that mirrors also reverses turns."""
    turn = np.array(rig.fit, np.float64).reshape(4, 4)[:3, :3]
    axes = turn.T * np.sign(np.linalg.det(turn))
    axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-30)
    return np.ascontiguousarray(axes[:, None], np.float32)
