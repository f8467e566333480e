"""Whether a character, its graph and its weapon go together."""

from collections.abc import Iterator

from swordplay.anim.graph.file import default_graph, load_graph
from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.lint import graph_faults
from swordplay.anim.roles import ROLES
from swordplay.character.character import Character
from swordplay.character.clips.roles import can_attack
from swordplay.cli.checking.findings import Findings
from swordplay.combat.actions.clip_lookup import ability_clip
from swordplay.combat.actions.moveset import Move, MoveCache
from swordplay.combat.tuning.abilities import Ability
from swordplay.combat.tuning.table import WeaponTable
from swordplay.core import names


def check_character(character: Character, weapons: WeaponTable | None, findings: Findings) -> None:
    own = character.graph_file
    if graph := findings.attempt(lambda: load_graph(own) if own else default_graph(character.rig)):
        check_graph(graph, character, findings)
    if not can_attack(character.roles):
        findings.warn(f"{character.path}: it has no attack clip; add some with `swordplay import --clips`")
    if weapons is None or character.default_weapon is None:
        return
    if names.find(character.default_weapon, weapons) is None:
        findings.error(
            f"{character.path}: weapon: {names.unknown('weapon', character.default_weapon, weapons)}"
        )


def check_graph(graph: Graph, character: Character, findings: Findings) -> None:
    for fault in graph_faults(graph, character.rig):
        findings.error(fault)


def check_weapon(character: Character, name: str | None, weapons: WeaponTable, findings: Findings) -> None:
    """With no `name`, the character's own. An unknown name is reported where it was written."""
    found = names.find(name or character.default_weapon or "fists", weapons)
    if found is None or not can_attack(character.roles):
        return
    moveset = MoveCache.of(character).moveset(weapons[found], weapons.settings.least_reach)
    for move in moveset.moves.values():
        for fault in _faults_of(move):
            findings.warn(f"{character.path}: {fault}")
    kind = moveset.weapon.type
    if not moveset.is_creature and not any(role.startswith(kind) for role in character.roles):
        findings.warn(f"{character.path}: it has no {kind} clips, so the {found} borrows others; see `roles`")


def check_ability(character: Character, ability: Ability, findings: Findings) -> None:
    rig, about = character.rig, f"{character.path}: the ability {ability.name!r}"
    keys = ability_clip(rig, ability.clip).keys
    if names.find(ability.clip, known := [*rig.roles, *rig.clips, *ROLES]) is None:
        findings.warn(f"{about} plays an {names.unknown('clip', ability.clip, known)}")
    elif keys.clip is None:
        findings.warn(
            f"{about} is instant, since there is no {ability.clip!r} clip and no attack; see `roles`"
        )
    elif keys.first("release", "hit") is None:
        findings.warn(f"{about} takes effect halfway through {keys.clip.name!r}; add a `release` marker")


def _faults_of(move: Move) -> Iterator[str]:
    timeline, clip = move.timeline, move.timeline.wind_up.clip
    if clip is None or move.delivery == "use":
        return
    if timeline.strike is None:
        key = "release" if move.delivery == "shot" else "hit"
        yield f"clip {clip!r} has no `{key}` marker after its wind-up, so it never strikes; add one"
    elif not (timeline.automatic or timeline.has_charge):
        yield f"clip {clip!r} has no `min attack` before `max attack`, so its strength is random; add both"
