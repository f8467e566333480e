"""The characters and the level of a saved game, which it names and does not copy (SAVE-05)."""

import os
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from swordplay.anim.graph.graph import Graph
from swordplay.character.character import Character
from swordplay.character.loading import load_source
from swordplay.character.source import Source, identify
from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.formats.panda.actors import lasting_file
from swordplay.world.context import Context
from swordplay.world.level import Level
from swordplay.world.saving.file import NamedFile, SavedCharacter, SavedGame, digest
from swordplay.world.scenes.levels import open_level

_signatures: WeakKeyDictionary[Character, str] = WeakKeyDictionary()


def name_file(file: files.File, save: files.File) -> NamedFile:
    path = lasting_file(Path(file).resolve(), Path(save).resolve().parent)
    if path.parent == files.content("models"):
        return NamedFile(built_in=path.name)
    named = NamedFile(absolute=str(path))
    with suppress(ValueError):  # on Windows, it may be on another drive
        named.from_save = Path(os.path.relpath(path, Path(save).resolve().parent)).as_posix()
    return named


def find_file(named: NamedFile, save: files.File) -> Path:
    if named.built_in is not None:
        return files.locate(files.content("models") / named.built_in)
    if named.from_save is not None and not (named.absolute and files.exists(Path(named.absolute))):
        with suppress(SwordplayError):
            return files.locate(Path(save).resolve().parent / named.from_save)
    return files.locate(named.absolute or "")


def name_character(character: Character, context: Context, save: files.File) -> SavedCharacter:
    source = character.source
    file, *others = (
        each if isinstance(each, str) else name_file(each, save) for each in (source.file, *source.clips_from)
    )
    return SavedCharacter(
        file=file,
        clips_from=others,
        first_release=source.first_release,
        spawned_as=[name for name, each in context.characters.items() if each is character],
        signature=signature(character, context.simulation.graph_of(character)),
    )


def find_character(saved: SavedCharacter, save: files.File, loaded: list[Character]) -> Character:
    """One of those that are `loaded` already, if it can be, so that it is not read and drawn twice."""
    named = saved.file, *saved.clips_from
    file, *others = (
        identify(each) if isinstance(each, str) else find_file(each, save).resolve() for each in named
    )
    source = Source(file, tuple(others), first_release=saved.first_release)
    for character in loaded:
        if character.source.relocated(Path.resolve) == source and all(map(files.exists, character.files)):
            loaded.remove(character)
            return character
    return load_source(source)


def signature(character: Character, graph: Graph) -> str:
    """Its files may have been edited since it was loaded, so what was read from them counts too."""
    if character not in _signatures:
        sizes = character.height, character.radius, character.walk_speed, character.run_speed
        shape = graph.resolved.leaves, list(graph.resolved.parameters), len(graph.resolved.transitions)
        facts = repr([sizes, shape, dict(character.roles), character.joint_names]).encode()
        _signatures[character] = digest(facts, *map(files.read_bytes, filter(files.exists, character.files)))
    return _signatures[character]


def find_level(game: SavedGame, save: files.File) -> Level:
    if not game.level.digest:
        return Level()
    if game.level_file is None:
        raise SwordplayError(
            "its level was not a file; give the same level again, as load_world(file, level=...)"
        )
    return open_level(find_file(game.level_file, save), game.look.level_scale if game.look else None)
