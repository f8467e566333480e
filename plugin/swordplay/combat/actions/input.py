"""The attack input."""

from typing import NamedTuple


class AttackInput(NamedTuple):
    """It asks for an attack while it is held, and while a weapon's buffer remembers an unanswered press."""

    held: bool = False
    type: str | None = None  # that the last press named
    forget_at: float = 0.0  # world time
    combo_charge: float | None = None  # with which AI wants the next attack of the running combo

    def is_asking(self, now: float) -> bool:
        return self.held or now < self.forget_at or self.combo_charge is not None

    def pressed(self, attack_type: str | None, forget_at: float) -> "AttackInput":
        return AttackInput(True, attack_type, self.forget_at if self.held else forget_at)

    def released(self) -> "AttackInput":
        return self._replace(held=False)

    def answered(self, repeats: bool) -> "AttackInput":
        return AttackInput(self.held and repeats, self.type)


NO_INPUT = AttackInput()
