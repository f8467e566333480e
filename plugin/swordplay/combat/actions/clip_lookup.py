"""Which of a character's clips plays each action of a weapon (ATK-18, 22, 41)."""

from collections.abc import Iterator
from typing import NamedTuple

from swordplay.anim.rig import Rig
from swordplay.anim.roles import CREATURE_ATTACKS, WEAPON_GROUPS
from swordplay.combat.actions.markers import ATTACK_TYPES, MELEE_TYPES, Keys
from swordplay.combat.tuning.weapons import Weapon
from swordplay.formats.model import Clip

_MELEE_GROUPS = ("one-handed", "two-handed", "fists")


class Part(NamedTuple):
    role: str | None
    keys: Keys


def clip_of(rig: Rig, role: str) -> Clip | None:
    name = rig.roles.get(role)
    return None if name is None else rig.clips.get(name)


def attack_part(rig: Rig, weapon: Weapon, attack_type: str) -> Part:
    """The best clip that there is: a character with a single attack clip still fights."""
    return next(_attack_parts(rig, weapon, attack_type), Part(None, Keys(None, attack_type)))


def creature_parts(rig: Rig, weapon: Weapon, prefix: str = "") -> dict[str, Part]:
    """A non-biped's own attacks, by the type of damage that each deals, if it is to use them."""
    if rig.biped or weapon.type == "tool" or (weapon.type != "fists" and _can_wield(rig, weapon)):
        return {}
    parts = {}
    for attack_type, name in zip(MELEE_TYPES, CREATURE_ATTACKS, strict=True):
        clip = clip_of(rig, prefix + name)
        if clip is not None and not _names_types(clip):
            parts[attack_type] = Part(prefix + name, Keys(clip, attack_type))
    return parts


def handling_keys(rig: Rig, weapon: Weapon, action: str, prefix: str) -> Keys:
    """The keys of a draw or a sheathe, from a clip of its own or from the group's one long take."""
    for group in _own_groups(weapon) if weapon.type in ("fists", "tool") else _groups(weapon):
        if clip := clip_of(rig, f"{group}-{action}"):
            return Keys(clip, prefix)
        if (keys := Keys(clip_of(rig, group), prefix)).are_prefixed:
            return keys
    return Keys(None, prefix)


def _attack_parts(rig: Rig, weapon: Weapon, attack_type: str) -> Iterator[Part]:
    if weapon.type == "tool":
        for group in _own_groups(weapon):
            yield from _parts(rig, [f"{group}-use", group], "use")
        return
    types = list(dict.fromkeys([attack_type, *MELEE_TYPES]))
    for group in dict.fromkeys([*_groups(weapon), *_MELEE_GROUPS]):
        offered = WEAPON_GROUPS.get(group, types)
        siblings = [f"{group}-{each}" for each in offered]
        for each in types:
            own = _parts(rig, [f"{group}-{each}", group], each) if each in offered else ()
            shared = (part for part in _parts(rig, [group, *siblings], each) if part.keys.are_prefixed)
            yield from sorted([*own, *shared], key=lambda part: part.keys.are_guessed)
    for each in types:
        yield from (part for part in _parts(rig, CREATURE_ATTACKS, each) if _suits(part.keys))


def _parts(rig: Rig, roles: list[str] | tuple[str, ...], attack_type: str) -> Iterator[Part]:
    for role in roles:
        keys = Keys(clip_of(rig, role), attack_type)
        if keys.clip is not None and not keys.are_for_others:
            yield Part(role, keys)


def _suits(keys: Keys) -> bool:
    return keys.prefix != "shoot" or keys.first("release") is not None


def _own_groups(weapon: Weapon) -> list[str]:
    return [weapon.clips, weapon.type] if weapon.clips else [weapon.type]


def _groups(weapon: Weapon) -> list[str]:
    return [*_own_groups(weapon), "two-handed" if weapon.type == "two-handed" else "one-handed"]


def _can_wield(rig: Rig, weapon: Weapon) -> bool:
    """Whether it has a weapon clip: by its role, or because someone marked a wind-up in it."""
    part = attack_part(rig, weapon, WEAPON_GROUPS[weapon.type][0])
    if part.keys.clip is None:
        return False
    marked = not part.keys.are_guessed and part.keys.first("max attack") is not None
    return marked or part.role not in CREATURE_ATTACKS


def _names_types(clip: Clip) -> bool:
    return any(Keys(clip, attack_type).are_prefixed for attack_type in ATTACK_TYPES)
