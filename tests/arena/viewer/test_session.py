import shutil

import pytest
from PIL import Image

from swordplay import SwordplayError, load_character
from swordplay.arena.viewer.preview import hit_windows
from swordplay.arena.viewer.session import Session
from swordplay.arena.viewer.sheet import CELL
from swordplay.cli import main
from swordplay.core import files
from swordplay.formats.model import Marker

CHOP = "one-handed-chop"


@pytest.fixture
def model(tmp_path):
    return shutil.copy(files.content("models") / "soldier.glb", tmp_path / "my soldier.glb")


def times(markers):
    return {marker.name: pytest.approx(marker.time, abs=1e-3) for marker in markers}


def index_of(session, name):
    return [marker.name for marker in session.markers].index(name)


def test_moved_added_and_deleted_markers_are_there_at_the_next_load(model):
    session = Session(load_character(model), CHOP)
    expected = times(session.markers) | {"hit": 0.05, "shout": 0.3}
    del expected["min hit"]
    session.grab(index_of(session, "hit"))
    session.move_selected(0.05)
    session.grab(index_of(session, "min hit"))
    session.delete_selected()
    session.seek(0.3)
    session.add(" shout ")
    session.choose("run")
    session.add("puff")
    assert session.save().is_file()
    assert (session.unsaved, session.save()) == ([], None)
    clips = load_character(model).clips
    assert {marker.name: marker.time for marker in clips[CHOP].markers} == expected
    assert "puff" in times(clips["run"].markers)


def test_a_marker_stays_inside_its_clip_and_undo_takes_back_a_whole_drag(model):
    session = Session(load_character(model), CHOP)
    session.grab(1)
    for time in -5, 0.1, 99:
        session.move_selected(time)
    assert session.markers[1].time == session.duration
    session.choose_next(1)
    session.grab(0)
    session.undo()
    assert (session.clip, session.unsaved) == (CHOP, [])


def test_an_unknown_clip_names_the_nearest():
    with pytest.raises(SwordplayError, match="did you mean 'run'"):
        Session(load_character("soldier"), "runn")


def test_hit_windows_run_from_each_min_hit_to_its_hit():
    markers = [Marker("chop min hit", 1), Marker("Chop_Hit", 2), Marker("footstep", 3), Marker("hit", 4)]
    assert hit_windows(markers) == [(1, 2), (4, 4)]


def test_a_file_of_clips_alone_is_drawn_as_its_skeleton(samples, tmp_path):
    file, sheet = samples / "formats/ralph/ralph-walk.egg.pz", tmp_path / "sheet.png"
    assert main(["view", str(file), "--sheet", str(sheet)]) == 0
    first, second = (Image.open(sheet).crop((CELL * at, 40, CELL * (at + 1), CELL)) for at in (0, 1))
    assert first.tobytes() != second.tobytes()


def test_a_sheet_draws_the_pose_at_each_marker_with_no_display(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("DISPLAY", raising=False)
    file = tmp_path / "new folder" / "sheet.png"
    assert main(["view", "soldier", "--clip", CHOP, "--sheet", str(file)]) == 0
    poses = len({marker.time for marker in load_character("soldier").clips[CHOP].markers})
    assert f"Drew {poses} poses" in capsys.readouterr().out
    sheet = Image.open(file)
    cells = [sheet.crop((CELL * at, 40, CELL * (at + 1), CELL)) for at in range(poses)]
    assert sheet.width == CELL * poses
    assert len({cell.tobytes() for cell in cells}) == poses
    assert all(len(cell.getcolors(1 << 16)) > 200 for cell in cells)
