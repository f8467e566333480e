"""Animation graphs: states that play blocks, and transitions that requests find routes over."""

from swordplay.anim.events import MarkerEvent, SignalEvent, TransitionEvent
from swordplay.anim.graph.blocks import Additive, Aim, Blend, Clip, Clock, Empty, Input, Masked, Point, Space
from swordplay.anim.graph.file import load_graph
from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.states import Mask, State, Transition
from swordplay.anim.runtime.answers import Answer

__all__ = [
    "Additive",
    "Aim",
    "Answer",
    "Blend",
    "Clip",
    "Clock",
    "Empty",
    "Graph",
    "Input",
    "MarkerEvent",
    "Mask",
    "Masked",
    "Point",
    "SignalEvent",
    "Space",
    "State",
    "Transition",
    "TransitionEvent",
    "load_graph",
]
