"""How many of each team are alive, and who has won. It keeps to the edges, clear of the fighters."""

import math
from collections import Counter

import numpy as np

from swordplay.kit.drawing.canvas import DARK, GOLD, GREY, LARGE, MEDIUM, PANEL, RED, Canvas, Color
from swordplay.kit.on_screen import team_color
from swordplay.kit.status_panel import MARGIN
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.world import World

MOST_TEAMS = 4
TEAM_WIDTH = 124
RESULT_SECONDS = 4.0


class Scoreboard:
    def __init__(self, world: World, player: Fighter | None) -> None:
        self._world, self._player = world, player
        self._result: tuple[str, Color] | None = None
        self._result_ends = 0.0

    def draw(self, canvas: Canvas, playing: bool) -> None:
        world, living = self._world, _living_by_team(self._world)
        self._draw_teams(canvas, living)
        if world.paused or world.time_scale != 1:
            pace = "Paused" if world.paused else f"{world.time_scale:.0%} speed"
            canvas.pill(f"{pace}  ·  {world.time:.2f} s", MARGIN + 44, GOLD)
        if (result := self._current_result(living, playing)) != self._result:
            self._result, self._result_ends = result, world.time + RESULT_SECONDS
        if result is None or world.paused:
            return
        if playing and self._player and not self._player.alive:
            _draw_result(canvas, *result, f"{self._last_enemy_note(self._player)}R tries again   ·   L loads")
        elif world.time < self._result_ends:
            _draw_result(canvas, *result, "N spawns an enemy   ·   R restarts" if playing else "R restarts")

    def _last_enemy_note(self, player: Fighter) -> str:
        enemies = [
            each
            for each in self._world.fighters
            if each.alive and self._world.is_hostile(player.team, each.team)
        ]
        if len(enemies) != 1:
            return ""
        return f"The {enemies[0].character.name} has {math.ceil(enemies[0].health)} health left   ·   "

    def _draw_teams(self, canvas: Canvas, living: Counter[str]) -> None:
        teams = list(living.items())[:MOST_TEAMS]
        x = canvas.width - MARGIN - TEAM_WIDTH * len(teams)
        for team, count in teams:
            canvas.box(x + 2, MARGIN, TEAM_WIDTH - 2, 36, PANEL)
            canvas.box(x + 2, MARGIN + 36, TEAM_WIDTH - 2, 3, team_color(self._world, team))
            canvas.text(team.upper()[:6], x + 12, MARGIN + 24, GREY)
            canvas.text(str(count), x + TEAM_WIDTH - 10, MARGIN + 26, size=MEDIUM, align="right")
            x += TEAM_WIDTH

    def _current_result(self, living: Counter[str], playing: bool) -> tuple[str, Color] | None:
        if self._world.rules.respawn is not None:
            return None
        if playing and self._player and not self._player.alive:
            return "You fell", RED
        if len(left := list(+living)) == 1 < len(living):
            return f"{left[0].capitalize()} wins", team_color(self._world, left[0])
        return None


def _living_by_team(world: World) -> Counter[str]:
    bodies = world.simulation.bodies
    present = np.flatnonzero((bodies.radius > 0) & (bodies.team >= 0))
    teams, firsts = np.unique(bodies.team[present], return_index=True)
    alive = np.bincount(bodies.team[present], bodies.alive[present])
    names = (bodies.owners[slot].team for slot in present[firsts])
    return Counter({name: int(alive[team]) for name, team in zip(names, teams, strict=True)})


def _draw_result(canvas: Canvas, title: str, color: Color, hint: str) -> None:
    top = MARGIN + 44
    title_size = canvas.text(title, canvas.width / 2, top + 52, size=LARGE, align="centre")
    hint_size = canvas.text(hint, canvas.width / 2, top + 80, GREY, align="centre")
    width = max(title_size.x, hint_size.x) + 60
    canvas.box((canvas.width - width) / 2, top, width, 96, DARK)
    canvas.box((canvas.width - width) / 2, top + 96, width, 4, color)
