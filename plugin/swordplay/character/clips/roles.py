"""Choosing a clip for each role."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches

from swordplay.anim.roles import CREATURE_ATTACKS, ROLES, SWIMMING_ATTACKS, WEAPON_GROUPS
from swordplay.character.character_file import Choices
from swordplay.character.clips.clip_names import Meaning, meanings
from swordplay.core import names
from swordplay.core.names import fold
from swordplay.formats.model import Clip

MELEE_GROUPS = ("one-handed", "two-handed", "fists")
ATTACK_ROLES = {
    **{role: Meaning("bite") for role in (*CREATURE_ATTACKS, *SWIMMING_ATTACKS)},
    **{group: Meaning("attack", group) for group in MELEE_GROUPS},
    **{f"{group}-{kind}": Meaning(kind, group) for group in MELEE_GROUPS for kind in WEAPON_GROUPS[group]},
    **{role: Meaning("shoot", group) for group in ("bow", "crossbow") for role in (group, f"{group}-shoot")},
    **{role: Meaning("throw", "thrown") for role in ("thrown", "thrown-shoot")},
}

_RANGED = ("shoot", "throw")
_DAMAGE_ORDER = {"chop": 0, "slash": 1, "thrust": 2}  # that a creature's three attacks deal
_USUAL_WEAPONS = {
    "one-handed": "longsword", "two-handed": "greatsword",
    "bow": "bow", "crossbow": "crossbow", "thrown": "throwing-knife",
}  # fmt: skip
_BY_FOLDED_NAME = {fold(role): role for role in ROLES}


def chosen_roles(choices: Choices, clips: Collection[str]) -> dict[str, str]:
    """The user's. A role that we do not know is the game's own, unless it looks like a slip of the pen."""
    chosen = {}
    for role, name in choices.table.roles.items():
        known = names.find(role, ROLES)
        if (
            known is None
            and not role[-1:].isdigit()
            and get_close_matches(role.lower()[:100], ROLES, cutoff=0.75)
        ):
            choices.fault(("roles", role), names.unknown("role", role, ROLES))
        chosen[known or role] = name and (choices.find(("roles", role), "clip", name, clips) or "")
    return chosen


def playable_roles(choices: Choices, clips: Mapping[str, Clip]) -> dict[str, str]:
    """Those of the user's roles whose clips are among `clips`. Nothing is checked."""
    found = {role: name and names.find(name, clips) for role, name in choices.table.roles.items()}
    return {names.find(role, ROLES) or role: name for role, name in found.items() if name is not None}


def is_named_as_role(clip: str) -> bool:
    return fold(clip) in _BY_FOLDED_NAME


def weapon_for(roles: Mapping[str, str]) -> str | None:
    """A built-in weapon that suits a biped's attacks, unless it can fight bare-handed."""
    groups = [ATTACK_ROLES[role].group for role in roles if role in ATTACK_ROLES]
    if "fists" in groups or None in groups:
        return None
    bow, crossbow = (roles.get(f"{group}-shoot") or roles.get(group) for group in ("bow", "crossbow"))
    if bow == crossbow:
        groups = [group for group in groups if group != "bow"]
    return next((weapon for group, weapon in _USUAL_WEAPONS.items() if group in groups), None)


def understand(clips: Mapping[str, Clip], filed_as: Mapping[str, str]) -> dict[str, Meaning]:
    """What each clip is for, by its name or else its markers. `filed_as` is its name in its own file."""
    by_name = meanings(filed_as.values())
    found = {clip: by_name[name] for clip, name in filed_as.items() if name in by_name}
    for name, clip in clips.items():
        if _is_marked_as_attack(clip, found.get(name)):
            found[name] = Meaning("attack")
    return {name: found[name] for name in clips if name in found}


def _is_marked_as_attack(clip: Clip, named: Meaning | None) -> bool:
    """Any attack key will do if the name says nothing. Only a wind-up overrules one, as in `Heavy Hit`."""
    if named is None:
        return (
            _winds_up(clip) or _has_every_action(clip) or any(fold(key.name) == "hit" for key in clip.markers)
        )
    return _winds_up(clip) and not named.strikes and named.action not in ("cast", "use")


def _is_for_weapon(clip: Clip, meaning: Meaning) -> bool:
    """Whether even a creature, such as a centaur, would swing a weapon in this attack (ATK-22)."""
    return _winds_up(clip) or meaning.group in ("one-handed", "two-handed", "bow")


def _winds_up(clip: Clip) -> bool:
    return any(fold(marker.name).endswith("max attack") for marker in clip.markers)


def assign(
    clips: Mapping[str, Clip],
    understood: Mapping[str, Meaning],
    chosen: Mapping[str, str],
    biped: bool,
    *,
    any_weapon: bool = False,
) -> dict[str, str]:
    """Each role's clip. `chosen` is the user's choice, where "" leaves a role empty.

    With `any_weapon`, a punch or a kick also serves as a sword's attack, and the other way round.
    """
    exact = {_BY_FOLDED_NAME[fold(name)]: name for name in clips if fold(name) in _BY_FOLDED_NAME}
    ranked = dict(sorted(understood.items(), key=lambda item: (clips[item[0]].duration == 0, item[1].doubt)))
    for role, name in chosen.items():  # a chosen attack also fills its neighbours' gaps
        if name in clips and role in ATTACK_ROLES:
            ranked = {name: ATTACK_ROLES[role]} | {other: ranked[other] for other in ranked if other != name}
    attacks = {name: meaning for name, meaning in ranked.items() if meaning.strikes and clips[name].duration}
    if not attacks and (any_weapon or not biped):
        attacks = {name: Meaning("attack") for name in ranked if ranked[name].action == "cast"}
    roles = _plain_roles(ranked)
    if "block" in roles:  # `Block` raises the guard that `Blocking` holds
        exact.pop("block", None)
    given = exact | dict(chosen)
    armed = {name: attacks[name] for name in attacks if biped or _is_for_weapon(clips[name], attacks[name])}
    roles |= _weapon_roles(armed, clips, given, any_weapon)
    if not biped and not any(role in given for role in CREATURE_ATTACKS):
        roles |= _creature_roles(attacks)
    roles |= given
    _add_stand_ins(roles, ranked)
    order = dict.fromkeys((*ROLES, *roles))
    return {role: roles[role] for role in order if roles.get(role)}


def as_assigned(understood: Mapping[str, Meaning], roles: Mapping[str, str]) -> dict[str, Meaning]:
    """What each clip is for once it has its roles, which the user may have given against its name."""
    jobs: dict[str, list[Meaning]] = {}
    for role, name in roles.items():
        jobs.setdefault(name, []).append(ATTACK_ROLES.get(role, Meaning(role)))
    assigned = dict(understood)
    for name, wanted in jobs.items():
        if name not in understood or not any(_agree(understood[name], job) for job in wanted):
            assigned[name] = next((job for job in wanted if job.strikes), wanted[0])
    return assigned


def _agree(named: Meaning, job: Meaning) -> bool:
    if named.strikes and job.strikes:
        return (named.action in _RANGED) == (job.action in _RANGED)
    return named.action == job.action


def can_attack(roles: Mapping[str, str]) -> bool:
    return any(role in ATTACK_ROLES for role in roles)


def _plain_roles(ranked: Mapping[str, Meaning]) -> dict[str, str]:
    roles: dict[str, str] = {}
    for name, meaning in ranked.items():
        role = meaning.action
        if role in ("draw", "sheathe") or (role == "idle" and meaning.group):
            role = f"{meaning.group or 'one-handed'}-{role}"
        role = "tool-use" if role == "use" else role
        if role in ROLES:
            roles.setdefault(role, name)
    return roles


def _creature_roles(attacks: Mapping[str, Meaning]) -> dict[str, str]:
    close = [name for name, meaning in attacks.items() if meaning.action not in _RANGED]
    in_water = [name for name in close if attacks[name].swimming]
    on_land = [name for name in close if name not in in_water] or list(attacks)
    roles: dict[str, str] = {}
    for slots, fitting in ((CREATURE_ATTACKS, on_land), (SWIMMING_ATTACKS, in_water)):
        by_damage = sorted(fitting[: len(slots)], key=lambda name: _DAMAGE_ORDER.get(attacks[name].action, 0))
        roles.update(zip(slots, by_damage, strict=False))
    return roles


def _weapon_roles(
    attacks: Mapping[str, Meaning], clips: Mapping[str, Clip], given: Mapping[str, str], any_weapon: bool
) -> dict[str, str]:
    by_group: dict[str, dict[str, Meaning]] = {}
    for name, meaning in attacks.items():
        unnamed = "crossbow" if meaning.action == "shoot" else "fists" if meaning.action == "bite" else None
        by_group.setdefault(meaning.group or unnamed or "one-handed", {})[name] = meaning
    swung = by_group.get("one-handed") or by_group.get("two-handed")
    if any_weapon:
        swung = swung or by_group.get("fists")
    if swung:
        by_group["one-handed"] = swung
        if bare := {name: each for name, each in swung.items() if any_weapon or each.group is None}:
            by_group.setdefault("fists", bare)
    if "crossbow" in by_group:
        by_group.setdefault("bow", by_group["crossbow"])
    roles = {}
    for group, candidates in by_group.items():
        if whole := next((name for name in candidates if _has_every_action(clips[name])), None):
            roles[group] = whole
        elif not given.get(group):
            roles |= {f"{group}-{kind}": name for kind, name in _share_out(group, candidates).items()}
    return roles


def _share_out(group: str, candidates: Mapping[str, Meaning]) -> dict[str, str]:
    """A clip for each of the group's actions: one named for it, else a spare one, else any."""
    kinds = WEAPON_GROUPS[group]
    taken: dict[str, str] = {}
    for name, meaning in candidates.items():
        if meaning.action in kinds:
            taken.setdefault(meaning.action, name)
    least = min(meaning.doubt for meaning in candidates.values())
    spare = [
        name for name in candidates if name not in taken.values() and candidates[name].doubt <= least + 2
    ]
    spare.sort(key=lambda name: candidates[name].action == "kick")
    for kind in kinds:
        if kind not in taken:
            taken[kind] = spare.pop(0) if spare else next(iter(candidates))
    return taken


def _has_every_action(clip: Clip) -> bool:
    prefixes = ("chop ", "slash ", "thrust ", "shoot ")
    return any(fold(marker.name).startswith(prefixes) for marker in clip.markers)


def _add_stand_ins(roles: dict[str, str], ranked: Mapping[str, Meaning]) -> None:
    if idle := next((name for name, meaning in ranked.items() if meaning.action == "idle"), None):
        roles.setdefault("idle", idle)
    if "run" not in roles and (afloat := roles.get("fly") or roles.get("swim")):
        roles.setdefault("walk", afloat)
        if roles["walk"] == afloat:
            roles.setdefault("idle", roles.get("swim-idle", afloat))
    if roles.get("get-up") and roles.get("death"):
        roles.setdefault("knockdown", roles["death"])
