"""All that changes in the characters that play one compiled graph. A character is a row of each array."""

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.compile.tables import MAX_ACTIVE, MAX_SEGMENTS, blank
from swordplay.anim.ik.memory import blank_memory
from swordplay.core.arrays import grown
from swordplay.core.state import State


class InstanceArrays(State):
    def __init__(self, compiled: CompiledGraph) -> None:
        branches, clocks = len(compiled.branches), len(compiled.clocks)
        self.slots = np.zeros(0, np.int32)  # each one's slot in the world, or -1 for an empty row
        self.values = np.zeros((0, len(compiled.values.initial)))
        self.statuses = blank(tables.ValueStatus, 0)
        self.branch_states = blank(tables.BranchState, 0, branches)
        self.active_states = blank(tables.ActiveState, 0, branches * MAX_ACTIVE)
        self.player_states = blank(tables.PlayerState, 0, compiled.player_states)
        self.routes = np.zeros((0, compiled.steps), np.int32)
        self.external_clocks = blank(tables.ExternalClock, 0, clocks)
        self.segments = blank(tables.ClockSegment, 0, clocks * MAX_SEGMENTS)  # newest first
        self.travel = blank(tables.Travel, 0)
        self.ik_states = blank(tables.IkState, 0)
        self.feet = blank(tables.Foot, 0, len(compiled.rig.legs))
        self.ik = blank_memory(len(compiled.rig.legs))
        self.locks = np.zeros(0, np.int32)  # a bit for each that was last reported

    def grow(self, rows: int) -> None:
        for name, array in vars(self).items():
            setattr(self, name, grown(array, rows, -1 if name == "slots" else 0))
