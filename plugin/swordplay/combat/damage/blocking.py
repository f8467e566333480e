"""A fighter's block: when its shield is up, what that stops (AI-15, 16), and when it parries (FX-07)."""

from swordplay.combat.context import Host
from swordplay.combat.equipment import Equipment
from swordplay.combat.status import Status
from swordplay.core.state import State

_LONG_AGO = -1e9  # seconds
_ROUNDING = 1e-9


class Guard(State):
    __slots__ = ("_equipment", "_host", "_parries_until", "_raised_at", "_status", "chance", "held", "is_up")

    def __init__(self, host: Host, status: Status, equipment: Equipment) -> None:
        self.held = False
        self.is_up = False
        self.chance: float | None = None  # from 0 to 1, in place of the ratings
        self._host = host
        self._status = status
        self._equipment = equipment
        self._raised_at = self._parries_until = _LONG_AGO

    @property
    def can_parry(self) -> bool:
        """Whether raising the block now would open a parry window."""
        moveset, combat = self._equipment.moveset, self._host.combat
        if not moveset.weapon.parry_window or moveset.weapon.ranged or self.held or self._status.hindered:
            return False
        has_rested = combat.clock.now - self._raised_at > combat.weapons.settings.parry_interval - _ROUNDING
        return has_rested and self._equipment.visible

    def hold(self, held: bool) -> None:
        if held and not self.held:
            now, equipment = self._host.combat.clock.now, self._equipment
            if self.can_parry:
                self._parries_until = now + equipment.weapon.parry_window + _ROUNDING
                if not equipment.moveset.has_shield:  # or nothing would show the attempt
                    self._host.animation.request("parry")
            self._raised_at = now
        self.held = held
        self.update()

    def update(self) -> None:
        """Call when the weapon or the fighter's status may have changed."""
        is_up = self.held and not self._status.hindered and self._equipment.moveset.has_shield
        if is_up != self.is_up:
            self.is_up = is_up
            self._host.animation.request("guard" if is_up else "unguard")

    def parries(self, bearing: float) -> bool:
        """Whether a melee blow from `bearing` degrees to the left is parried now."""
        combat = self._host.combat
        if combat.clock.now > self._parries_until or self._status.hindered:
            return False
        return abs(bearing) <= combat.weapons.settings.parry_angle and self._equipment.weapon.parry_window > 0

    def stops(self, strength: float, attack_rating: float, bearing: float) -> bool:
        """Roll against an attack that comes from `bearing` degrees to the left. The shield must be up."""
        combat = self._host.combat
        settings = combat.weapons.settings
        if not -settings.block_right <= bearing <= settings.block_left:
            return False
        if self.chance is not None:
            return combat.rng.random() < self.chance
        is_advancing = combat.bodies.move_input.item(self._host.slot, 1) > 0
        stance = 1.0 if is_advancing else settings.block_stance
        percent = self._equipment.weapon.block_rating * (1 + strength) * stance - attack_rating
        lowest, highest = settings.block_chance
        return combat.rng.random() * 100 < min(max(percent, lowest), highest)
