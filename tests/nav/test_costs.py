import math

import pytest

from swordplay.core.errors import SwordplayError
from swordplay.nav.query.costs import area_costs

AREAS = ("ground", "water", "door", "mud")


def test_nav_01_no_area_may_cost_less_than_one():
    """NAV-01"""
    assert min(area_costs(AREAS, {"ground": 0.2, "mud": 40}).per_metre) == 1
    with pytest.raises(SwordplayError, match=r"base\['mud'\] must be at least 1"):
        area_costs(AREAS, None, {"mud": 0.5})


def test_nav_02_a_cost_is_the_base_times_the_fastest_speed_over_the_area_s():
    """NAV-02"""
    assert area_costs(AREAS, None).per_metre == (1, 1, 2, 1)
    assert area_costs(AREAS, {"ground": 2, "water": 4, "mud": 0.5}).per_metre == (2, 1, 4, 8)


def test_nav_03_with_no_speed_anywhere_the_base_costs_apply():
    """NAV-03"""
    costs = area_costs(AREAS, dict.fromkeys(AREAS, 0))
    assert (costs.per_metre, costs.barred) == ((1, 1, 2, 1), 0)


def test_nav_03_costs_are_always_finite():
    """NAV-03"""
    assert all(map(math.isfinite, area_costs(AREAS, {"ground": 1e308, "mud": 5e-324, "water": 0}).per_metre))


@pytest.mark.parametrize(
    ("speeds", "message"),
    [
        ({"watr": 1}, "'water'"),
        ({"water": -1}, "at least 0"),
        ({"water": math.nan}, "finite"),
        ({"water": math.inf}, "finite"),
        ([1, 2], "map area names"),
    ],
)
def test_bad_speeds_are_refused(speeds, message):
    with pytest.raises(SwordplayError, match=message):
        area_costs(AREAS, speeds)
