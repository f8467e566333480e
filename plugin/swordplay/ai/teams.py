"""Who is hostile to whom. Teams fight each other unless they are allied; neutrals fight nobody."""

import numpy as np

from swordplay.core.bodies import NO_TEAM
from swordplay.core.errors import SwordplayError

MAX_TEAMS = 8192  # the table of hostility has a byte for each pair


class Teams:
    def __init__(self) -> None:
        self.hostile = np.ones((0, 0), np.uint8)  # (teams, teams); replaced as it grows
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []

    def number(self, team: str | None) -> int:
        if team is None:
            return NO_TEAM
        if not isinstance(team, str):
            raise SwordplayError(f"a team is a name, or None for a neutral, not {team!r}")
        if team not in self._numbers:
            if len(self._numbers) == MAX_TEAMS:
                raise SwordplayError(f"a world knows at most {MAX_TEAMS:,} teams; use earlier names again")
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
