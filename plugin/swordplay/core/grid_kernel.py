"""Which living bodies stand near a point: a hashed uniform grid, filled by counting sort.

Hashing the cells keeps memory in proportion to the bodies, however far apart they stand.
"""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Bytes, Doubles2, Ints

COMPILED = cython.compiled

CELL = cython.declare(cython.double, 2.0)  # metres


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_of(coordinate: cython.double) -> cython.int:
    towards_zero: cython.int = cython.cast(cython.int, coordinate / CELL)  # `floor` would be a call into libm
    return towards_zero - 1 if coordinate / CELL < towards_zero else towards_zero


class Grid:
    def __init__(self, position: Doubles2, alive: Bytes) -> None:
        capacity: cython.int = position.shape[0]
        self.position = position  # (slots, 3) metres
        self.alive = alive  # (slots,)
        self.mask = (1 << (2 * int(position.shape[0])).bit_length()) - 1
        self.first = np.zeros(self.mask + 2, np.int32)  # (buckets + 1,) where each bucket's entries start
        self.slots = np.zeros(capacity, np.int32)  # (entries,) sorted by bucket
        self.columns = np.zeros(capacity, np.int32)  # (entries,) the cell, since cells share buckets
        self.rows = np.zeros(capacity, np.int32)
        self.scratch = np.zeros(capacity, np.int32)
        self.sampled = False

    def rebuild(self) -> None:
        slot: cython.int
        bucket: cython.int
        for bucket in range(self.mask + 2):
            self.first[bucket] = 0
        for slot in range(self.position.shape[0]):
            if self.alive[slot]:
                bucket = self.bucket(cell_of(self.position[slot, 0]), cell_of(self.position[slot, 1]))
                self.scratch[slot] = bucket
                self.first[bucket] += 1
        for bucket in range(self.mask + 1):
            self.first[bucket + 1] += self.first[bucket]
        for slot in range(self.position.shape[0] - 1, -1, -1):
            if self.alive[slot]:
                bucket = self.scratch[slot]
                self.first[bucket] -= 1
                entry: cython.int = self.first[bucket]
                self.slots[entry] = slot
                self.columns[entry] = cell_of(self.position[slot, 0])
                self.rows[entry] = cell_of(self.position[slot, 1])

    def near(self, x: cython.double, y: cython.double, reach: cython.double) -> list[int]:
        """The slots whose centres lie within `reach` of (x, y), at any height."""
        count: cython.int = self.gather(x, y, reach, self.scratch)
        return [int(self.scratch[index]) for index in range(count)]

    def bucket(self, column: cython.int, row: cython.int) -> cython.int:
        return (column + row * 181) & self.mask

    def gather(self, x: cython.double, y: cython.double, reach: cython.double, found: Ints) -> cython.int:
        """Like `near`, for other kernels: fills `found` as far as it has room and returns the count."""
        return self.sample(x, y, reach, found, self.slots.shape[0], 0)

    def sample(
        self,
        x: cython.double,
        y: cython.double,
        reach: cython.double,
        found: Ints,
        most: cython.int,
        seed: cython.int,
    ) -> cython.int:
        """Like `gather`, but it looks at no more than `most` bodies in a cell, so a heap costs little.

        `seed` is not negative, and chooses which. `sampled` says afterwards whether any were left out.
        """
        count: cython.int = 0
        entry: cython.int
        column: cython.int
        row: cython.int
        entries: cython.int = self.first[self.mask + 1]
        across: cython.double = 2 * reach / CELL + 1
        self.sampled = False
        if across * across > entries:  # fewer bodies than cells to look through
            for entry in range(entries):
                count = self.take(entry, x, y, reach, found, count)
            return count
        for row in range(cell_of(y - reach), cell_of(y + reach) + 1):
            for column in range(cell_of(x - reach), cell_of(x + reach) + 1):
                bucket: cython.int = self.bucket(column, row)
                first: cython.int = self.first[bucket]
                size: cython.int = self.first[bucket + 1] - first
                if size > most:
                    first, size, self.sampled = first + seed % (size - most + 1), most, True
                for entry in range(first, first + size):
                    if self.columns[entry] == column and self.rows[entry] == row:
                        count = self.take(entry, x, y, reach, found, count)
        return count

    def take(
        self,
        entry: cython.int,
        x: cython.double,
        y: cython.double,
        reach: cython.double,
        found: Ints,
        count: cython.int,
    ) -> cython.int:
        slot: cython.int = self.slots[entry]
        east: cython.double = self.position[slot, 0] - x
        north: cython.double = self.position[slot, 1] - y
        if east * east + north * north > reach * reach or not self.alive[slot] or count == found.shape[0]:
            return count
        found[count] = slot
        return count + 1
