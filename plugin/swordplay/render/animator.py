"""One animated character with no world."""

from collections.abc import MutableMapping
from operator import attrgetter
from os import PathLike

import numpy as np
from panda3d.core import NodePath

from swordplay.anim.graph.file import load_graph
from swordplay.anim.graph.graph import Graph
from swordplay.anim.runtime.instance import Answer
from swordplay.anim.runtime.system import AnimationSystem
from swordplay.character.character import Character
from swordplay.character.loading import load_character
from swordplay.core import checks
from swordplay.core.arrays import Doubles2
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.core.files import File
from swordplay.core.names import unknown
from swordplay.render.figure import Figure

FASTEST = 1000.0  # the largest rate of an external clock


class Animator:
    """Plays a graph on a character. Parent `node` anywhere, and call `update` in each frame.

    `graph` is a `Graph`, a file or a built-in name; none is the character's own.
    """

    def __init__(self, character: Character | File, graph: Graph | File | None = None) -> None:
        self.character = character if isinstance(character, Character) else load_character(character)
        self.root_motion = True  # whether clips that travel move `node`
        self._events: list[Event] = []
        self._system = AnimationSystem(self._events.append)
        chosen = _graph(self.character.graph_file if graph is None else graph)
        self._instance = self._system.add(self.character.rig, chosen, slot=0, owner=self)
        self.figure = Figure(self.character)
        self._show()

    def __repr__(self) -> str:
        return f"<Animator of {self.character.name}>"

    @property
    def node(self) -> NodePath:
        """At its feet, facing +Y, in metres."""
        return self.figure.node

    @property
    def time(self) -> float:
        """The seconds that it has been advanced by."""
        return self._system.time

    @property
    def parameters(self) -> MutableMapping[str, float]:
        """The graph's inputs, such as `forward` in m/s. An unknown name is refused."""
        return self._instance.parameters

    @property
    def states(self) -> dict[str, float]:
        """The active states, with their weights."""
        return dict(self._instance.states)

    def request(self, name: str, *, persistent: bool = False) -> Answer:
        """Ask the graph for a transition. The answer is true, or has a `reason`."""
        return self._instance.request(name, persistent=persistent)

    def cancel_request(self, name: str | None = None) -> bool:
        """Stop retrying one persistent request, or all. False if none was waiting."""
        return self._instance.cancel(name)

    def set_clock(self, clock: str, clip: str, time: float = 0.0, rate: float = 0.0) -> None:
        """Have one of the graph's external clocks show `clip` at `time`, and run on from there at `rate`."""
        clocks, clips = self._instance.batch.compiled.clock_ids, self.character.clips
        clip = self.character.roles.get(clip, clip) if clip not in clips else clip
        for what, name, valid in (("clock", clock, clocks), ("clip", clip, clips)):
            if name not in valid:
                raise SwordplayError(unknown(what, str(name), valid))
        end = clips[clip].duration
        time, rate = min(checks.number(time, "time", 0), end), checks.number(rate, "rate", 0, FASTEST)
        self._instance.show(clock, clip, time, at=self.time, rate=rate, until=end)

    def update(self, dt: float) -> list[Event]:
        """Advance by `dt` seconds and show the new pose. Returns what happened, in time order."""
        self._system.advance(dt)
        travel = np.zeros((1, 3))
        self._system.collect_travel(travel)
        if self.root_motion and travel.any() and self.node:
            right, forward, turn = travel[0].tolist()
            self.node.set_pos(self.node, right, forward, 0)
            if turn:
                self.node.set_h(self.node, turn)
        self._show()
        events = sorted(self._events, key=attrgetter("time"))
        self._events.clear()
        return events

    def joint_positions(self) -> Doubles2:
        """(joints, 3) in the space of `node` and in `joint_names` order."""
        return np.array(self._instance.joint_positions(), np.float64)

    def _show(self) -> None:
        self._system.update_poses()
        if self.node:  # the game may have removed it
            self.figure.pose(self._instance.batch.whole_pose(self._instance.row))
            if self.character.morph_names:
                self.figure.play_morphs(self._instance.posed_clips())


def _graph(graph: Graph | File | None) -> Graph | None:
    if isinstance(graph, str | PathLike):
        return load_graph(graph)
    if graph is None or isinstance(graph, Graph):
        return graph
    raise SwordplayError(f"graph must be a Graph, a graph file or a built-in name, not {graph!r}")
