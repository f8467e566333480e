import unicodedata

import pytest

from swordplay import SwordplayError
from swordplay.core import files


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("épée\r\nhache\r".encode(encoding))
    assert files.read_text(tmp_path / "a.txt") == "épée\nhache\n"


def test_a_path_is_found_in_another_case_and_accent_form(tmp_path):
    real = tmp_path / "Mes Modèles" / "Épée.GLB"
    files.write_atomically(real, b"data")
    assert files.read_bytes(tmp_path / unicodedata.normalize("NFD", "mes modèles/épée.glb")) == b"data"


def test_a_missing_file_names_its_nearest_neighbour(tmp_path):
    (tmp_path / "Knight.glb").touch()
    with pytest.raises(SwordplayError, match=r"Knigt\.glb: no such file.*'Knight\.glb'"):
        files.locate(tmp_path / "Knigt.glb")


def test_folders_lfs_pointers_and_huge_files_are_refused(tmp_path):
    pointer = tmp_path / "a.glb"
    pointer.write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(SwordplayError, match="is a folder"):
        files.read_bytes(tmp_path)
    with pytest.raises(SwordplayError, match="git lfs pull"):
        files.read_bytes(pointer)
    with pytest.raises(SwordplayError, match="the limit is"):
        files.read_bytes(pointer, limit=4)


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")

    def write_half():
        with files.replacing(path) as stream:
            stream.write(b"half")
            raise OSError(28, "No space left on device")

    with pytest.raises(SwordplayError, match=r"kept\.txt: cannot be written: No space"):
        write_half()
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_just_over_the_limit_is_told_its_real_size(tmp_path):
    with (tmp_path / "big.toml").open("wb") as stream:
        stream.truncate(17_600_000)
    with pytest.raises(SwordplayError, match=r"has 17\.6 MB \(17,600,000 bytes\); the limit is 16\.8 MB"):
        files.read_text(tmp_path / "big.toml")


def test_a_read_only_file_is_kept(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(SwordplayError, match="read-only"):
        files.write_atomically(path, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("folder", ["MacOS", "Resources"])
def test_a_frozen_game_finds_its_content_wherever_the_bundler_put_it(folder, tmp_path, monkeypatch):
    (models := tmp_path / folder / "swordplay/content/models").mkdir(parents=True)
    monkeypatch.setattr("sys.frozen", True, raising=False)
    monkeypatch.setattr("sys.executable", str(tmp_path / "MacOS/game"))
    assert files.content("models") == models
