import math

import numpy as np
import pytest

from support.motion import Yard, baked, box, floor


@pytest.mark.kernel
def test_a_chaser_closes_to_its_gap_faces_the_target_and_stands_still():
    yard = Yard()
    chaser, target = yard.add(6, 0), yard.add(0, 0)
    chaser.chase(target.slot, 0.5)
    yard.run(2)
    assert yard.gap(chaser, target) == pytest.approx(0.5, abs=0.06)
    assert yard.heading(chaser) == pytest.approx(90, abs=0.5)
    assert (yard.speed(chaser), yard.events) == (0, [])


def test_a_chaser_matches_a_slower_target_instead_of_stopping_and_starting():
    yard = Yard()
    chaser, target = yard.add(0, -4), yard.add(0, 0)
    target.move(0, 0.4)
    chaser.chase(target.slot, 1)
    yard.run(2)
    assert [yard.speed(chaser) for _ in yard.ticks(1)] == pytest.approx([1.6] * 60, abs=0.1)


def test_a_chaser_goes_round_its_target_to_a_place_on_the_far_side():
    yard = Yard()
    chaser, target = yard.add(0, -5), yard.add(0, 0)
    chaser.opponent = target.slot
    chaser.chase(target.slot, 0.6, bearing=0)
    assert min(yard.gap(chaser, target) for _ in yard.ticks(4)) > 0.1
    assert yard.at(chaser) == pytest.approx((0, 1.3, 0), abs=0.15)


def test_a_chaser_finds_a_way_round_a_wall_to_a_moving_target():
    yard = Yard(baked(floor(-12, -12, 12, 12), box(-6, -0.5, 6, 0.5)))
    chaser, target = yard.add(0, -2), yard.add(0, 2)
    target.move(-0.2, 0)
    chaser.chase(target.slot, 0.5)
    yard.run(6)
    assert yard.gap(chaser, target) < 0.7


def test_a_chase_falls_short_beneath_a_ledge_and_goes_on_when_the_target_comes_down():
    yard = Yard(baked(floor(-12, -12, 12, 12), box(-2, -2, 2, 2)))
    chaser, target = yard.add(0, -9), yard.add(0, -1, 3)
    chaser.chase(target.slot, 0.5)
    yard.run(3)
    assert chaser.fell_short
    assert math.dist(yard.at(chaser), (0, -2.5, 0)) < 0.7
    target.teleport((8, 8, 0))
    yard.run(5)
    assert not chaser.fell_short
    assert yard.gap(chaser, target) < 0.6


def test_nobody_goes_on_chasing_whoever_takes_a_removed_targets_slot():
    yard = Yard()
    chaser, target = yard.add(0, 0), yard.add(0, 9)
    chaser.chase(target.slot, 0.5)
    chaser.face(target.slot)
    yard.remove(target)
    assert yard.add(9, 0).slot == target.slot
    yard.run(0.5)
    assert (yard.at(chaser), yard.heading(chaser), chaser.status) == ((0, 0, 0), 0, "idle")


def test_one_who_waits_at_a_distance_holds_its_ground_when_the_target_comes_for_it():
    yard = Yard()
    waiter, target = yard.add(0, 3), yard.add(0, 0)
    waiter.chase(target.slot, 2.5, bearing=0)
    target.chase(waiter.slot, 0.5)
    yard.run(2)
    assert yard.gap(waiter, target) < 0.6
    assert math.dist(yard.at(waiter), (0, 3, 0)) < 0.1


@pytest.mark.parametrize("sidesteps", [True, False])
def test_a_body_that_cannot_sidestep_turns_to_go_round_its_target(sidesteps):
    yard = Yard()
    chaser, target = yard.add(0, -3, sidesteps=sidesteps), yard.add(0, 0)
    chaser.chase(target.slot, 2.5, bearing=0)
    chaser.face(target.slot)
    yard.run(0.6)
    right, forward = np.abs(yard.motion.local_velocity[chaser.slot])
    assert (right > forward) == sidesteps
    yard.run(4)
    assert yard.bodies.bearing(chaser.slot, target.slot) == pytest.approx(0, abs=0.5)


def test_a_pursuer_seeks_ground_near_a_target_that_is_far_from_any():
    """NAV-04. The ground nearest a hovering target is beyond the box in which a goal would snap."""
    yard = Yard(baked(floor(-20, -10, 20, 10), box(0, -10, 1, 6)))
    pursuer, target = yard.add(-10, 0), yard.add(8, 0, 7, flies=True)
    searches = []
    find_path = yard.mesh.find_path
    yard.mesh.find_path = lambda *ends, **options: (
        searches.append(find_path(*ends, **options)) or searches[-1]
    )
    pursuer.chase(target.slot, 0.5)
    yard.run(7)
    assert (searches[0].status, searches[0].goal) == ("complete", pytest.approx((8, 0, 0), abs=0.05))
    assert yard.at(pursuer) == pytest.approx((8, 0, 0), abs=0.5)
