"""Reloading a world's files as they are saved."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from swordplay.character.character import Character
from swordplay.character.loading import load_character
from swordplay.core.errors import SwordplayError
from swordplay.world.scene import load_scene
from swordplay.world.world import World

Stamp = tuple[int, int] | None


class Watcher:
    """Call `poll` a few times a second. A broken save keeps the last good values and sets `error`.

    A saved scene cannot change a fight under way, so it becomes `new_world`, for the caller to switch to.
    """

    def __init__(self, world: World) -> None:
        self.new_world: World | None = None
        self._world = world
        self._stamps: dict[Path, Stamp] = {}
        self._errors: dict[object, str] = {}
        self.poll()

    @property
    def error(self) -> str | None:
        return "\n".join(self._errors.values()) or None

    def poll(self) -> list[Path]:
        """Reload whatever was saved since the last call. Returns the files that were taken."""
        watched = list(self._watched())
        stamps = {path: _stamp(path) for _, paths, _ in watched for path in paths}
        saved = {path for path, stamp in stamps.items() if self._stamps.get(path, stamp) != stamp}
        self._stamps = stamps
        taken = set()
        for subject, paths, reload in watched:
            if saved.intersection(paths):
                try:
                    reload()
                except SwordplayError as error:
                    self._errors[subject] = str(error)
                else:
                    self._errors.pop(subject, None)
                    taken |= saved.intersection(paths)
        return sorted(taken)

    def _watched(self) -> Iterable[tuple[object, list[Path], Callable[[], None]]]:
        world = self._world
        yield "weapons", list(world.weapons.files), lambda: world.reload_weapons(world._weapon_overlay)
        for character, graph in list(world._graphs.items()):
            yield character, [*character.files, *graph.files], partial(self._reload_character, character)
        if world.scene and world.scene.file:
            yield "scene", [world.scene.file], self._reload_scene

    def _reload_character(self, character: Character) -> None:
        self._world.reload_character(character, load_character(character.path))

    def _reload_scene(self) -> None:
        scene = self._world.scene
        if scene and scene.file:
            self.new_world = load_scene(scene.file, **scene.overrides)


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:  # an editor may be between deleting and writing
        return None
    return status.st_mtime_ns, status.st_size
