from functools import cache

import pytest

from swordplay.anim.graph.file import load_graph

_load_once = cache(load_graph)


@pytest.fixture(autouse=True, scope="module")
def graphs_are_read_once():
    """These tests make hundreds of worlds, and reading the same graph would be most of their time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("swordplay.world.simulation.load_graph", _load_once)
        yield
