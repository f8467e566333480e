import pytest

from support.solids import arrays, box, fingerprint, floor, level
from swordplay import SwordplayError, SwordplayWarning
from swordplay.nav import bake

SOURCE = level(floor(), box(-2, -2, 2, 2, 2), mud=floor(4, 4, 8, 8))


def bakes(source, **options):
    calls = []
    bake(source, progress=lambda *at: calls.append(at), **options)
    return bool(calls)


def test_a_second_bake_comes_from_the_cache_and_can_still_be_changed(tmp_path):
    first = bake(SOURCE, drop=3, cache=tmp_path / "new folder")
    second = bake(SOURCE, drop=3, cache=tmp_path / "new folder", progress=pytest.fail)
    assert (fingerprint(second), second.links) == (fingerprint(first), first.links)
    second.add_obstacle((6, -6, 0), (2, 2, 2))
    second.update()
    assert second.area < first.area


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (level(floor(), box(-2, -2, 2, 2.01, 2), mud=floor(4, 4, 8, 8)), {}),
        (level(floor(), box(-2, -2, 2, 2, 2), road=floor(4, 4, 8, 8)), {}),
        (SOURCE, {"climb": 0.4}),
        (SOURCE, {"jump": 1}),
        (SOURCE, {"focus": ((0, 0, 0), 5)}),
    ],
)
def test_any_change_is_baked_afresh(tmp_path, source, options):
    bake(SOURCE, cache=tmp_path)
    assert bakes(source, cache=tmp_path, **options)
    assert not bakes(source, cache=tmp_path, **options)
    assert not bakes(SOURCE, cache=tmp_path)


def test_a_damaged_cache_is_mended(tmp_path):
    bake(SOURCE, cache=tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert bakes(SOURCE, cache=tmp_path)
    assert not bakes(SOURCE, cache=tmp_path)


def test_a_cache_that_cannot_be_written_is_only_a_warning(tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(SwordplayWarning, match="not cached"):
        assert bake(arrays(floor()), cache=tmp_path / "file").area > 300


def test_the_cache_must_be_a_folders_name():
    with pytest.raises(SwordplayError, match="cache must be the name of a folder"):
        bake(SOURCE, cache=3)
