"""What a game can read and set on a fighter."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol, TypeAlias

import numpy as np
from panda3d.core import LPoint3, LVector3, NodePath

from swordplay.ai.battlefield import Activity
from swordplay.ai.mind import Mind
from swordplay.ai.temperament import Temperament
from swordplay.anim.performer import Performer
from swordplay.character.character import Character
from swordplay.combat.combatant import Combatant
from swordplay.combat.weapons import Weapon
from swordplay.core import checks
from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Point, Position
from swordplay.core.errors import SwordplayError
from swordplay.motion.mover import Mover
from swordplay.world.journal import Journal, recorded

if TYPE_CHECKING:
    from swordplay.world.fighter import Fighter
    from swordplay.world.world import World


class Brain(Protocol):
    """A game's own decisions for a fighter."""

    def react(self, fighter: Fighter, /) -> object:
        """Give orders. Called about four times a second, from the fighter's own task."""


Control: TypeAlias = bool | Temperament | Brain


class FighterState:
    # Set by the world, which builds each of these around the fighter.
    _slot: int
    _performer: Performer
    _mover: Mover
    _combatant: Combatant
    _mind: Mind
    _home: tuple[Point, float]  # where it respawns, and its heading there

    def __init__(self, world: World, id: int, character: Character) -> None:
        self.id = id
        self.world = world
        self._character = character
        self._bodies = world._bodies
        self._team: str | None = None
        self._control: Control = False
        self._node: NodePath | None = None
        self._removed = False

    def __repr__(self) -> str:
        team = f" of {self._team}" if self._team else ""
        return f"<{self._character.name} {self.id}{team}>"

    @property
    def pos(self) -> LPoint3:
        """Of the feet. Setting it moves the fighter to the nearest ground that it can stand on."""
        return LPoint3(*self._bodies.point(self._slot))

    @pos.setter
    @recorded
    def pos(self, pos: Position) -> None:
        self._mover.teleport(checks.point(pos, "pos"))

    @property
    def heading(self) -> float:
        """Degrees counter-clockwise from +Y, within ±180."""
        return float(self._bodies.heading[self._slot])

    @heading.setter
    @recorded
    def heading(self, degrees: float) -> None:
        self._bodies.heading[self._slot] = math.remainder(checks.number(degrees, "heading"), 360.0)

    @property
    def pitch(self) -> float:
        """Of the aim, in degrees up, within ±90."""
        return float(self._bodies.pitch[self._slot])

    @pitch.setter
    @recorded
    def pitch(self, degrees: float) -> None:
        self._bodies.pitch[self._slot] = min(90.0, max(-90.0, checks.number(degrees, "pitch")))

    @property
    def max_speed(self) -> float:
        return self._mover.max_speed

    @max_speed.setter
    @recorded
    def max_speed(self, speed: float) -> None:
        self._mover.max_speed = speed

    @property
    def paces(self) -> Mapping[str, float]:
        """The fraction of `max_speed` in each area of the navmesh: 1 if left out, and 0 to keep out."""
        return self._mover.paces

    @paces.setter
    @recorded
    def paces(self, paces: Mapping[str, float]) -> None:
        self._mover.paces = paces

    @property
    def path(self) -> Doubles2:
        """(n, 3): the waypoints that are left of its trip."""
        return self._mover.path

    @property
    def health(self) -> float:
        """Setting it to 0 kills, and setting it higher revives."""
        return self._combatant.health

    @health.setter
    @recorded
    def health(self, health: float) -> None:
        health = max(0.0, checks.number(health, "health"))
        if health > 0:
            self.world._revive(self._slot)
        self._combatant.health = health

    @property
    def max_health(self) -> float:
        return self._combatant.max_health

    @max_health.setter
    @recorded
    def max_health(self, health: float) -> None:
        self._combatant.max_health = checks.number(health, "max_health", 1e-6)

    @property
    def team(self) -> str | None:
        return self._team

    @team.setter
    @recorded
    def team(self, team: str | None) -> None:
        self.world._minds.enlist(self._mind, team)
        self._team = team
        self.world._restyled(self._slot)

    @property
    def ai(self) -> Control:
        """Who decides: the game (False), the built-in AI (True or a `Temperament`), or a `Brain`."""
        return self._control

    @ai.setter
    @recorded
    def ai(self, control: Control) -> None:
        self._control = checked_control(control)
        self.world._hand_over(self._slot, control)

    @property
    def ammunition(self) -> int | None:
        """Rounds left for the weapon in hand. None is endless."""
        return self._combatant.ammunition

    @ammunition.setter
    @recorded
    def ammunition(self, rounds: int | None) -> None:
        self._combatant.ammunition = None if rounds is None else int(checks.number(rounds, "ammunition", 0))

    @property
    def invisible(self) -> bool:
        """Hidden from the AI until it next attacks."""
        return bool(self._bodies.invisible[self._slot])

    @invisible.setter
    @recorded
    def invisible(self, invisible: bool) -> None:
        self._combatant.invisible = checked_flag(invisible, "invisible")

    @property
    def paralysed(self) -> bool:
        return self._combatant.paralysed

    @paralysed.setter
    @recorded
    def paralysed(self, paralysed: bool) -> None:
        self._combatant.paralysed = checked_flag(paralysed, "paralysed")

    @property
    def best_attack(self) -> bool:
        """Whether an attack with no type is the most damaging one, instead of following `move`."""
        return self._combatant.best_attack

    @best_attack.setter
    @recorded
    def best_attack(self, best: bool) -> None:
        self._combatant.best_attack = checked_flag(best, "best_attack")

    @property
    def knockdown_threshold(self) -> float:
        """A hit of more damage than this knocks it down."""
        return self._combatant.knockdown_threshold

    @knockdown_threshold.setter
    @recorded
    def knockdown_threshold(self, damage: float) -> None:
        self._combatant.knockdown_threshold = checks.number(damage, "knockdown_threshold", 0)

    @property
    def recoils_mid_attack(self) -> bool:
        return self._combatant.recoils_mid_attack

    @recoils_mid_attack.setter
    @recorded
    def recoils_mid_attack(self, recoils: bool) -> None:
        self._combatant.recoils_mid_attack = checked_flag(recoils, "recoils_mid_attack")

    @property
    def alive(self) -> bool:
        return bool(self._bodies.alive[self._slot])

    @property
    def character(self) -> Character:
        return self._character

    @property
    def radius(self) -> float:
        return float(self._bodies.radius[self._slot])

    @property
    def height(self) -> float:
        return float(self._bodies.height[self._slot])

    @property
    def velocity(self) -> LVector3:
        return LVector3(*self._bodies.velocity[self._slot].tolist())

    @property
    def weapon(self) -> Weapon:
        return self._combatant.weapon

    @property
    def reach(self) -> float:
        """The largest gap between bodies, in metres, that its attacks cross."""
        return self._combatant.reach

    @property
    def ready(self) -> bool:
        """Whether an attack would start now."""
        return self._combatant.ready

    @property
    def down(self) -> bool:
        """Whether it is knocked down or out, or still getting up."""
        return self._combatant.down

    @property
    def attack_state(self) -> str:
        """Sheathed, drawing, ready, wind-up, release, follow-through or sheathing."""
        return self._combatant.state.value

    @property
    def strength(self) -> float | None:
        """Of the running attack, from 0 to 1. None until its release."""
        return self._combatant.strength

    @property
    def charge(self) -> float:
        """How far the wind-up has come, from 0 to 1, or -1 where its clip cannot tell."""
        return self._combatant.charge

    @property
    def target(self) -> Fighter | None:
        """Whom it is fighting, under AI or an `attack` order."""
        target = self._mind.target
        return self._bodies.owners[target.slot] if target else None

    @property
    def activity(self) -> Activity:
        """What it is doing, and why."""
        return self._mind.agent.activity

    @property
    def states(self) -> dict[str, float]:
        """The active states of its animation graph, with their weights."""
        return {} if self._removed else dict(self._performer.states)

    @property
    def node(self) -> NodePath:
        """At its feet and turned with it. After `init` it is under `render` and holds the model."""
        if self._node is None:
            self._node = NodePath(f"fighter-{self.id}")
            self._node.set_tag("nav", "ignore")
            self._place(self._node)
            for observer in () if self._removed else self.world._observers:
                observer.noded(self._bodies.owners[self._slot])
        elif not self.world._observers:  # a display places it itself, between ticks
            self._place(self._node)
        return self._node

    def joint_positions(self) -> Doubles2:
        """(joints, 3) in world space and `joint_names` order, as of the last `update_poses()`."""
        self._require_presence()
        position, heading = self.world._placement_when_posed(self.id, self._slot)
        cosine, sine = math.cos(math.radians(heading)), math.sin(math.radians(heading))
        turn = np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])
        return np.asarray(self._performer.joint_positions() @ turn + position, np.float64)

    def _place(self, node: NodePath) -> None:
        if not node.is_empty():
            node.set_pos(self.pos)
            node.set_h(self.heading)

    def _require_presence(self) -> None:
        if self._removed:
            raise SwordplayError(f"{self!r} has been removed from its world; spawn a new fighter")

    def _journal_for_input(self) -> Journal | None:
        self._require_presence()
        return self.world._journal


def checked_flag(value: object, what: str) -> bool:
    """The truth of `value`, which an array of several values does not have."""
    try:
        return bool(value)
    except (TypeError, ValueError):
        raise SwordplayError(f"{what} must be True or False, not {value!r:.60}") from None


def checked_control(control: Control) -> Control:
    if isinstance(control, bool | Temperament) or callable(getattr(control, "react", None)):
        return control
    raise SwordplayError(
        f"ai must be True, False, a Temperament or an object with a react(fighter) method, not {control!r}"
    )
