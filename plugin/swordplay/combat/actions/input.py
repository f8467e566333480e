"""The attack input."""

from swordplay.core.clock import Clock


class Trigger:
    """It is pulled while held, and for as long as a weapon's buffer remembers an unanswered press."""

    def __init__(self, clock: Clock) -> None:
        self.held = False
        self.type: str | None = None  # that the last press named
        self._clock = clock
        self._forget_at = 0.0

    @property
    def is_pulled(self) -> bool:
        return self.held or self._clock.now < self._forget_at

    def press(self, attack_type: str | None, remember_for: float) -> None:
        self.type = attack_type
        if not self.held:
            self.held, self._forget_at = True, self._clock.now + remember_for

    def let_go(self) -> None:
        self.held = False

    def forget(self) -> None:
        self._forget_at = 0.0

    def clear(self) -> None:
        self.let_go()
        self.forget()
