"""Which of a character's clips plays each action of a weapon (ATK-18, 22, 41)."""

from collections.abc import Iterator
from typing import NamedTuple

from swordplay.anim.rig import Rig
from swordplay.anim.roles import ABILITIES, CREATURE_ATTACKS, WEAPON_GROUPS
from swordplay.combat.actions.markers import ATTACK_TYPES, MELEE_TYPES, ActionKeys
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import names
from swordplay.formats.model import Clip

_MELEE_GROUPS = ("one-handed", "two-handed", "fists")
_FISTS = Weapon.model_construct(type="fists")


class ActionClip(NamedTuple):
    role: str | None
    keys: ActionKeys


def clip_of(rig: Rig, role: str) -> Clip | None:
    name = rig.roles.get(role)
    return None if name is None else rig.clips.get(name)


def attack_clip(rig: Rig, weapon: Weapon, attack_type: str) -> ActionClip:
    """The best clip that there is: a character with a single attack clip still fights."""
    return next(_attack_clips(rig, weapon, attack_type), ActionClip(None, ActionKeys(None, attack_type)))


def creature_clips(rig: Rig, weapon: Weapon, prefix: str = "") -> dict[str, ActionClip]:
    """A non-biped's own attacks, by the type of damage that each deals, if it is to use them."""
    if rig.biped or weapon.type == "tool" or (weapon.type != "fists" and _can_wield(rig, weapon)):
        return {}
    found = {}
    for attack_type, name in zip(MELEE_TYPES, CREATURE_ATTACKS, strict=True):
        clip = clip_of(rig, prefix + name)
        if clip is not None and not _names_types(clip):
            found[attack_type] = ActionClip(prefix + name, ActionKeys(clip, attack_type))
    return found


def ability_clip(rig: Rig, wanted: str) -> ActionClip:
    """The role or the clip of that name, or else the nearest thing that the character has."""
    if (role := names.find(wanted, rig.roles)) is None and (name := names.find(wanted, rig.clips)):
        return ActionClip(None, _keys_of_any_action(rig.clips[name]))
    swings = ("two-handed-chop", "one-handed-chop") if wanted == "slam" else ()
    for each in (role or "", *swings, *ABILITIES[:2], *CREATURE_ATTACKS):
        if clip := clip_of(rig, each):
            return ActionClip(each, _keys_of_any_action(clip))
    return attack_clip(rig, _FISTS, "thrust")


def handling_keys(rig: Rig, weapon: Weapon, action: str, prefix: str) -> ActionKeys:
    """The keys of a draw or a sheathe, from a clip of its own or from the group's one long take."""
    for group in _own_groups(weapon) if weapon.type in ("fists", "tool") else _groups(weapon):
        if clip := clip_of(rig, f"{group}-{action}"):
            return ActionKeys(clip, prefix)
        if (keys := ActionKeys(clip_of(rig, group), prefix)).are_prefixed:
            return keys
    return ActionKeys(None, prefix)


def _attack_clips(rig: Rig, weapon: Weapon, attack_type: str) -> Iterator[ActionClip]:
    if weapon.type == "tool":
        for group in _own_groups(weapon):
            yield from _clips(rig, [f"{group}-use", group], "use")
        return
    types = list(dict.fromkeys([attack_type, *MELEE_TYPES]))
    for group in dict.fromkeys([*_groups(weapon), *_MELEE_GROUPS]):
        offered = WEAPON_GROUPS.get(group, types)
        siblings = [f"{group}-{each}" for each in offered]
        for each in types:
            own = _clips(rig, [f"{group}-{each}", group], each) if each in offered else ()
            shared = (action for action in _clips(rig, [group, *siblings], each) if action.keys.are_prefixed)
            yield from sorted([*own, *shared], key=lambda action: action.keys.are_guessed)
    for each in types:
        yield from (action for action in _clips(rig, CREATURE_ATTACKS, each) if _suits(action.keys))


def _clips(rig: Rig, roles: list[str] | tuple[str, ...], attack_type: str) -> Iterator[ActionClip]:
    for role in roles:
        keys = ActionKeys(clip_of(rig, role), attack_type)
        if keys.clip is not None and not keys.are_for_others:
            yield ActionClip(role, keys)


def _keys_of_any_action(clip: Clip) -> ActionKeys:
    """Its unprefixed keys, or those of the first attack that it names."""
    named = (keys for each in ATTACK_TYPES if (keys := ActionKeys(clip, each)).are_prefixed)
    return next(named, None) or ActionKeys(clip, "cast")


def _suits(keys: ActionKeys) -> bool:
    return keys.prefix != "shoot" or keys.first("release") is not None


def _own_groups(weapon: Weapon) -> list[str]:
    return [weapon.clips, weapon.type] if weapon.clips else [weapon.type]


def _groups(weapon: Weapon) -> list[str]:
    return [*_own_groups(weapon), "two-handed" if weapon.type == "two-handed" else "one-handed"]


def _can_wield(rig: Rig, weapon: Weapon) -> bool:
    """Whether it has a weapon clip: by its role, or because someone marked a wind-up in it."""
    action = attack_clip(rig, weapon, WEAPON_GROUPS[weapon.type][0])
    if action.keys.clip is None:
        return False
    marked = not action.keys.are_guessed and action.keys.first("max attack") is not None
    return marked or action.role not in CREATURE_ATTACKS


def _names_types(clip: Clip) -> bool:
    return any(ActionKeys(clip, attack_type).are_prefixed for attack_type in ATTACK_TYPES)
