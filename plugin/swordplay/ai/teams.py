"""Who is hostile to whom. Teams fight each other unless they are allied; neutrals fight nobody."""

import numpy as np

from swordplay.core.bodies import NO_TEAM
from swordplay.core.errors import SwordplayError
from swordplay.core.state import State

MAX_TEAMS = 8192  # the table of hostility has a byte for each pair


class Teams(State):
    def __init__(self) -> None:
        self.hostile = np.ones((0, 0), np.uint8)  # (teams, teams); replaced as it grows
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []

    def check(self, team: str | None) -> None:
        if not isinstance(team, str | None):
            raise SwordplayError(f"a team is a name, or None for a neutral, not {team!r}")
        if len(self._numbers) == MAX_TEAMS and team is not None and team not in self._numbers:
            raise SwordplayError(f"a world knows at most {MAX_TEAMS:,} teams; use earlier names again")

    def number(self, team: str | None) -> int:
        self.check(team)
        if team is None:
            return NO_TEAM
        if team not in self._numbers:
            number = self._numbers[team] = len(self._numbers)
            self._names.append(team)
            if number == len(self.hostile):
                self.hostile = np.pad(self.hostile, (0, max(4, number)), constant_values=True)
            self.hostile[number, number] = False
        return self._numbers[team]

    def name(self, number: int) -> str | None:
        return None if number == NO_TEAM else self._names[number]

    def set_hostile(self, team: str, other: str, hostile: bool) -> None:
        first, second = self.number(team), self.number(other)
        if NO_TEAM in (first, second):
            raise SwordplayError("hostility is between two named teams; neutrals have none")
        self.hostile[first, second] = self.hostile[second, first] = bool(hostile)

    def is_hostile(self, team: str | None, other: str | None) -> bool:
        self.check(team)
        self.check(other)
        if team is None or other is None:
            return False
        if team in self._numbers and other in self._numbers:
            return bool(self.hostile[self._numbers[team], self._numbers[other]])
        return team != other

    def are_allied(self, team: int, other: int) -> bool:
        return NO_TEAM not in (team, other) and not self.hostile[team, other]

    def alliances(self) -> list[tuple[str, str, bool]]:
        """The calls of `set_hostile` that lead from a new table to this one."""
        count = len(self._names)
        changed = np.argwhere(np.triu(self.hostile[:count, :count] == np.eye(count))).tolist()
        return [(self._names[first], self._names[second], first == second) for first, second in changed]
