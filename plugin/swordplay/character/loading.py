"""Loading a character from a file, a name or an `Actor`."""

import os
from collections.abc import Iterable

import panda3d.core as p3d

from swordplay.character.build import build_character
from swordplay.character.character import Character
from swordplay.character.character_file import Choices
from swordplay.character.source import Source, identify, identify_all
from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.formats.reading import actor_file, collector_paused


def load_character(
    source: files.File | p3d.NodePath | None = None,
    *,
    clips_from: files.File | Iterable[files.File] = (),
    file_or_name: files.File | None = None,
) -> Character:
    """Load a model, a character file, a built-in ("soldier" or "wolf") or an `Actor`.

    A model is a glTF, VRM, FBX, egg or bam file. It takes the character file, marker file and text keys
    that lie beside it under its own name, and whatever they do not say is guessed.

    `clips_from` adds the clips of other files, of folders of them, or of built-ins. A humanoid then
    borrows each role that it still lacks from the built-in soldier. `file_or_name` is the older name
    of `source`.
    """
    source = file_or_name if source is None else source
    if source is None:
        raise SwordplayError("expected a file name, a built-in's name or an Actor, not None")
    if isinstance(source, p3d.NodePath):
        source = actor_file(source)
    if isinstance(clips_from, str | os.PathLike):
        clips_from = [clips_from]
    if not isinstance(clips_from, Iterable):
        raise SwordplayError(f"clips_from must be a list of files or built-in names, not {clips_from!r:.60}")
    return load_source(Source(identify(source), tuple(identify_all(clips_from))))


def load_source(source: Source) -> Character:
    """Load a character again from its `source`."""
    with collector_paused():
        return build_character(Choices.of(source.path_of(source.file)), source)
