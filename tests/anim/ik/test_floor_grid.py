import numpy as np
import pytest

from swordplay.nav.query.floor_grid_kernel import FloorGrid


def heights_at(corners, x, y):
    """Of every triangle that lies over or under a point."""
    planes = np.concatenate([corners[:, :, :2], np.ones((len(corners), 3, 1))], axis=2)
    weights = np.array([x, y, 1]) @ np.linalg.inv(planes)
    return (weights * corners[:, :, 2]).sum(axis=1)[(weights >= 0).all(axis=1)]


@pytest.mark.kernel
def test_the_surface_below_a_point_is_the_highest_face_between_two_heights():
    rng = np.random.default_rng(2)
    corners = rng.uniform(-5, 5, (60, 1, 3)) + np.array([(-2, -1, 0), (2, -1, 0), (0, 2, 0)])
    corners[:, :, 2] += rng.uniform(-1, 1, (60, 3))
    corners[::2] = corners[::2, ::-1]
    floors, hits = FloorGrid(corners), 0
    for x, y in rng.uniform(-8, 8, (100, 2)).tolist():
        height, *slope = floors.surface_below(x, y, 3, -3)
        heights = heights_at(corners, x, y)
        assert height == pytest.approx(heights[np.abs(heights) <= 3].max(initial=-np.inf))
        if height > -np.inf:
            hits += 1
            rise = floors.surface_below(x + 1e-6, y + 2e-6, 3, -3)[0] - height
            assert np.dot(slope, (1, 2)) == pytest.approx(1e6 * rise, abs=1e-6)
    assert hits > 20
