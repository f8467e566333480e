"""What a game can put in charge of a fighter: a temperament, behaviours or a brain."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

from swordplay.ai.temperament import Temperament
from swordplay.core import names
from swordplay.core.errors import SwordplayError

BUILT_IN = ("flee", "cast", "melee", "ranged", "search", "follow", "patrol", "travel", "idle")


class Activity(NamedTuple):
    """What a fighter is doing, and why."""

    doing: str
    why: str

    def __str__(self) -> str:
        return f"{self.doing}: {self.why}"


class Brain(Protocol):
    """A game's own decisions for a fighter, in place of all the built-in ones.

    It is saved with the fight if it has `get_state()`, which returns JSON values, and `set_state(state)`.
    """

    def react(self, fighter: Any, /) -> object:
        """Give orders. Called about four times a second, from the fighter's own task."""


class Behaviour:
    """One thing that a fighter under AI can be doing. Subclass it, and pass it to `Behaviours`.

    About four times a second, the first of a fighter's behaviours that `wants` control gets it.
    A behaviour is saved with the fight if it has `get_state()` and `set_state(state)`, as a `Brain` is.
    """

    activity: tuple[str, str] | None = None
    """What `Fighter.activity` says while it has control, as `(doing, why)`. By default, its class's name."""

    def wants(self, fighter: Any, /) -> bool:
        """Whether it should have control now. It is asked at each reaction, while it has control too."""
        return True

    def start(self, fighter: Any, /) -> None:
        """Called when it gains control."""

    def react(self, fighter: Any, /) -> None:
        """Give orders. Called at each reaction while it has control."""

    def stop(self, fighter: Any, /) -> None:
        """Called when it loses control, unless the fighter has been removed."""


class Behaviours:
    """The built-in AI with a game's changes, to pass as `ai`.

    `first` are the game's own behaviours, which come before all the built-in ones. A keyword replaces
    the built-in behaviour of that name, and None takes it away. The names, in order of priority, are
    `flee`, `cast`, `melee`, `ranged`, `search`, `follow`, `patrol`, `travel` and `idle`.
    """

    def __init__(
        self, *first: Behaviour, temperament: Temperament | None = None, **replaced: Behaviour | None
    ) -> None:
        for name in replaced:
            if name not in BUILT_IN:
                raise SwordplayError(names.unknown("built-in behaviour", name, BUILT_IN))
        for behaviour in (*first, *(each for each in replaced.values() if each is not None)):
            if not isinstance(behaviour, Behaviour):
                raise SwordplayError(f"expected an instance of a subclass of Behaviour, not {behaviour!r}")
        if not isinstance(temperament, Temperament | None):
            raise SwordplayError(f"temperament must be a Temperament, not {temperament!r}")
        self.first = first
        self.temperament = temperament
        self.replaced: Mapping[str, Behaviour | None] = replaced

    def in_order(self) -> list[Behaviour | str]:
        """Highest priority first, with each built-in behaviour as its name."""
        chosen = [self.replaced.get(name, name) for name in BUILT_IN]
        return [*self.first, *(each for each in chosen if each is not None)]


Control: TypeAlias = bool | Temperament | Behaviours | Behaviour | Brain


def checked_control(control: Control) -> Control:
    reacts = callable(getattr(control, "react", None)) and not isinstance(control, type)
    if reacts or isinstance(control, bool | Temperament | Behaviours):
        return control
    raise SwordplayError(
        "ai must be True, False, a Temperament, Behaviours or an object with a react(fighter) method, "
        f"not {control!r}"
    )
