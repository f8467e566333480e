import DracoPy
import meshopt
import numpy as np
import pytest

from support.gltf_writer import Gltf
from support.skinning import farthest
from swordplay import SwordplayError, SwordplayWarning
from swordplay.formats.gltf.reader import read_level
from swordplay.formats.reading import read_model

FLOOR = np.array([(0, 0, 0), (0, 0, 4), (4, 0, 4), (4, 0, 0)], np.float32)
TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)], np.uint32)


def floor(extension):
    gltf = Gltf()
    gltf.json["extensionsRequired"] = [extension]
    gltf.node(
        mesh=gltf.mesh({"POSITION": gltf.accessor(FLOOR)}, indices=gltf.accessor(TRIANGLES.ravel(), "uint32"))
    )
    return gltf


def with_draco(spoil=bytes):
    gltf = floor("KHR_draco_mesh_compression")
    for accessor in gltf.json["accessors"]:
        del accessor["bufferView"]
    draco = {"bufferView": gltf.view(spoil(DracoPy.encode(FLOOR, TRIANGLES))), "attributes": {"POSITION": 0}}
    gltf.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": draco}
    return gltf


def with_meshopt(spoil=bytes):
    gltf = floor("EXT_meshopt_compression")
    for view, (values, stride, mode) in enumerate(
        [(FLOOR, 12, "ATTRIBUTES"), (TRIANGLES.ravel(), 4, "TRIANGLES")]
    ):
        packed = gltf.json["bufferViews"][gltf.view(spoil(meshopt.encode_gltf_buffer(values, mode)))]
        how = packed | {"count": len(values), "byteStride": stride, "mode": mode}
        gltf.json["bufferViews"][view] |= {"buffer": 1, "extensions": {"EXT_meshopt_compression": how}}
    return gltf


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


def test_a_ktx2_texture_that_cannot_be_decoded_is_left_out_with_a_warning(tmp_path):
    gltf = floor("KHR_texture_basisu")
    image = gltf.add("images", {"bufferView": gltf.view(b"\xabKTX 20\xbb\r\n\x1a\n")})
    texture = gltf.add("textures", {"extensions": {"KHR_texture_basisu": {"source": image}}})
    gltf.json["meshes"][0]["primitives"][0]["material"] = gltf.add(
        "materials", {"emissiveTexture": {"index": texture}}
    )
    with pytest.warns(SwordplayWarning, match="texture 0 is missing.*opengl_basisu"):
        assert read_model(gltf.save(tmp_path / "a.glb")).meshes[0].material.emission_image is None
