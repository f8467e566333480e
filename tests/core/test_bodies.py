import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swordplay.core.bodies import Bodies

coordinates = st.floats(-30, 30) | st.floats(-1e6, 1e6)


@pytest.mark.kernel
@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=60), st.floats(0, 40))
def test_the_grid_finds_what_a_look_at_every_body_finds(points, reach):
    bodies = Bodies()
    slots = [bodies.add(None, (x, y, 0), 0, 0.3, 1.8) for x, y in points]
    distances = {slot: math.dist(point, points[0]) for slot, point in zip(slots, points, strict=True)}
    found = bodies.grid.near(*points[0], reach)
    assert len(found) == len(set(found))
    assert {slot for slot in slots if distances[slot] < reach - 1e-6} <= set(found)
    assert all(distances[slot] <= reach + 1e-6 for slot in found)


def test_a_removed_body_keeps_its_last_state_while_its_slot_starts_clean():
    bodies = Bodies()
    slot = bodies.add("first", (1, 2, 3), 90, 0.3, 1.8)
    bodies.move_locked[slot] = True
    last = bodies.remove(slot)
    assert bodies.grid.near(1, 2, 5) == []
    assert bodies.add("second", (7, 7, 7), 0, 0.5, 1) == slot
    assert not bodies.move_locked[slot]
    assert last.point(0) == (1, 2, 3)
