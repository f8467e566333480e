"""What a later release needs in order to put a saved fighter's part in combat back (SAVE-04)."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from swordplay.combat.abilities.aiming import Target
from swordplay.combat.abilities.effects import ActiveEffect
from swordplay.combat.abilities.use import AbilityUse
from swordplay.combat.actions.attack import Attack
from swordplay.combat.actions.controller import READY, SHEATHED, SHEATHING, WIND_UP, AttackState
from swordplay.combat.actions.input import AttackInput
from swordplay.combat.actions.timeline import NO_CHARGE
from swordplay.combat.actions.weapon_attacks import BY_DELIVERY, MeleeAttack, OwnedAttack, moves_of
from swordplay.combat.combatant import Combatant
from swordplay.combat.participant import Participant
from swordplay.combat.resources import Resource
from swordplay.combat.status import DEAD, DOWN, OUT, RISING, STAGGERING, STANDING, Posture
from swordplay.combat.tuning.settings import Share
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.checks import MAX_COORDINATE

_Amount: TypeAlias = Annotated[float, Field(ge=0)]
_Coordinate: TypeAlias = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Find: TypeAlias = Callable[[int | None], Combatant | None]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class SavedAttack(_Record):
    type: str = ""
    ability: str | None = None
    target: int | tuple[_Coordinate, _Coordinate, _Coordinate] | None = None  # a fighter's id, or a point
    wanted_charge: Share | None = None
    charge: Annotated[float, Field(ge=NO_CHARGE, le=1)] = NO_CHARGE
    strength: Share | None = None
    combo_index: Annotated[int, Field(ge=0)] = 0
    has_struck: bool = False


class SavedEffect(_Record):
    seconds: _Amount = 0.0
    stacks: Annotated[int, Field(ge=1)] = 1
    source: int | None = None


class SavedResource(_Record):
    value: _Amount = 0.0
    maximum: _Amount = 0.0
    regeneration: _Amount = 0.0


class SavedCombatant(_Record):
    health: _Amount | None = None
    max_health: Annotated[float, Field(gt=0)] | None = None
    posture: Posture = STANDING
    posture_seconds: _Amount = 0.0  # left
    weapon: str | dict[str, Any] | None = None  # its name, or its keys if it is not from the world's table
    ammunition: dict[str, Annotated[int, Field(ge=0)] | None] = {}
    state: AttackState = READY
    progress: Share = 0.0  # through the section of its clip that the state plays
    attack: SavedAttack | None = None
    attack_held: bool = False
    block_held: bool = False
    invisible: bool = False
    paralysed: bool = False
    best_attack: bool = False
    recoils_mid_attack: bool = True
    knockdown_threshold: _Amount | None = None
    block_chance: Share | None = None
    dodge_distance: Annotated[float, Field(ge=0, le=100)] | None = None
    abilities: tuple[str, ...] = ()
    cooldowns: dict[str, _Amount] = {}  # seconds left
    effects: dict[str, SavedEffect] = {}
    resources: dict[str, SavedResource] = {}
    resistances: dict[str, Annotated[float, Field(le=1)]] = {}


def describe(combatant: Combatant) -> SavedCombatant:
    controller, weapon, now = combatant.controller, combatant.weapon, combatant.combat.clock.now
    section, is_listed = controller.playhead.section, combatant.combat.weapons.get(weapon.name) == weapon
    return SavedCombatant(
        health=combatant.health,
        max_health=combatant.max_health,
        posture=combatant.status.posture,
        posture_seconds=max(0.0, combatant.status.ends_at - now),
        weapon=weapon.name if is_listed else weapon.model_dump(mode="json"),
        ammunition=combatant.equipment.quivers,
        state=controller.state,
        progress=min(max(section.progress(controller.playhead.time), 0.0), 1.0) if section else 0.0,
        attack=_describe_attack(controller.attack) if controller.attack else None,
        attack_held=controller.input.held,
        block_held=combatant.guard.held,
        invisible=combatant.invisible,
        paralysed=combatant.paralysed,
        best_attack=combatant.best_attack,
        recoils_mid_attack=combatant.recoils_mid_attack,
        knockdown_threshold=combatant.own_knockdown_threshold,
        block_chance=combatant.guard.chance,
        dodge_distance=combatant.dodge_distance,
        abilities=combatant.abilities,
        cooldowns={name: left for name in combatant.cooldowns if (left := combatant.cooldown(name))},
        effects={
            name: SavedEffect(
                seconds=max(0.0, each.ends_at - now), stacks=each.stacks, source=_id_of(each.source)
            )
            for name, each in combatant.effects.items()
        },
        resources={
            name: SavedResource(value=each.value(now), maximum=each.maximum, regeneration=each.regeneration)
            for name, each in combatant.resources.items()
        },
        resistances=combatant.resistances,
    )


def apply(record: SavedCombatant, combatant: Combatant, by_id: Mapping[int, Combatant]) -> None:
    """Change a fighter that was just spawned, once all are in place and the clock is set.

    This sends events, such as a death, which the caller drops. Names that the table lacks are left out.
    """

    def find(number: int | None) -> Combatant | None:
        return None if number is None else by_id.get(number)

    if record.weapon is not None:
        combatant.equip(record.weapon if isinstance(record.weapon, str) else Weapon(**record.weapon))
    _apply_values(record, combatant)
    combatant.equipment.quivers |= record.ammunition
    combatant.equipment.take(combatant.weapon)  # again, since it may have no round left to load
    _apply_posture(record, combatant)
    for effect in combatant.combat.weapons.effects_named(record.effects) if combatant.alive else ():
        saved = record.effects.get(effect.name) or SavedEffect()
        active = combatant.effects.get(effect.name) or ActiveEffect(combatant, combatant.effects, effect)
        active.renew(effect, find(saved.source), saved.stacks, saved.seconds)
    combatant.paralysed = record.paralysed
    combatant.guard.held = record.block_held
    combatant.guard.update()
    _apply_action(record, combatant, find)


def _id_of(fighter: Participant | None) -> int | None:
    return None if fighter is None or fighter.removed else int(fighter.owner.id)


def _describe_attack(attack: Attack) -> SavedAttack:
    target = attack.present_target() if isinstance(attack, AbilityUse) else None
    return SavedAttack(
        type=attack.move.type,
        ability=attack.ability.name if isinstance(attack, AbilityUse) else None,
        target=_id_of(target) if isinstance(target, Participant) else target,
        wanted_charge=attack.wanted_charge,
        charge=attack.charge,
        strength=attack.strength,
        combo_index=attack.combo_index,
        has_struck=attack.has_struck,
    )


def _apply_values(record: SavedCombatant, combatant: Combatant) -> None:
    now, known = combatant.combat.clock.now, combatant.combat.weapons.abilities
    combatant.max_health = record.max_health or combatant.max_health
    combatant.set_health(combatant.max_health if record.health is None else record.health)
    combatant.invisible, combatant.best_attack = record.invisible, record.best_attack
    combatant.recoils_mid_attack = record.recoils_mid_attack
    combatant.own_knockdown_threshold = record.knockdown_threshold
    combatant.guard.chance, combatant.dodge_distance = record.block_chance, record.dodge_distance
    combatant.abilities = tuple(name for name in record.abilities if name in known)
    combatant.cooldowns = {name: now + left for name, left in record.cooldowns.items()}
    combatant.resistances = dict(record.resistances)
    combatant.resources = {
        name: Resource(each.maximum, each.regeneration, each.value, now)
        for name, each in record.resources.items()
    }


def _apply_posture(record: SavedCombatant, combatant: Combatant) -> None:
    """A recoil or a dodge is too short to matter, and is over."""
    if record.posture is DEAD or not combatant.alive:
        combatant.die(None)
    elif record.posture is OUT:
        combatant.knock_out(True)
    elif record.posture in (DOWN, RISING):
        combatant.status.knock_down(record.posture_seconds if record.posture is DOWN else 0.0)
    elif record.posture is STAGGERING:
        combatant.status.stagger(record.posture_seconds)


def _apply_action(record: SavedCombatant, combatant: Combatant, find: _Find) -> None:
    controller, state = combatant.controller, record.state
    controller.input = AttackInput(record.attack_held, record.attack.type if record.attack else None)
    controller.wants_drawn = state not in (SHEATHED, SHEATHING)
    if state in (SHEATHED, AttackState.DRAWING):
        combatant.equipment.show(state is not SHEATHED)
    if state in (READY, SHEATHED, SHEATHING, AttackState.DRAWING):
        controller.resume(state, None, record.progress)
    elif record.attack and combatant.alive and (attack := _attack_from(record.attack, combatant, find)):
        if state is not WIND_UP:
            attack.fix_strength(record.attack.charge, record.attack.strength or 0.0)
            if isinstance(attack, MeleeAttack) and not attack.has_struck:
                attack.commit()
        controller.resume(state, attack, record.progress)


def _attack_from(record: SavedAttack, combatant: Combatant, find: _Find) -> OwnedAttack | None:
    attack: OwnedAttack
    moveset = combatant.equipment.moveset
    if record.ability is None and (move := moves_of(combatant, moveset).get(record.type)):
        attack = BY_DELIVERY[move.delivery](combatant, moveset, move)
    elif ability := combatant.combat.weapons.abilities.get(record.ability or ""):
        target: Target = record.target if isinstance(record.target, tuple) else find(record.target)
        attack = AbilityUse(combatant, ability, target, hold=False)
    else:
        return None
    attack.wanted_charge, attack.combo_index = record.wanted_charge, record.combo_index
    attack.has_struck = record.has_struck
    return attack
