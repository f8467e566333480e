"""Animation graphs: states that play blocks, and transitions that requests find routes over."""

from swordplay.anim.blocks import Additive, Aim, Blend, Clip, Clock, Empty, Input, Masked, Point, Space
from swordplay.anim.director import Answer
from swordplay.anim.events import MarkerEvent, SignalEvent, TransitionEvent
from swordplay.anim.graph import Graph
from swordplay.anim.graph_file import load_graph
from swordplay.anim.parts import Mask, State, Transition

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
