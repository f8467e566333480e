import numpy as np
import panda3d.core as p3d
import pytest

from support.gltf_writer import Gltf
from support.skinning import vertices_under
from swordplay import SwordplayError
from swordplay.core import files
from swordplay.nav.sources.reading import read_geometry
from swordplay.render.levels import load_level_node


@pytest.mark.parametrize(
    "name", ["levels/dungeon.gltf", "levels/nav_test.obj", "dungeon-kit/stairs_wide.glb"]
)
def test_a_level_is_drawn_where_it_is_baked(samples, name):
    vertices = read_geometry(samples / name).vertices
    bounds = np.array(load_level_node(samples / name).get_tight_bounds())
    assert bounds == pytest.approx(np.array([vertices.min(axis=0), vertices.max(axis=0)]), abs=1e-3)


def test_the_meshes_of_a_gltf_can_be_found_by_name():
    assert load_level_node(files.content("models") / "arena.glb").find("door")


def test_a_bam_file_loads_and_a_damaged_one_is_named(tmp_path):
    file = tmp_path / "my level.bam"
    p3d.NodePath(p3d.CardMaker("wall").generate()).write_bam_file(p3d.Filename.from_os_specific(str(file)))
    assert load_level_node(file).get_tight_bounds()[1] == (1, 0, 1)
    file.write_bytes(b"not a level")
    with pytest.raises(SwordplayError, match=r"my level\.bam"):
        load_level_node(file)


def test_thousands_of_nodes_and_instances_are_drawn_as_baked_in_a_few_calls(tmp_path):
    gltf = Gltf()
    tile = gltf.mesh({"POSITION": gltf.accessor([(0, 0, 0), (0, 0, 1), (1, 0, 0)])})
    for index in range(65 * 65):
        gltf.node(name=f"tile {index}", mesh=tile, translation=(index % 65, 0, index // 65))
    gltf.node(name="gate", mesh=tile, extras={"nav": "door"})
    places = {
        "TRANSLATION": gltf.accessor([(0, 3, 0), (9, 4, 0)]),
        "SCALE": gltf.accessor([(1, 1, 1), (-1, 1, 1)]),
    }
    gltf.node(mesh=tile, extensions={"EXT_mesh_gpu_instancing": {"attributes": places}})
    level = load_level_node(file := gltf.save(tmp_path / "tiles.glb"))
    assert {child.name: child.node().get_num_geoms() for child in level.children} == {"level": 1, "gate": 1}
    drawn, baked = (
        np.unique(each.round(3) + 0.0, axis=0)
        for each in (vertices_under(level), read_geometry(file).vertices)
    )
    assert np.array_equal(drawn, baked)
