"""The orders that a fighter refuses."""

import numpy as np
import pytest

from swordplay import SwordplayError, World


@pytest.fixture
def fighter():
    return World().spawn("soldier", (0, 0, 0))


@pytest.mark.parametrize(
    "bad", [[], {}, np.zeros(2), np.array(["chop"]), np.array(["back", "left"])], ids=repr
)
def test_what_is_not_a_name_is_refused(fighter, bad):
    orders = [fighter.begin_attack, fighter.dodge, fighter.equip, fighter.draw, fighter.request]
    for order in [*orders, fighter.cancel_request, lambda name: fighter.set_parameter(name, 1)]:
        with pytest.raises(SwordplayError):
            order(bad)
    assert fighter.ready


def test_an_array_is_refused_as_a_flag_but_one_of_its_items_is_not(fighter):
    flags = np.ones(2, bool)
    for order in (fighter.block, fighter.knock_out, lambda flag: fighter.request("flinch", persistent=flag)):
        with pytest.raises(SwordplayError, match="must be True or False"):
            order(flags)
    for name in ("invisible", "paralysed", "best_attack", "recoils_mid_attack"):
        with pytest.raises(SwordplayError, match=f"{name} must be True or False"):
            setattr(fighter, name, flags)
    assert fighter.ready
    fighter.knock_out(flags[0])
    assert fighter.down
