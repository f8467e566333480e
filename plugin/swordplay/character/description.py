"""A character as plain data, and what it lacks."""

from typing import Any

import numpy as np

from swordplay.character.character import Character
from swordplay.character.clips.roles import can_attack
from swordplay.character.template import facing_of
from swordplay.formats.model import Clip

_WITHOUT = {
    "idle": "it stands in a still pose",
    "walk": "it glides",
    "hit": "a blow shows no flinch of its own",
    "death": "it has no fall of its own",
}


def describe(character: Character, *, own_clips_only: bool = False) -> dict[str, Any]:
    """Leaving out the built-in clips that fill its gaps saves retargeting them all."""
    names, fillers = character.model.skeleton.names, character.fillers
    listed = [name for name in character.clips if not (own_clips_only and name in fillers)]
    return {
        "format": 1,
        "name": character.name,
        "file": str(character.path),
        "body": "biped" if character.biped else "creature",
        "height": round(character.height, 3),
        "radius": character.radius,
        "scale": float(f"{character.measurements.scale:.4g}"),
        "size_guessed": character.measurements.size_is_guessed,
        "facing": facing_of(character),
        "weapon": character.default_weapon,
        "joints": _joints(character),
        "humanoid": character.humanoid,
        "clips": [_clip(character, character.clips[name]) for name in listed],
        "roles": dict(character.roles),
        "borrowed_roles": {
            role: character.borrowed[clip] for role, clip in character.roles.items() if clip in fillers
        },
        "sockets": {name: names[socket.node] for name, socket in character.sockets.items()},
        "attachments": {name: attachment.use for name, attachment in character.attachments.items()},
        "missing": missing(character),
        "notices": list(character.notices),
    }


def missing(character: Character) -> dict[str, str]:
    """Each thing that a fighter should have and this one has not, with what comes of that."""
    roles = character.roles.keys() | ({"walk"} if "run" in character.roles else set())
    lacks = {role: result for role, result in _WITHOUT.items() if role not in roles}
    if not can_attack(character.roles):
        lacks["attack"] = "it cannot strike"
    if character.biped and "weapon" not in character.sockets:
        lacks["weapon socket"] = "its weapon is not drawn; name a joint under [sockets]"
    return lacks


def _joints(character: Character) -> list[dict[str, Any]]:
    skeleton, upper = character.model.skeleton, character.rig.masks["upper"]
    return [
        {
            "name": skeleton.names[node],
            "parent": skeleton.names[parent] if (parent := skeleton.parents[node]) >= 0 else None,
            "upper": round(float(upper[node]), 2),
        }
        for node in skeleton.joints.tolist()
    ]


def _clip(character: Character, clip: Clip) -> dict[str, Any]:
    motion, source = character.rig.root_motion.get(clip.name), clip.marker_source
    return {
        "name": clip.name,
        "duration": round(clip.duration, 6),
        "roles": [role for role, name in character.roles.items() if name == clip.name],
        "borrowed_from": character.borrowed.get(clip.name),
        "stride": character.rig.strides.get(clip.name),
        "root_motion": (np.round(motion.offsets[-1].tolist(), 3) + 0).tolist() if motion else None,
        "markers": [
            {
                "name": marker.name,
                "time": round(marker.time, 6),
                "source": source,
                "guessed": source == "guess",
            }
            for marker in clip.markers
        ],
    }
