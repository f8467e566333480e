import json
from pathlib import Path

import pytest
from PIL import Image

from swordplay.cli import main
from swordplay.nav import NavMesh

YARD = str(Path(__file__).parents[1] / "released/files/yard-1.navmesh")


@pytest.fixture
def path(capsys):
    def run(words, *more, file=YARD, status=0):
        assert main(["path", str(file), *words.split(), *map(str, more)]) == status
        return "".join(capsys.readouterr())

    return run


def test_it_prints_the_status_the_points_and_the_links_and_draws_them(path, tmp_path):
    lines = path("--from -3 5 3 --to 2 5 0 --png", tmp_path / "path.png").splitlines()
    assert lines[0] == "complete: 6.41 m through 4 points"
    assert lines[2].split() == ["-1.50", "5.00", "3.00", "drop"]
    assert Image.open(tmp_path / "path.png").format == "PNG"


def test_exact_is_passed_on(path, monkeypatch):
    asked, find_path = [], NavMesh.find_path
    monkeypatch.setattr(
        NavMesh, "find_path", lambda *ends, **more: asked.append(more["exact"]) or find_path(*ends, **more)
    )
    assert path("--from -3 5 3 --to 2 5 0 --exact") == path("--from -3 5 3 --to 2 5 0")
    assert asked == [True, False]


def test_it_says_why_a_path_fell_short(path):
    assert "no route joins" in path("--from 0 -8 0 --to 0 0 0")
    assert path("--from 0 0 0 --to 0 9 0 --max-range 2").startswith("range-limited: 2.00 m")
    assert "near the start; the nearest is at" in path("--from 50 0 0 --to 0 0 0")


def test_speeds_change_the_route_that_it_prints_as_json(path):
    across_mud = "--from 6 -3.5 0 --to 6 2 0 --json"
    straight, round_it = json.loads(path(across_mud)), json.loads(path(across_mud, "--speed", "mud=0"))
    assert (straight["status"], straight["length"], len(straight["points"])) == ("complete", 5.5, 2)
    assert round_it["length"] > 7


@pytest.mark.parametrize(
    ("words", "message"),
    [("--from nan 0 0", "three finite"), ("--max-range -1", "at least 0"), ("--speed mudd=1", "'mud'")],
)
def test_a_bad_option_exits_with_status_2(path, words, message):
    assert message in path(f"--from 0 0 0 --to 1 1 0 {words}", status=2)


def test_a_level_given_for_a_navmesh_is_told_to_be_baked(path, tmp_path):
    (tmp_path / "level.obj").write_text("v 0 0 0")
    message = path("--from 0 0 0 --to 1 1 0", file=tmp_path / "level.obj", status=2)
    assert "level.obj: this is not a navmesh; make one with `swordplay bake" in message


def test_a_coordinate_may_be_negative_with_an_exponent(path):
    assert path("--from -6e0 -3.5 -2.2e-16 --to 6 2 0").startswith("complete")


def test_the_picture_never_replaces_the_navmesh(path, tmp_path):
    (file := tmp_path / "yard.navmesh").write_bytes(Path(YARD).read_bytes())
    assert "another name" in path("--from 0 0 0 --to 1 1 0 --png", file, file=file, status=2)
    assert file.read_bytes() == Path(YARD).read_bytes()
