"""The same levels, settings and pairs as Recast and Detour."""

import numpy as np
import pytest
from benchmarks import recast
from benchmarks.dungeon_kit import dungeon_file
from benchmarks.queries import Comparison, inside_solid

from support.needs import missing
from support.yards import box, level


@pytest.mark.parametrize("name", ["dungeon", "nav_test", "undulating", "kit", 100, 316])
def test_we_reach_what_detour_reaches_by_paths_no_longer(name, samples, tmp_path):
    if isinstance(name, int):
        obj = recast.city_file(tmp_path, name)
    else:
        obj = dungeon_file(tmp_path, rooms=3) if name == "kit" else samples / f"levels/{name}.obj"
    try:
        comparison = Comparison(obj, pairs=300, repeat=1)
    except recast.NoPeerError as error:
        missing(str(error))
    ours, detours = comparison.lengths
    assert comparison.fair.mean() > 0.9
    assert comparison.agreement >= 0.97
    assert 0.97 <= ours / detours <= 1.005


def test_only_ends_inside_a_solid_are_left_out():
    geometry = level(box(0, 0, 30, 30, -1, 0), box(0, 0, 4, 4, 0, 4), box(8, 0, 4, 4, 3, 3.5))
    inside, beside, on_top, underneath = (0, 0, 0), (3, 0, 0), (0, 0, 4), (8, 0, 0)
    found = inside_solid(
        geometry.vertices[geometry.triangles], np.array([inside, beside, on_top, underneath])
    )
    assert found.tolist() == [True, False, False, False]
