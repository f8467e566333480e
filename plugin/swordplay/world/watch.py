"""Reloading a world's files as they are saved."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from swordplay.character.character import Character
from swordplay.character.loading import load_source
from swordplay.core.errors import SwordplayError
from swordplay.world.scenes.loading import load_scene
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
        self._errors: dict[Path | str, str] = {}
        self.poll()

    @property
    def error(self) -> str | None:
        return "\n".join(self._errors.values()) or None

    def poll(self) -> list[Path]:
        """Reload whatever was saved since the last call. Returns the files that were taken."""
        watched = list(self._watched())
        stamps = {path: _stamp(path) for _, paths, _ in watched for path in paths}
        saved = {path for path, stamp in stamps.items() if self._stamps.get(path, stamp) != stamp}
        taken = set()
        for subject, paths, reload in watched:
            if saved.intersection(paths) and self._attempt(subject, reload):
                taken |= saved.intersection(paths)
        if saved:  # what was reloaded may name new files
            stamps = {path: _stamp(path) for _, paths, _ in self._watched() for path in paths} | stamps
        self._stamps = stamps
        return sorted(taken)

    def _attempt(self, subject: Path | str, reload: Callable[[], None]) -> bool:
        try:
            reload()
        except SwordplayError as error:
            self._errors[subject] = str(error)
            return False
        self._errors.pop(subject, None)
        return True

    def _watched(self) -> Iterator[tuple[Path | str, list[Path], Callable[[], None]]]:
        world = self._world
        yield "weapons", list(world.weapons.files), lambda: world.reload_weapons(world.context.weapon_overlay)
        for character, graph in list(world.simulation.graphs.items()):
            paths = [*character.files, character.marker_file, *graph.files]
            yield self._with_neighbours(character.path, paths, partial(self._reload_character, character))
        if world.scene and world.scene.file:
            yield self._with_neighbours(world.scene.file, [world.scene.file], self._reload_scene)

    def _with_neighbours(
        self, file: Path, paths: list[Path], reload: Callable[[], None]
    ) -> tuple[Path, list[Path], Callable[[], None]]:
        """A broken file may be mended in one that it newly names, so its neighbours are watched too."""
        return file, [*paths, *(file.parent.glob("*.toml") if file in self._errors else ())], reload

    def _reload_character(self, character: Character) -> None:
        self._world.reload_character(character, load_source(character.source))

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
