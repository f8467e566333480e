"""Putting a world into a running Panda3D game."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from swordplay.core.errors import SwordplayError
from swordplay.core.files import File
from swordplay.panda.display import Display
from swordplay.panda.sound import Sounds
from swordplay.world.rules import Rules
from swordplay.world.world import World

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase


def init(
    base: ShowBase,
    *,
    level: Any = None,
    weapons: Any = None,
    seed: int = 0,
    rules: Rules | None = None,
    instanced: bool = False,
    sound: bool = False,
    cache: File | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> World:
    """A new `World` that one task of `base` steps and draws. See `World` and `attach` for the options."""
    _require_showbase(base)
    world = World(level, weapons=weapons, seed=seed, rules=rules, cache=cache, progress=progress)
    attach(base, world, instanced=instanced, sound=sound)
    return world


def attach(base: ShowBase, world: World, *, instanced: bool = False, sound: bool = False) -> Display:
    """Step and draw an existing world, and send its events to the messenger as "swordplay-<kind>".

    `instanced` draws all the fighters of a character in a few calls. `sound` plays the built-in sounds.
    """
    _require_showbase(base)
    if not isinstance(world, World):
        raise SwordplayError(f"expected a World, not {world!r}")
    world.context.require_not_destroyed()
    if world.display is not None:
        raise SwordplayError("this world is attached to a game already, and would run twice as fast")
    return Display(base, world, instanced, Sounds(base) if sound else None)


def _require_showbase(base: object) -> None:
    if not all(hasattr(base, member) for member in ("render", "task_mgr", "messenger")):
        raise SwordplayError(f"the first argument must be the game's ShowBase, not {base!r}")
