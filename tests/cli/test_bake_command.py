import json
import re

import numpy as np
import pytest
from PIL import Image

from support.solids import arrays, floor, wall_with_doorway
from swordplay.cli import main
from swordplay.nav import load


@pytest.fixture
def obj(tmp_path):
    """Two rooms with a doorway of 0.6 m, Z up."""
    vertices, triangles = arrays(floor(), wall_with_doorway(0.6))
    with (file := tmp_path / "rooms.obj").open("w") as stream:
        np.savetxt(stream, vertices, "v %g %g %g")
        np.savetxt(stream, triangles + 1, "f %d %d %d")
    return str(file)


def test_pitfall_the_report_says_why_a_doorway_is_closed(obj, tmp_path, capsys):
    output, picture = tmp_path / "rooms.navmesh", tmp_path / "rooms.png"
    assert main(["bake", obj, "--up", "Z", "-o", str(output), "--png", str(picture)]) == 0
    report, mesh = capsys.readouterr().out, load(output)
    assert re.search(
        rf"polygons +{mesh.polygon_count} .*area +{mesh.area:.1f} .*islands +2 .*time", report, re.S
    )
    assert "too narrow: 0.60 m wide, and the body is 0.8 m wide" in report
    assert Image.open(picture).format == "PNG"


def test_options_override_the_profile(obj, capsys):
    assert main(["bake", obj, "--up", "z", "--json", "--profile", "large", "--radius", "0.2"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["islands"], report["gaps"], report["settings"]["height"]) == (1, [], 2.6)


@pytest.mark.parametrize(
    ("options", "fault"),
    [(["--scale", "1000"], "rooms.obj: it measures"), (["--cell", "nan"], "cell: must be")],
)
def test_bad_input_exits_with_2_and_writes_nothing(obj, tmp_path, capsys, options, fault):
    assert main(["bake", obj, "--up", "z", "-o", str(tmp_path / "out"), *options]) == 2
    assert fault in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_level_is_never_overwritten(obj, capsys):
    assert main(["bake", obj, "--up", "z", "-o", obj]) == 2
    assert "different files" in capsys.readouterr().err
