"""What only the arena lets a player do: take any weapon, add enemies, or hand over to the AI."""

import math
from itertools import cycle
from random import Random

import panda3d.core as p3d

from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

SPAWN_DISTANCE = 9.0  # metres ahead
FARTHEST_ORDER = 200.0  # metres


class Sandbox:
    """Everything goes through the public interface, so replays hold it."""

    def __init__(self, player: Fighter) -> None:
        self.player = player
        self._world: World = player.world
        self._chosen_weapon = player.weapon.name  # which may not be drawn yet
        self._own_ai = player.ai or True
        self._rng = Random(self._world.seed)
        enemies = [other for other in self._world.fighters if self._world.is_hostile(player.team, other.team)]
        self._enemies_to_copy = cycle(enemies or [player])

    def toggle_ai(self) -> None:
        player = self.player
        player.ai = self._own_ai if player.ai is False else False
        player.stop()
        player.release_attack()
        player.block(False)

    def toggle_best_attack(self) -> None:
        self.player.best_attack = not self.player.best_attack

    def toggle_doors(self) -> None:
        opening = not any(self._world.doors.values())
        for name in self._world.doors:
            self._world.set_door(name, opening)

    def next_weapon(self, step: int) -> None:
        names = list(self._world.weapons)
        index = names.index(self._chosen_weapon) + step if self._chosen_weapon in names else 0
        self._chosen_weapon = names[index % len(names)]
        self.player.draw(self._chosen_weapon)

    def spawn_enemy(self, heading: float) -> Fighter:
        """Copy the next of the scene's enemies, some way along `heading`, on ground that is reachable."""
        like, player = next(self._enemies_to_copy), self.player
        heading += self._rng.uniform(-30, 30)
        ahead = p3d.LVector3(-math.sin(math.radians(heading)), math.cos(math.radians(heading)), 0)
        place = player.pos + ahead * SPAWN_DISTANCE
        if mesh := self._world.navmesh:
            route = mesh.find_path(player.pos, place, goal_margin=SPAWN_DISTANCE).points
            place = p3d.LPoint3(*route[-1]) if len(route) else place
        team = like.team if like is not player else "blue" if player.team == "red" else "red"
        weapon = like.weapon.name if like.weapon.name in self._world.weapons else None
        enemy = self._world.spawn(
            like.character, place, team=team, weapon=weapon, ai=True, heading=heading + 180
        )
        enemy.abilities = [name for name in like.abilities if name in self._world.abilities]
        enemy.knockdown_threshold = like.knockdown_threshold
        return enemy

    def send_allies(self, camera: p3d.NodePath) -> p3d.LPoint3 | None:
        """Order the team to the spot in the middle of the view, if there is one."""
        eye, mesh = camera.get_pos(), self._world.navmesh
        ray = camera.get_quat().get_forward() * FARTHEST_ORDER
        share = mesh.sight.cast(eye, eye + ray) if mesh else eye.z / -ray.z if ray.z < 0 else None
        if share is None or share > 1:
            return None
        for ally in self._world.fighters:
            if ally.alive and ally.team == self.player.team and ally.ai is not False:
                ally.go_to(eye + ray * share, tolerance=1.0)
        return eye + ray * share
