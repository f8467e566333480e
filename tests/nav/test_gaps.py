import numpy as np
import pytest
from PIL import Image

from support.solids import arrays, box, floor, turned, wall_with_doorway
from swordplay.nav import bake
from swordplay.nav.debug import colors


@pytest.mark.parametrize("heading", [0, 25, 45])
def test_pitfall_a_doorway_narrower_than_the_body_is_found_and_measured(heading):
    (gap,) = bake(arrays(floor(), turned(wall_with_doorway(0.7, reach=15), heading))).narrow_gaps()
    assert gap.position == pytest.approx((0, 0, 0), abs=0.5)
    assert gap.reason.startswith("too narrow: 0.7")
    assert gap.reason.endswith("the body is 0.8 m wide")


def test_pitfall_a_narrow_doorway_shows_in_the_debug_node_and_the_picture(tmp_path):
    mesh = bake(arrays(floor(), wall_with_doorway(0.6)))
    (label,) = mesh.debug_node().find_all_matches("**/+TextNode")
    assert "too narrow" in label.node().text
    mesh.save_picture(tmp_path / "gap.png", size=400)
    pixels = np.array(Image.open(tmp_path / "gap.png").convert("RGB"))
    assert (np.abs(pixels[180:220, 180:220] / 255 - colors.MARK) < 0.01).all(axis=2).any()


def test_a_low_doorway_is_found_and_measured():
    (gap,) = bake(arrays(floor(), wall_with_doorway(4, headroom=1.5))).narrow_gaps()
    assert gap.reason == "too low: 1.50 m of headroom, and the body is 1.8 m tall"


def test_a_plank_lost_to_cells_as_wide_as_the_body_says_so():
    source = arrays(floor(north=-1), floor(south=1), floor(-0.45, -1, 0.45, 1))
    (gap,) = bake(source, radius=0.4, cell=0.5).narrow_gaps()
    assert gap.reason.endswith("a cell smaller than 0.5 m may open it")


def test_a_doorway_under_two_cells_wide_is_found():
    (gap,) = bake(arrays(floor(), wall_with_doorway(0.5)), radius=0.6, cell=0.3).narrow_gaps()
    assert gap.reason.startswith("too narrow: 0.50")


def test_a_plank_narrower_than_the_body_is_found():
    (gap,) = bake(arrays(floor(north=-1), floor(south=1), floor(-0.3, -1, 0.3, 1))).narrow_gaps()
    assert gap.reason.startswith("too narrow")


@pytest.mark.parametrize(
    "shape",
    [
        wall_with_doorway(1.5),
        box(-10, -0.2, 10, 0.2, 4),
        np.concatenate([box(-0.7, 0, -0.3, 0.4, 3), box(0.3, 0, 0.7, 0.4, 3)]),
    ],
    ids=["wide doorway", "whole wall", "posts that are easily walked round"],
)
def test_nothing_else_is_a_gap(shape):
    assert bake(arrays(floor(), shape)).narrow_gaps() == []
