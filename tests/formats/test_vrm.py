import numpy as np
import pytest

from support.small_models import FLOOR, floor
from swordplay.formats.gltf import container
from swordplay.formats.reading import read_model

UNLIT, TOON = {"KHR_materials_unlit": {}}, {"VRMC_materials_mtoon": {}}
OLD_TOON = {"VRM": {"materialProperties": [{"shader": "VRM/MToon"}]}}


@pytest.mark.parametrize(
    ("of_material", "of_file", "toon"), [(UNLIT, {}, False), (TOON, {}, True), (UNLIT, OLD_TOON, True)]
)
def test_mtoon_ignores_vertex_colours_and_unlit_ignores_emission(of_material, of_file, toon, tmp_path):
    gltf = floor("VRM")
    gltf.json["extensions"] = of_file
    primitive = gltf.json["meshes"][0]["primitives"][0]
    primitive["material"] = gltf.add("materials", {"emissiveFactor": [1, 0, 0], "extensions": of_material})
    primitive["attributes"]["COLOR_0"] = gltf.accessor(np.zeros((4, 4)))
    (mesh,) = read_model(gltf.save(tmp_path / "a.vrm")).meshes
    assert (mesh.colors is None, any(mesh.material.emission), mesh.material.metallic) == (toon, toon, 0)


def test_the_blanks_and_extras_of_early_exporters_are_passed_over(tmp_path):
    gltf = floor("VRM")
    primitive = gltf.json["meshes"][0]["primitives"][0]
    primitive["attributes"]["COLOR_0"] = -1
    primitive["targets"] = [{"POSITION": gltf.accessor(FLOOR), "NORMAL": -1, "extra": {"name": "joy"}}]
    (mesh,) = read_model(gltf.save(tmp_path / "a.vrm")).meshes
    assert mesh.morphs[0].positions.max() == 4


def test_morph_targets_that_primitives_share_are_read_once(tmp_path, monkeypatch):
    gltf, offsets = floor("VRM"), np.zeros((10_000, 3))
    offsets[1] = 1
    shared, (primitive,) = gltf.accessor(offsets), gltf.json["meshes"][0]["primitives"]
    primitive |= {"attributes": {"POSITION": shared}, "targets": [{"POSITION": shared}] * 10}
    gltf.json["meshes"][0]["primitives"] *= 10
    monkeypatch.setattr(container, "MAX_NUMBERS", 2_000_000)
    found = read_model(gltf.save(tmp_path / "a.vrm")).meshes
    assert [morph.positions.tolist() for mesh in found for morph in mesh.morphs] == [[[1, 1, 1]]] * 100
