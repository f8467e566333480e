"""What the kernels remember of each character that plays one program. A character is a row."""

from typing import Any

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.compile.tables import SHOTS, VOICES, blank


class InstanceArrays:
    def __init__(
        self, program: CompiledGraph, rows: int, longest_recipe: int, older: "InstanceArrays | None"
    ) -> None:
        branches, clocks = len(program.layers), len(program.clocks)
        self.slots = np.full(rows, -1, np.int32)  # (rows,) each one's slot in the world
        self.dials = np.zeros((rows + 1, len(program.panel.values)))  # the last row is for working in
        self.panels = blank(tables.Panel, rows)
        self.branches = blank(tables.Branch, rows, branches)
        self.voices = blank(tables.Voice, rows, branches * VOICES)
        self.cells = blank(tables.Cell, rows, program.cells)
        self.routes = np.zeros((rows, program.steps), np.int32)
        self.screens = blank(tables.Screen, rows, clocks)
        self.shots = blank(tables.Shot, rows, clocks * SHOTS)  # newest first
        self.travel = np.zeros((rows, 2))  # metres right and forward, not yet collected
        self.recipes = blank(tables.Step, rows, longest_recipe)
        self.lengths = np.zeros(rows, np.int32)  # (rows,) of the recipes
        self.matrices = np.zeros((rows, len(program.lanes.parents), 16), np.float32)
        self.matrices[:] = np.eye(4).ravel()
        for name, array in vars(older).items() if older else ():
            _copy_into(getattr(self, name), array)


def _copy_into(larger: Any, array: Any) -> None:
    larger[tuple(slice(length) for length in array.shape)] = array
