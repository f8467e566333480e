import pytest

from support.graphs import Solo
from support.saving import assert_resumes
from swordplay import World, load_character
from swordplay.anim import load_graph
from swordplay.anim.runtime import saved


def test_the_stable_record_keeps_parameters_states_times_and_persistent_requests():
    rig = load_character("soldier").rig
    old, new = (Solo(load_graph("biped"), rig=rig) for _ in range(2))
    old.parameters["stance"] = 2
    old.request("guard")
    old.request("knockdown")
    old.run(0.4)
    old.request("land", persistent=True)
    old.system.goals.foot_ik[0] = False
    record = saved.describe(old.instance)
    record.parameters["gone"] = 1
    record.states.append(saved.SavedState(name="gone"))
    saved.apply(saved.SavedAnimation.model_validate_json(record.model_dump_json()), new.instance)
    assert (new.states, dict(new.parameters)) == (old.states, dict(old.parameters))
    assert new.matrices == pytest.approx(old.matrices, abs=1e-5)
    assert new.instance.cancel("land")
    assert not new.system.goals.foot_ik[0]


def test_a_character_that_has_left_is_no_part_of_a_saved_game(tmp_path):
    world = World()
    fighter = world.spawn("soldier", (0, 0, 0))
    world.remove(world.spawn("wolf", (5, 0, 0)))
    fighter.begin_attack("thrust")
    world.step(0.2)
    assert_resumes(world, tmp_path, seconds=0.5)
