"""What the controller's clock looks like through the built-in graphs."""

import numpy as np
import pytest

from support.combat import Bout, built_in, swordsman

LEGS, ARM = ("foot.L", "foot.R"), ("hand.R",)


def joints(bout, names=None):
    """From the hero's feet. It faces +Y."""
    bout.world.update_poses()
    positions, known = bout.hero.joint_positions() - bout.hero.pos, bout.hero.character.joint_names
    return positions[[known.index(name) for name in names or known]]


def arm(bout):
    """Lengths that only the upper body's own joints can change."""
    hand, other, head = joints(bout, ("hand.R", "hand.L", "head"))
    return np.linalg.norm([hand - other, hand - head], axis=1)


def apart(first, second):
    return np.linalg.norm(first - second, axis=-1).max()


def twins(*setups, seconds, body="soldier", weapon="longsword"):
    """A bout for each function, after it has given its orders and `seconds` have passed."""
    bouts = [Bout(built_in(body), weapon, gap=None) for _ in setups]
    for bout, setup in zip(bouts, setups, strict=True):
        setup(bout.hero)
        bout.run(seconds)
    return bouts


def run(hero):
    hero.move(0, 1)


def chop(hero):
    hero.begin_attack("chop")


def run_and_chop(hero):
    run(hero)
    chop(hero)


def test_atk_39_a_bipeds_legs_run_under_its_attack():
    """ATK-39"""
    both, running, standing = twins(run_and_chop, run, chop, seconds=1)
    assert apart(joints(both, LEGS), joints(running, LEGS)) < 0.02
    assert apart(joints(both, ARM), joints(running, ARM)) > 0.4
    assert both.finish().of("miss")[0].time == standing.finish().of("miss")[0].time


def test_atk_39_a_running_creature_strikes_on_time_though_its_attack_does_not_show():
    """ATK-39"""
    both, running = twins(run, run, seconds=1, body="wolf", weapon="fangs")
    chop(both.hero)
    both.run(0.55)
    running.run(0.55)
    assert apart(joints(both), joints(running)) < 0.01
    assert both.one("miss").time == both.events.of("marker", name="hit")[0].time == pytest.approx(1.5)


def test_atk_33_recoil_in_an_attack_moves_only_the_lower_body():
    """ATK-33"""
    struck, spared = twins(chop, chop, seconds=1)
    struck.hero.damage(1)
    struck.run(0.12)
    spared.run(0.12)
    assert arm(struck) == pytest.approx(arm(spared), abs=0.01)
    assert apart(joints(struck, ("head", *LEGS)), joints(spared, ("head", *LEGS))) > 0.02


def test_atk_04_the_held_pose_does_not_drift():
    """ATK-04"""
    (bout,) = twins(chop, seconds=1)
    held = joints(bout)
    bout.run(3.3)
    assert apart(joints(bout), held) < 1e-4


@pytest.mark.parametrize("sneaking", [False, True])
def test_atk_40_the_last_pose_holds_and_then_idle_restarts(sneaking):
    """ATK-40"""
    (bout,) = twins(lambda hero: hero.set_parameter("sneaking", sneaking), seconds=0.7)
    bout.swing()
    ended = joints(bout, ARM)
    bout.run(1 / 60)
    assert apart(joints(bout, ARM), ended) < 0.05
    bout.run(0.3)
    idles = [time for name, time, _ in bout.hero.components.animation.clips if name == "one-handed-idle"]
    assert idles == ([] if sneaking else [pytest.approx(bout.world.time - bout.ready_since, abs=0.02)])


def test_atk_40_a_pose_that_ends_in_mid_swing_holds_while_it_fades():
    """ATK-40"""
    bout = Bout(swordsman({"max attack": 0.2, "hit": 0.3, "follow stop": 0.4}), gap=None)
    bout.swing()
    ended = joints(bout, ARM)
    bout.run(0.05)  # a quarter of the fade
    fading = joints(bout, ARM)
    bout.run(1)
    assert apart(fading, ended) < apart(joints(bout, ARM), ended) / 2


def test_atk_30_the_torso_on_screen_follows_the_aim():
    """ATK-30"""

    def aim(pitch):
        return lambda hero: (setattr(hero, "pitch", pitch), hero.begin_attack())

    def slope(bout):
        string, bow = joints(bout, ("hand.R", "hand.L"))
        return np.degrees(np.arcsin((bow - string)[2] / np.linalg.norm(bow - string)))

    level, raised = twins(aim(0), aim(30), seconds=1.5, weapon="bow")
    assert slope(raised) - slope(level) == pytest.approx(30, abs=3)


def test_a_change_of_character_keeps_the_attack_and_the_guard_on_screen():
    (bout,) = twins(lambda hero: (hero.block(True), chop(hero)), seconds=1)
    bout.hero.transform(swordsman(keep=["block"]))
    bout.run(0.3)
    assert (bout.hero.states["guarding"], bout.hero.states["acting"]) == (1, 1)
