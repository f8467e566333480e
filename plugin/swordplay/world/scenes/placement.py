"""Finding a place to stand for each fighter of a scene."""

import math
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random

from swordplay.character.character import Character
from swordplay.core.checks import Point
from swordplay.nav.navmesh import NavMesh
from swordplay.world.fighter.fighter import Fighter
from swordplay.world.scenes.file import Squad
from swordplay.world.world import World

SPACING = 0.5  # metres between bodies
TEAMS_APART = 12.0  # metres between gathering places that the scene does not give
FLAT_AREA = 20.0  # square metres for each scattered fighter where there is no level
_SETTINGS = ("block_chance", "dodge_distance", "knockdown_threshold", "recoils_mid_attack", "can_fall")
TRIES = 24
WIDENING = 1.12  # of the search, after each try


@dataclass(frozen=True)
class SquadPlan:
    squad: Squad
    character: Character
    weapon: str | None
    count: int


class Placement:
    """It draws from a generator of its own, so a replay's fight does not depend on how places were found."""

    def __init__(self, world: World, squads: Sequence[SquadPlan], keep_places: bool) -> None:
        self._world = world
        self._squads = squads
        self._keep_places = keep_places
        self._rng = Random(f"muster {world.seed}")
        self._room = SPACING + 2 * max((planned.character.radius for planned in squads), default=0)
        self._taken: dict[tuple[int, int], list[Point]] = {}
        self._camps: dict[str | None, Point] = {}

    def spawn(self) -> None:
        places = [(planned, place) for planned in self._squads for place in self._places(planned)]
        middle_x, middle_y = (
            sum(place[axis] for _, place in places) / max(len(places), 1) for axis in (0, 1)
        )
        for planned, place in places:
            squad = planned.squad
            inwards = math.degrees(math.atan2(place[0] - middle_x, middle_y - place[1]))
            fighter = self._world.spawn(
                planned.character,
                place,
                team=squad.team,
                weapon=planned.weapon,
                ai=squad.ai or True,
                heading=squad.heading if squad.heading is not None and self._keep_places else inwards,
            )
            _outfit(fighter, squad)
            fighter.data = deepcopy(squad.data)
            if squad.patrol and self._keep_places:
                fighter.patrol(squad.patrol, pace=squad.pace)

    def _places(self, planned: SquadPlan) -> list[Point]:
        squad, mesh = planned.squad, self._mesh(planned.character)
        if squad.scatter:
            return [self._claim(mesh, self._anywhere(), 0.0) for _ in range(planned.count)]
        if squad.at is not None and squad.size is not None and self._keep_places:
            return _rows(squad.at, squad.size, planned.count)
        camp = squad.at if squad.at is not None and self._keep_places else self._camp(squad.team)
        spreads = (self._room * math.sqrt(index) for index in range(planned.count))
        return [self._claim(mesh, camp, spread) for spread in spreads]

    def _mesh(self, character: Character) -> NavMesh | None:
        return self._world.simulation.level.mesh_for(character.radius, character.height)

    def _tightest_mesh(self) -> NavMesh | None:
        """The mesh of the widest body. Where that can go, all can."""
        return self._mesh(max((planned.character for planned in self._squads), key=lambda c: c.radius))

    def _anywhere(self) -> Point:
        """A point on the largest connected ground."""
        if mesh := self._tightest_mesh():
            return mesh.random_point(self._rng)
        half = math.sqrt(FLAT_AREA * sum(planned.count for planned in self._squads)) / 2
        return self._rng.uniform(-half, half), self._rng.uniform(-half, half), 0.0

    def _camp(self, team: str | None) -> Point:
        """Where a team gathers: near enough to the first team to meet it soon, and apart from all."""
        if team not in self._camps:
            others = list(self._camps.values())
            if others:
                options = [self._near(self._tightest_mesh(), others[0], TEAMS_APART) for _ in range(TRIES)]
                self._camps[team] = max(options, key=lambda at: min(math.dist(at, other) for other in others))
            else:
                self._camps[team] = self._anywhere()
        return self._camps[team]

    def _near(self, mesh: NavMesh | None, centre: Point, within: float) -> Point:
        if mesh:
            return mesh.random_point(self._rng, near=mesh.nearest_point(centre), within=within)
        distance, angle = within * math.sqrt(self._rng.random()), self._rng.uniform(0, math.tau)
        return centre[0] + distance * math.cos(angle), centre[1] + distance * math.sin(angle), 0.0

    def _claim(self, mesh: NavMesh | None, centre: Point, spread: float) -> Point:
        """A free place around `centre`. On a level too small for everybody, the last one tried."""
        for _ in range(TRIES):
            place = self._near(mesh, centre, spread) if spread else centre
            column, row = int(place[0] // self._room), int(place[1] // self._room)
            cells = ((column + east, row + north) for east in (-1, 0, 1) for north in (-1, 0, 1))
            if all(
                math.dist(place, other) >= self._room for cell in cells for other in self._taken.get(cell, ())
            ):
                self._taken.setdefault((column, row), []).append(place)
                break
            spread = max(spread * WIDENING, self._room)
        return place


def _rows(centre: Point, size: tuple[float, float], count: int) -> list[Point]:
    """Evenly spaced places that fill a rectangle."""
    (x, y, z), (width, depth) = centre, size
    rows = min(max(round(math.sqrt(count * depth / width)) if width else count, 1), count)
    columns = math.ceil(count / rows)
    shares = (((index // rows + 0.5) / columns, (index % rows + 0.5) / rows) for index in range(count))
    return [(x + width * (across - 0.5), y + depth * (along - 0.5), z) for across, along in shares]


def _outfit(fighter: Fighter, squad: Squad) -> None:
    if squad.health is not None:
        fighter.max_health = fighter.health = squad.health
    if squad.abilities:
        fighter.abilities = squad.abilities
    for name, resource in squad.resources.items():
        fighter.add_resource(name, resource.maximum, resource.regeneration)
    for name in _SETTINGS:
        if (value := getattr(squad, name)) is not None:
            setattr(fighter, name, value)
