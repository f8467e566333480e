import codecs
from pathlib import Path

import pytest

from support.graphs import Solo, entered, heard
from swordplay import SwordplayError, load_character
from swordplay.anim import Blend, Clip, Graph, Input, State, Transition, load_graph
from swordplay.anim.graph.lint import graph_faults

FORMAT_1 = Path(__file__).parent.parent / "released/files" / "v1.graph.toml"
SITTING = """
[states.idle]
play = { clip = "a" }
[states.sit]
play = { clip = "c", loop = false }
[[transitions]]
source = "idle"
target = "sit"
request = "sit"
fade = 1
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="my.graph.toml"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return load_graph(tmp_path / name)

    return load


def test_a_file_of_format_1_with_every_key_loads_and_plays():
    graph, rig = load_graph(FORMAT_1), load_character("soldier").rig
    assert graph_faults(graph, rig) == []
    assert [file.name for file in graph.files] == ["v1.graph.toml", "biped.graph.toml", "creature.graph.toml"]
    solo = Solo(graph, rig=rig)
    assert solo.request("camp")
    assert solo.request("cast")
    assert [name for name, _ in heard(solo.run(3), "signal")] == ["cast"]
    assert list(solo.states) == ["standing", "camp", "rest"]


@pytest.mark.parametrize(
    "text",
    [
        SITTING,
        codecs.BOM_UTF8 + SITTING.replace("\n", "\r\n").encode(),
        SITTING.encode("utf-16"),
        SITTING.upper().replace("FALSE", "false"),
    ],
    ids=["plain", "bom-crlf", "utf-16", "upper-case"],
)
def test_a_file_plays_as_the_same_graph_in_python_does(load, text):
    states = {"idle": State(Clip("a")), "sit": State(Clip("c", loop=False))}
    for graph in (
        load(text, "héros 1.graph.toml"),
        Graph(states, [Transition("idle", "sit", request="sit", fade=1)]),
    ):
        solo = Solo(graph)
        solo.request("sit")
        solo.run(0.25)
        assert solo.x == 0.5


def test_an_extension_adds_and_replaces_parts_and_its_transitions_come_first(load, tmp_path):
    (tmp_path / "base").mkdir()
    load(SITTING, "base/sitting.graph.toml")
    text = """
        extends = 'base\\sitting.graph.toml'
        states = { idle = { play = { clip = "b" } }, kneel = { play = { clip = "e" } } }
        transitions = [{ source = "idle", target = "kneel", request = "sit" }]
    """
    solo = Solo(load(text))
    assert solo.x == 1
    solo.request("sit")
    assert entered(solo.run(1)) == [("kneel", 0)]


def test_faults_are_listed_together_with_their_lines_and_the_nearest_names(load):
    with pytest.raises(SwordplayError) as refusal:
        load(
            SITTING.replace("loop", "lop")
            .replace("fade = 1", "fade = true")
            .replace('{ clip = "a', '{ clp = "a')
        )
    first, second, third = str(refusal.value).splitlines()
    assert "my.graph.toml:3: states.idle.play: a block needs exactly one of the keys" in first
    assert "did you mean 'clip'" in first
    assert second.endswith("my.graph.toml:5: states.sit.play.lop: unknown key 'lop'; did you mean 'loop'?")
    assert third.endswith("my.graph.toml:10: transitions[0].fade: must be a number, not True")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a state"),
        ("format = 2", "upgrade swordplay"),
        ("extends = 'bipde'", "toml:1: extends: unknown built-in graph 'bipde'; did you mean 'biped'"),
        ("extends = 'my.graph.toml'", "extends itself"),
        ("extends = 'gone.graph.toml'", "no such file"),
        ("extends = 3", "must name"),
        ("states = [1]", "states: must be a table"),
        ("[[transitions]]\nsource = 'a'", "target: is missing"),
        ("[states.a.play]\nspace = [{ clip = 'a', at = [1, 2] }]\nx = 1", "otherwise one"),
        ("[states.a]\nplay = { empty = 'pose' }\n[states.A]\nplay = { empty = 'pose' }", "given twice"),
        ("[states.a]\nplay = " + "{ aim = 1, base = " * 250 + "'x'" + "}" * 250, "nested"),
    ],
    ids=lambda text: text[:14],
)
def test_a_bad_file_is_refused(load, text, message):
    with pytest.raises(SwordplayError, match=message):
        load(text)


def test_blocks_that_multiply_are_refused_before_they_are_built():
    blocks = {f"b{level}": Blend([Input(f"b{level + 1}")] * 9) for level in range(40)} | {"b40": Clip("a")}
    with pytest.raises(SwordplayError, match="10,000 blocks"):
        Graph({"only": State("b0")}, blocks=blocks)


def test_python_blocks_that_multiply_are_refused_too(monkeypatch):
    monkeypatch.setattr("swordplay.anim.graph.schema.MAX_VALUES", 2000)
    block = Clip("a")
    for _ in range(40):
        block = Blend([Input(block)] * 9)
    with pytest.raises(SwordplayError, match="2,000 values"):
        Graph({"only": State(block)})


def test_a_change_to_a_file_or_to_the_one_that_it_extends_is_seen_by_the_next_load(load):
    for letter in "ab":
        load(f"states.s.play.clip = '{letter}'", "base.graph.toml")
        assert Solo(load("extends = 'base.graph.toml'")).x == "ab".index(letter)


def test_python_that_is_not_a_graph_is_refused():
    with pytest.raises(SwordplayError, match=r"the graph: states\.idle: must be a table, not Clip"):
        Graph({"idle": Clip("a")})
    with pytest.raises(SwordplayError, match="extends must be a Graph"):
        Graph(extends="biped")
