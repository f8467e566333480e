"""The two kinds of object in a simulation: those that change during a fight, and those that never do.

Snapshots and saved games start at the simulation and follow attributes, so a new piece of state
needs no saving code. An attribute of a `State` may hold:

- None, a flag, a number, a string, bytes or an enum;
- a list, tuple, dict, set or deque of these things;
- a numpy array, but never a view of another. One that is not writeable is not copied;
- a `Random`, another `State`, or a bound method of one, as an alarm holds;
- a frozen dataclass, a named tuple or a pydantic model. A saved game holds a copy, so compare them
  with `==` and never with `is`;
- a `Shared`, a `Character`, its `Rig`, its `Graph` or a `Fighter`, which are named and not copied.

Anything else goes in `TRANSIENT`: kernel objects, views, caches and the game's own callbacks.
Closures are never state. Nothing may depend on the order of a set, or on `id()`.
"""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any, ClassVar, Self, cast


class State:
    """An object that changes during a fight.

    `World.restore` puts the old values back into the same objects, arrays and containers, and leaves
    transient attributes as they are. `World.load` makes new objects without calling `__init__`, so
    they have no transient attributes at all. Either way the simulation then calls `restored()` on
    each system, which rebuilds what is transient in itself and in its parts.
    """

    __slots__ = ()

    TRANSIENT: ClassVar[frozenset[str]] = frozenset()

    def get_state(self) -> dict[str, Any]:
        """Its attributes, in a new dict. Extend it with whatever a kernel object holds outside arrays."""
        names, read, has_dict = layout_of(cast(Any, type(self)))
        state = dict(zip(names, read(self), strict=False)) if names else {}
        if has_dict:
            state.update(self.__dict__)
            for name in self.TRANSIENT:
                state.pop(name, None)
        return state

    def set_state(self, state: dict[str, Any]) -> None:
        """Take back a `get_state()`, without changing it. Other objects may not have their state yet."""
        for name, value in state.items():
            object.__setattr__(self, name, value)


@cache
def layout_of(cls: type[State]) -> tuple[list[str], Callable[[State], tuple[Any, ...]], bool]:
    """Its slots and compiled attributes, what reads them all at once, and whether it has a dict too."""
    members = {name: member for each in cls.__mro__[::-1] for name, member in vars(each).items()}
    names = [
        name
        for name, member in members.items()
        if isinstance(member, MemberDescriptorType | GetSetDescriptorType)
        and not (name.startswith("__") or name in cls.TRANSIENT)
    ]
    return names, attrgetter(*names, "__class__"), "__dict__" in members  # one more name keeps it a tuple


class Shared:
    """An object that is too large to copy and never changes, apart from caches that no result depends on.

    A snapshot refers to it, and a saved game holds the recipe for making it again.
    """

    __slots__ = ()

    def recipe(self) -> tuple[Any, ...]:
        """The arguments of `from_recipe`: anything that a `State` may hold, except another `State`."""
        raise NotImplementedError

    @classmethod
    def from_recipe(cls, *recipe: Any) -> Self:
        return cls(*recipe)


class GameObject:
    """Holds something of the game's. A snapshot refers to it, and in a loaded game `value` is None."""

    __slots__ = ("value",)

    def __init__(self, value: Any = None) -> None:
        self.value = value
