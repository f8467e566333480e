"""All that changes in the characters that play one compiled graph.

A character is a row of most arrays. In those of which it uses only a few items at a time, it is a column,
so that the items in use lie beside those of its neighbours and a crowd takes less of the processor's cache.
"""

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.compile.tables import MAX_ACTIVE, MAX_SEGMENTS, blank
from swordplay.anim.ik.memory import blank_memory
from swordplay.core.arrays import grown
from swordplay.core.state import State

_BY_COLUMN = ("values", "active_states", "player_states", "segments")


class InstanceArrays(State):
    def __init__(self, compiled: CompiledGraph) -> None:
        branches, clocks = len(compiled.branches), len(compiled.clocks)
        self.slots = np.zeros(0, np.int32)  # each one's slot in the world, or -1 for an empty row
        self.values = np.zeros((len(compiled.values.initial), 0))
        self.statuses = blank(tables.ValueStatus, 0)
        self.branch_states = blank(tables.BranchState, 0, branches)
        self.active_states = blank(tables.ActiveState, branches * MAX_ACTIVE, 0)
        self.player_states = blank(tables.PlayerState, compiled.player_states, 0)
        self.routes = np.zeros((0, compiled.steps), np.int32)
        self.external_clocks = blank(tables.ExternalClock, 0, clocks)
        self.segments = blank(tables.ClockSegment, clocks * MAX_SEGMENTS, 0)  # newest first
        self.travel = blank(tables.Travel, 0)
        self.ik = blank_memory(len(compiled.rig.legs))
        self.locks = np.zeros(0, np.int32)  # a bit for each that was last reported

    def grow(self, rows: int) -> None:
        for name, array in vars(self).items():
            if name in _BY_COLUMN:
                setattr(self, name, np.ascontiguousarray(grown(array.T, rows).T))
            else:
                setattr(self, name, grown(array, rows, -1 if name == "slots" else 0))
