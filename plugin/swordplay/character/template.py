"""The text of a new character file: the guesses, written out for the user to correct."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import tomlkit

from swordplay.character.character import Character
from swordplay.character.character_file import nodes_by_name
from swordplay.character.equipment.sockets import HANDS
from swordplay.character.skeleton.masks import outline_of
from swordplay.formats.markers.marker_file import as_table

_FACINGS = {0: "+z", 90: "+x", 180: "-z", -90: "-x"}


def facing_of(character: Character) -> str | float:
    return _FACINGS.get(round(degrees := character.measurements.facing), degrees)


def template(character: Character, sources: Mapping[str, Any]) -> str:
    """`sources` are the keys that name other files."""
    fillers = character.fillers  # left out, so that they give way to clips that are added later
    travelling = [
        name for name in character.clips if name not in fillers and name in character.rig.root_motion
    ]
    parts = [
        _top(character, sources),
        _masks(character),
        _humanoid(character),
        _sockets(character),
        _section(
            "attachments",
            'Meshes that come and go: "shown", "hidden", "shield", or a type of weapon to show it with.',
            {name: attachment.use for name, attachment in character.attachments.items()},
        ),
        _section("roles", 'The clip for each job; "" leaves a job undone.', character.own_roles),
        _section(
            "root_motion",
            'Ground travel: "move" moves the fighter, "in-place" drops it, "keep" leaves it in the clip.',
            dict.fromkeys(travelling, "move"),
        ),
        _markers(character),
    ]
    return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"


def _top(character: Character, sources: Mapping[str, Any]) -> Iterator[str]:
    measurements = character.measurements
    yield "# These began as guesses. Change any of them; a line that you delete is guessed again."
    yield "format = 1"
    yield from (_line(key, value) for key, value in sources.items())
    yield _line("body", "biped" if character.biped else "creature", '"biped" or "creature"')
    guess = ", which is only a guess" if measurements.size_is_guessed else ""
    yield _line("height", round(character.height, 3), f"metres{guess}; the model is scaled to it")
    yield _line("radius", character.radius, "metres")
    if measurements.up != "+y":
        yield _line("up", measurements.up, "the file's axis that points up")
    yield _line(
        "facing", facing_of(character), 'in the file: "+z", "-z", "+x", "-x", or degrees from +z to +x'
    )
    yield _line("health", round(character.health))
    if character.default_weapon:
        yield _line("weapon", character.default_weapon, "from the weapon table; held unless another is given")
    yield _line("walk_speed", character.walk_speed, "metres a second")
    yield _line("run_speed", character.run_speed)


def _masks(character: Character) -> Iterator[str]:
    skeleton = character.model.skeleton
    outline = outline_of(character.rig.masks["upper"], skeleton.parents.tolist())
    if outline and all(_has_own_name(character, node) for node in outline):
        weights = {skeleton.names[node]: weight for node, weight in outline.items()}
        comment = "How much of an attack each joint, and all that hangs on it, plays while the legs run."
        yield from _section("masks.upper", comment, weights)


def _humanoid(character: Character) -> Iterator[str]:
    if character.humanoid:
        yield "# Correct any bone of the map that `swordplay inspect` shows, by its VRM name."
        yield "[humanoid]"
        yield f"# {_line('leftUpperArm', character.humanoid['leftUpperArm'])}"


def _sockets(character: Character) -> Iterator[str]:
    joints = {
        name: character.model.skeleton.names[socket.node]
        for name, socket in character.sockets.items()
        if name in HANDS and _has_own_name(character, socket.node)
    }
    comment = "A joint, or { joint = ..., position = [x, y, z], blade = [x, y, z], edge = [x, y, z] }."
    return _section("sockets", comment, joints)


def _markers(character: Character) -> Iterator[str]:
    """As comments, so that they stay guesses and markers added in Blender still count."""
    clips = [character.clips[name] for name in dict.fromkeys(character.own_roles.values())]
    guessed = [clip for clip in clips if clip.marker_source == "guess"]
    if guessed:
        yield "# Guessed markers, in seconds. Uncomment a line to correct it, or use `swordplay view`."
        yield "[markers]"
    for clip in guessed:
        times = as_table(marker for marker in clip.markers if marker.name not in ("start", "stop"))
        entries = ", ".join(_line(name, np.round(time, 3).tolist()) for name, time in times.items())
        yield f"# {_key(clip.name)} = {{ {entries} }}"


def _section(name: str, comment: str, entries: Mapping[str, Any]) -> Iterator[str]:
    if entries:
        yield from (f"# {comment}", f"[{name}]")
        yield from (_line(key, value) for key, value in entries.items())


def _line(key: str, value: Any, comment: str = "") -> str:
    line = f"{_key(key)} = {tomlkit.item(value).as_string()}"
    return f"{line}  # {comment}" if comment else line


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else tomlkit.string(name).as_string()


def _has_own_name(character: Character, node: int) -> bool:
    skeleton = character.model.skeleton
    return nodes_by_name(skeleton)[skeleton.names[node]] == node
