import pytest

from support.graphs import Solo
from swordplay import SwordplayError, World, load_character
from swordplay.anim import Clip, Graph, State, Transition, load_graph
from swordplay.anim.graph.lint import graph_faults

SLEEPER = """
extends = "biped"
transitions = [
    { source = "move", target = "asleep", request = "sleep" },
    { source = "asleep", target = "move", request = "wake" },
]
[states]
resting = { parent = "standing", locks = ["Move", "act"] }
asleep = { parent = "resting", play = { clip = "knockout" } }
"""


@pytest.fixture(scope="module")
def rig():
    return load_character("soldier").rig


def test_a_fighter_in_a_locking_state_neither_moves_nor_strikes_until_it_leaves(tmp_path, samples):
    (tmp_path / "sleeper.graph.toml").write_text(SLEEPER)
    model = (samples / "characters/Knight.glb").as_posix()
    (tmp_path / "sleeper.character.toml").write_text(f"model = '{model}'\ngraph = 'sleeper.graph.toml'")
    world = World()
    sleeper = world.spawn(tmp_path / "sleeper.character.toml", (0, 0, 0), team="red", ai=True)
    enemy = world.spawn("soldier", (0, 3, 0), team="blue")
    assert sleeper.request("sleep")
    world.step(3)
    assert (tuple(sleeper.pos), enemy.health) == ((0, 0, 0), enemy.max_health)
    assert sleeper.request("wake")
    world.step(5)
    assert enemy.health < enemy.max_health


def test_an_unknown_lock_is_refused():
    with pytest.raises(SwordplayError, match=r"locks\[0\]: unknown value 'mve'; did you mean 'move'"):
        Graph({"only": State(Clip("a"), locks=["mve"])})


@pytest.mark.parametrize("role", ["stagger", "parry"])
def test_a_reaction_plays_its_role_once(rig, role):
    solo = Solo(load_graph("biped"), rig=rig)
    before = solo.states
    assert solo.request(role)
    solo.run(0.2)
    assert rig.roles[role] in [name for name, _, weight in solo.instance.clips if weight == 1]
    solo.run(2)
    assert solo.states == before


@pytest.mark.parametrize(("request_name", "clips"), [("act", 2), ("act-whole", 1)])
def test_an_ability_covers_running_legs_only_if_it_asks_to(rig, request_name, clips):
    solo = Solo(load_graph("biped"), rig=rig)
    solo.parameters["forward"] = 9
    solo.request(request_name)
    solo.instance.show("action", "slam", 0.5, at=0, rate=0, until=1)
    solo.run(1)
    solo.system.update_poses()
    assert len(solo.instance.posed_clips()) == clips


def test_an_extensions_own_request_takes_the_place_of_a_replaceable_one(rig):
    states = {"reeling": State(Clip("hit"), parent="standing")}
    graph = Graph(states, [Transition("ground", "reeling", request="stagger")], extends=load_graph("biped"))
    solo = Solo(graph, rig=rig)
    solo.request("stagger")
    assert "reeling" in solo.states
    assert graph_faults(graph, rig) == []
