import io
import os
import sys
import time

import numpy as np
import pytest
from PIL import Image

from support.fbx_writer import OUTLINE, Fbx, properties
from support.skinning import farthest, skinned_at
from swordplay import SwordplayError, SwordplayWarning
from swordplay.formats import isolation
from swordplay.formats.meshes import face_normals
from swordplay.formats.reading import read_model


def picture(kind):
    data = io.BytesIO()
    Image.new("RGB", (2, 2), "blue").save(data, kind)
    return data.getvalue()


def test_a_binary_file_is_skinned_as_maya_skins_it(samples):
    lines = (samples / "formats/kenney_character_frame_9.obj").read_text().splitlines()
    centimetres = np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)
    model = read_model(samples / "formats/kenney_character.fbx")
    assert farthest(skinned_at(model, "Take 001", 9 / 24), centimetres / 100) < 1e-4


@pytest.mark.parametrize("z_up", [False, True])
def test_a_text_file_comes_in_metres_with_y_up_and_its_takes(z_up, tmp_path):
    fbx = Fbx(z_up=z_up, texture="../../tmp/skins.fbm/cloth.png", embedded=picture("PNG")).take(
        "Take 001", 0, 3
    )
    bow = fbx.arm, "Lcl Rotation", "X", {0: -90, 1: 0, 2: 90, 3: 0}
    fbx.take("mixamo.com", 1, 2, bow, (fbx.smile, "DeformPercent", "DeformPercent", {1: 0, 2: 50}))
    model = read_model(fbx.save(tmp_path / "Épée.FBX"))
    (mesh,), (clip,) = model.meshes, model.clips.values()
    assert [model.skeleton.names[joint] for joint in model.skeleton.joints] == [
        "mixamorig:Hips",
        "mixamorig:Arm",
    ]
    assert (clip.name, clip.duration) == ("mixamo.com", 1)
    assert farthest(skinned_at(model, clip.name, 0), np.divide(OUTLINE, 100)) < 1e-5
    assert skinned_at(model, clip.name, 1).max(axis=0) == pytest.approx((1, 1, 1), abs=1e-5)
    assert np.linalg.norm(face_normals(mesh), axis=1).sum() / 2 == pytest.approx(1.25)
    assert mesh.material.base_color_image.data == picture("PNG")
    assert (mesh.uvs.min(axis=0).tolist(), mesh.uvs.max(axis=0).tolist()) == ([0, 0], [0.5, 1])
    assert (mesh.morphs[0].name, np.linalg.norm(mesh.morphs[0].positions)) == ("smile", pytest.approx(0.3))
    assert clip.morphs[0].weights[[0, -1]].tolist() == [0, 0.5]


def test_a_texture_is_found_where_downloads_put_it_or_else_left_out(tmp_path):
    path = Fbx(texture="C:\\Users\\artist\\Cloth.tga").save(tmp_path / "a.fbx")
    with pytest.warns(SwordplayWarning, match="put 'Cloth.tga' beside the model"):
        assert read_model(path).meshes[0].material.base_color_image is None
    (tmp_path / "Textures").mkdir()
    (tmp_path / "Textures/cloth.tga").write_bytes(picture("TGA"))
    model = read_model(path)
    assert model.meshes[0].material.base_color_image.data.startswith(b"\x89PNG")
    assert model.files[1].name == "cloth.tga"


def test_a_textures_scaling_tiles_it_and_its_translation_shifts_it(tmp_path):
    tiling = {"Scaling": (3, 1, 1), "Translation": (0.25, 0, 0)}
    fbxs = (Fbx().texture("DiffuseColor", "a.png", picture("PNG"), **each) for each in ({}, tiling))
    plain, tiled = (read_model(fbx.save(tmp_path / "a.fbx")).meshes[0].uvs for fbx in fbxs)
    assert tiled[:, 0] == pytest.approx(3 * plain[:, 0] + 0.25)
    assert plain[:, 0].any()


def test_a_missing_library_gives_the_command_that_installs_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ufbx", None)
    with pytest.raises(SwordplayError, match=r"a\.fbx: .*`python -m pip install ufbx`"):
        read_model(Fbx().save(tmp_path / "a.fbx"))


def test_a_crash_in_a_reader_is_an_error_that_names_the_file(tmp_path):
    with pytest.raises(SwordplayError, match=r"a\.fbx: ufbx crashed"):
        isolation.call(tmp_path / "a.fbx", "ufbx", os.abort)


def test_a_reader_that_hangs_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(isolation, "SECONDS", 0.2)
    with pytest.raises(SwordplayError, match="ufbx had not read it after"):
        isolation.call(tmp_path / "a.fbx", "ufbx", time.sleep, 60)


def test_an_opacity_map_of_its_own_cuts_the_colour_out_and_a_converted_file_is_found(tmp_path):
    Image.fromarray(np.array([[0, 255], [0, 255]], np.uint8)).save(tmp_path / "strands.png")
    fbx = Fbx(texture="hair.png", embedded=picture("PNG")).texture("TransparentColor", "strands.psd")
    material = read_model(fbx.save(tmp_path / "a.fbx")).meshes[0].material
    pixels = np.asarray(Image.open(io.BytesIO(material.base_color_image.data)))
    assert (material.alpha_mode, pixels[0].tolist()) == ("mask", [[0, 0, 255, 0], [0, 0, 255, 255]])


def test_a_mesh_whose_emission_map_is_missing_does_not_glow(tmp_path):
    with pytest.warns(SwordplayWarning, match="eyes.png"):
        model = read_model(Fbx().texture("EmissiveColor", "eyes.png").save(tmp_path / "a.fbx"))
    assert model.meshes[0].material.emission == (0, 0, 0)


def test_hidden_meshes_and_keys_that_hold_a_morph_at_its_default_are_left_out(tmp_path):
    fbx = Fbx()
    group = fbx.add("Model", "Proxies", "Null", properties(Visibility=0), 0)
    fbx.connect(fbx.geometry, fbx.add("Model", "Proxy", "Mesh", "", group))
    held = fbx.smile, "DeformPercent", "DeformPercent", {0: 0, 1: 0}
    fbx.take("Take 001", 0, 1, held).take("bow", 0, 1, held, (fbx.arm, "Lcl Rotation", "X", {0: 0, 1: 9}))
    model = read_model(fbx.save(tmp_path / "a.fbx"))
    assert [mesh.name for mesh in model.meshes] == ["Body"]
    assert {name: clip.morphs for name, clip in model.clips.items()} == {"bow": ()}


def test_a_maya_joint_that_stretches_is_still_a_joint_under_its_name(tmp_path):
    fbx = Fbx()
    fbx.bone("Hand", fbx.arm, (0, 100, 0), InheritType=2)
    fbx.take("reach", 0, 1, (fbx.arm, "Lcl Scaling", "Y", {0: 1, 1: 2}))
    model = read_model(fbx.save(tmp_path / "a.fbx"))
    joints = {model.skeleton.names[joint] for joint in model.skeleton.joints}
    assert joints == {"mixamorig:Hips", "mixamorig:Arm", "mixamorig:Arm scale helper", "Hand"}
    assert skinned_at(model, "reach", 1)[:, 1].max() == pytest.approx(3)
