"""The picture and the debug node."""

import numpy as np
import pytest
from panda3d.core import GeomVertexReader, NodePath
from PIL import Image

from support.plans import drawn
from support.yards import yard
from swordplay import nav
from swordplay.core.errors import SwordplayError
from swordplay.nav.debug import colors


@pytest.fixture(scope="module")
def mesh():
    mesh = nav.bake(yard())
    mesh.add_link((-1.5, 5, 3), (1, 5, 0), "drop")
    return mesh


def pixels_of(file, color, lightness=1):
    """(rows, columns) of the pixels of one colour."""
    image = np.asarray(Image.open(file)) / 255
    return np.nonzero((np.abs(image - np.multiply(color, lightness)) < 0.02).all(axis=2))


def column(node, name):
    data = node.node().get_geom(0).get_vertex_data()
    reader = GeomVertexReader(data, name)
    return np.array([tuple(reader.get_data3()) for _ in range(data.get_num_rows())])


def test_the_picture_has_north_up_and_tells_areas_and_islands_apart(tmp_path):
    drawn("....~~", "......", "######", "..####").save_picture(tmp_path / "plan.png", size=400)
    water, ground, cut_off = (
        np.median(pixels_of(tmp_path / "plan.png", color, lightness=0.75), axis=1)
        for color in (colors.area_colors(["water"])[0], colors.GROUND, colors.CUT_OFF)
    )
    assert water[0] < ground[0] < cut_off[0]
    assert water[1] > ground[1] > cut_off[1]
    assert Image.open(tmp_path / "plan.png").width == 400


def test_the_picture_shows_links_and_each_path_in_the_colour_of_its_status(mesh, tmp_path):
    paths = mesh.find_paths([(0, -8, 0), (90, 0, 0)], (30, 0, 0))
    mesh.save_picture(tmp_path / "yard.png", paths, size=500)
    assert len(pixels_of(tmp_path / "yard.png", colors.PATH_COLORS["partial"])[0]) > 300
    assert len(pixels_of(tmp_path / "yard.png", colors.PATH_COLORS["complete"])[0]) == 0
    assert len(pixels_of(tmp_path / "yard.png", colors.LINK)[0]) > 160  # its key in the legend has 144


def test_the_debug_node_covers_the_mesh_and_follows_the_ground(mesh):
    polygons = mesh.debug_node().find("polygons")
    corners = column(polygons, "vertex").reshape(-1, 3, 3)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] / 2
    assert areas.sum() == pytest.approx(mesh.area, rel=1e-4)
    assert (
        max(abs(mesh.height_at(middle) - middle[2]) for middle in corners[areas > 0.01].mean(axis=1)) < 0.15
    )
    shown = column(polygons, "color")
    for color in colors.area_colors(mesh.area_names):
        assert (np.abs(shown - color) < 0.01).all(axis=1).any()


def test_the_debug_node_lays_a_path_over_a_ramp_and_shows_links(mesh):
    path = mesh.find_path((-6, -4, 0), (-6, 6, 3))
    node = mesh.debug_node(path)
    line = column(node.find("path"), "vertex")
    assert len(path.points) == 2
    assert line[:, 2] == pytest.approx(np.interp(line[:, 1], (-3, 3), (0, 3)), abs=0.15)
    assert column(node.find("links"), "vertex")[0] == pytest.approx((-1.5, 5, 3), abs=0.1)


def test_a_debug_node_under_a_level_is_not_baked_in(mesh):
    root = NodePath("level")
    mesh.debug_node().reparent_to(root)
    with pytest.raises(SwordplayError, match="no triangles"):
        nav.bake(root)


def test_a_mesh_with_no_ground_is_drawn_empty(tmp_path):
    empty = drawn("#")
    empty.save_picture(tmp_path / "empty.png", size=200)
    assert len(pixels_of(tmp_path / "empty.png", colors.GROUND)[0]) == 0
    assert empty.debug_node().get_tight_bounds() is None


def test_points_are_not_taken_for_paths(mesh):
    with pytest.raises(SwordplayError, match="must come from find_path"):
        mesh.debug_node([(0, 0, 0), (1, 1, 0)])
