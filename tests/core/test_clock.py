import pytest
from hypothesis import given
from hypothesis import strategies as st

from swordplay.core.clock_kernel import Clock


@given(st.lists(st.floats(0, 2)), st.lists(st.floats(0.001, 1), max_size=20))
def test_alarms_ring_in_order_at_their_own_moment_however_time_is_sliced(times, steps):
    clock, rung = Clock(), []
    for time in times:
        clock.at(time, lambda: rung.append(clock.now))
    for step in [*steps, 2]:
        clock.advance_to(clock.now + step)
    assert all(abs(got - wanted) < 1e-8 for got, wanted in zip(rung, sorted(times), strict=True))


def test_an_alarm_may_set_and_cancel_others():
    clock, rung = Clock(), []
    late = clock.at(0.5, lambda: rung.append("cancelled"))
    clock.at(0.1, lambda: (late.cancel(), clock.at(0.0, lambda: rung.append(clock.now))))
    clock.advance_to(1)
    assert rung == [0.1]


@pytest.mark.kernel
@given(st.lists(st.integers(0, 9), max_size=80))
def test_alarms_ring_by_time_and_then_in_the_order_that_they_were_set(times):
    clock, rung = Clock(), []
    for number, time in enumerate(times):
        clock.at(time, rung.append, (time, number))
    clock.advance_to(4)
    assert all(time <= 4 for time, _ in rung)
    clock.advance_to(9)
    assert rung == sorted((time, number) for number, time in enumerate(times))
