"""With no window Panda3D skins a figure itself, so its vertices can be read back."""

from io import BytesIO

import numpy as np
import panda3d.core as p3d
import pytest
from PIL import Image

from support.skinning import posed_mesh, shown_meshes, vertices_under
from support.worm import write_worm
from swordplay import SwordplayError, load_character
from swordplay.anim.pose.sampler import Sampler
from swordplay.core.errors import SwordplayWarning
from swordplay.render.figure import Figure

TEXTURED = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}


@pytest.fixture(scope="module")
def soldier():
    return load_character("soldier")


def pose_of(character, clip, share=0.6):
    return Sampler(character.rig).matrices(clip, [share * character.clips[clip].duration])[0]


def assert_skinned_as_specified(character, clip):
    figure, pose = Figure(character), pose_of(character, clip)
    figure.pose(pose)
    expected = np.concatenate([posed_mesh(mesh, pose).positions for mesh in shown_meshes(character)])
    found = vertices_under(figure.node)
    # Merging reorders the vertices, so compare them sorted along some directions.
    directions = np.random.default_rng(0).normal(size=(3, 6))
    assert np.sort(found @ directions, axis=0) == pytest.approx(
        np.sort(expected @ directions, axis=0), abs=2e-3
    )


def colors_of(figure):
    data = figure.node.find("**/+GeomNode").node().get_geom(0).get_vertex_data()
    return p3d.GeomVertexReader(data, "color").get_data4()


def textures_of(figure):
    return list(figure.node.find_all_textures())


@pytest.mark.parametrize(
    "name", ["Knight.glb", "Snake.glb", "Fox.glb", "cesium_man.gltf", "rigged_simple.gltf"]
)
def test_a_sample_is_skinned_as_the_specification_says(samples, name):
    character = load_character(samples / "characters" / name)
    assert_skinned_as_specified(character, next(iter(character.clips)))


@pytest.mark.parametrize(
    "shape", [{"joints": 150}, {"joints": 12, "influences": 8}, {"scale": 0.01}, {"scale": 100}], ids=str
)
def test_many_joints_two_weight_sets_and_scaled_armatures_are_skinned(tmp_path, shape):
    assert_skinned_as_specified(load_character(write_worm(tmp_path, **shape)), "bend")


@pytest.mark.kernel
def test_the_bounds_hold_a_limb_that_leaves_the_rest_pose(tmp_path):
    """Pitfall: a limb swings outside the rest pose's bounds."""
    worm = load_character(write_worm(tmp_path))
    figure = Figure(worm)
    figure.pose(pose_of(worm, "stretch", 1))
    bounds, vertices = figure.node.get_bounds(), vertices_under(figure.node)
    distances = np.linalg.norm(vertices - bounds.center, axis=1)
    assert 2 * worm.height < distances.max() <= bounds.radius < 2 * distances.max()


@pytest.mark.parametrize("scale", [0.01, 100])
def test_a_node_on_a_joint_follows_it_and_stays_in_metres(tmp_path, scale):
    worm = load_character(write_worm(tmp_path, scale=scale))
    figure, pose = Figure(worm), pose_of(worm, "bend")
    socket = figure.socket("j7")
    figure.pose(pose)
    assert list(socket.get_pos()) == pytest.approx(
        pose[worm.model.skeleton.names.index("j7"), 3, :3], abs=1e-4
    )
    assert list(socket.get_scale()) == pytest.approx([1, 1, 1], abs=1e-3)


def test_a_socket_that_the_game_removed_is_made_again(soldier):
    figure = Figure(soldier)
    figure.socket("weapon").remove_node()
    figure.pose(pose_of(soldier, "run"))
    assert figure.socket("weapon").get_parent() == figure.node


def test_an_unknown_socket_names_the_nearest(soldier):
    with pytest.raises(SwordplayError, match="did you mean 'weapon'"):
        Figure(soldier).socket("weapn")


def test_a_held_sword_points_along_its_socket(soldier):
    figure = Figure(soldier)
    figure.pose(pose_of(soldier, "one-handed-chop"))
    bare = len(vertices_under(figure.node))
    figure.hold("one-handed", "longsword")
    in_hand = vertices_under(figure.node, figure.socket("weapon"))
    assert np.linalg.norm(in_hand - (0, 0, 0.95), axis=1).min() < 0.01
    figure.hold()
    assert len(vertices_under(figure.node)) == bare < len(in_hand)


def test_the_knight_shows_one_of_its_own_weapons_and_not_all(samples):
    knight = load_character(samples / "characters/Knight.glb")
    figure = Figure(knight)
    figure.hold()
    bare = len(vertices_under(figure.node))
    for kind, model, own in [
        ("one-handed", "longsword", "1H_Sword"),
        ("two-handed", "greatsword", "2H_Sword"),
    ]:
        figure.hold(kind, model)
        size = sum(len(mesh.positions) for mesh in knight.model.meshes if mesh.name == own)
        assert len(vertices_under(figure.node)) == bare + size
    assert figure.node.find("**/+GeomNode").node().get_num_geoms() == 1


def test_a_bow_shot_with_a_crossbows_clip_is_carried_at_the_side_and_aimed_upright(samples):
    knight = load_character(samples / "characters/Knight.glb")
    figure, sampler = Figure(knight), Sampler(knight.rig)
    for role, axis in [("idle", 1), ("bow-shoot", 2)]:
        figure.pose(sampler.matrices(knight.roles[role], [0.32])[0])
        assert abs(figure.socket("bow").get_quat().get_up()[axis]) > 0.8, role


def test_a_weapon_model_that_cannot_be_read_is_a_warning(soldier):
    with pytest.warns(SwordplayWarning, match="did you mean 'longsword'"):
        Figure(soldier).hold("one-handed", "longswrod")


def test_a_tint_colours_a_team_material_fully_and_another_mildly(tmp_path):
    team = Figure(load_character(write_worm(tmp_path, material={"name": "Team.001"})))
    other = Figure(load_character(write_worm(tmp_path, material={"name": "cloth"})))
    for figure in team, other:
        figure.tint((1, 0, 0))
    assert list(colors_of(team)) == pytest.approx([1, 0, 0, 1], abs=1e-5)
    assert list(colors_of(other)) == pytest.approx([1, 0.5, 0.5, 1], abs=1e-5)


@pytest.mark.parametrize("color", [5, "red", (1, 2), (1, float("nan"), 0)])
def test_a_tint_that_is_no_colour_is_refused(soldier, color):
    with pytest.raises(SwordplayError, match="a tint must be"):
        Figure(soldier).tint(color)


def test_a_pose_of_another_shape_never_reaches_the_kernel(soldier):
    with pytest.raises(SwordplayError, match="shape"):
        Figure(soldier).pose(np.zeros((3, 4, 4)))


def test_a_texture_keeps_its_top_row_on_top(tmp_path):
    picture, encoded = Image.new("RGB", (1, 2), "blue"), BytesIO()
    picture.putpixel((0, 0), (255, 0, 0))
    picture.save(encoded, "PNG")
    (texture,) = textures_of(
        Figure(load_character(write_worm(tmp_path, material=TEXTURED, image=encoded.getvalue())))
    )
    top = p3d.LColor()
    texture.peek().lookup(top, 0.5, 0.9)
    assert list(top) == [1, 0, 0, 1]


def test_a_damaged_texture_is_a_warning(tmp_path):
    worm = load_character(write_worm(tmp_path, material=TEXTURED, image=b"\x89PNG\r\n\x1a\n broken"))
    with pytest.warns(SwordplayWarning, match="'skin' is left out"):
        assert textures_of(Figure(worm)) == []
