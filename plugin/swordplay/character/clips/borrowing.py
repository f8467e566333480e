"""Filling the roles that a character lacks with a built-in's clips (RIG-03)."""

from collections.abc import Collection, Mapping

from swordplay.anim.roles import ROLES, WEAPON_GROUPS
from swordplay.character.clips.gait import GAITS

_OPPOSITES = {"left": "right", "right": "left"}


def fill_roles(
    roles: Mapping[str, str], offered: Mapping[str, str], withheld: Collection[str], *, mirrored: bool
) -> dict[str, str]:
    """`roles` with its gaps filled from `offered`, apart from those that the user left empty."""
    filled = dict(roles)
    for role in offered:
        if role in ROLES and role not in roles and role not in withheld and not _is_covered(role, roles):
            stem, _, side = role.rpartition("-")
            twin = f"{stem}-{_OPPOSITES[side]}" if mirrored and side in _OPPOSITES else role
            filled[role] = _own_stance(role, roles) or offered.get(twin, offered[role])
    return {role: filled[role] for role in (*ROLES, *filled) if role in filled}


def _is_covered(role: str, roles: Mapping[str, str]) -> bool:
    """By one long take that holds a weapon's every action, or by flying where others walk."""
    group, _, action = role.rpartition("-")
    if group in WEAPON_GROUPS:
        return group in roles and action != "idle"
    return role in GAITS and "walk" in roles and roles["walk"] in (roles.get("fly"), roles.get("swim"))


def _own_stance(role: str, roles: Mapping[str, str]) -> str | None:
    """A character's own attacks start from its own idle, so it keeps that with those weapons.

    A one-handed weapon comes with a shield, which an arm that hangs would hold on its side.
    """
    group, _, action = role.rpartition("-")
    if action != "idle" or group not in WEAPON_GROUPS or group == "one-handed":
        return None
    attack = roles.get(group) or roles.get(f"{group}-{WEAPON_GROUPS[group][0]}")
    if attack is None:
        return None
    return roles.get("crossbow-idle" if attack == roles.get("crossbow-shoot") else "") or roles.get("idle")
