import io

import numpy as np
import pytest
from PIL import Image

from support.gltf_writer import Gltf
from swordplay.core.errors import SwordplayWarning
from swordplay.formats.gltf.reader import read_level, read_model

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


def test_morph_targets_stay_at_their_defaults_with_a_notice(tmp_path):
    gltf = triangle()
    gltf.json["meshes"][0]["weights"] = [0.5]
    gltf.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([(0, 0, 2)] * 3)}]
    gltf.clip("Smile", (0, "weights", [0, 1], [0, 1]))
    model = read_model(gltf.save(tmp_path / "a.glb"))
    assert model.meshes[0].positions[:, 2].tolist() == [1, 1, 1]
    assert "morph targets" in model.notices[0]
    assert model.clips["Smile"].duration == 1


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
