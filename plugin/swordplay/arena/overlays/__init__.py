"""Views into the fight for whoever is tuning it. F1 shows the first, F2 the second, and so on."""

from swordplay.arena.overlays.labels import AiOverlay, GraphOverlay
from swordplay.arena.overlays.navigation import NavigationOverlay
from swordplay.arena.overlays.overlay import Overlay
from swordplay.arena.overlays.reach import ReachOverlay
from swordplay.arena.overlays.senses import SensesOverlay
from swordplay.arena.overlays.timeline import TimelineOverlay
from swordplay.arena.overlays.timings import TimingsOverlay

OVERLAYS: dict[str, type[Overlay]] = {
    "navmesh": NavigationOverlay,
    "reach": ReachOverlay,
    "ai": AiOverlay,
    "graph": GraphOverlay,
    "timings": TimingsOverlay,
    "timeline": TimelineOverlay,
    "senses": SensesOverlay,
}
