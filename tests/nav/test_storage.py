import struct
from pathlib import Path

import numpy as np
import pytest

from support.plans import drawn
from support.yards import box, level, yard
from swordplay import nav
from swordplay.core.errors import SwordplayError
from swordplay.nav.io import envelope
from swordplay.nav.io.storage import from_bytes, is_navmesh_file, to_bytes

FORMAT_1 = Path(__file__).parents[1] / "released/files/yard-1.navmesh"
FORMAT_2 = Path(__file__).parents[1] / "released/files/yard-2.navmesh"
OUTSIDE, DECK = (0, -8, 0), (-3, 5, 3)


def altered_yard():
    mesh = nav.bake(yard(), cell=0.25, tile_cells=32)
    mesh.add_link((-1.5, 5, 3), (1, 5, 0), "drop")
    mesh.add_obstacle((2, 0, 0), (1, 1, 2), shape="cylinder")
    mesh.set_door("gate", open=False)
    mesh.update()
    return mesh


@pytest.fixture(scope="module")
def mesh():
    return altered_yard()


@pytest.fixture(scope="module")
def data(mesh):
    return to_bytes(mesh)


def test_a_loaded_mesh_answers_as_the_saved_one_did(mesh, data, tmp_path):
    mesh.save(tmp_path / "new folder" / "cour é.navmesh")
    loaded = nav.load(tmp_path / "new folder" / "Cour É.NavMesh")
    starts, goals = np.random.default_rng(0).uniform((-10, -10, 0), (10, 10, 3), (2, 100, 3))
    for one, other in zip(mesh.find_paths(starts, goals), loaded.find_paths(starts, goals), strict=True):
        assert (one.points.tolist(), one.status, one.links) == (
            other.points.tolist(),
            other.status,
            other.links,
        )
    assert (loaded.settings, loaded.alterations, loaded.links) == (
        mesh.settings,
        mesh.alterations,
        mesh.links,
    )
    assert to_bytes(loaded) == data


def test_a_file_of_format_1_still_loads_and_can_be_changed():
    mesh = nav.load(FORMAT_1, source=yard())
    assert (mesh.doors, mesh.area_at((6, -1, 0))) == ({"gate": False}, "mud")
    assert mesh.find_path(DECK, (2, 5, 0)).links == ((1, "drop"),)
    assert not mesh.reachable(OUTSIDE, DECK)
    assert not mesh.sight.clear((0, -8, 1), (0, -2, 1))
    mesh.set_door("gate", open=True)
    mesh.update()
    assert mesh.reachable(OUTSIDE, DECK)


def test_a_file_of_format_1_has_no_found_links_and_is_saved_as_format_2():
    mesh = nav.load(FORMAT_1)
    data = to_bytes(mesh)
    assert (FORMAT_1.read_bytes()[8], data[8]) == (1, 2)
    assert (mesh.settings.drop, mesh.settings.jump, len(mesh.links)) == (0, 0, 1)
    assert from_bytes(data, "yard").links == mesh.links


def test_a_file_of_format_2_keeps_its_found_added_and_removed_links():
    mesh = nav.load(FORMAT_2, source=yard())
    (added,), (removed,) = mesh.link_changes.added, mesh.link_changes.removed
    assert (mesh.settings.drop, added.kind, mesh.doors) == (3.5, "climb", {"gate": False})
    assert set(mesh.links) == {added, *mesh.baked.links} - {removed}
    assert removed in mesh.baked.links
    assert [kind for _, kind in mesh.find_path((-3, 6.5, 3), (-3, 9, 0)).links] == ["drop"]


def test_a_mesh_with_no_level_or_no_tiles_is_saved_too():
    assert from_bytes(to_bytes(drawn(".~#.")), "plan").island_areas == [2, 1]
    far_away = nav.bake(yard())
    far_away.focus((500, 0, 0), 10)
    far_away.update()
    loaded = from_bytes(to_bytes(far_away), "yard")
    assert (loaded.polygon_count, loaded.coverage) == (0, 10)


def test_a_mesh_baked_from_another_level_is_stale(tmp_path):
    floor, file = box(0, 0, 10, 10, -1, 0), tmp_path / "floor.navmesh"
    arrays = floor.vertices * 100, floor.triangles
    nav.bake(arrays, scale=0.01).save(file)
    assert nav.load(file, level(floor)).area == nav.load(file, arrays, scale=0.01).area
    for other in box(0, 0, 10, 10.01, -1, 0), box(0, 0, 10, 10, -1, 0, tag="mud"):
        with pytest.raises(SwordplayError, match=r"floor.navmesh: the navmesh is stale.*bake it again"):
            nav.load(file, level(other))


def test_any_changed_or_missing_byte_is_noticed(data):
    for place in [*range(64), *range(64, len(data), 97), len(data) - 1]:
        for damaged in data[:place], data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]:
            with pytest.raises(SwordplayError, match=r"^yard.navmesh: "):
                from_bytes(damaged, "yard.navmesh")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:-9], "cut short"),
        (lambda data: data + b"\n", "checksum"),
        (lambda data: data.replace(b"\r\n", b"\n"), "takes a binary file for text"),
        (lambda data: data[:8] + struct.pack("<I", 3) + data[12:], "format 3.*upgrade"),
        (lambda data: b"v 0 0 0\n", "not a navmesh.*swordplay bake"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (lambda data: envelope.seal(b"[" * 100_000 + b"\n"), "header"),
        (lambda data: envelope.seal(envelope.unseal(data)[:-1]), "header"),
        (lambda data: envelope.seal(envelope.unseal(data).replace(b'"cell": 0.25', b'"cell": NaN')), "cell"),
        (lambda data: envelope.seal(envelope.unseal(data).replace(b'"drop",', b'"warp",')), "kind of link"),
        (lambda data: envelope.seal(envelope.unseal(data).replace(b'"int16"', b'"object"')), "not an array"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(data, tmp_path, damage, message):
    (tmp_path / "bad.navmesh").write_bytes(damage(data))
    with pytest.raises(SwordplayError, match=f"bad.navmesh: .*{message}"):
        nav.load(tmp_path / "bad.navmesh")


def test_a_file_that_unpacks_past_the_limit_is_refused(data, monkeypatch):
    monkeypatch.setattr(envelope, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(SwordplayError, match="over the limit"):
        from_bytes(data, "yard")


@pytest.mark.parametrize(
    ("name", "place", "value", "message"),
    [
        ("tile sizes", (0, 0), -1, "size is wrong"),
        ("tile sizes", (0, 1), 999, "wrong type or shape"),
        ("tile places", ..., 0, "one place"),
        ("tile places", (0, 0), 2**30, "too far out"),
        ("tile scales", (0, 0), np.nan, "out of range"),
        ("vertices", (0, 0), 10**6, "outside its tile"),
        ("elevations", 0, np.inf, "out of range"),
        ("polygons", (0, 0), 9999, "unknown vertex"),
        ("polygons", (0, 1), -1, "lacks corners"),
        ("polygons", 0, [0, 1, 0, 1, -1, -1, -1, -1], "repeats a corner"),
        ("neighbours", (0, 0), 9999, "unknown neighbour"),
        ("neighbours", (0, 0), 0, "unknown neighbour"),
        ("neighbours", ..., -2, "border runs through"),
        ("areas", 0, 64, "unknown area"),
        ("patches", 0, [0, 0, 0, 2**16, 2**16], "outside its tile's"),
        ("patches", 0, [0, 0, 0, 1, 0], "outside its tile's"),
        ("level triangles", (0, 0), -1, "vertex that it lacks"),
        ("level vertices", (0, 0), np.nan, "finite"),
    ],
)
def test_nothing_unsound_reaches_the_kernels_even_with_a_good_checksum(data, name, place, value, message):
    fields, arrays = envelope.unpack(data)
    arrays[name][place] = value
    with pytest.raises(SwordplayError, match=f"yard: the navmesh is damaged: .*{message}"):
        from_bytes(envelope.pack(fields, arrays), "yard")


def test_a_clockwise_polygon_is_refused(data):
    fields, arrays = envelope.unpack(data)
    arrays["polygons"][0, :3] = arrays["polygons"][0, [2, 1, 0]]
    with pytest.raises(SwordplayError, match="not convex"):
        from_bytes(envelope.pack(fields, arrays), "yard")


def test_a_navmesh_is_known_by_its_suffix_or_its_first_bytes(data, tmp_path):
    (tmp_path / "level.bin").write_bytes(data)
    (tmp_path / "level.obj").write_text("v 0 0 0")
    values = [tmp_path / "level.bin", "absent.NAVMESH", tmp_path / "level.obj", "absent.glb", tmp_path, None]
    assert [is_navmesh_file(value) for value in values] == [True, True, False, False, False, False]
