"""One fighter's part in combat: the orders that it takes, and what may be asked of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from swordplay.anim.runtime.instance import Answer, GraphInstance
from swordplay.character.character import Character
from swordplay.combat import dodging
from swordplay.combat.abilities.caster import Caster
from swordplay.combat.actions import select_attack
from swordplay.combat.actions.attack import Attack
from swordplay.combat.actions.controller import READY, SHEATHED, AttackState
from swordplay.combat.actions.input import AttackInput
from swordplay.combat.actions.markers import ATTACK_TYPES
from swordplay.combat.actions.timeline import NO_CHARGE
from swordplay.combat.context import CombatContext
from swordplay.combat.damage import resolve
from swordplay.combat.damage.record import ChosenReaction
from swordplay.combat.equipment import Held
from swordplay.combat.events import Dodge
from swordplay.combat.participant import Participant
from swordplay.combat.status import STAGGERING
from swordplay.combat.tuning.settings import between
from swordplay.combat.tuning.weapons import AttackEntry, Weapon
from swordplay.core import names
from swordplay.core.errors import SwordplayError
from swordplay.core.modifiers import NEUTRAL, Modifier
from swordplay.formats.model import Marker

PUSH_CREDIT = 5.0  # seconds for which a fall counts as the doing of whoever knocked it back
_PARALYSIS = Modifier(locks_move=True, locks_act=True)
_PLAIN_ATTACK = AttackEntry.model_construct()


class Playback(NamedTuple):
    clip: str
    time: float
    duration: float
    markers: tuple[Marker, ...]


class Combatant(Caster):
    __slots__ = ("_dodges", "dodge_distance")

    def __init__(
        self,
        combat: CombatContext,
        others: Mapping[int, Participant],
        dodges: dodging.SetDodges,
        slot: int,
        character: Character,
        animation: GraphInstance,
        weapon: Weapon,
    ) -> None:
        super().__init__(combat, others, slot, character, animation, weapon)
        self.dodge_distance: float | None = None
        self._dodges = dodges

    # Its weapon and its attack

    @property
    def weapon(self) -> Weapon:
        return self.equipment.moveset.weapon

    @property
    def reach(self) -> float:
        return self.equipment.moveset.reach

    @property
    def ranged(self) -> bool:
        return self.equipment.moveset.ranged

    @property
    def held(self) -> Held:
        return self.equipment.held

    @property
    def ammunition(self) -> int | None:
        return self.equipment.rounds

    @ammunition.setter
    def ammunition(self, rounds: int | None) -> None:
        self.equipment.rounds = rounds
        if self.equipment.rounds == 0 and self.casting is None:
            self.controller.abandon_wind_up()  # ATK-28
        if self.state is READY:
            self.equipment.come_to_rest()
        self.controller.move_on()

    @property
    def state(self) -> AttackState:
        return self.controller.state

    @property
    def ready_since(self) -> float:
        return self.summary.ready_since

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
    def strike_time(self) -> float | None:
        return self.controller.strike_time

    @property
    def can_chain(self) -> bool:
        """Whether its running attack has been released, and its combo has another."""
        attack = self.controller.attack
        return attack is not None and attack.strength is not None and attack.has_combo_left

    @property
    def can_parry(self) -> bool:
        return self.guard.can_parry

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
        """Attack as AI does (AI-03, ATK-21), if it can now."""
        if not self.ready or self.equipment.rounds == 0:
            return False
        attack = select_attack.for_ai(self, strength)
        if may_start := self.pay_for(attack.move.type, attack.moveset.weapon.cost):
            self.controller.start(attack)
        return may_start

    def chain(self, strength: float) -> None:
        """Follow the running attack with the next of its combo, when the window for that opens."""
        if self.can_chain:
            self.controller.queue_combo(strength)

    def cancel_attack(self) -> None:
        self.controller.abandon_wind_up()

    def answer(self, wanted: AttackInput, after: Attack | None) -> Attack | None:
        if not self.can_pay(self.weapon.cost):  # before a type is drawn, so that waiting changes nothing
            return None
        attack = select_attack.for_input(self, wanted, after)
        return attack if self.pay_for(attack.move.type, attack.weapon.cost) else None

    def block(self, held: bool) -> None:
        self.guard.hold(held)

    def dodge(self, direction: str | None = None) -> bool:
        """Leap that way, or the way of the movement input, cancelling any attack that allows it."""
        direction, status = dodging.direction_for(self, direction), self.status
        is_rooted = any(each.locks_move for source, each in status.modifiers.sources if source != "ability")
        is_free = not (status.hindered or is_rooted or self.combat.bodies.airborne.item(self.slot))
        can = self.weapon.dodge and is_free and self.controller.can_cancel
        if direction is None or not can or not self.pay_for("dodge", self.weapon.dodge_cost):
            return False
        self._dodges.begin(self, direction, self.dodge_distance, status.dodge(f"dodge-{direction}"))
        self.controller.interrupt()
        self.combat.emit(Dodge(self.combat.clock.now, self.owner, direction))
        return True

    def equip(self, weapon: str | Weapon | None) -> None:
        """Change weapons at once (ATK-35)."""
        new = self.combat.weapon_for(self.character, weapon)
        if new == self.weapon and self.attacking:
            return
        self.equipment.take(new)
        self.controller.reset()

    def draw(self, weapon: str | Weapon | None = None) -> None:
        """Draw the weapon, or put it away and draw another."""
        if weapon is not None:
            new = self.combat.weapons.find(weapon)
            self.equipment.next_weapon = None if new == self.weapon else new
        self.controller.want_drawn(True)

    def sheathe(self) -> None:
        self.controller.want_drawn(False)

    # Locks

    def set_locks(self, source: str, locks: Iterable[str]) -> None:
        """Replace the locks that one source, such as the animation graph, holds."""
        held = set(locks)
        self.modify(source, Modifier("move" in held, "act" in held))

    @property
    def action_locked(self) -> bool:
        return self.status.modifiers.total.locks_act

    @property
    def staggered(self) -> bool:
        return self.status.posture is STAGGERING

    @property
    def paralysed(self) -> bool:
        return self.action_locked and self.status.modifiers.of("paralysis") != NEUTRAL

    @paralysed.setter
    def paralysed(self, paralysed: bool) -> None:
        self.modify("paralysis", _PARALYSIS if paralysed else NEUTRAL)

    # Life and death

    def set_health(self, health: float) -> None:
        """Zero kills, and more than zero revives."""
        if health > 0:
            self.revive()
        self.health, self.max_health = health, max(health, self.max_health)
        if health == 0:
            self.die(None)

    def damage(
        self,
        amount: float,
        *,
        source: Participant | None = None,
        kind: str = "physical",
        reaction: ChosenReaction = "auto",
    ) -> None:
        """The game's own damage. With a source, it can be dodged and blocked like a blow from there."""
        impact = None
        if source and source is not self and not source.removed:
            point = self.combat.collisions.reach.point_on(self.slot, source.slot)
            bearing = self.combat.bodies.bearing(self.slot, source.slot)
            impact = resolve.Impact(source, _PLAIN_ATTACK, "", kind, 1.0, NO_CHARGE, point, bearing, "block")
        if amount > 0:
            resolve.deal(self, amount, kind, source, reaction, impact)

    def take_fall_damage(self, amount: float) -> None:
        if amount > 0:
            resolve.deal(self, amount, "fall", self._pusher())

    def fall_out(self) -> None:
        """It has left the level, which nothing survives."""
        self.die(self._pusher())

    def revive(self) -> None:
        if self.alive:
            return
        self.set_alive(True)
        self.health, self.paralysed, self.last_push = self.max_health, False, None
        self.refresh()
        self.status.revive()
        self.equipment.restock()
        self.controller.reset()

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
                self.die(None)
            case _ if self.down or not self.alive:  # a route could lead through "get-up" or "revive"
                return Answer("the fighter is down" if self.alive else "the fighter is dead")
            case _:
                return self.animation.request(name, persistent=persistent)
        return Answer()

    def change_character(self, character: Character, animation: GraphInstance) -> None:
        """Take other clips, even in the middle of an attack (ATK-17)."""
        self.character, self.animation = character, animation
        self.guard.is_up = False
        self.equipment.refresh(self.weapon)
        controller, playhead = self.controller, self.controller.playhead
        if attack := controller.attack:
            attack.change_clips(self.equipment.moveset_for(attack.weapon))
        self.status.show_again()
        if playhead.section:
            controller.resume(controller.state, attack, playhead.section.progress(playhead.time))

    def leave(self) -> None:
        """Stop for good, with no event and no alarm that does anything."""
        for active in list(self.effects.values()):
            active.drop()
        self.status.stop()
        self.controller.interrupt()
        self.removed = True

    def _pusher(self) -> Participant | None:
        pusher, time = self.last_push or (None, 0.0)
        return pusher if self.combat.clock.now - time <= PUSH_CREDIT else None
