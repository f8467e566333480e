"""Compiles the blocks of one state after another into nodes, players and markers."""

from collections.abc import Callable
from operator import attrgetter
from typing import TypeAlias

from swordplay.anim.compile import blend_spaces, tables
from swordplay.anim.compile.clip_binding import ClipBinding, Section
from swordplay.anim.compile.expressions import ValueBuilder
from swordplay.anim.compile.masks import MaskBuilder
from swordplay.anim.compile.tables import MarkerPhase, Node, NodeInput, Player
from swordplay.anim.events import MarkerEvent, SignalEvent
from swordplay.anim.graph import blocks
from swordplay.anim.graph.blocks import Block, Expression
from swordplay.anim.graph.declarations import Place
from swordplay.anim.graph.graph import Graph
from swordplay.anim.pose.clip_cache import NO_CHANGE_CLIP, REST_CLIP, ClipCache
from swordplay.anim.rig import Rig
from swordplay.core import names
from swordplay.core.events import Event
from swordplay.formats.model import Clip

EventTemplate: TypeAlias = tuple[
    Callable[..., Event], tuple[object, ...]
]  # a kind of event, and its own fields

MAX_CLOCKS = 16
NOTHING = -1
_AXES = {"pitch": 0, "roll": 1, "yaw": 2}
_INSTANT = 1e-3  # seconds; a shorter clip ends as it starts
_ROUNDING = 1e-6  # of a phase


class NodeBuilder:
    def __init__(
        self,
        graph: Graph,
        rig: Rig,
        values: ValueBuilder,
        binding: ClipBinding,
        clip_cache: ClipCache,
        masks: MaskBuilder,
    ) -> None:
        self.nodes: list[Node] = []
        self.inputs: list[NodeInput] = []
        self.players: list[Player] = []
        self.watched: list[int] = []  # players
        self.marker_phases: list[MarkerPhase] = []
        self.event_templates: list[EventTemplate] = []
        self.clocks: dict[str, float] = {}  # each one's fade
        self._resolved, self._validator = graph.resolved, graph.validator
        self._rig, self._clip_cache = rig, clip_cache
        self._values, self._binding, self._masks = values, binding, masks
        self._spaces: dict[int, tuple[list[blend_spaces.Member], blend_spaces.SpaceValues]] = {}
        self._first_player = 0
        self._clocks_shown = 0
        self._leads: list[tuple[bool, float, int]] = []

    def leaf(self, name: str) -> tuple[int, int, int, int, int, int, int]:
        """The first seven fields of the state's `Leaf`."""
        self._first_player, self._clocks_shown, self._leads = len(self.players), 0, []
        first_node = len(self.nodes)
        block, place = self._resolved.states[name].play, self._resolved.states.places[name].at("play")
        if block is None:
            node = NOTHING
        elif self._resolved.branch_of(name) == 0:
            node = self._filled(block, place)
        else:
            node = self._layer(name, block, place)
        lead = min(self._leads, default=(False, 0.0, -1))[2]
        players = len(self.players) - self._first_player
        return node, self._first_player, players, *self._watch(first_node), lead, self._clocks_shown

    def event_id(self, kind: Callable[..., Event], *fields: object) -> int:
        self.event_templates.append((kind, fields))
        return len(self.event_templates) - 1

    def _watch(self, first_node: int) -> tuple[int, int]:
        """Choose the leaf's watched players, and return their range."""
        first, values = len(self.watched), self._values
        reporting = {node.player for node in self.nodes[first_node:] if node.reports}
        for number, player in enumerate(self.players[self._first_player :]):
            if number in reporting or player.event_id >= 0 or not values.is_literal(player.rate):
                player.state = len(self.watched) - first
                self.watched.append(self._first_player + number)
            else:
                player.steady_rate = values.initial[player.rate]
        return first, len(self.watched)

    def _layer(self, name: str, block: Block, place: Place) -> int:
        mask, mask_place = self._resolved.inherited(name, "mask") or (None, place)
        weight, _ = self._resolved.inherited(name, "weight") or (1.0, place)
        outside, _ = self._resolved.inherited(name, "outside") or (0.0, place)
        mesh_space, _ = self._resolved.inherited(name, "mesh_space") or (False, place)
        delta = self._validator.is_delta(block)
        number = self._masks.mask(mask, mask_place, mesh_space=mesh_space and not delta)
        if (top := self._node(block, place)) == NOTHING:
            return NOTHING
        return self._cover(tables.ADDITIVE if delta else tables.MASKED, NOTHING, top, number, weight, outside)

    def _filled(self, block: Block, place: Place) -> int:
        node = self._node(block, place)
        return self._add(Node(tables.CLIP, clip_id=self._empty_clip_id(block))) if node == NOTHING else node

    def _node(self, block: Block, place: Place) -> int:
        """`NOTHING` if the character lacks the block's clips."""
        match block:
            case str():
                named = self._resolved.blocks
                return self._node(named.part(block), named.places[named.spelling(block) or block])
            case blocks.Clip():
                return self._clip(block, place)
            case blocks.Clock():
                self.clocks.setdefault(block.clock, block.fade)
                number = list(self.clocks).index(block.clock)
                if number == MAX_CLOCKS:
                    place.document.refuse([(place.key, f"a graph may show {MAX_CLOCKS} external clocks")])
                self._clocks_shown |= 1 << number
                return self._add(Node(tables.CLOCK, player=number))
            case blocks.Empty():
                return self._add(Node(tables.CLIP, clip_id=self._empty_clip_id(block)))
            case blocks.Blend():
                return self._blend(block, place)
            case blocks.Space():
                return self._space(block, place)
            case blocks.Aim():
                node_input = NodeInput(
                    self._filled(block.base, place.at("base")), self._values.value_id(block.aim)
                )
                joints = self._masks.aim(block.joints, place.at("joints"))
                return self._add(Node(tables.AIM, mask=joints, axis=_AXES[block.axis]), node_input)
        return self._pair(block, place)

    def _pair(self, block: blocks.Masked | blocks.Additive, place: Place) -> int:
        base = self._filled(block.base, place.at("base"))
        if isinstance(block, blocks.Masked):
            kind, top, outside = tables.MASKED, self._node(block.overlay, place.at("overlay")), block.outside
            mask = self._masks.mask(block.mask, place.at("mask"), mesh_space=block.mesh_space)
        else:
            kind, top, outside = tables.ADDITIVE, self._node(block.add, place.at("add")), 0.0
            mask = self._masks.mask(block.mask, place.at("mask"))
        return base if top == NOTHING else self._cover(kind, base, top, mask, block.weight, outside)

    def _cover(
        self, kind: int, base: int, top: int, mask: int, weight: Expression, outside: Expression
    ) -> int:
        node = Node(
            kind, mask=mask, outside=self._values.value_id(1.0 if mask == tables.WHOLE_BODY else outside)
        )
        return self._add(node, NodeInput(base, 0), NodeInput(top, self._values.value_id(weight)))

    def _clip(self, block: blocks.Clip, place: Place) -> int:
        clip = self._binding.find(block.clip, place.at("clip"))
        reference = block.reference and self._binding.find(block.reference, place.at("reference"))
        if clip is None:
            return self._stand_in(block.otherwise, place.at("otherwise"))
        backwards = not isinstance(block.speed, str) and block.speed < 0
        loops = block.loop and block.speed != 0
        section = self._binding.loop(clip) if loops else Section(0.0, clip.duration)
        lead_in = loops and not backwards and not block.start and _has_lead_in(clip)
        player = self._clip_player(block, clip, section, lead_in)
        node = _clip_node(section, player, backwards)
        if block.markers:
            self._add_markers(node, clip, lead_in)
        if block.delta:
            node.clip_id = self._clip_cache.clip_id(clip.name, (reference or clip).name, block.reference_time)
        else:
            node.clip_id, node.path = self._binding.bind(clip)
        return self._add(node)

    def _stand_in(self, block: Block | None, place: Place) -> int:
        """It is never the lead, so that a missing clip keeps no route waiting."""
        leads = list(self._leads)
        node = NOTHING if block is None else self._node(block, place)
        self._leads = leads
        return node

    def _clip_player(self, block: blocks.Clip, clip: Clip, section: Section, lead_in: bool) -> int:
        values, length = self._values, section.length
        if length < _INSTANT:
            player = Player(values.value_id(float(block.speed != 0)), start=1.0)
        else:
            if isinstance(block.speed, str):
                rate = values.combine(tables.OVER, values.value_id(block.speed), values.value_id(length))
            else:
                rate = values.value_id(abs(block.speed) / length)
            start = -section.start / length if lead_in else block.start
            player = Player(rate, start, block.loop and block.speed != 0)
        if block.signal is not None:
            player.event_id = self.event_id(SignalEvent, block.signal, clip.name)
        return self._player(player, length if block.speed != 0 else None)

    def _player(self, player: Player, seconds: float | None = None) -> int:
        """The longest player that plays once is the state's lead, or else the first that loops."""
        number = len(self.players) - self._first_player
        self.players.append(player)
        if seconds is not None:
            self._leads.append((bool(player.loops), 0.0 if player.loops else -seconds, number))
        return number

    def _add_markers(self, node: Node, clip: Clip, lead_in: bool = False) -> None:
        """Those outside a loop that text keys mark are left out, unless they are in its lead-in."""
        backwards, length = node.span < 0, abs(node.span)
        start, marked = min(node.origin, node.origin + node.span), _has_lead_in(clip)
        found = []
        for marker in clip.markers[::-1] if backwards else clip.markers:
            phase = (marker.time - start) / length if length >= _INSTANT else float(not backwards)
            if marked and (phase > 1 + _ROUNDING or (phase < -_ROUNDING and not lead_in)):
                continue
            phase = min(phase if lead_in and phase < -_ROUNDING else max(phase, 0.0), 1.0)
            phase = 1 - phase if backwards else phase
            phase = (phase - node.shift) % 1 if node.shift else phase
            found.append(MarkerPhase(phase, self.event_id(MarkerEvent, marker.name, clip.name)))
        node.first_marker = len(self.marker_phases)
        self.marker_phases += sorted(found, key=attrgetter("phase"))
        node.end_marker = len(self.marker_phases)

    def _blend(self, block: blocks.Blend, place: Place) -> int:
        inputs, labels = [], []
        for index, each in enumerate(block.blend):
            if (node := self._node(each.play, place.at("blend", index, "play"))) != NOTHING:
                inputs.append(NodeInput(node, self._values.value_id(each.weight)))
                own = (
                    each.play
                    if isinstance(each.play, str)
                    else self._clip_cache.name(self.nodes[node].clip_id)
                )
                labels.append(each.name or own or str(index))
        return self._mixer(inputs, labels, block.signal, self._empty_clip_id(block))

    def _space(self, block: blocks.Space, place: Place) -> int:
        if id(block) not in self._spaces:
            if not (members := blend_spaces.members_of(block, place, self._rig, self._binding)):
                return NOTHING
            self._spaces[id(block)] = members, blend_spaces.add_values(block, members, self._values)
        members, space_values = self._spaces[id(block)]
        if (seconds := max(member.loop.length for member in members)) >= _INSTANT:
            player = self._player(Player(space_values.rate, loops=True), seconds)
        else:
            player = self._player(Player(self._values.value_id(0.0)))
        inputs = []
        for member, weight in zip(members, space_values.weights, strict=True):
            node = _clip_node(member.loop, player, member.backwards, member.shift)
            self._add_markers(node, member.clip)
            node.clip_id = self._clip_cache.clip_id(member.clip.name)
            inputs.append(NodeInput(self._add(node), weight))
        mix = self._mixer(inputs, [member.clip.name for member in members], block.signal, REST_CLIP)
        if space_values.swivel is None:
            return mix
        return self._add(
            Node(tables.AIM, mask=self._masks.swivel(), axis=_AXES["yaw"]),
            NodeInput(mix, space_values.swivel),
        )

    def _mixer(self, inputs: list[NodeInput], labels: list[str], signal: str | None, empty: int) -> int:
        if not inputs:
            return NOTHING
        node = Node(tables.BLEND, clip_id=empty)
        if signal is not None:
            node.player, node.signals = self._player(Player(self._values.value_id(0.0))), True
            for node_input, label in zip(inputs, labels, strict=True):
                node_input.event_id = self.event_id(SignalEvent, signal, label)
        return self._add(node, *inputs)

    def _empty_clip_id(self, block: Block) -> int:
        return NO_CHANGE_CLIP if self._validator.is_delta(block) else REST_CLIP

    def _add(self, node: Node, *inputs: NodeInput) -> int:
        node.first, node.end = len(self.inputs), len(self.inputs) + len(inputs)
        feeders = [self.nodes[node_input.node] for node_input in inputs if node_input.node != NOTHING]
        node.signals |= any(each.signals for each in feeders)
        node.reports = node.signals or node.path >= 0 or node.first_marker < node.end_marker
        node.reports |= any(each.reports for each in feeders)
        self.inputs += inputs
        self.nodes.append(node)
        return len(self.nodes) - 1


def _clip_node(section: Section, player: int, backwards: bool, shift: float = 0.0) -> Node:
    start, length = section
    origin, span = (start + length, -length) if backwards else (start, length)
    return Node(tables.CLIP, player=player, origin=origin, span=span, shift=shift)


def _has_lead_in(clip: Clip) -> bool:
    """A loop that merely has no keys at first has nothing there to play."""
    return any(names.fold(marker.name).endswith("loop start") for marker in clip.markers)
