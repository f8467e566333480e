"""Reading graph files."""

from swordplay.anim.graph import Graph
from swordplay.core.files import File


def load_graph(file_or_name: File) -> Graph:
    return Graph()
