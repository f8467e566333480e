"""Turning what the player does into orders. All go through the public interface, so replays hold them."""

import math
from itertools import cycle
from random import Random

import panda3d.core as p3d

from swordplay.arena.camera import REST_PITCH, Camera
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

WALKING = 0.35  # of the full movement input
SPAWN_DISTANCE = 9.0  # metres ahead
FARTHEST_ORDER = 200.0  # metres


class Player:
    def __init__(self, fighter: Fighter, camera: Camera) -> None:
        self.fighter = fighter
        self.chosen_weapon = fighter.weapon.name
        self._camera = camera
        world: World = fighter.world
        self._world = world
        self._own_ai = fighter.ai or True
        self._input = (0.0, 0.0)
        self._rng = Random(world.seed)
        enemies = [other for other in world.fighters if other.team not in (fighter.team, None)]
        self._reinforcements = cycle(enemies or [fighter])

    @property
    def in_control(self) -> bool:
        return self.fighter.ai is False

    def take_control(self) -> None:
        if not self.in_control:
            self.fighter.ai = False
            self.fighter.stop()
            self._input = (0.0, 0.0)

    def toggle_ai(self) -> None:
        if self.in_control:
            self.fighter.stop()
            self.fighter.release_attack()
            self.fighter.block(False)
            self.fighter.ai = self._own_ai
        else:
            self.take_control()

    def steer(self, right: float, forward: float, walking: bool) -> None:
        """Move by the held keys, and face where the camera looks."""
        fighter, camera = self.fighter, self._camera
        pace = (WALKING if walking else 1.0) / max(1.0, math.hypot(right, forward))
        if (wanted := (right * pace, forward * pace)) != self._input:
            self._input = wanted
            fighter.move(*wanted)
        if not fighter.alive or fighter.down or self._world.paused:
            return
        if fighter.heading != camera.heading:
            fighter.heading = camera.heading
        pitch = camera.pitch - REST_PITCH if fighter.weapon.ranged and not camera.overhead else 0.0
        if fighter.pitch != pitch:
            fighter.pitch = pitch

    def strike(self, held: bool) -> None:
        if held:
            self.fighter.draw()
            self.fighter.begin_attack()
        else:
            self.fighter.release_attack()

    def choose_weapon(self, index: int) -> None:
        names = list(self._world.weapons)
        self.chosen_weapon = names[index % len(names)]
        self.fighter.draw(self.chosen_weapon)

    def next_weapon(self, step: int) -> None:
        names = list(self._world.weapons)
        self.choose_weapon(names.index(self.chosen_weapon) + step if self.chosen_weapon in names else 0)

    def toggle_sheathed(self) -> None:
        if self.fighter.attack_state in ("sheathed", "sheathing"):
            self.fighter.draw()
        else:
            self.fighter.sheathe()

    def spawn_enemy(self) -> Fighter:
        """One like each of the scene's enemies in turn, ahead, on ground from which it can come."""
        like, fighter = next(self._reinforcements), self.fighter
        heading = self._camera.heading + self._rng.uniform(-30, 30)
        ahead = p3d.LVector3(-math.sin(math.radians(heading)), math.cos(math.radians(heading)), 0)
        place = fighter.pos + ahead * SPAWN_DISTANCE
        if mesh := self._world.navmesh:
            route = mesh.find_path(fighter.pos, place, goal_margin=SPAWN_DISTANCE).points
            place = p3d.LPoint3(*route[-1]) if len(route) else place
        team = like.team if like is not fighter else "blue" if fighter.team == "red" else "red"
        weapon = like.weapon.name if like.weapon.name in self._world.weapons else None
        return self._world.spawn(
            like.character, place, team=team, weapon=weapon, ai=True, heading=heading + 180
        )

    def send_allies(self) -> p3d.LPoint3 | None:
        """Order the team to the spot in the middle of the view, if there is one."""
        eye, ray, mesh = self._camera.position, self._camera.forward * FARTHEST_ORDER, self._world.navmesh
        share = mesh.sight.cast(eye, eye + ray) if mesh else eye.z / -ray.z if ray.z < 0 else None
        if share is None or share > 1:
            return None
        for ally in self._world.fighters:
            if ally.alive and ally.team == self.fighter.team and ally.ai is not False:
                ally.go_to(eye + ray * share, tolerance=1.0)
        return eye + ray * share
