import pytest

from support.gltf_writer import Gltf
from swordplay import SwordplayError
from swordplay.core.files import content
from swordplay.nav import bake


def arena_with(folder, name, extras):
    gltf = Gltf.from_glb(content("models") / "arena.glb")
    next(node for node in gltf.json["nodes"] if node["name"] == name)["extras"] = extras
    return gltf.save(folder / "arena.glb")


@pytest.mark.parametrize(
    ("extras", "area", "height"),
    [({}, "ground", 2.8), ({"Nav": "lookout"}, "lookout", 2.8), ({"nav": "Ignore"}, "ground", 0)],
)
def test_extras_tag_a_node(tmp_path, extras, area, height):
    mesh = bake(arena_with(tmp_path, "ledge", extras))
    assert mesh.area_at((15.5, -1.5, 2.8)) == area
    assert mesh.height_at((15.5, -1.5, 2.8)) == pytest.approx(height, abs=0.05)


def test_a_tag_that_is_not_text_names_its_node(tmp_path):
    with pytest.raises(SwordplayError, match=r'arena\.glb: ledge: its "nav" property must be text'):
        bake(arena_with(tmp_path, "ledge", {"nav": 1}))


def test_a_file_with_only_a_skinned_character_has_nothing_to_bake():
    with pytest.raises(SwordplayError, match="no triangles to bake; skinned meshes"):
        bake(content("models") / "wolf.glb")
