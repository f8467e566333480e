import io
import sys

import DracoPy
import numpy as np
import pytest
from PIL import Image

from support.skinning import farthest
from support.small_models import FLOOR, TRIANGLES, with_draco, with_ktx2, with_meshopt
from swordplay import SwordplayError, SwordplayWarning
from swordplay.formats.gltf.reader import read_level
from swordplay.formats.reading import read_model


@pytest.mark.parametrize("compressed", [with_draco, with_meshopt])
def test_a_compressed_level_has_its_triangles_and_a_damaged_one_is_refused(compressed, tmp_path):
    (part,) = read_level(compressed().save(tmp_path / "a.glb"))
    assert farthest(part.vertices[part.triangles].mean(axis=1), FLOOR[TRIANGLES].mean(axis=1)) < 0.01
    with pytest.raises(SwordplayError, match=r"a\.glb: .*export or download it again"):
        read_level(compressed(lambda data: data[:12]).save(tmp_path / "a.glb"))


def test_a_skin_comes_out_of_draco(samples):
    (mesh,) = read_model(samples / "formats/draco_enemy.glb").meshes
    assert mesh.weights.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert len(np.unique(mesh.bones[mesh.weights > 0])) > 2


def test_a_ktx2_texture_is_decoded(tmp_path):
    pytest.importorskip("opengl_basisu")
    image = read_model(with_ktx2().save(tmp_path / "a.glb")).meshes[0].material.emission_image
    assert np.asarray(Image.open(io.BytesIO(image.data)))[[0, -1], 0, :3].tolist() == [
        [255, 0, 0],
        [0, 0, 255],
    ]


def test_without_its_library_a_ktx2_texture_is_left_out_with_the_command_that_installs_it(
    tmp_path, monkeypatch
):
    monkeypatch.setitem(sys.modules, "opengl_basisu", None)
    with pytest.warns(SwordplayWarning, match="texture 0 is missing.*pip install opengl-basisu"):
        material = read_model(with_ktx2().save(tmp_path / "a.glb")).meshes[0].material
    assert (material.emission_image, material.emission) == (None, (0, 0, 0))


def test_sixteen_bit_colours_come_out_of_draco_as_bright_as_they_went_in(tmp_path):
    white = {7: np.full((4, 4), 65535, np.uint16)}
    gltf = with_draco(lambda _: DracoPy.encode(FLOOR, TRIANGLES, generic_attributes=white))
    primitive = gltf.json["meshes"][0]["primitives"][0]
    colors = {"componentType": 5123, "normalized": True, "count": 4, "type": "VEC4"}
    primitive["attributes"]["COLOR_0"] = gltf.add("accessors", colors)
    primitive["extensions"]["KHR_draco_mesh_compression"]["attributes"] = {"POSITION": 8, "COLOR_0": 7}
    assert read_model(gltf.save(tmp_path / "a.glb")).meshes[0].colors == pytest.approx(1)
