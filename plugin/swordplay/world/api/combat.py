"""A world's weapons, abilities and effects, and the game's own rules of combat."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from panda3d.core import NodePath

from swordplay.combat.damage.record import Damage, Resolver
from swordplay.combat.tuning.abilities import Ability, Effect
from swordplay.combat.tuning.table import WeaponTable
from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.core import checks, files, names
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.motion.driver import Driver
from swordplay.world.api.base import WorldBase
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.replay.journal import recorded


class WorldCombat(WorldBase):
    @property
    def weapons(self) -> WeaponTable:
        """Each `Weapon`, by name."""
        return self.simulation.combat.weapons

    @property
    def abilities(self) -> Mapping[str, Ability]:
        """Each ability by name, with its keys as attributes."""
        return self.weapons.abilities

    @property
    def effects(self) -> Mapping[str, Effect]:
        """Each effect by name, with its keys as attributes."""
        return self.weapons.effects

    def reload_weapons(self, weapons: Any = None) -> None:
        """Take a new overlay. Attacks, abilities and effects under way finish with the old numbers."""
        self._set_weapons(load_weapons(weapons))
        self.context.weapon_overlay = weapons

    def fighters_within(self, pos: Position, radius: float) -> list[Fighter]:
        """The living whose feet are within `radius` metres of `pos`, nearest first."""
        centre = checks.point(pos, "pos")
        if not (isinstance(radius, float) and radius == math.inf):
            radius = checks.number(radius, "radius", 0)
        bodies = self.simulation.bodies
        slots = bodies.grid.near(centre[0], centre[1], min(radius, 4 * checks.MAX_COORDINATE))
        distances = [math.dist(centre, feet) for feet in bodies.position.take(slots, 0).tolist()]
        nearest_first = sorted(zip(distances, slots, strict=True))
        return [bodies.owners[slot] for distance, slot in nearest_first if distance <= radius]

    def add_target(
        self,
        pos: Position | NodePath,
        *,
        radius: float,
        height: float,
        health: float,
        team: str | None = None,
    ) -> Fighter:
        """A fighter with no model, such as a barrel or the game's own actor, which can be hit.

        It stays exactly at `pos`, the middle of its base. Given a `NodePath`, it follows that.
        """
        node = pos if isinstance(pos, NodePath) else None
        place = Driver(node).placement()[0] if node is not None else checks.point(pos, "pos")
        figures = _checked_figures(radius, height, health)
        target: Fighter = self.context.world.spawn(files.content("models") / "target.toml", place, team=team)
        self._shape_target(target, place, *figures)
        if node is not None:
            target.driven_by = node
        return target

    @recorded("set_resolver")
    def set_resolver(self, resolver: Resolver | None) -> None:
        """Replace the damage rule of weapons with a function from a `Hit` to its damage or `Outcome`."""
        hooks = self.simulation.combat.hooks
        hooks.resolver = None if resolver is None else self.context.consulting(resolver)

    def add_hook(self, stage: str, function: Callable[..., object]) -> Callable[[], None]:
        """Call `function` at a stage of combat, after the hooks before it. Returns what removes it.

        A "start" hook gets a fighter and the name of its action, which is an attack type, an ability or
        "dodge". It vetoes that by returning False. A "damage" hook gets a `Damage`, which it may change.
        """
        if (known := names.find(str(stage), _ANSWERS)) is None:
            raise SwordplayError(names.unknown("stage", str(stage), _ANSWERS))
        if not callable(function):
            raise SwordplayError(f"a hook must be a function, not {function!r:.60}")
        number = self._add_hook(known, partial(_ANSWERS[known], function))

        def remove() -> None:
            if not self.context.destroyed:
                self._remove_hook(number)

        return remove

    @recorded("shape_target")
    def _shape_target(
        self, target: Fighter, pos: Position, radius: float, height: float, health: float
    ) -> None:
        radius, height, health = _checked_figures(radius, height, health)
        components, combatant = target.components, target.components.combatant
        components.home = checks.point(pos, "pos"), 0.0
        self.simulation.bodies.resize(components.slot, radius, height)
        mesh = self.simulation.level.mesh_for(target.character.radius, target.character.height)
        self.simulation.motion.refit(components.mover, mesh)
        components.mover.start_driving(*components.home)
        combatant.health = combatant.max_health = health
        combatant.own_knockdown_threshold = sys.float_info.max

    @recorded("add_hook")
    def _add_hook(self, stage: str, hook: Callable[..., Any]) -> int:
        return self.simulation.combat.hooks.add(stage, self.context.consulting(hook))

    @recorded("remove_hook")
    def _remove_hook(self, number: int) -> None:
        self.simulation.combat.hooks.remove(number)

    @recorded("set_weapons")
    def _set_weapons(self, weapons: WeaponTable) -> None:
        self.simulation.combat.set_weapons(weapons)


def _checked_figures(radius: float, height: float, health: float) -> tuple[float, float, float]:
    size = checks.number(radius, "radius", 1e-3, 100), checks.number(height, "height", 1e-3, 1000)
    return *size, checks.number(health, "health", 1e-6)


# A replay has none of the game's code, so what a hook decides is turned into an answer that it can hold.


def _vetoes(function: Callable[[Fighter, str], object], fighter: Fighter, action: str) -> bool:
    answer = function(fighter, action)
    return answer is not None and not checks.flag(answer, "what a start hook returns")


def _changes(function: Callable[[Damage], object], damage: Damage) -> list[Any] | None:
    before = damage.get_state()
    function(damage)
    return None if (after := damage.get_state()) == before else after


_ANSWERS: dict[str, Callable[..., Any]] = {"start": _vetoes, "damage": _changes}
