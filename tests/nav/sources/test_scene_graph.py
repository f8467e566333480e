"""Baking from NodePaths, and from the files that Panda3D loads."""

import numpy as np
import panda3d.core as p3d
import pytest

from support.solids import box, floor
from swordplay import Animator, SwordplayError, SwordplayWarning, load_character
from swordplay.core.files import content
from swordplay.nav import bake
from swordplay.nav.sources.reading import read_geometry


def node_of(shape, name="shape", kind=p3d.GeomTriangles):
    data = p3d.GeomVertexData(name, p3d.GeomVertexFormat.get_v3n3t2(), p3d.Geom.UH_static)
    writer, primitive = p3d.GeomVertexWriter(data, "vertex"), kind(p3d.Geom.UH_static)
    for run in shape:
        for corner in run:
            writer.add_data3(*corner)
        primitive.add_next_vertices(len(run))
        primitive.close_primitive()
    geom, node = p3d.Geom(data), p3d.GeomNode(name)
    geom.add_primitive(primitive)
    node.add_geom(geom)
    return p3d.NodePath(node)


def collider(*solids):
    node = p3d.CollisionNode("solids")
    for solid in solids:
        node.add_solid(solid)
    return p3d.NodePath(node)


@pytest.fixture
def yard():
    root = p3d.NodePath("yard")
    node_of(floor()).reparent_to(root)
    return root


def test_nested_instanced_scaled_and_mirrored_nodes_stand_where_they_are_drawn(yard):
    crate, shelf = node_of(box(1, -1, 3, 1, 1)), yard.attach_new_node("shelf")
    shelf.set_y(5)
    for scale in ((1, 1, 2), (-2, 1, 3)):
        holder = shelf.attach_new_node("holder")
        holder.set_scale(scale)
        crate.instance_to(holder)
    mesh = bake(yard)
    assert [mesh.height_at((x, 5, 0)) for x in (2, -4, 0)] == [2, 3, 0]


def test_a_level_is_baked_in_the_space_of_its_scenes_root(yard):
    stage = p3d.NodePath("render").attach_new_node("stage")
    stage.set_pos_hpr((100, 0, 2), (90, 0, 0))
    yard.reparent_to(stage)
    yard.set_x(50)
    assert bake(yard).height_at((100, 50, 0)) == 2


@pytest.mark.parametrize(
    ("kind", "order"), [(p3d.GeomTristrips, [0, 1, 3, 2]), (p3d.GeomTrifans, [0, 1, 2, 3])]
)
def test_strips_and_fans_are_ground(kind, order):
    square = np.array([(-10, -10, 0), (10, -10, 0), (10, 10, 0), (-10, 10, 0)])
    assert bake(node_of([square[order]], kind=kind)).area == bake(node_of(floor())).area


def test_lines_stashed_nodes_cameras_and_far_levels_of_detail_are_left_out(yard):
    node_of([[(0, 0, 0), (1, 1, 1)]], kind=p3d.GeomLines).reparent_to(yard)
    node_of(box(0, 0, 1, 1, 1)).stash_to(yard)
    node_of(box(0, 0, 1, 1, 1)).reparent_to(yard.attach_new_node(p3d.Camera("camera")))
    detail = yard.attach_new_node(p3d.LODNode("detail"))
    for switch, shape in [((99, 10), box(0, 0, 1, 1, 1)), ((10, 0), floor(z=5))]:
        detail.node().add_switch(*switch)
        node_of(shape).reparent_to(detail)
    assert len(read_geometry(yard).triangles) == 4


def test_a_character_in_the_scene_is_not_baked_in(yard):
    Animator(load_character("soldier")).node.reparent_to(yard)
    node_of(box(0, 0, 1, 1, 1)).reparent_to(yard.attach_new_node(p3d.Character("actor")))
    assert len(read_geometry(yard).triangles) == 2


def test_tags_reach_down_to_children_and_the_nearest_wins(yard):
    marsh = yard.attach_new_node("marsh")
    marsh.set_tag("nav", "Mud")
    for west, tag in [(-10, None), (-6, "Water"), (-2, "ground"), (2, "Ignored"), (6, "blocking")]:
        patch = node_of(floor(west, -10, west + 4, 10, 0.1))
        patch.reparent_to(marsh)
        if tag:
            patch.set_tag("nav", tag)
    mesh = bake(yard)
    assert [mesh.area_at((x, 0, 0)) for x in (-8, -4, 0, 4, 9)] == ["Mud", "water", "ground", "ground", None]
    assert mesh.height_at((4, 0, 0)) == 0


def test_a_door_is_named_after_the_node_with_the_tag(yard):
    door = yard.attach_new_node("front door")
    door.set_tag("nav", "door")
    node_of(box(-1, 0, 1, 0.1, 2), "leaf").reparent_to(door)
    assert bake(yard).doors == {"front door": True}


def test_a_misspelt_tag_warns(yard):
    yard.set_tag("nav", "ingore")
    with pytest.warns(SwordplayWarning, match="did you mean 'ignore'"):
        read_geometry(yard)


def test_too_many_areas_are_refused(yard):
    for number in range(30):
        node_of(floor()).copy_to(yard).set_tag("nav", f"zone {number}")
    with pytest.raises(SwordplayError, match="30 areas of its own; the limit is 29"):
        read_geometry(yard)


@pytest.mark.parametrize(
    "solid",
    [
        p3d.CollisionBox((0, 0, 2), 3, 3, 2),
        p3d.CollisionSphere((0, 0, 1), 3),
        p3d.CollisionCapsule((0, 0, 0), (0, 0, 1), 3),
        p3d.CollisionCapsule((-2, 0, 1), (2, 0, 1), 3),
    ],
)
def test_collision_solids_are_solid(solid):
    square = p3d.CollisionPolygon((-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0))
    mesh = bake(collider(square, solid))
    assert mesh.height_at((0, 0, 0)) == pytest.approx(4, abs=0.05)
    assert mesh.find_path((0, -7, 0), (0, 7, 0)).length > 15


def test_triggers_and_rays_are_not_solid(yard):
    trigger = p3d.CollisionSphere((0, 0, 0), 3)
    trigger.set_tangible(False)
    collider(trigger, p3d.CollisionRay((0, 0, 1), (0, 0, -1)), p3d.CollisionInvSphere((0, 0, 0), 5)).copy_to(
        yard
    )
    assert len(read_geometry(yard).triangles) == 2


def test_a_collision_plane_spans_the_rest_of_the_level():
    root = collider(p3d.CollisionPlane(p3d.Plane((0, 0, 1), (0, 0, 1))))
    root.set_z(1)
    with pytest.raises(SwordplayError, match="only a CollisionPlane"):
        bake(root)
    node_of(box(-2, -2, 2, 2, 5)).reparent_to(root)
    assert bake(root).height_at((5, 5, 0)) == 2


def test_a_collision_floor_mesh_is_ground_whichever_way_it_winds():
    solid = p3d.CollisionFloorMesh()
    for corner in [(0, 0, 1), (9, 0, 1), (9, 9, 1), (0, 9, 1)]:
        solid.add_vertex(corner)
    solid.add_triangle(0, 1, 2)
    solid.add_triangle(0, 3, 2)
    assert bake(collider(solid)).reachable((7, 2, 1), (2, 7, 1))


def test_a_geomipterrain_bakes_as_itself_or_by_its_root():
    image, terrain = p3d.PNMImage(33, 33, 1, 65535), p3d.GeoMipTerrain("hills")
    for x, y in np.ndindex(33, 33):
        image.set_gray(x, y, 0.5 + 0.25 * np.sin(x / 5) + 0.25 * np.cos(y / 4))
    terrain.set_heightfield(image)
    terrain.set_bruteforce(True)
    terrain.get_root().set_sz(6)
    for source in (terrain, terrain.get_root()):
        heights = [bake(source).height_at((x, 20, 0)) for x in (3, 17)]
        assert heights == pytest.approx([6 * terrain.get_elevation(x, 20) for x in (3, 17)], abs=0.05)


def test_a_bam_file_keeps_its_tags(yard, tmp_path):
    yard.set_tag("nav", "road")
    yard.write_bam_file(p3d.Filename.from_os_specific(str(tmp_path / "cour é.bam")))
    assert bake(tmp_path / "cour é.bam").area_at((0, 0, 0)) == "road"


def test_an_egg_file_is_turned_to_z_up_and_keeps_its_tags(tmp_path):
    (tmp_path / "yard.egg").write_text("""
        <CoordinateSystem> { Y-Up }
        <VertexPool> pool {
          <Vertex> 0 { 0 1 0 } <Vertex> 1 { 0 1 8 } <Vertex> 2 { 8 1 8 } <Vertex> 3 { 8 1 0 }
        }
        <Group> lawn { <Tag> nav { grass } <Polygon> { <VertexRef> { 0 1 2 3 <Ref> { pool } } } }
    """)
    mesh = bake(tmp_path / "yard.egg")
    assert (mesh.area_at((4, -4, 1)), mesh.height_at((4, -4, 0))) == ("grass", 1)


@pytest.mark.parametrize("name", ["cut.bam", "cut.bam.pz"])
def test_a_bam_file_cut_short_anywhere_is_refused(yard, tmp_path, name):
    yard.write_bam_file(p3d.Filename.from_os_specific(str(file := tmp_path / name)))
    assert len(read_geometry(file).triangles) == 2
    data = file.read_bytes()
    for length in range(len(data)):
        file.unlink()  # much quicker than truncating it
        file.write_bytes(data[:length])
        with pytest.raises(SwordplayError, match="cut short"):
            read_geometry(file)


def test_a_gltf_loaded_by_panda_bakes_as_the_file_does():
    import gltf

    file = content("models") / "arena.glb"
    loaded, read = bake(p3d.NodePath(gltf.load_model(p3d.Filename.from_os_specific(str(file))))), bake(file)
    assert loaded.island_areas == pytest.approx(read.island_areas, rel=0.01)
    assert (loaded.doors, loaded.area_at((12, -13, -1))) == ({"door": True}, "water")


def test_an_empty_nodepath_is_refused():
    with pytest.raises(SwordplayError, match="empty NodePath"):
        bake(p3d.NodePath())
    with pytest.raises(SwordplayError, match="the node 'bare': it has no triangles"):
        bake(p3d.NodePath("bare"))


@pytest.mark.parametrize("flatten", [False, True])
def test_pitfall_a_mirrored_floor_with_reversed_culling_faces_up(flatten):
    card = p3d.CardMaker("floor")
    card.set_frame(-5, 5, -5, 5)
    root = p3d.NodePath("level")
    mirror = root.attach_new_node("mirror")
    mirror.attach_new_node(card.generate()).set_p(-90)
    mirror.set_sx(-1)
    mirror.set_attrib(p3d.CullFaceAttrib.make_reverse())
    if flatten:
        root.flatten_strong()
    assert bake(root).height_at((0, 0, 0)) == 0
