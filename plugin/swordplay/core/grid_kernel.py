"""Which living bodies stand near a point: a hashed uniform grid, filled by counting sort.

Hashing the cells keeps memory in proportion to the bodies, however far apart they stand.
"""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Bytes, Doubles2, Ints

    COLUMN, ROW, SLOT = range(3)  # of `entries`
    ANY_TEAM = 255

COMPILED = cython.compiled

CELLS_A_METRE = cython.declare(cython.double, 0.5)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_of(coordinate: cython.double) -> cython.int:
    cells: cython.double = coordinate * CELLS_A_METRE
    towards_zero: cython.int = cython.cast(cython.int, cells)  # `floor` would be a call into libm
    return towards_zero - 1 if cells < towards_zero else towards_zero


def team_bit(team: cython.int) -> cython.int:
    """Every eighth team has the same bit."""
    return 1 << (team & 7)


class Grid:
    def __init__(self, position: Doubles2, alive: Bytes, team: Ints) -> None:
        capacity: cython.int = position.shape[0]
        self.position = position  # (slots, 3) metres
        self.alive, self.team = alive, team  # (slots,)
        self.mask = (1 << (2 * int(position.shape[0])).bit_length()) - 1
        self.first = np.zeros(self.mask + 2, np.int32)  # (buckets + 1,) where each bucket's entries start
        self.teams = np.zeros(self.mask + 1, np.uint8)  # (buckets,) the `team_bit` of each of its bodies
        self.entries = np.zeros((capacity, 3), np.int32)  # sorted by bucket, which cells may share
        self.cells = np.zeros((capacity, 2), np.int32)  # (slots, COLUMN ROW)
        self.scratch = np.zeros(capacity, np.int32)
        self.all_teams, self.sampled = 0, False

    def rebuild(self) -> None:
        slot: cython.Py_ssize_t
        bucket: cython.Py_ssize_t
        column: cython.int
        row: cython.int
        buckets: cython.Py_ssize_t = self.mask + 1
        for bucket in range(buckets + 1):
            self.first[bucket] = 0
        teams: Bytes = self.teams  # a byte might be part of `self`, as far as the compiler knows
        for bucket in range(buckets):
            teams[bucket] = 0
        self.all_teams = 0
        for slot in range(self.position.shape[0]):
            if self.alive[slot]:
                column, row = cell_of(self.position[slot, 0]), cell_of(self.position[slot, 1])
                self.cells[slot, COLUMN], self.cells[slot, ROW] = column, row
                bucket = self.bucket(column, row)
                self.first[bucket] += 1
                self.all_teams |= team_bit(self.team[slot])
                teams[bucket] |= team_bit(self.team[slot])
        entries: cython.int = 0
        for bucket in range(buckets + 1):
            entries += self.first[bucket]
            self.first[bucket] = entries
        for slot in range(self.position.shape[0] - 1, -1, -1):
            if self.alive[slot]:
                column, row = self.cells[slot, COLUMN], self.cells[slot, ROW]
                bucket = self.bucket(column, row)
                entry: cython.int = self.first[bucket] - 1
                self.first[bucket], self.entries[entry, SLOT] = entry, slot
                self.entries[entry, COLUMN], self.entries[entry, ROW] = column, row

    def near(self, x: cython.double, y: cython.double, reach: cython.double) -> list[int]:
        """The slots whose centres lie within `reach` of (x, y), at any height."""
        count: cython.int = self.gather(x, y, reach, self.scratch)
        return [int(self.scratch[index]) for index in range(count)]

    def bucket(self, column: cython.int, row: cython.int) -> cython.int:
        return (column + row * 181) & self.mask

    def gather(self, x: cython.double, y: cython.double, reach: cython.double, found: Ints) -> cython.int:
        """Like `near`, for other kernels: fills `found` as far as it has room and returns the count."""
        return self.gather_teams(x, y, reach, found, ANY_TEAM)

    def gather_teams(
        self, x: cython.double, y: cython.double, reach: cython.double, found: Ints, teams: cython.int
    ) -> cython.int:
        """Like `gather`, but it may leave out those whose `team_bit` is not in `teams`."""
        return self.sample(x, y, reach, found, self.entries.shape[0], 0, teams)

    def sample(
        self,
        x: cython.double,
        y: cython.double,
        reach: cython.double,
        found: Ints,
        most: cython.int,
        seed: cython.int,
        teams: cython.int,
    ) -> cython.int:
        """Like `gather_teams`, but it looks at no more than `most` bodies in a cell, so a heap costs little.

        `seed` is not negative, and chooses which. `sampled` says afterwards whether any were left out.
        """
        count: cython.int = 0
        entry: cython.int
        column: cython.int
        row: cython.int
        entries: cython.int = self.first[self.mask + 1]
        across: cython.double = 2 * reach * CELLS_A_METRE + 1
        self.sampled = False
        if not teams & self.all_teams:
            return 0
        if across * across > entries:  # fewer bodies than cells to look through
            for entry in range(entries):
                count = self.take(self.entries[entry, SLOT], x, y, reach, found, count)
            return count
        for row in range(cell_of(y - reach), cell_of(y + reach) + 1):
            for column in range(cell_of(x - reach), cell_of(x + reach) + 1):
                bucket: cython.int = self.bucket(column, row)
                if not teams & self.teams[bucket]:
                    continue
                first: cython.int = self.first[bucket]
                size: cython.int = self.first[bucket + 1] - first
                if size > most:
                    first, size, self.sampled = first + seed % (size - most + 1), most, True
                for entry in range(first, first + size):
                    if self.entries[entry, COLUMN] == column and self.entries[entry, ROW] == row:
                        count = self.take(self.entries[entry, SLOT], x, y, reach, found, count)
        return count

    def take(
        self,
        slot: cython.int,
        x: cython.double,
        y: cython.double,
        reach: cython.double,
        found: Ints,
        count: cython.int,
    ) -> cython.int:
        east: cython.double = self.position[slot, 0] - x
        north: cython.double = self.position[slot, 1] - y
        if count == found.shape[0]:
            return count
        found[count] = slot  # whether it counts or not, since a branch would often be mispredicted
        within: cython.bint = east * east + north * north <= reach * reach
        return count + cython.cast(cython.int, within & (self.alive[slot] != 0))
