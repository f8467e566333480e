"""The arena's own keys, and the panel that lists them beside those of `PlayerControls`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from swordplay.arena.match import Match
from swordplay.arena.overlays import OVERLAYS
from swordplay.arena.sandbox import Sandbox
from swordplay.kit.drawing.canvas import GOLD, GREEN, PANEL, PLAIN, WHITE, Canvas, tinted

ROW = 19


class Key(NamedTuple):
    label: str
    help: str
    actions: Mapping[str, Callable[[], object]] = MappingProxyType({})  # by Panda3D's event name
    is_on: Callable[[], bool] = bool


def fighting_keys(sandbox: Sandbox) -> Iterator[Key]:
    """Those with no actions belong to `PlayerControls`."""
    yield Key("WASD", "move")
    yield Key("Shift", "walk")
    yield Key("Left click", "strike")
    yield Key("Right click", "block, parry")
    yield Key("Space", "dodge")
    yield Key("V", "jump")
    yield Key("1-4", "abilities")
    yield Key("Z", "lock on")
    yield Key("Q E", "weapon", {"q": partial(sandbox.next_weapon, -1), "e": partial(sandbox.next_weapon, 1)})
    yield Key("X", "sheathe")
    yield Key("B", "best attack", {"b": sandbox.toggle_best_attack}, lambda: sandbox.player.best_attack)


def sandbox_keys(match: Match, sandbox: Sandbox) -> Iterator[Key]:
    world = match.world
    yield Key("N", "spawn enemy", {"n": match.spawn_enemy})
    yield Key("G", "send allies", {"g": match.send_allies})
    if world.doors:
        yield Key("F", "shut doors", {"f": sandbox.toggle_doors}, lambda: not any(world.doors.values()))
    yield Key("Tab", "AI plays", {"tab": sandbox.toggle_ai}, lambda: not match.playing)


def viewing_keys(match: Match) -> Iterator[Key]:
    world, camera = match.world, match.camera
    yield Key("P", "pause", {"p": match.toggle_pause}, lambda: world.paused)
    yield Key("O", "step", {"o": match.step, "o-repeat": match.step})
    yield Key("T", "slow", {"t": match.slow_down}, lambda: world.time_scale != 1)
    yield Key("C", "from above", {"c": match.toggle_overhead}, lambda: bool(camera and camera.overhead))


def overlay_keys(shown: set[str]) -> Iterator[Key]:
    """Each adds its name to `shown`, or takes it out."""
    for number, (name, overlay) in enumerate(OVERLAYS.items(), 1):
        toggle = partial(shown.symmetric_difference_update, [name])
        yield Key(f"F{number}", overlay.title, {f"f{number}": toggle}, partial(shown.__contains__, name))
    yield Key("H", "hide keys", {"h": partial(shown.symmetric_difference_update, ["keys"])})


def draw_keys(canvas: Canvas, rows: Sequence[Sequence[Key]], expanded: bool) -> None:
    """A band along the bottom, below the player's feet. Switches that are on are green."""
    if not expanded:
        canvas.box(0, canvas.height - 26, 76, 26, PANEL)
        canvas.text(f"{tinted('H', GOLD)}  keys", 14, canvas.height - 8, PLAIN)
        return
    top = canvas.height - len(rows) * ROW - 8
    canvas.box(0, top, canvas.width, canvas.height - top, PANEL)
    for index, row in enumerate(rows):
        entries = (
            f"{tinted(key.label, GOLD)} {tinted(key.help, GREEN if key.is_on() else WHITE)}" for key in row
        )
        canvas.text("     ".join(entries), canvas.width / 2, top + 18 + index * ROW, PLAIN, align="centre")
