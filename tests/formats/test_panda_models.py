import numpy as np
import panda3d.core as p3d
import pytest
from direct.actor.Actor import Actor

from support.showbase import windowless_base
from support.skinning import farthest, skinned_at
from support.small_models import FACE
from swordplay import SwordplayError, SwordplayWarning, load_character
from swordplay.core import files
from swordplay.formats.panda.loading import load_node
from swordplay.formats.reading import actor_file, model_name, read_model


def skinned_by_panda3d(actor):
    actor.update(force=True)
    found = []
    for path in actor.find_all_matches("**/+GeomNode"):
        for geom in path.node().get_geoms():
            data = geom.get_animated_vertex_data(True, p3d.Thread.get_current_thread())
            reader, matrix = p3d.GeomVertexReader(data, "vertex"), path.get_mat(actor)
            found += [matrix.xform_point(reader.get_data3()) for _ in range(data.get_num_rows())]
    return np.array(found)[:, (0, 2, 1)] * (1, 1, -1)


def test_an_actor_is_skinned_as_panda3d_skins_it_and_keeps_its_clips_names(samples):
    ralph = samples / "formats/ralph"
    with windowless_base():
        actor = Actor(
            files.panda_name(ralph / "ralph.egg.pz"),
            {"stroll": files.panda_name(ralph / "ralph-walk.egg.pz")},
        )
        actor.set_pos_hpr(5, 5, 0, 90, 0, 0)
        sword = p3d.NodePath(p3d.CardMaker("sword").generate())
        sword.reparent_to(actor.expose_joint(None, "modelRoot", "RightHand"))
        actor.pose("stroll", 7)
        model = read_model(actor_file(actor))
        expected = skinned_by_panda3d(actor)
    assert list(model.clips) == ["stroll"]
    assert model.clips["stroll"].duration == pytest.approx(25 / 24)
    unique = [np.unique(each.round(5), axis=0) for each in (skinned_at(model, "stroll", 7 / 24), expected)]
    assert farthest(*unique) < 1e-3
    assert model.meshes[0].material.base_color_image is not None


def test_a_bam_character_is_the_same_as_its_egg_with_clips_inside_it_or_beside_it(samples, tmp_path):
    eggs = [samples / f"formats/ralph/{name}.egg.pz" for name in ("ralph", "ralph-walk")]
    body, walk = map(load_node, eggs)
    walk.write_bam_file(files.panda_name(tmp_path / "ralph-walk.bam"))
    walk.find("**/+AnimBundleNode").reparent_to(body)
    body.write_bam_file(files.panda_name(tmp_path / "ralph.bam"))
    ours = load_character(tmp_path / "ralph.bam", clips_from=tmp_path / "ralph-walk.bam")
    theirs = load_character(eggs[0], clips_from=eggs[1])
    assert (ours.humanoid, ours.roles["walk"]) == (theirs.humanoid, "ralph-walk")
    (inside,) = ours.model.clips
    for clip in (inside, "ralph-walk"):
        assert ours.joint_positions(clip, 0.3) == pytest.approx(
            theirs.joint_positions("ralph-walk", 0.3), abs=1e-3
        )
    assert ours.model.meshes[0].material.base_color_image is not None


def test_a_file_of_clips_alone_names_its_clip_after_itself(samples):
    model = read_model(samples / "formats/ralph/ralph-run.egg.pz")
    assert (list(model.clips), model.meshes, model.has_rest_pose) == (["ralph-run"], (), False)
    assert len(model.skeleton.joints) == 48


def test_an_egg_in_a_multifile_has_its_colour_morphs_and_clip(tmp_path):
    (tmp_path / "face.egg").write_text(FACE)
    archive, system = p3d.Multifile(), p3d.VirtualFileSystem.get_global_ptr()
    archive.open_read_write(files.panda_name(tmp_path / "game.mf"))
    archive.add_subfile(
        "heads/face.egg", p3d.Filename.binary_filename(files.panda_name(tmp_path / "face.egg")), 6
    )
    archive.flush()
    system.mount(archive, "/game", system.MF_read_only)
    page = p3d.load_prc_file_data("", "model-path /game")
    try:
        model = read_model("heads/face")
    finally:
        p3d.unload_prc_file(page)
        system.unmount(archive)
    (mesh,), (channel,) = model.meshes, model.clips["face"].morphs
    assert mesh.material.base_color == pytest.approx((0.214, 0, 0, 1), abs=0.01)
    assert (mesh.morphs[0].name, mesh.morphs[0].positions.tolist()) == ("smile", [[0, 0, 2]])
    assert channel.weights.tolist() == [0, 1, 1]
    assert farthest(skinned_at(model, "face", 0.5), [(1, 0, 0), (2, 0, 0), (1, 1, 0)]) < 1e-5


@pytest.mark.parametrize(
    ("name", "content"), [("a.egg", FACE[:150].encode()), ("a.bam", b"pbj\0\n\r\6\0"), ("a.egg.pz", b"x")]
)
def test_a_damaged_file_is_refused(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SwordplayError, match=f"{name}: Panda3D cannot load it"):
        read_model(tmp_path / name)


def test_bad_syntax_is_placed_and_a_missing_texture_is_named(tmp_path):
    (path := tmp_path / "a.egg").write_text(FACE.replace("<Dart>", "<Dirt>"))
    with pytest.raises(SwordplayError, match="at line 2"):
        read_model(path)
    path.write_text("<Texture> t { lost.png }" + FACE.replace("<RGBA>", "<TRef> { t } <RGBA>"))
    with pytest.warns(SwordplayWarning, match=r"lost\.png"):
        assert read_model(path).meshes


def test_render_state_and_the_finest_level_of_detail_are_read():
    lod = p3d.NodePath(p3d.LODNode("body"))
    for name, far, near in ("coarse", 90, 10), ("fine", 10, 0):
        lod.node().add_switch(far, near)
        lod.attach_new_node(p3d.CardMaker(name).generate())
    texture = p3d.Texture("grey")
    texture.load(p3d.PNMImage(2, 2, 1))
    lod.set_texture(texture)
    lod.set_tex_offset(p3d.TextureStage.get_default(), 2, 0)
    lod.set_two_sided(True)
    lod.set_color_scale(1, 0, 0, 1)
    lod.set_attrib(p3d.AlphaTestAttrib.make(p3d.RenderAttrib.M_greater, 0.25))
    (mesh,) = read_model(actor_file(lod)).meshes
    material = mesh.material
    assert (mesh.name, mesh.uvs[:, 0].min(), material.base_color) == ("fine", 2, pytest.approx((1, 0, 0, 1)))
    assert (material.double_sided, material.alpha_mode, material.alpha_cutoff) == (True, "mask", 0.25)


def test_an_egg_is_found_under_the_name_that_build_apps_gives_it(tmp_path):
    (tmp_path / "face.egg.bam").touch()
    assert model_name(files.locate(tmp_path / "face.egg")) == "face"
