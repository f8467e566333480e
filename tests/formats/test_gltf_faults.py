"""Every bad file gets an error that names it and the cause."""

import json
import warnings

import numpy as np
import pytest

from support.puppet import Puppet
from swordplay import SwordplayError, load_character


def refusal(path):
    with pytest.raises(SwordplayError) as caught:
        load_character(path)
    assert path.name in str(caught.value)
    return str(caught.value)


def changed(tmp_path, way, value):
    gltf = Puppet().swing()
    *parents, last = way
    place = gltf.json
    for key in parents:
        place = place[key]
    place[last] = value
    return gltf.save(tmp_path / "bad.glb")


def test_a_required_extension_is_named_with_how_to_export_without_it(tmp_path):
    message = refusal(changed(tmp_path, ["extensionsRequired"], ["ACME_hair"]))
    assert "ACME_hair" in message
    assert "without that extension" in message


@pytest.mark.parametrize(
    ("way", "value", "cause"),
    [
        (("nodes", 4, "children"), [0], "cycle"),
        (("nodes", 4, "children"), [2], "two parents"),
        (("nodes", 4, "children"), [99], "node 99"),
        (("nodes", 1, "translation"), [0, float("nan"), 0], "translation"),
        (("skins", 0, "joints"), [1, 2], "joint that its skin does not have"),
        (("accessors", 0, "count"), 10**10, "limit"),
        (("accessors", 0, "count"), 10**4, "past the end"),
        (("accessors", 0, "count"), -1, "accessors[0].count"),
        (("accessors", 0, "type"), "VEC2", "wrong type"),
        (("bufferViews", 0, "byteLength"), 10**6, "truncated"),
        (("animations", 0, "samplers", 0, "interpolation"), "CUBICSPLINE", "7 times but 7 values"),
        (("animations", 0, "extras"), {"markers": {"hit": "soon"}}, "number of seconds"),
        (("animations", 0, "extras"), {"markers": [{"time": 1}]}, "no name"),
        (("animations", 0, "extras"), {"markers": 3}, "must be"),
        (("asset", "version"), "1.0", "version 1"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(way, value, cause, tmp_path):
    assert cause in refusal(changed(tmp_path, way, value))


@pytest.mark.parametrize(
    ("times", "value", "cause"),
    [((1, 0), 0, "backwards"), ((0, 1e9), 0, "limit"), ((0, 1), np.inf, "infinite")],
)
def test_keys_that_cannot_be_played_are_refused(times, value, cause, tmp_path):
    gltf = Puppet()
    gltf.clip("Odd", (1, "translation", times, [(value, 0, 0)] * 2))
    assert cause in refusal(gltf.save(tmp_path / "bad.glb"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.glb", b"", "empty"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.blend", b"BLENDER", "export it as glTF"),
        ("a.fbx", b"Kaydara FBX Binary", "Truncated"),
        ("a.gltf", b'{"asset": {"version": "2.0"}, "nodes": [', "truncated"),
        ("a.gltf", b'{"asset": {"version": "2.0"}}', "no mesh and no joints"),
        ("a.gltf", b'{"extras": ' + b"[" * 100_000, "JSON"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_what_is_no_model_is_refused(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


def test_a_file_cut_short_anywhere_is_called_truncated(tmp_path):
    path = Puppet().save(tmp_path / "a.glb")
    whole = path.read_bytes()
    for length in (4, 19, 21, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:length])
        assert "truncated" in refusal(path)


def test_a_missing_buffer_is_named(tmp_path):
    path = Puppet().save(tmp_path / "a.gltf")
    (tmp_path / "a.bin").unlink()
    assert "a.bin" in refusal(path)


def test_a_buffer_at_a_url_is_never_opened(tmp_path):
    path = Puppet().save(tmp_path / "a.gltf")
    path.write_text(
        json.dumps(json.loads(path.read_text()) | {"buffers": [{"uri": (tmp_path / "a.bin").as_uri()}]})
    )
    assert "URL" in refusal(path)


def test_an_unknown_name_offers_the_nearest_built_in():
    with pytest.raises(SwordplayError, match="did you mean 'soldier'"):
        load_character("solder")


@pytest.mark.parametrize(("clip", "time"), [("Atack", 0), (None, 0), ("Attack", np.nan), ("Attack", "x")])
def test_joint_positions_checks_its_arguments(clip, time, tmp_path):
    with pytest.raises(SwordplayError):
        load_character(Puppet().swing().save(tmp_path / "a.glb")).joint_positions(clip, time)


@pytest.mark.parametrize("scale", [(0, 0, 0), (1, 0, 1), (1e12,) * 3, (1e-20,) * 3, (-1, 1, 1)])
@pytest.mark.parametrize("node", [0, 1, 11])
def test_a_degenerate_body_loads_with_finite_measures(scale, node, tmp_path):
    gltf = Puppet().idle().walk().swing()
    gltf.json["nodes"][node]["scale"] = scale
    with warnings.catch_warnings(action="error"):
        character = load_character(gltf.save(tmp_path / "a.glb"))
    numbers = [character.rig.fit, character.height, *(each.matrix for each in character.sockets.values())]
    assert all(np.isfinite(each).all() for each in numbers)
    assert character.height > 0
    assert character.radius > 0
