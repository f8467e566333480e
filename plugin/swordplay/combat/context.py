"""What the combatants of one world share, and what a part of a combatant may know of the whole."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any, Protocol

import numpy as np

from swordplay.anim.runtime.instance import GraphInstance
from swordplay.character.character import Character
from swordplay.combat.damage.collisions import Collisions
from swordplay.combat.hooks import Hooks
from swordplay.combat.projectiles import Projectiles
from swordplay.combat.summary_kernel import Summary
from swordplay.combat.tuning.table import WeaponTable
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.bodies import NO_TEAM, Bodies
from swordplay.core.checks import Point
from swordplay.core.clock_kernel import Clock
from swordplay.core.events import Emit
from swordplay.core.state import State
from swordplay.nav.query.sight import Sight


class CombatContext(State):
    """The simulation sets the three callbacks, which reach the systems that combat does not know."""

    TRANSIENT = frozenset({"hooks"})

    def __init__(
        self, bodies: Bodies, clock: Clock, rng: Random, emit: Emit, weapons: WeaponTable, sight: Sight | None
    ) -> None:
        self.bodies = bodies
        self.clock = clock
        self.rng = rng
        self.emit = emit
        self.emit_marker = emit  # most events are these, so the simulation may give them a shorter way
        self.weapons = weapons
        self.hooks = Hooks()
        self.collisions = Collisions(bodies, sight)
        self.projectiles = Projectiles(clock, self.collisions)
        self.on_look_changed: Callable[[int], object] | None = None  # takes a slot
        self.on_push: Callable[[int, Point], object] | None = None  # a slot and a velocity
        self.are_allied: Callable[[int, int], bool] | None = None  # two different teams
        # (slots, 2) the share of its aim that each torso takes: at time 0, and its gain a second
        self.aim_shares = np.zeros((0, 2))

    def set_aim_share(self, slot: int, share: float, gain: float) -> None:
        """From now on, the torso takes `share` of the aim's pitch, and `gain` more each second."""
        self.aim_shares[slot] = share - gain * self.clock.now, gain

    def is_one_side(self, team: int, other: int) -> bool:
        """Neutrals are on nobody's side."""
        if NO_TEAM in (team, other):
            return False
        return team == other or (self.are_allied is not None and self.are_allied(team, other))

    def weapon_for(self, character: Character, weapon: str | Weapon | None) -> Weapon:
        """`weapon`, or else the character's own."""
        found = self.weapons.find((character.default_weapon or "fists") if weapon is None else weapon)
        if found.type != "fists":
            character.warn_if_unarmed(found.name)
        return found


class Host(Protocol):
    """A combatant, as its status, equipment and playhead see it."""

    combat: CombatContext
    slot: int
    owner: Any  # the `Fighter`, for events
    character: Character
    animation: GraphInstance
    summary: Summary

    def look_changed(self) -> None:
        """What it holds has changed."""

    def status_changed(self) -> None:
        """Its posture or its locks have changed."""

    def recovered(self) -> None:
        """It is back on its feet, and may start what was waiting."""
