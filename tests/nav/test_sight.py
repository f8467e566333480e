import numpy as np
import pytest

from support.yards import box, level, yard
from swordplay import nav
from swordplay.nav.query.sight import Sight
from swordplay.nav.sources.parts import Part

OUTSIDE, INSIDE = (0, -8, 1), (0, -2, 1)  # either side of the gate


@pytest.mark.kernel
def test_a_wall_stops_a_line_from_either_side_and_a_low_one_is_seen_over():
    sight = Sight(level(box(0, 0, 10, 10, -1, 0), box(0, 0, 1, 4, 0, 1)))
    assert sight.cast((-2, 0, 0.5), (2, 0, 0.5)) == sight.cast((2, 0, 0.5), (-2, 0, 0.5)) == 0.375
    assert sight.cast((0, 0, 0.5), (2, 0, 0.5)) == 0.25
    assert sight.cast((-2, 0, 1.1), (2, 0, 1.1)) is None
    assert sight.clear((-2, 0, 0), (-3, 1, 2))
    assert sight.clear((-3, 1, 2), (-2, 0, 0))
    assert sight.clear((2, 2, 2), (2, 2, 2))


def test_a_cast_finds_the_triangle_that_testing_them_all_finds():
    rng = np.random.default_rng(1)
    corners = rng.uniform(-10, 10, (400, 1, 3)) + rng.normal(0, 1, (400, 3, 3))
    sight = Sight(level(Part(corners.reshape(-1, 3), np.arange(1200).reshape(-1, 3))))
    hits = 0
    for start, end in rng.uniform(-12, 12, (100, 2, 3)):
        axes = np.stack(
            np.broadcast_arrays(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1), start - end), 2
        )
        u, v, share = np.linalg.solve(axes, (start - corners[:, 0])[..., None])[..., 0].T
        shares = share[(u >= 0) & (v >= 0) & (u + v <= 1) & (share >= 0) & (share <= 1)]
        assert sight.cast(start, end) == (pytest.approx(shares.min()) if len(shares) else None)
        hits += bool(len(shares))
    assert 20 < hits < 80


def test_no_line_leaks_through_the_seams_of_a_floor():
    sight = Sight(level(*(box(x, y, 1, 1, -1, 0) for x in range(4) for y in range(4))))
    assert {sight.cast((x / 2, y / 2, 1), (x / 2, y / 2, -3)) for x in range(7) for y in range(7)} == {0.25}


def test_closed_doors_and_obstacles_block_sight_and_water_does_not():
    mesh = nav.bake(yard())
    assert mesh.sight.clear(OUTSIDE, INSIDE)
    assert mesh.sight.clear((6, 6, 2), (6, 6, 0.1))
    mesh.set_door("gate", open=False)
    mesh.add_obstacle((0, 0, 0), (1, 1, 2))
    mesh.update()
    assert not mesh.sight.clear(OUTSIDE, INSIDE)
    assert not mesh.sight.clear((-2, 0, 1), (2, 0, 1))
