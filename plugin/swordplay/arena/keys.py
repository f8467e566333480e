"""What each key does. The help panel is drawn from the same table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from swordplay.arena.overlays import OVERLAYS

if TYPE_CHECKING:
    from swordplay.arena.app import Arena
    from swordplay.arena.player import Player

MOVES = {
    "w": (0, 1), "a": (-1, 0), "s": (0, -1), "d": (1, 0),
    "arrow_up": (0, 1), "arrow_left": (-1, 0), "arrow_down": (0, -1), "arrow_right": (1, 0),
}  # fmt: skip
WALK = "shift"
ZOOM_STEP = 1.15


class Binding(NamedTuple):
    label: str
    help: str
    actions: dict[str, Callable[[], object]] = {}  # noqa: RUF012 - by Panda3D's event name; never changed
    is_on: Callable[[], bool] = bool
    takes_control: bool = False  # from the AI, if that is playing


def bindings(arena: Arena) -> list[list[Binding]]:
    """In rows. A replay has no player, and so only those that change the view."""
    if player := arena.match.player:
        return [[*_fighting(player)], [*_staging(arena, player), *_viewing(arena)], [*_overlays(arena)]]
    return [[*_viewing(arena)], [*_overlays(arena)]]


def _fighting(player: Player) -> Iterator[Binding]:
    fighter, order = player.fighter, partial(Binding, takes_control=True)

    def toggle_best() -> None:
        fighter.best_attack = not fighter.best_attack

    def while_held(button: str, action: Callable[[bool], object]) -> dict[str, Callable[[], object]]:
        return {button: partial(action, True), f"{button}-up": partial(action, False)}

    weapons = {str((index + 1) % 10): partial(player.choose_weapon, index) for index in range(10)}
    weapons |= {"q": partial(player.next_weapon, -1), "e": partial(player.next_weapon, 1)}
    yield Binding("WASD", "move")
    yield Binding("Shift", "walk")
    yield Binding("Mouse", "look")
    yield order("Left click", "hold and release to strike", while_held("mouse1", player.strike))
    yield order("Right click", "block", while_held("mouse3", fighter.block))
    yield order("Space", "dodge", {"space": fighter.dodge})
    yield order("Q E 1-0", "weapon", {**weapons})
    yield order("X", "sheathe", {"x": player.toggle_sheathed})
    yield Binding("B", "best attack", {"b": toggle_best}, lambda: fighter.best_attack)


def _staging(arena: Arena, player: Player) -> Iterator[Binding]:
    match, world = arena.match, arena.match.world
    yield Binding("N", "spawn enemy", {"n": match.spawn_enemy})
    yield Binding("G", "send allies", {"g": match.send_allies})
    if world.doors:
        yield Binding("F", "shut doors", {"f": match.toggle_doors}, lambda: not any(world.doors.values()))
    yield Binding("Tab", "AI plays", {"tab": player.toggle_ai}, lambda: not player.in_control)
    yield Binding("F9", "save replay", {"f9": arena.save_replay})


def _viewing(arena: Arena) -> Iterator[Binding]:
    match = arena.match
    world, camera = match.world, match.camera

    def toggle_overhead() -> None:
        camera.overhead = not camera.overhead

    zooms = {"wheel_up": partial(camera.zoom, 1 / ZOOM_STEP), "wheel_down": partial(camera.zoom, ZOOM_STEP)}
    yield Binding("P", "pause", {"p": match.toggle_pause}, lambda: world.paused)
    yield Binding("O", "step", {"o": match.step, "o-repeat": match.step})
    yield Binding("T", "slow", {"t": match.slow_down}, lambda: world.time_scale != 1)
    yield Binding("R", "restart", {"r": arena.restart})
    yield Binding("C", "from above", {"c": toggle_overhead}, lambda: camera.overhead)
    yield Binding("Wheel", "zoom", {**zooms})


def _overlays(arena: Arena) -> Iterator[Binding]:
    for number, name in enumerate(OVERLAYS, 1):
        actions: dict[str, Callable[[], object]] = {f"f{number}": partial(arena.toggle, name)}
        yield Binding(f"F{number}", OVERLAYS[name].title, actions, partial(arena.shown.__contains__, name))
    yield Binding("H", "hide keys", {"h": partial(arena.toggle, "keys")})
    yield Binding("Esc", "free mouse, quit", {"escape": arena.escape})
