"""One fighter, and the orders that it takes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from swordplay.ai.orders import Attack, Follow, Go, Patrol
from swordplay.anim.performer import Answer
from swordplay.character.character import Character
from swordplay.combat.weapons import Weapon
from swordplay.core import checks
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.core.files import File
from swordplay.world.fighter_state import FighterState, checked_flag
from swordplay.world.journal import recorded


class Fighter(FighterState):
    """Made by `World.spawn`. Once removed it can still be read, but refuses orders."""

    @recorded
    def move(self, right: float, forward: float) -> None:
        """Walk by this input, each from -1 to 1 and relative to the heading, until it is changed."""
        right, forward = checks.number(right, "right"), checks.number(forward, "forward")
        if self._mind.order:
            self._mind.obey(None)
        self._mover.move(right, forward)

    @recorded
    def go_to(self, pos: Position, *, tolerance: float = 0.0, pace: float = 1.0) -> None:
        """Find a way to `pos`, at `pace` times `max_speed`. Ends in an `arrived` or `fell-short` event."""
        goal = checks.point(pos, "pos")
        tolerance, pace = checks.number(tolerance, "tolerance", 0), checks.number(pace, "pace", 0.01, 1)
        self._mind.obey(Go())
        self._mover.go_to(goal, tolerance=tolerance, pace=pace)

    @recorded
    def follow(self, leader: Fighter, *, gap: float = 1.5) -> None:
        """Keep within `gap` metres of `leader`. Under AI it turns aside for enemies in guard range."""
        self._mind.obey(Follow(self._other(leader)._mind.agent, checks.number(gap, "gap", 0, 1e6)))

    @recorded
    def patrol(self, points: Sequence[Position], *, pace: float = 0.4) -> None:
        """Walk round `points` for ever. Under AI it turns aside for enemies in guard range."""
        if not isinstance(points, Sequence | np.ndarray) or len(points) == 0:
            raise SwordplayError(f"a patrol needs a list of points, not {points!r}")
        route = [checks.point(point, "each point of a patrol") for point in points]
        self._mind.obey(Patrol(route, checks.number(pace, "pace", 0.01, 1)))

    @recorded
    def attack(self, target: Fighter) -> None:
        """Chase and fight `target`, whatever its team, until either is dead."""
        self._mind.obey(Attack(self._other(target)._mind.agent))

    @recorded
    def stop(self) -> None:
        """Stand still and forget any order. Under AI it goes back to its own decisions."""
        self._mind.obey(None)
        self._mover.stop()

    @recorded
    def begin_attack(self, type: str | None = None) -> None:
        """Hold the attack input. `type` is chop, slash or thrust; without one it follows `move`."""
        self._combatant.begin_attack(type)

    @recorded
    def release_attack(self) -> None:
        self._combatant.release_attack()

    @recorded
    def block(self, held: bool) -> None:
        self._combatant.block(checked_flag(held, "held"))

    @recorded
    def dodge(self, direction: str | None = None) -> bool:
        """Leap forward, back, left or right, by default the way that it moves. False if it cannot now."""
        return self._combatant.dodge(direction)

    @recorded
    def equip(self, weapon: str | Weapon | None) -> None:
        """Change weapon at once, with no animation."""
        self._combatant.equip(weapon)

    @recorded
    def draw(self, weapon: str | Weapon | None = None) -> None:
        """Draw its weapon, or put that away and draw another."""
        self._combatant.draw(weapon)

    @recorded
    def sheathe(self) -> None:
        self._combatant.sheathe()

    @recorded
    def damage(self, amount: float) -> None:
        """Hurt it as a hit would: it recoils, falls or dies."""
        self._combatant.damage(checks.number(amount, "damage", 0))

    @recorded
    def knock_down(self) -> None:
        self._combatant.knock_down()

    @recorded
    def knock_out(self, held: bool) -> None:
        self._combatant.knock_out(checked_flag(held, "held"))

    @recorded
    def revive(self) -> None:
        """Bring it back to life where it lies, at full health."""
        self.world._revive(self._slot)

    def transform(self, character: Character | File) -> None:
        """Become another character. An attack under way carries on."""
        self._transform(self.world._character(character))

    @recorded
    def request(self, name: str, *, persistent: bool = False) -> Answer:
        """Ask its animation graph for a transition. The answer is true, or has a `reason`."""
        return self._combatant.request(name, checked_flag(persistent, "persistent"))

    @recorded
    def cancel_request(self, name: str | None = None) -> bool:
        """Stop retrying one persistent request, or all. False if none was waiting."""
        return self._performer.cancel(name)

    @recorded
    def set_parameter(self, name: str, value: float) -> None:
        """Set a parameter of its animation graph, such as `sneaking`."""
        self._performer.parameters[name] = value

    @recorded
    def _transform(self, character: Character) -> None:
        self.world._recast(self, self.world._character(character))

    def _other(self, other: Fighter) -> Fighter:
        if not isinstance(other, Fighter) or other.world is not self.world or other is self:
            raise SwordplayError(f"{self!r} needs another fighter of the same world, not {other!r}")
        other._require_presence()
        return other
