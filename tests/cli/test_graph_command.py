from pathlib import Path

import pytest

from swordplay.cli import main

DOCS = Path(__file__).parents[2] / "docs" / "graphs.md"
TEXT = """
transitions = [{ source = 'say "hi"', target = "sit", when = "1 < 2", weight = 3 }]
[states]
'say "hi"' = { play = { empty = "pose" } }
sit = { play = { empty = "pose" } }
lost = { play = { empty = "pose" } }
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "my.graph.toml").write_text(TEXT)
    return str(tmp_path / "my.graph.toml")


def test_the_docs_show_the_built_in_graph_as_it_is(capsys):
    assert main(["graph"]) == 0
    assert capsys.readouterr().out in DOCS.read_text(encoding="utf-8")


def test_names_and_conditions_are_escaped_in_both_formats(file, tmp_path, capsys):
    assert main(["graph", file]) == 0
    mermaid = capsys.readouterr().out
    assert 's1("say #34;hi#34;")' in mermaid
    assert 's1 -.->|"when 1 #60; 2, weight 3"| s2' in mermaid
    assert main(["graph", file, "-o", str(tmp_path / "my.dot")]) == 0
    dot = (tmp_path / "my.dot").read_text()
    assert 's1 [label="say \\"hi\\""]' in dot
    assert 's1 -> s2 [label="when 1 < 2, weight 3" style=dashed]' in dot


def test_a_diagram_never_overwrites_its_graph(file):
    assert main(["graph", file, "-o", file]) == 2
    assert Path(file).read_text() == TEXT


def test_check_reports_an_unreachable_state_with_its_line(file, capsys):
    assert main(["check", file]) == 2
    assert "my.graph.toml:6: states.lost" in capsys.readouterr().err
