"""The game's own display: health, charge, the weapon, the score and the keys."""

from collections import Counter

import numpy as np

from swordplay.arena.canvas import (
    GOLD,
    GREEN,
    GREY,
    LARGE,
    MEDIUM,
    PANEL,
    PLAIN,
    RED,
    SMALL,
    WHITE,
    Canvas,
    Color,
    faded,
    tinted,
)
from swordplay.arena.keys import Binding
from swordplay.arena.view import Seen, View, team_color
from swordplay.world.fighter.fighter import Fighter

MARGIN = 16
DRAIN = 0.5  # of a health bar in a second: lost health lingers, so that a blow's size can be seen
LOW_HEALTH = 0.3
MOST_TEAMS = 6
VERDICT_SECONDS = 4.0

_ROW = 20
_DARK = (0.04, 0.04, 0.07, 0.8)


class Hud:
    def __init__(self) -> None:
        self._lingering: dict[Fighter, float] = {}  # the share of its health that each bar still shows
        self._verdict: tuple[str, Color] | None = None
        self._time = self._verdict_ends = 0.0

    def draw(self, view: View, playing: bool) -> None:
        drain, self._time = DRAIN * (view.time - self._time), view.time
        fighters = {seen.fighter for seen in view.seen} | ({view.subject} if view.subject else set())
        self._lingering = {
            each: max(_health(each), self._lingering.get(each, 0) - drain) for each in fighters
        }
        for seen in reversed(view.seen):
            if seen.fighter is not view.subject:
                self._draw_bar_above(view, seen)
        standing = _standing(view)
        _draw_score(view, standing)
        if view.subject is not None:
            self._draw_status(view, view.subject)
            _draw_charge(view, view.subject)
        if playing:
            view.tags.box(view.tags.width / 2 - 2, view.tags.height / 2 - 2, 4, 4, faded(WHITE, 0.7))
        _draw_pace(view)
        if (verdict := _verdict(view, standing, playing)) != self._verdict:
            self._verdict, self._verdict_ends = verdict, view.time + VERDICT_SECONDS
        if verdict and view.time < self._verdict_ends and not view.world.paused:
            _draw_verdict(view.panels, *verdict, playing)

    def _draw_bar_above(self, view: View, seen: Seen) -> None:
        width = min(max(380 / seen.distance, 26), 70)
        box = (seen.x - width / 2, seen.y - 8 - width / 6, width, max(3, round(width / 11)))
        self._draw_health(view.tags, seen.fighter, box, team_color(view.world, seen.fighter.team))

    def _draw_health(self, canvas: Canvas, fighter: Fighter, box: tuple[float, ...], color: Color) -> None:
        x, y, width, height = map(round, box)
        canvas.box(x - 1, y - 1, width + 2, height + 2, _DARK)
        canvas.box(x, y, width * self._lingering[fighter], height, WHITE)
        canvas.box(x, y, width * _health(fighter), height, color)

    def _draw_status(self, view: View, fighter: Fighter) -> None:
        canvas, width = view.panels, 290
        x, y = MARGIN + 14, MARGIN
        canvas.box(x - 14, y, width + 28, 72, PANEL)
        canvas.text(fighter.weapon.name.replace("-", " ").capitalize(), x, y + 29, size=MEDIUM)
        rounds = (
            f"{fighter.ammunition} left" if fighter.weapon.ranged and fighter.ammunition is not None else ""
        )
        canvas.text(rounds or str(fighter.attack_state), x + width, y + 28, GREY, align="right")
        color = GREEN if _health(fighter) > LOW_HEALTH else RED
        self._draw_health(canvas, fighter, (x, y + 43, width - 40, 14), color)
        canvas.text(f"{np.ceil(fighter.health):.0f}", x + width, y + 56, color, size=MEDIUM, align="right")


def draw_keys(canvas: Canvas, rows: list[list[Binding]], expanded: bool) -> None:
    """A band along the bottom, where it hides only ground. Switches that are on are green."""
    if not expanded:
        canvas.box(0, canvas.height - 26, 76, 26, PANEL)
        canvas.text(f"{tinted('H', GOLD)}  keys", 14, canvas.height - 8, PLAIN)
        return
    top = canvas.height - len(rows) * _ROW - 10
    canvas.box(0, top, canvas.width, canvas.height - top, PANEL)
    for index, row in enumerate(rows):
        entries = (
            f"{tinted(each.label, GOLD)}  {tinted(each.help, GREEN if each.is_on() else WHITE)}"
            for each in row
        )
        canvas.text(
            "        ".join(entries), canvas.width / 2, top + 19 + index * _ROW, PLAIN, align="centre"
        )


def _health(fighter: Fighter) -> float:
    return min(fighter.health / fighter.max_health, 1.0)


def _standing(view: View) -> Counter[str]:
    """How many of each team are alive."""
    bodies = view.world.simulation.bodies
    present = np.flatnonzero((bodies.radius > 0) & (bodies.team >= 0))
    teams, firsts = np.unique(bodies.team[present], return_index=True)
    alive = np.bincount(bodies.team[present], bodies.alive[present])
    names = (bodies.owners[slot].team for slot in present[firsts])
    return Counter({name: int(alive[team]) for name, team in zip(names, teams, strict=True)})


def _draw_score(view: View, standing: Counter[str]) -> None:
    canvas, teams, width = view.panels, list(standing.items())[:MOST_TEAMS], 104
    x = (canvas.width - width * len(teams)) / 2
    for team, count in teams:
        canvas.box(x + 1, MARGIN, width - 2, 36, PANEL)
        canvas.box(x + 1, MARGIN + 36, width - 2, 3, team_color(view.world, team))
        canvas.text(team.upper()[:6], x + 11, MARGIN + 24, GREY)
        canvas.text(
            str(count), x + width - 11, MARGIN + 26, size=MEDIUM if count < 1000 else SMALL, align="right"
        )
        x += width


def _draw_charge(view: View, fighter: Fighter) -> None:
    """The marks are where the follow-through grows."""
    attack = fighter.components.combatant.controller.attack
    if attack is None or fighter.charge < 0:
        return
    canvas, width = view.panels, 200
    x, y = (canvas.width - width + 54) / 2, canvas.height - 96
    color = GOLD if fighter.charge >= 1 else WHITE
    canvas.box(x - 62, y - 7, width + 70, 24, _DARK)
    canvas.text(attack.move.type, x - 54, y + 10, color)
    canvas.bar(x, y, width, 10, fighter.charge, faded(color, 1.0 if attack.strength is None else 0.6))
    for threshold in view.world.simulation.combat.settings.follow_sizes:
        canvas.box(x + width * threshold - 1, y, 2, 10, _DARK)


def _draw_pace(view: View) -> None:
    world = view.world
    if world.paused or world.time_scale != 1:
        pace = "Paused" if world.paused else f"{world.time_scale:.0%} speed"
        view.panels.pill(f"{pace}  ·  {world.time:.2f} s", MARGIN + 44, GOLD)


def _verdict(view: View, standing: Counter[str], playing: bool) -> tuple[str, Color] | None:
    if view.world.rules.respawn is not None:
        return None
    if len(left := list(+standing)) == 1 < len(standing):
        return f"{left[0].capitalize()} wins", team_color(view.world, left[0])
    return ("You fell", RED) if playing and view.subject and not view.subject.alive else None


def _draw_verdict(canvas: Canvas, title: str, color: Color, playing: bool) -> None:
    top = 212
    hint = "N spawns an enemy   ·   R restarts" if playing else "R restarts"
    width = max(canvas.text(title, canvas.width / 2, top + 52, size=LARGE, align="centre").x + 60, 340)
    canvas.text(hint, canvas.width / 2, top + 80, GREY, align="centre")
    canvas.box((canvas.width - width) / 2, top, width, 96, _DARK)
    canvas.box((canvas.width - width) / 2, top + 96, width, 4, color)
