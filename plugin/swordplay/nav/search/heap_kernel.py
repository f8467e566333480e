"""The open list of a search: a binary heap of numbered nodes, in which a node's key can be lowered."""

import cython
import numpy as np


class Heap:
    def __init__(self, count: cython.int) -> None:
        self.nodes = np.zeros(count + 1, np.int32)
        self.keys = np.zeros(count + 1)  # beside `nodes`; the least is first
        self.places = np.full(count, -1, np.int32)  # (count,) where each node is in `nodes`, or -1
        self.size = 0

    def clear(self) -> None:
        while self.size > 0:
            self.size -= 1
            self.places[self.nodes[self.size]] = -1

    def push(self, node: cython.int, key: cython.double) -> None:
        """Add a node, or give it a lower key."""
        place: cython.int = self.places[node]
        if place < 0:
            place = self.size
            self.size += 1
        while place > 0 and self.keys[(place - 1) >> 1] > key:
            above: cython.int = (place - 1) >> 1
            self.nodes[place], self.keys[place] = self.nodes[above], self.keys[above]
            self.places[self.nodes[place]] = place
            place = above
        self.nodes[place], self.keys[place], self.places[node] = node, key, place

    def pop(self) -> cython.int:
        best: cython.int = self.nodes[0]
        size: cython.int = self.size - 1
        last: cython.int = self.nodes[size]
        key: cython.double = self.keys[size]  # it stays there, so a lone child needs no test
        place: cython.int = 0
        below: cython.int = 1
        while below < size:
            below += self.keys[below + 1] < self.keys[below]
            if self.keys[below] >= key:
                break
            self.nodes[place], self.keys[place] = self.nodes[below], self.keys[below]
            self.places[self.nodes[place]] = place
            place, below = below, 2 * below + 1
        self.nodes[place], self.keys[place], self.places[last] = last, key, place
        self.places[best] = -1
        self.size = size
        return best
