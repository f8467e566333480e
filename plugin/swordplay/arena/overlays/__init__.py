"""Views into the fight for whoever is tuning it. F1 shows the first, F2 the second, and so on."""

from swordplay.arena.overlays.labels import AiStates, GraphStates
from swordplay.arena.overlays.navigation import Navigation
from swordplay.arena.overlays.overlay import Overlay
from swordplay.arena.overlays.reach import Reach
from swordplay.arena.overlays.senses import Senses
from swordplay.arena.overlays.timeline import Timeline
from swordplay.arena.overlays.timings import Timings

OVERLAYS: dict[str, type[Overlay]] = {
    "navmesh": Navigation,
    "reach": Reach,
    "ai": AiStates,
    "graph": GraphStates,
    "timings": Timings,
    "timeline": Timeline,
    "senses": Senses,
}
