import io
import os
import sys
import time

import numpy as np
import pytest
from PIL import Image

from support.fbx_writer import OUTLINE, Fbx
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
