"""The rows of a batch that are about to be posed, and their values as of the pose's time.

A window shows a moment between two ticks, when each ease had made only a part of its last move.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from swordplay.anim.runtime import parameter_kernel

if not cython.compiled:
    from swordplay.anim.runtime.parameter_kernel import Calculator
    from swordplay.core.arrays import Bytes, Doubles

WITHOUT_IK, WITH_IK = 1, 2  # the detail in which a slot is wanted; 0 is not at all


class PoseSelection:
    def __init__(self, compiled: Any, calculator: Calculator) -> None:
        self.calculator = calculator
        self.earlier = parameter_kernel.Calculator(compiled, compiled.posed_calculations)
        self.posed_values, self.posed_eases = compiled.posed_values, compiled.posed_eases
        self.count = 0  # of the rows that are selected
        self.most_detail = 0  # that any of them is wanted in

    def attach(self, arrays: Any, times: Doubles) -> None:
        self.slots = arrays.slots
        self.times = times  # (rows,) of each one's last pose
        self.rows = np.zeros_like(arrays.slots)  # the first `count` are selected
        self.details = np.zeros(len(arrays.slots), np.uint8)  # for each of those
        self.to_come = np.zeros(len(arrays.slots))  # (rows,) where it is above 0, `earlier` has the values
        self.earlier.attach(np.zeros(arrays.values.shape), np.zeros_like(arrays.statuses), arrays.slots)

    def select_all(self, time: cython.double) -> None:
        row: cython.int
        detail: cython.int = WITH_IK
        self.count = self.most_detail = 0
        for row in range(self.slots.shape[0]):
            if self.slots[row] >= 0:
                self.add(row, detail, time)
        self.rewind()

    def select(self, details: Bytes, time: cython.double) -> None:
        """`details` is by slot."""
        row: cython.int
        self.count = self.most_detail = 0
        for row in range(self.slots.shape[0]):
            if 0 <= self.slots[row] < details.shape[0] and details[self.slots[row]]:
                self.add(row, details[self.slots[row]], time)
        self.rewind()

    def select_one(self, row: cython.int, time: cython.double) -> None:
        self.count = self.most_detail = 0
        self.add(row, WITHOUT_IK, time)
        self.rewind()

    def add(self, row: cython.int, detail: cython.int, time: cython.double) -> None:
        self.rows[self.count], self.details[self.count] = row, detail
        self.count += 1
        self.most_detail = max(self.most_detail, detail)
        self.times[row] = time
        self.to_come[row] = self.calculator.ease_to_come(row, time)
        if self.to_come[row] > 0:
            self.earlier.enlist(row, self.calculator.statuses[row].easing)

    def rewind(self) -> None:
        """Fill `earlier`, for the rows that it lists."""
        index: cython.int
        at: cython.int
        row: cython.int
        for index in range(self.posed_values.shape[0]):
            value_id: cython.int = self.posed_values[index]
            for at in range(self.earlier.count):
                row = self.earlier.listed[at]
                self.earlier.values[value_id, row] = self.calculator.values[value_id, row]
        for index in range(self.posed_eases.shape[0]):
            value_id = self.posed_eases[index]
            for at in range(self.earlier.count):
                row = self.earlier.listed[at]
                back: cython.double = (
                    self.calculator.values[value_id + 1, row] - self.calculator.values[value_id, row]
                )
                self.earlier.values[value_id, row] += self.to_come[row] * back
        self.earlier.calculate(0)
