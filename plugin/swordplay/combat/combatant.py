"""One fighter's part in combat: its health, and the orders that it takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from swordplay.anim.roles import WEAPON_GROUPS
from swordplay.anim.runtime.instance import Answer, GraphInstance
from swordplay.combat.actions.controller import READY, SHEATHED, Controller, State
from swordplay.combat.actions.markers import ATTACK_TYPES
from swordplay.combat.actions.select_attack import draw_attack, moves_of
from swordplay.combat.condition import Condition
from swordplay.combat.damage.blocking import Guard
from swordplay.combat.equipment import Hands, Held
from swordplay.combat.events import Death, Dodge, Knockdown
from swordplay.combat.tuning.settings import between
from swordplay.core import checks, names
from swordplay.core.errors import SwordplayError
from swordplay.formats.model import Marker

if TYPE_CHECKING:
    from swordplay.character.character import Character
    from swordplay.combat.actions.moveset import Moveset
    from swordplay.combat.damage.resolve import Reaction
    from swordplay.combat.system import CombatSystem
    from swordplay.combat.tuning.weapons import Weapon

DODGE_DIRECTIONS = ("back", "left", "right", "forward")
_STANCES = {group: index + 1.0 for index, group in enumerate(WEAPON_GROUPS)}


class Playback(NamedTuple):
    clip: str
    time: float
    duration: float
    markers: tuple[Marker, ...]


class Combatant:
    def __init__(
        self, combat: CombatSystem, slot: int, character: Character, performer: GraphInstance, weapon: Weapon
    ) -> None:
        self.combat = combat
        self.slot = slot
        self.owner = combat.bodies.owners[slot]
        self.character = character
        self.performer = performer
        self.alive = True
        self.targets: Sequence[Combatant] | None = None  # whom AI may hit; None for a player
        self.best_attack = False
        self.recoils_mid_attack = True  # ATK-33
        self._health = self._max_health = float(character.health)
        self._knockdown_threshold: float | None = None
        self._movesets = combat.movesets_of(character)
        self.guard = Guard(self)
        self.hands = Hands(weapon, self._moveset_for, self._restyle)
        self.condition = Condition(self, lambda: self.controller.move_on())
        self.controller = Controller(self)
        self._show_stance()

    # State

    @property
    def health(self) -> float:
        return self._health

    @health.setter
    def health(self, health: float) -> None:
        """Zero kills, and more than zero revives."""
        health = max(0.0, checks.number(health, "health"))
        if health > 0:
            self.revive()
        self._health, self._max_health = health, max(health, self._max_health)
        if health == 0:
            self._die(None)

    @property
    def max_health(self) -> float:
        return self._max_health

    @max_health.setter
    def max_health(self, health: float) -> None:
        self._max_health = checks.number(health, "max_health", 0)
        self.health = min(self._health, self._max_health)

    @property
    def knockdown_threshold(self) -> float:
        """A blow above this much damage knocks it down (ATK-42)."""
        if self._knockdown_threshold is None:
            return self.combat.settings.knockdown_share * self.character.health
        return self._knockdown_threshold

    @knockdown_threshold.setter
    def knockdown_threshold(self, damage: float) -> None:
        self._knockdown_threshold = checks.number(damage, "knockdown_threshold", 0)

    @property
    def weapon(self) -> Weapon:
        return self.hands.weapon

    @property
    def reach(self) -> float:
        return self.hands.moveset.reach

    @property
    def ranged(self) -> bool:
        return self.hands.moveset.ranged

    @property
    def held(self) -> Held:
        return self.hands.held

    @property
    def ammunition(self) -> int | None:
        return self.hands.rounds

    @ammunition.setter
    def ammunition(self, rounds: int | None) -> None:
        self.hands.rounds = rounds
        if self.hands.rounds == 0:
            self.controller.abandon_wind_up()  # ATK-28
        if self.state is READY:
            self.hands.come_to_rest()
        self.controller.move_on()

    @property
    def state(self) -> State:
        return self.controller.state

    @property
    def ready(self) -> bool:
        return self.controller.ready

    @property
    def ready_since(self) -> float:
        return max(self.controller.ready_since, self.condition.free_since)

    @property
    def attacking(self) -> bool:
        return self.controller.attack is not None

    @property
    def sheathed(self) -> bool:
        return self.controller.state is SHEATHED

    @property
    def charge(self) -> float:
        """0 to 1; -1 if the attack has none. It is 0 between attacks."""
        return self.controller.charge

    @property
    def strength(self) -> float | None:
        return self.controller.attack.strength if self.controller.attack else None

    @property
    def down(self) -> bool:
        return self.condition.down

    @property
    def paralysed(self) -> bool:
        return self.condition.paralysed

    @paralysed.setter
    def paralysed(self, paralysed: bool) -> None:
        self.condition.paralyse(paralysed)
        if paralysed:
            self.controller.interrupt()
        else:
            self.controller.move_on()

    @property
    def invisible(self) -> bool:
        return bool(self.combat.bodies.invisible.item(self.slot))

    @invisible.setter
    def invisible(self, invisible: bool) -> None:
        self.combat.bodies.invisible[self.slot] = invisible
        self.combat.on_look_changed(self.slot)

    @property
    def timeline(self) -> Playback | None:
        """The clip of the running attack, draw or sheathe."""
        playhead = self.controller.playhead
        if playhead.section is None or playhead.section.clip is None:
            return None
        clip = self.character.rig.clips[playhead.section.clip]
        return Playback(clip.name, playhead.time, clip.duration, clip.markers)

    def projectile_speed(self, strength: float) -> float:
        return between(self.weapon.projectile_speed, strength)

    # Orders

    def begin_attack(self, type: str | None = None) -> None:
        """Hold the attack input. A type that the weapon lacks counts as none."""
        if type is not None and not (isinstance(type, str) and type in ATTACK_TYPES):
            if (known := names.find(str(type), ATTACK_TYPES)) is None:
                raise SwordplayError(names.unknown("attack type", str(type), ATTACK_TYPES))
            type = known
        self.controller.press(type)

    def release_attack(self) -> None:
        self.controller.let_go()

    def attack(self, strength: float) -> bool:
        """Attack as AI does (AI-03, ATK-21), if ready."""
        if not self.controller.ready or self.hands.rounds == 0:
            return False
        self.controller.start(draw_attack(self, strength))
        return True

    def cancel_attack(self) -> None:
        self.controller.abandon_wind_up()

    def block(self, held: bool) -> None:
        self.guard.hold(held)

    def equip(self, weapon: str | Weapon | None) -> None:
        """Change weapons at once (ATK-35)."""
        new = self.combat.weapon_for(self.character, weapon)
        if new == self.weapon and self.attacking:
            return
        self.hands.take(new)
        self.controller.reset()

    def draw(self, weapon: str | Weapon | None = None) -> None:
        """Draw the weapon, or put it away and draw another."""
        if weapon is not None:
            new = self.combat.weapons.find(weapon)
            self.hands.next_weapon = None if new == self.weapon else new
        self.controller.want_drawn(True)

    def sheathe(self) -> None:
        self.controller.want_drawn(False)

    def dodge(self, direction: str | None = None) -> bool:
        """Leap that way, or the way of the movement input, cancelling any attack that allows it."""
        direction = self._dodge_direction(direction)
        can = self.weapon.dodge and not self.condition.hindered and self.controller.can_cancel
        if direction is None or not can:
            return False
        self.condition.dodge(f"dodge-{direction}")
        self.controller.interrupt()
        self.combat.emit(Dodge(self.combat.clock.now, self.owner, direction))
        return True

    def request(self, name: str, persistent: bool = False) -> Answer:
        """Falling and rising go through the rules, or a fighter could strike from the floor."""
        match names.fold(name) if self.alive and isinstance(name, str) else None:
            case "knockdown":
                self.knock_down()
            case "knockout":
                self.knock_out(True)
            case "get up" if self.down:
                self.knock_out(False)
            case "get up":  # its route would lead through a fall
                return Answer("the fighter is not down")
            case "die":
                self.health = 0
            case _ if self.down or not self.alive:  # a route could lead through "get-up" or "revive"
                return Answer("the fighter is down" if self.alive else "the fighter is dead")
            case _:
                return self.performer.request(name, persistent=persistent)
        return Answer()

    def damage(self, amount: float) -> None:
        if checks.number(amount, "damage", 0) > 0:
            self.suffer(amount, None)

    def suffer(self, damage: float, source: Combatant | None, reaction: Reaction | None = None) -> None:
        """ATK-42."""
        if not self.alive:
            return
        self._health = max(0.0, self._health - damage)
        reaction = reaction or ("knockdown" if damage > self.knockdown_threshold else "recoil")
        if self._health == 0:
            self._die(source)
        elif reaction == "knockdown":
            self.knock_down()
        elif reaction == "recoil" and (self.recoils_mid_attack or not self.attacking):
            self.condition.recoil()

    def knock_down(self) -> None:
        if self.alive and not self.down:
            self.condition.knock_down()
            self._fall()

    def knock_out(self, held: bool) -> None:
        if not held:
            self.condition.wake()
        elif self.alive and self.condition.knock_out():
            self._fall()

    def revive(self) -> None:
        if self.alive:
            return
        self._set_alive(True)
        self._health = self._max_health
        self.condition.revive()
        self.hands.restock()
        self.controller.reset()

    def change_character(self, character: Character, performer: GraphInstance) -> None:
        """Take other clips, even in the middle of an attack (ATK-17)."""
        self.character, self.performer = character, performer
        self._movesets = self.combat.movesets_of(character)
        self.guard.is_up = False
        self.hands.refresh(self.weapon)
        if attack := self.controller.attack:
            moveset = self._moveset_for(attack.weapon)
            attack.recast(moveset, moves_of(self, moveset))
        self.condition.show_again()
        self.controller.resume_in_new_clips()

    def leave(self) -> None:
        """Stop for good, with no event and no alarm left."""
        self.alive = False
        self.condition.stop()
        self.controller.interrupt()

    def _moveset_for(self, weapon: str | Weapon) -> Moveset:
        return self._movesets.of(self.combat.weapons.find(weapon), self.combat.settings)

    def _dodge_direction(self, wanted: str | None) -> str | None:
        if wanted is None:
            right, forward = self.combat.bodies.move_input[self.slot].tolist()
            sideways = "right" if right > 0 else "left"
            wanted = sideways if abs(right) > abs(forward) else "forward" if forward > 0 else "back"
        elif not isinstance(wanted, str) or wanted not in DODGE_DIRECTIONS:
            raise SwordplayError(names.unknown("direction", str(wanted), DODGE_DIRECTIONS))
        roles = self.character.rig.roles
        return next((each for each in (wanted, *DODGE_DIRECTIONS) if f"dodge-{each}" in roles), None)

    def _fall(self) -> None:
        self.controller.interrupt()
        self.combat.emit(Knockdown(self.combat.clock.now, self.owner))

    def _die(self, killer: Combatant | None) -> None:
        if self.alive:
            self._set_alive(False)
            self.condition.die()
            self.controller.interrupt()
            self.combat.emit(Death(self.combat.clock.now, self.owner, killer.owner if killer else None))

    def _set_alive(self, alive: bool) -> None:
        self.alive = self.combat.bodies.alive[self.slot] = alive
        self.combat.bodies.moved()

    def _restyle(self) -> None:
        self._show_stance()
        self.guard.update()
        self.combat.on_look_changed(self.slot)

    def _show_stance(self) -> None:
        if "stance" in self.performer.parameters:
            self.performer.parameters["stance"] = _STANCES[self.weapon.type] if self.hands.visible else 0.0
