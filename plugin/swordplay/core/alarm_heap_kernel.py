"""A binary heap of alarms' numbers, ordered by time and then by number.

`heapq` spends most of its time fetching tuples and floats from all over memory. This keeps both in arrays.
"""

import cython

if not cython.compiled:
    from swordplay.core.arrays import Doubles, Longs


class AlarmHeap:
    """Its owner keeps the arrays and the count, and makes sure that there is room."""

    def __init__(self, times: Doubles, numbers: Longs) -> None:
        self.times = times  # (capacity,) seconds
        self.numbers = numbers  # (capacity,)

    def push(self, count: cython.int, time: cython.double, number: cython.longlong) -> None:
        """`number` is larger than any before it, so it never goes before an equal time."""
        place: cython.int = count
        while place > 0 and time < self.times[(place - 1) >> 1]:
            self.move((place - 1) >> 1, place)
            place = (place - 1) >> 1
        self.times[place], self.numbers[place] = time, number

    def pop(self, count: cython.int, by: cython.double) -> tuple[float, int] | None:
        """The earliest time and its number, if that is due `by` then."""
        if count == 0 or self.times[0] > by:
            return None
        earliest = float(self.times[0]), int(self.numbers[0])
        last: cython.int = count - 1
        place: cython.int = 0
        while 2 * place + 1 < last:
            child: cython.int = 2 * place + 1
            if child + 1 < last and self.is_before(child + 1, child):
                child += 1
            if self.is_before(last, child):
                break
            self.move(child, place)
            place = child
        self.move(last, place)
        return earliest

    def is_before(self, one: cython.int, other: cython.int) -> cython.bint:
        if self.times[one] == self.times[other]:
            return bool(self.numbers[one] < self.numbers[other])
        return bool(self.times[one] < self.times[other])

    def move(self, source: cython.int, place: cython.int) -> None:
        self.times[place], self.numbers[place] = self.times[source], self.numbers[source]
