"""The clocks of the clips that a state plays, and the markers and signals that they pass (GRAPH-18 to 20).

A phase is a formula of time, and cues are a function of two phases, so each is sent once and at
its exact time however the time is cut into steps.
"""

from __future__ import annotations

from typing import Any

import cython

if not cython.compiled:
    from math import floor, inf

    from swordplay.anim.compile.tables import AIM, BLEND, CLIP, CLOCK, Leaf, Node, cell_at, voice_at
    from swordplay.anim.runtime.clock_kernel import Travel
    from swordplay.anim.runtime.parameter_kernel import Dials

# Sums of step sizes fall short of the moment that they add up to by rounding.
ROUNDING = cython.declare(cython.double, 1e-9)
FASTEST = cython.declare(cython.double, 1000)  # passes a second


class Playback:
    def __init__(self, program: Any, dials: Dials, travel: Travel) -> None:
        self.notes: list[tuple[float, int, int, int]] = []  # time, order, row and notice
        self.noted = 0
        self.dials = dials
        self.travel = travel
        self.nodes = program.nodes
        self.inlets = program.inlets
        self.players = program.players
        self.cues = program.cues
        self.leaves = program.leaves

    def attach(self, memory: Any) -> None:
        self.voices = memory.voices
        self.cells = memory.cells

    def note(self, row: cython.int, notice: cython.int, time: cython.double) -> None:
        self.noted = self.noted + 1 if self.notes else 0
        self.notes.append((time, self.noted, row, notice))

    def begin(self, row: cython.int, voice: cython.int, now: cython.double) -> None:
        index: cython.int
        leaf: Leaf = self.leaves[self.voices[row, voice].leaf]
        for index in range(leaf.players):
            cell = cell_at(self.cells, row, self.voices[row, voice].first_cell + index)
            cell.phase = self.players[leaf.first_player + index].start
            cell.heard = cell.phase - 1e-12
            cell.since = now
            cell.rate = 0
            cell.heaviest = -1
        self.retime(row, voice, now)

    def retime(self, row: cython.int, voice: cython.int, now: cython.double) -> None:
        """Take new rates and weights from the dials."""
        index: cython.int
        leaf: Leaf = self.leaves[self.voices[row, voice].leaf]
        cells: cython.int = self.voices[row, voice].first_cell
        for index in range(leaf.players):
            cell = cell_at(self.cells, row, cells + index)
            rate: cython.double = self.dials.values[row, self.players[leaf.first_player + index].rate]
            rate = min(max(rate, 0), FASTEST)
            if rate != cell.rate:
                cell.phase = self.phase(row, cells + index, now)
                cell.since = now
                cell.rate = rate
            cell.share = 0
            cell.audible = False
        if leaf.players:
            self.listen(row, cells, leaf.node, 1, True, now)

    def listen(
        self,
        row: cython.int,
        cells: cython.int,
        index: cython.int,
        share: cython.double,
        audible: cython.bint,
        now: cython.double,
    ) -> None:
        """Find each clip's share of the pose, and those whose markers are to be sent."""
        if index < 0 or (share <= 0 and not self.nodes[index].watched):
            return
        kind: cython.int = self.nodes[index].kind
        first: cython.int = self.nodes[index].first
        if kind == CLIP and self.nodes[index].player >= 0:
            cell = cell_at(self.cells, row, cells + self.nodes[index].player)
            if audible or not cell.audible:
                cell.node, cell.share, cell.audible = index, share, audible
        elif kind == BLEND:
            self.listen_to_blend(row, cells, index, share, audible, now)
        elif kind != CLIP and kind != CLOCK:
            self.listen(row, cells, self.inlets[first].node, share, audible, now)
            if kind != AIM:
                weight: cython.double = min(self.dials.values[row, self.inlets[first + 1].weight], 1)
                self.listen(row, cells, self.inlets[first + 1].node, share * max(weight, 0), audible, now)

    def listen_to_blend(
        self,
        row: cython.int,
        cells: cython.int,
        index: cython.int,
        share: cython.double,
        audible: cython.bint,
        now: cython.double,
    ) -> None:
        inlet: cython.int
        node: Node = self.nodes[index]
        heaviest: cython.int = -1
        most: cython.double = 0
        total: cython.double = 0
        for inlet in range(node.first, node.end):
            weight: cython.double = self.dials.values[row, self.inlets[inlet].weight]
            total += max(weight, 0)
            if weight > most:
                heaviest, most = inlet, weight
        for inlet in range(node.first, node.end):
            weight = self.dials.values[row, self.inlets[inlet].weight]
            if weight > 0 or node.watched:
                weight = share * weight / total if weight > 0 else 0
                self.listen(row, cells, self.inlets[inlet].node, weight, audible and inlet == heaviest, now)
        if node.player >= 0 and heaviest >= 0:
            cell = cell_at(self.cells, row, cells + node.player)
            if cell.heaviest >= 0 and cell.heaviest != heaviest:
                self.note(row, self.inlets[heaviest].notice, now)
            cell.heaviest = heaviest

    def play(
        self,
        row: cython.int,
        voice: cython.int,
        start: cython.double,
        stop: cython.double,
        travels: cython.bint,
    ) -> None:
        index: cython.int
        leaf: Leaf = self.leaves[self.voices[row, voice].leaf]
        cells: cython.int = self.voices[row, voice].first_cell
        for index in range(leaf.players):
            cell = cell_at(self.cells, row, cells + index)
            if cell.rate == 0:
                continue
            player: cython.int = leaf.first_player + index
            if cell.audible or self.players[player].notice >= 0:
                self.send_cues(row, cells + index, player, start, stop)
            if travels and cell.share > 0 and self.nodes[cell.node].path >= 0:
                self.move(row, cells + index, self.players[player].loops, start, stop)
            cell.heard = max(cell.heard, self.phase(row, cells + index, stop + ROUNDING))

    def send_cues(
        self, row: cython.int, at: cython.int, player: cython.int, start: cython.double, stop: cython.double
    ) -> None:
        """Those after the phase last heard, up to the phase at `stop`."""
        index: cython.int
        cell = cell_at(self.cells, row, at)
        first: cython.int = self.nodes[cell.node].first_cue if cell.audible else 0
        end: cython.int = self.nodes[cell.node].end_cue if cell.audible else 0
        signal: cython.int = self.players[player].notice
        reached: cython.double = self.phase(row, at, stop + ROUNDING)
        if first == end and signal < 0:
            return
        lap: cython.double = max(floor(cell.heard), 0)
        while lap <= reached and (lap == 0 or self.players[player].loops):
            for index in range(first, end + (signal >= 0)):
                phase: cython.double = lap + (self.cues[index].phase if index < end else 1)
                if cell.heard < phase <= reached:
                    time: cython.double = min(max(cell.since + (phase - cell.phase) / cell.rate, start), stop)
                    self.note(row, self.cues[index].notice if index < end else signal, time)
            lap += 1

    def move(
        self, row: cython.int, at: cython.int, loops: cython.bint, start: cython.double, stop: cython.double
    ) -> None:
        cell = cell_at(self.cells, row, at)
        node: Node = self.nodes[cell.node]
        before: cython.double = self.phase(row, at, start)
        after: cython.double = self.phase(row, at, stop)
        if loops:
            laps: cython.double = floor(after) - floor(before)
            self.travel.move(row, node.path, node.origin, node.origin + node.span, laps * cell.share)
            before, after = before - floor(before), after - floor(after)
        before, after = node.origin + node.span * min(before, 1), node.origin + node.span * min(after, 1)
        self.travel.move(row, node.path, before, after, cell.share)

    def phase(self, row: cython.int, at: cython.int, time: cython.double) -> cython.double:
        cell = cell_at(self.cells, row, at)
        return cell.phase + (time - cell.since) * cell.rate

    def clip_time(
        self, row: cython.int, voice: cython.int, index: cython.int, time: cython.double
    ) -> cython.double:
        """Where on its own clock the clip node `index` is."""
        node: Node = self.nodes[index]
        if node.player < 0:
            return 0
        entry = voice_at(self.voices, row, voice)
        phase: cython.double = max(
            self.phase(row, entry.first_cell + node.player, max(time, entry.entered)), 0
        )
        if self.players[self.leaves[entry.leaf].first_player + node.player].loops:
            phase += node.shift
            phase -= floor(phase)
        return node.origin + node.span * min(phase, 1)

    def end_time(self, row: cython.int, voice: cython.int) -> cython.double:
        """When the state's clip has played through. A state without one has always ended."""
        lead: cython.int = self.leaves[self.voices[row, voice].leaf].lead
        if lead < 0:
            return -inf
        cell = cell_at(self.cells, row, self.voices[row, voice].first_cell + lead)
        if cell.phase >= 1:
            return -inf
        return cell.since + (1 - cell.phase) / cell.rate if cell.rate > 0 else inf
