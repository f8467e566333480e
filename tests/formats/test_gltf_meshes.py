import io

import numpy as np
import pytest
from PIL import Image

from support.gltf_writer import Gltf
from swordplay.core.errors import SwordplayWarning
from swordplay.formats.gltf.reader import read_level, read_model
from swordplay.formats.meshes import posed

SQUARE = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]


def triangle(node=None, attributes=None, **primitive):
    gltf = Gltf()
    given = {name: gltf.accessor(*values) for name, values in (attributes or {}).items()}
    gltf.node(mesh=gltf.mesh({"POSITION": gltf.accessor(SQUARE[:3]), **given}, **primitive), **(node or {}))
    return gltf


def textured(**image):
    gltf = triangle(attributes={"TEXCOORD_0": ([(0, 0), (1, 0), (0, 1)],)}, material=0)
    texture = gltf.add("textures", {"source": gltf.add("images", image)})
    gltf.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})
    return gltf


def facing(vertices, triangles):
    a, b, c = vertices[triangles].transpose(1, 0, 2)
    return np.sign(np.cross(b - a, c - a)[:, 2]).tolist()


def test_missing_normals_are_those_of_the_faces(tmp_path):
    (mesh,) = read_model(triangle().save(tmp_path / "a.glb")).meshes
    assert mesh.normals.tolist() == [[0, 0, 1]] * 3


def test_vertex_colours_become_four_floats(tmp_path):
    gltf = triangle(attributes={"COLOR_0": ([(255, 0, 51)] * 3, "uint8")})
    assert read_model(gltf.save(tmp_path / "a.glb")).meshes[0].colors[0] == pytest.approx((1, 0, 0.2, 1))


@pytest.mark.parametrize(("mode", "order"), [(5, (0, 1, 2, 3)), (6, (0, 1, 3, 2))])
def test_strips_and_fans_keep_their_winding(mode, order, tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh({"POSITION": gltf.accessor(np.take(SQUARE, order, axis=0))}, mode=mode))
    (mesh,) = read_model(gltf.save(tmp_path / "a.glb")).meshes
    assert facing(mesh.positions, mesh.triangles) == [1, 1]


def test_a_mirrored_node_still_faces_outwards(tmp_path):
    (part,) = read_level(triangle({"scale": (-1, 1, 1)}).save(tmp_path / "a.glb"))
    assert facing(part.vertices, part.triangles) == [1]


def test_morph_targets_have_their_names_and_default_weights(tmp_path):
    gltf = triangle()
    gltf.json["meshes"][0] |= {"weights": [0.5, 0], "extras": {"targetNames": ["smile"]}}
    offsets = [(0, 0, 2), (0, 0, 0), (0, 0, 2)]
    gltf.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor(offsets)}] * 2
    model = read_model(gltf.save(tmp_path / "a.glb"))
    assert model.morph_weights == {"smile": 0.5, "node_0.1": 0}
    assert model.meshes[0].positions[:, 2].tolist() == [1, 0, 1]
    assert model.meshes[0].morphs[0].vertices.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("interpolation", "values", "at_a_quarter"),
    [("LINEAR", [0, 1], 0.25), ("STEP", [0, 1], 0), ("CUBICSPLINE", [0, 0, 1, 0, 1, 0], 0.15625 + 0.28125)],
)
def test_a_morph_channel_follows_its_interpolation(interpolation, values, at_a_quarter, tmp_path):
    gltf = triangle()
    gltf.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([(0, 0, 2)] * 3)}]
    gltf.clip("Smile", (0, "weights", [0, 2], values, interpolation))
    (channel,) = read_model(gltf.save(tmp_path / "a.glb")).clips["Smile"].morphs
    assert np.interp([0.5, 2], channel.times, channel.weights) == pytest.approx([at_a_quarter, 1])


def test_each_map_has_its_own_coordinates(tmp_path):
    gltf = triangle(attributes={"TEXCOORD_0": ([(0, 0)] * 3,), "TEXCOORD_1": ([(0.5, 0)] * 3,)}, material=0)
    moved = {"KHR_texture_transform": {"offset": [0, 0.25]}}
    gltf.add(
        "materials",
        {
            "normalTexture": {"index": -1, "texCoord": 1},
            "emissiveTexture": {"index": -1, "extensions": moved},
        },
    )
    (mesh,) = read_model(gltf.save(tmp_path / "a.glb")).meshes
    assert {name: uvs[0].tolist() for name, uvs in mesh.map_uvs.items()} == {
        "normal": [0.5, 0],
        "emission": [0, 0.25],
    }


def test_vertices_whose_weights_are_not_numbers_follow_their_neighbours_with_one_warning(tmp_path):
    gltf = Gltf()
    skin = gltf.add("skins", {"joints": [gltf.node(), gltf.node()]})
    attributes = {
        "POSITION": gltf.accessor([(0, 0, 0), (5, 0, 0), (5, 1, 0)]),
        "JOINTS_0": gltf.accessor([(0, 1, 0, 0)] * 3, "uint8"),
        "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0), (0, 1, 0, 0), (np.nan,) * 4]),
    }
    for _ in range(2):
        gltf.node(mesh=gltf.mesh(attributes), skin=skin)
    with pytest.warns(SwordplayWarning, match="follow their neighbours") as caught:
        model = read_model(gltf.save(tmp_path / "a.glb"))
    assert len(caught) == 1
    assert model.meshes[1].weights[2].tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize("bound_mirrored", [False, True])
def test_a_skin_under_a_mirror_faces_outwards(bound_mirrored, tmp_path):
    gltf, side = Gltf(), -1 if bound_mirrored else 1
    bind = gltf.accessor([np.diag([side, 1, 1, 1])])
    attributes = {
        "POSITION": gltf.accessor(np.multiply(SQUARE[:3], (side, 1, 1))),
        "NORMAL": gltf.accessor([(0, 0, 1)] * 3),
        "JOINTS_0": gltf.accessor([(0, 0, 0, 0)] * 3, "uint8"),
        "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 3),
    }
    gltf.node(
        mesh=gltf.mesh(attributes),
        skin=gltf.add("skins", {"joints": [gltf.node()], "inverseBindMatrices": bind}),
    )
    gltf.wrap(scale=(-1, 1, 1))
    model = read_model(gltf.save(tmp_path / "a.glb"))
    mesh = posed(model.meshes[0], model.skeleton.rest_pose())
    assert facing(mesh.positions, mesh.triangles) == [1]
    assert mesh.normals[0].tolist() == [0, 0, 1]


def test_a_texture_is_found_in_another_letter_case(tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(picture, "PNG")
    (tmp_path / "my skin.png").write_bytes(picture.getvalue())
    model = read_model(textured(uri="My%20Skin.PNG").save(tmp_path / "a.glb"))
    assert model.meshes[0].material.base_color_image.data == picture.getvalue()
    assert model.files[-1].samefile(tmp_path / "my skin.png")


def test_a_missing_texture_is_a_warning(tmp_path):
    with pytest.warns(SwordplayWarning, match=r"a\.glb.*skin\.png"):
        model = read_model(textured(uri="skin.png").save(tmp_path / "a.glb"))
    assert model.meshes[0].material.base_color_image is None


def test_a_texture_at_a_url_is_left_out(tmp_path):
    with pytest.warns(SwordplayWarning, match="never opens"):
        read_model(textured(uri=(tmp_path / "skin.png").as_uri()).save(tmp_path / "a.glb"))
