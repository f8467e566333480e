"""Compiles the blocks of one state after another into nodes, players and cues."""

from collections.abc import Callable
from typing import TypeAlias

from swordplay.anim.compile import blend_spaces, tables
from swordplay.anim.compile.clip_binding import Casting
from swordplay.anim.compile.expressions import PanelBuilder
from swordplay.anim.compile.masks import MaskBuilder
from swordplay.anim.compile.tables import Cue, Inlet, Node, Player
from swordplay.anim.events import MarkerEvent, SignalEvent
from swordplay.anim.graph import blocks
from swordplay.anim.graph.blocks import Block, Expression
from swordplay.anim.graph.declarations import Place
from swordplay.anim.graph.resolve import Outline
from swordplay.anim.pose.clip_cache import NO_CHANGE_REEL, REST_REEL
from swordplay.anim.rig import Rig
from swordplay.core.events import Event
from swordplay.formats.model import Clip

Notice: TypeAlias = tuple[Callable[..., Event], tuple[object, ...]]  # a kind of event, and its own fields

MAX_CLOCKS = 16
NOTHING = -1
_AXES = {"pitch": 0, "roll": 1, "yaw": 2}
_INSTANT = 1e-3  # seconds; a shorter clip ends as it starts


class NodeBuilder:
    def __init__(
        self, outline: Outline, rig: Rig, panel: PanelBuilder, casting: Casting, masks: MaskBuilder
    ) -> None:
        self.nodes: list[Node] = []
        self.inlets: list[Inlet] = []
        self.players: list[Player] = []
        self.cues: list[Cue] = []
        self.notices: list[Notice] = []
        self.clocks: dict[str, float] = {}  # each one's fade
        self._outline, self._rig = outline, rig
        self._panel, self._casting, self._masks = panel, casting, masks
        self._spaces: dict[int, tuple[list[blend_spaces.Member], blend_spaces.Dials]] = {}
        self._first_player = 0
        self._clocks_shown = 0
        self._leads: list[tuple[bool, float, int]] = []

    def leaf(self, name: str) -> tuple[int, int, int, int, int]:
        """The first five fields of the state's `Leaf`."""
        self._first_player, self._clocks_shown, self._leads = len(self.players), 0, []
        block, place = self._outline.states[name].play, self._outline.states.places[name].at("play")
        if block is None:
            node = NOTHING
        elif self._outline.branch_of(name) == 0:
            node = self._filled(block, place)
        else:
            node = self._layer(name, block, place)
        lead = min(self._leads, default=(False, 0.0, -1))[2]
        return node, self._first_player, len(self.players) - self._first_player, lead, self._clocks_shown

    def notice(self, kind: Callable[..., Event], *fields: object) -> int:
        self.notices.append((kind, fields))
        return len(self.notices) - 1

    def _layer(self, name: str, block: Block, place: Place) -> int:
        mask, mask_place = self._outline.inherited(name, "mask") or (None, place)
        weight, _ = self._outline.inherited(name, "weight") or (1.0, place)
        outside, _ = self._outline.inherited(name, "outside") or (0.0, place)
        mesh_space, _ = self._outline.inherited(name, "mesh_space") or (False, place)
        delta = self._outline.wiring.is_delta(block)
        number = self._masks.mask(mask, mask_place, mesh_space=mesh_space and not delta)
        if (top := self._node(block, place)) == NOTHING:
            return NOTHING
        return self._cover(tables.ADDITIVE if delta else tables.MASKED, NOTHING, top, number, weight, outside)

    def _filled(self, block: Block, place: Place) -> int:
        node = self._node(block, place)
        return self._add(Node(tables.CLIP, reel=self._empty_reel(block))) if node == NOTHING else node

    def _node(self, block: Block, place: Place) -> int:
        """`NOTHING` if the character lacks the block's clips."""
        match block:
            case str():
                named = self._outline.blocks
                return self._node(named.part(block), named.places[named.spelling(block) or block])
            case blocks.Clip():
                return self._clip(block, place)
            case blocks.Clock():
                self.clocks.setdefault(block.clock, block.fade)
                number = list(self.clocks).index(block.clock)
                if number == MAX_CLOCKS:
                    place.document.refuse([(place.key, f"a graph may show {MAX_CLOCKS} outside clocks")])
                self._clocks_shown |= 1 << number
                return self._add(Node(tables.CLOCK, player=number))
            case blocks.Empty():
                return self._add(Node(tables.CLIP, reel=self._empty_reel(block)))
            case blocks.Blend():
                return self._blend(block, place)
            case blocks.Space():
                return self._space(block, place)
            case blocks.Aim():
                inlet = Inlet(self._filled(block.base, place.at("base")), self._panel.dial(block.aim))
                joints = self._masks.aim(block.joints, place.at("joints"))
                return self._add(Node(tables.AIM, mask=joints, axis=_AXES[block.axis]), inlet)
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
        node = Node(kind, mask=mask, outside=self._panel.dial(1.0 if mask == tables.WHOLE_BODY else outside))
        return self._add(node, Inlet(base, 0), Inlet(top, self._panel.dial(weight)))

    def _clip(self, block: blocks.Clip, place: Place) -> int:
        clip = self._casting.find(block.clip, place.at("clip"))
        reference = block.reference and self._casting.find(block.reference, place.at("reference"))
        if clip is None:
            return self._stand_in(block.otherwise, place.at("otherwise"))
        backwards = not isinstance(block.speed, str) and block.speed < 0
        player = self._clip_player(block, clip)
        node = self._shown(clip, player, backwards=backwards, markers=block.markers)
        if block.delta:
            node.reel = self._casting.reel(clip, reference or clip, block.reference_time)
        else:
            node.reel, node.path = self._casting.reel(clip), self._casting.path_of.get(clip.name, -1)
        return self._add(node)

    def _stand_in(self, block: Block | None, place: Place) -> int:
        """It is never the lead, so that a missing clip keeps no route waiting."""
        leads = list(self._leads)
        node = NOTHING if block is None else self._node(block, place)
        self._leads = leads
        return node

    def _clip_player(self, block: blocks.Clip, clip: Clip) -> int:
        panel = self._panel
        if clip.duration < _INSTANT:
            player = Player(panel.dial(float(block.speed != 0)), start=1.0)
        elif isinstance(block.speed, str):
            rate = panel.combine(tables.OVER, panel.dial(block.speed), panel.dial(clip.duration))
            player = Player(rate, block.start, block.loop)
        else:
            player = Player(
                panel.dial(abs(block.speed) / clip.duration), block.start, block.loop and block.speed != 0
            )
        if block.signal is not None:
            player.notice = self.notice(SignalEvent, block.signal, clip.name)
        return self._player(player, clip.duration if block.speed != 0 else None)

    def _player(self, player: Player, seconds: float | None = None) -> int:
        """The longest player that plays once is the state's lead, or else the first that loops."""
        number = len(self.players) - self._first_player
        self.players.append(player)
        if seconds is not None:
            self._leads.append((bool(player.loops), 0.0 if player.loops else -seconds, number))
        return number

    def _shown(
        self, clip: Clip, player: int, *, backwards: bool, markers: bool = True, shift: float = 0.0
    ) -> Node:
        first, length = len(self.cues), clip.duration
        cues = []
        for marker in (clip.markers[::-1] if backwards else clip.markers) if markers else ():
            phase = min(max(marker.time / length, 0.0), 1.0) if length >= _INSTANT else float(not backwards)
            phase = 1 - phase if backwards else phase
            cues.append(
                Cue((phase - shift) % 1 if shift else phase, self.notice(MarkerEvent, marker.name, clip.name))
            )
        self.cues += sorted(cues, key=lambda cue: cue.phase)
        origin, span = (length, -length) if backwards else (0.0, length)
        return Node(
            tables.CLIP,
            player=player,
            origin=origin,
            span=span,
            shift=shift,
            first_cue=first,
            end_cue=len(self.cues),
        )

    def _blend(self, block: blocks.Blend, place: Place) -> int:
        inlets, labels = [], []
        for index, each in enumerate(block.blend):
            if (node := self._node(each.play, place.at("blend", index, "play"))) != NOTHING:
                inlets.append(Inlet(node, self._panel.dial(each.weight)))
                own = (
                    each.play
                    if isinstance(each.play, str)
                    else self._casting.clip_names.get(self.nodes[node].reel)
                )
                labels.append(each.name or own or str(index))
        return self._mixer(inlets, labels, block.signal, self._empty_reel(block))

    def _space(self, block: blocks.Space, place: Place) -> int:
        if id(block) not in self._spaces:
            if not (members := blend_spaces.members_of(block, place, self._rig, self._casting)):
                return NOTHING
            self._spaces[id(block)] = members, blend_spaces.add_dials(block, members, self._panel)
        members, dials = self._spaces[id(block)]
        if (seconds := max(member.clip.duration for member in members)) >= _INSTANT:
            player = self._player(Player(dials.rate, loops=True), seconds)
        else:
            player = self._player(Player(self._panel.dial(0.0)))
        inlets = []
        for member, weight in zip(members, dials.weights, strict=True):
            node = self._shown(member.clip, player, backwards=member.backwards, shift=member.shift)
            node.reel = self._casting.reel(member.clip)
            inlets.append(Inlet(self._add(node), weight))
        mix = self._mixer(inlets, [member.clip.name for member in members], block.signal, REST_REEL)
        if dials.swivel is None:
            return mix
        return self._add(
            Node(tables.AIM, mask=self._masks.swivel(), axis=_AXES["yaw"]), Inlet(mix, dials.swivel)
        )

    def _mixer(self, inlets: list[Inlet], labels: list[str], signal: str | None, empty: int) -> int:
        if not inlets:
            return NOTHING
        node = Node(tables.BLEND, reel=empty)
        if signal is not None:
            node.player, node.watched = self._player(Player(self._panel.dial(0.0))), True
            for inlet, label in zip(inlets, labels, strict=True):
                inlet.notice = self.notice(SignalEvent, signal, label)
        return self._add(node, *inlets)

    def _empty_reel(self, block: Block) -> int:
        return NO_CHANGE_REEL if self._outline.wiring.is_delta(block) else REST_REEL

    def _add(self, node: Node, *inlets: Inlet) -> int:
        node.first, node.end = len(self.inlets), len(self.inlets) + len(inlets)
        node.watched |= any(self.nodes[inlet.node].watched for inlet in inlets if inlet.node != NOTHING)
        self.inlets += inlets
        self.nodes.append(node)
        return len(self.nodes) - 1
