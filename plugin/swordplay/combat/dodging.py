"""Which way a fighter dodges, and how far where the game does not leave that to the clip."""

from typing import NamedTuple

from swordplay.combat.participant import Participant
from swordplay.combat.status import DODGING
from swordplay.core import names
from swordplay.core.arrays import Doubles2
from swordplay.core.errors import SwordplayError
from swordplay.core.state import State

DIRECTIONS = {"back": (0.0, -1.0), "left": (-1.0, 0.0), "right": (1.0, 0.0), "forward": (0.0, 1.0)}
_MOVING_SHARE = 0.8  # of the clip; in the rest the fighter finds its feet


def direction_for(fighter: Participant, wanted: str | None) -> str | None:
    """That way, or the way of the movement input, or else any for which it has a clip."""
    if wanted is None:
        right, forward = fighter.combat.bodies.move_input[fighter.slot].tolist()
        sideways = "right" if right > 0 else "left"
        wanted = sideways if abs(right) > abs(forward) else "forward" if forward > 0 else "back"
    elif not isinstance(wanted, str) or wanted not in DIRECTIONS:
        raise SwordplayError(names.unknown("direction", str(wanted), DIRECTIONS))
    roles = fighter.character.rig.roles
    return next((each for each in (wanted, *DIRECTIONS) if f"dodge-{each}" in roles), None)


class _Dodge(NamedTuple):
    direction: str
    distance: float  # metres
    began: float  # world time
    seconds: float

    def covered(self, time: float) -> float:
        """Metres by then: quick off the mark, and slowing to a stop."""
        share = min(1.0, max(0.0, time - self.began) / (_MOVING_SHARE * self.seconds or 1e-9))
        return self.distance * (1 - (1 - share) ** 2)


class SetDodges(State):
    """The dodges under way that have a set distance."""

    def __init__(self) -> None:
        self._dodges: dict[Participant, _Dodge] = {}

    def begin(self, fighter: Participant, direction: str, distance: float | None, seconds: float) -> None:
        self._dodges.pop(fighter, None)
        if distance is not None:
            self._dodges[fighter] = _Dodge(direction, distance, fighter.combat.clock.now, seconds)

    def replace_travel(self, travel: Doubles2, now: float, dt: float) -> None:
        """Overwrite their rows of the coming tick's root motion, (slots, right and forward) in metres."""
        for fighter, dodge in list(self._dodges.items()):
            # A clip's travel arrives a tick late, so a dodge keeps its row for one tick after its end.
            is_over = now >= dodge.began + dodge.seconds
            is_cut_short = not is_over and fighter.status.posture is not DODGING
            if not (is_cut_short or fighter.removed):
                metres, (right, forward) = (
                    dodge.covered(now + dt) - dodge.covered(now),
                    DIRECTIONS[dodge.direction],
                )
                travel[fighter.slot, :2] = metres * right, metres * forward
            if is_over or is_cut_short:
                del self._dodges[fighter]
