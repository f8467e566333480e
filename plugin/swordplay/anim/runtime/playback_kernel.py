"""The clocks of the clips that a state plays, and the markers and signals that they pass (GRAPH-18 to 20).

A phase is a formula of time, and markers are a function of two phases, so each is sent once and at
its exact time however the time is cut into steps.
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.compile import tables

if not cython.compiled:
    from math import floor, inf

    from swordplay.anim.compile.tables import (
        AIM,
        BLEND,
        CLIP,
        CLOCK,
        Leaf,
        Node,
        Player,
        active_state_at,
        player_state_at,
        value_at,
    )
    from swordplay.anim.runtime.clock_kernel import TravelCollector
    from swordplay.anim.runtime.parameter_kernel import Calculator

# Sums of step sizes fall short of the moment that they add up to by rounding.
ROUNDING = cython.declare(cython.double, 1e-9)
FASTEST = cython.declare(cython.double, 1000)  # passes a second
OLDEST = cython.declare(cython.double, 1e9)  # seconds that a state can have played for


def laps_in(phase: cython.double) -> cython.double:
    """A phase below 0 is in the lead-in of a loop, which belongs to the first lap."""
    return max(floor(phase), 0)


def limited(rate: cython.double) -> cython.double:
    return min(max(rate, 0), FASTEST)


class Playback:
    def __init__(
        self,
        compiled: Any,
        calculator: Calculator,
        travel: TravelCollector,
        queued: list[tuple[float, int, int]],
    ) -> None:
        self.queued = queued  # time, row and event id
        self.calculator = calculator
        self.travel = travel
        self.nodes = compiled.nodes
        self.inputs = compiled.inputs
        self.players = compiled.players
        self.marker_phases = compiled.marker_phases
        self.leaves = compiled.leaves
        self.watched = compiled.watched

    def attach(self, arrays: Any) -> None:
        self.active_states = tables.records(arrays.active_states)
        self.player_states = tables.records(arrays.player_states)

    def queue_event(self, row: cython.int, event_id: cython.int, time: cython.double) -> None:
        self.queued.append((time, row, event_id))

    def begin(self, row: cython.int, state: cython.int, now: cython.double) -> None:
        index: cython.int
        active = active_state_at(self.active_states, row, state)
        first: cython.int = self.leaves[active.leaf].first_watched
        for index in range(first, self.leaves[active.leaf].end_watched):
            progress = player_state_at(self.player_states, row, active.first_player_state + index - first)
            progress.phase = self.players[self.watched[index]].start
            progress.sent = progress.phase - 1e-12
            progress.since = now
            progress.rate = 0
            progress.heaviest = -1
        self.retime(row, state, now)

    def retime(self, row: cython.int, state: cython.int, now: cython.double) -> None:
        """Take new rates and weights from the values."""
        index: cython.int
        leaf: Leaf = self.leaves[self.active_states[state, row].leaf]
        for index in range(leaf.first_watched, leaf.end_watched):
            at: cython.int = self.active_states[state, row].first_player_state + index - leaf.first_watched
            progress = player_state_at(self.player_states, row, at)
            rate: cython.double = limited(
                value_at(self.calculator.values, row, self.players[self.watched[index]].rate)
            )
            if rate != progress.rate:
                progress.phase = self.phase(row, at, now)
                progress.since = now
                progress.rate = rate
            progress.share = 0
            progress.sends_markers = False
        self.weigh(row, state, leaf.node, 1, True, now)

    def state_of(self, row: cython.int, state: cython.int, number: cython.int) -> cython.int:
        """Where the state keeps the progress of its player `number`, or -1 if that is not watched."""
        active = active_state_at(self.active_states, row, state)
        offset: cython.int = self.players[self.leaves[active.leaf].first_player + number].state
        return active.first_player_state + offset if offset >= 0 else -1

    def weigh(
        self,
        row: cython.int,
        state: cython.int,
        index: cython.int,
        share: cython.double,
        sends_markers: cython.bint,
        now: cython.double,
    ) -> None:
        """Find the share of the pose of each clip that reports, and those whose markers are to be sent."""
        if index < 0 or not self.nodes[index].reports or (share <= 0 and not self.nodes[index].signals):
            return
        kind: cython.int = self.nodes[index].kind
        first: cython.int = self.nodes[index].first
        if kind == CLIP and self.nodes[index].player >= 0:
            progress = player_state_at(
                self.player_states, row, self.state_of(row, state, self.nodes[index].player)
            )
            if sends_markers or not progress.sends_markers:
                progress.node, progress.share, progress.sends_markers = (index, share, sends_markers)
        elif kind == BLEND:
            self.weigh_blend(row, state, index, share, sends_markers, now)
        elif kind != CLIP and kind != CLOCK:
            self.weigh(row, state, self.inputs[first].node, share, sends_markers, now)
            if kind != AIM:
                weight: cython.double = min(
                    value_at(self.calculator.values, row, self.inputs[first + 1].weight), 1
                )
                self.weigh(
                    row, state, self.inputs[first + 1].node, share * max(weight, 0), sends_markers, now
                )

    def weigh_blend(
        self,
        row: cython.int,
        state: cython.int,
        index: cython.int,
        share: cython.double,
        sends_markers: cython.bint,
        now: cython.double,
    ) -> None:
        node_input: cython.int
        node: Node = self.nodes[index]
        heaviest: cython.int = -1
        most: cython.double = 0
        total: cython.double = 0
        for node_input in range(node.first, node.end):
            weight: cython.double = value_at(self.calculator.values, row, self.inputs[node_input].weight)
            total += max(weight, 0)
            if weight > most:
                heaviest, most = node_input, weight
        for node_input in range(node.first, node.end):
            weight = value_at(self.calculator.values, row, self.inputs[node_input].weight)
            if weight > 0 or node.signals:
                weight = share * weight / total if weight > 0 else 0
                self.weigh(
                    row,
                    state,
                    self.inputs[node_input].node,
                    weight,
                    sends_markers and node_input == heaviest,
                    now,
                )
        if node.player >= 0 and heaviest >= 0:
            progress = player_state_at(self.player_states, row, self.state_of(row, state, node.player))
            if progress.heaviest >= 0 and progress.heaviest != heaviest:
                self.queue_event(row, self.inputs[heaviest].event_id, now)
            progress.heaviest = heaviest

    def play(
        self,
        row: cython.int,
        state: cython.int,
        start: cython.double,
        stop: cython.double,
        travels: cython.bint,
    ) -> None:
        index: cython.int
        leaf: Leaf = self.leaves[self.active_states[state, row].leaf]
        first_state: cython.int = self.active_states[state, row].first_player_state
        for index in range(leaf.first_watched, leaf.end_watched):
            at: cython.int = first_state + index - leaf.first_watched
            progress = player_state_at(self.player_states, row, at)
            if progress.rate == 0:
                continue
            player: cython.int = self.watched[index]
            if progress.sends_markers or self.players[player].event_id >= 0:
                self.send_markers(row, at, player, start, stop)
            if travels and progress.share > 0 and self.nodes[progress.node].path >= 0:
                self.move(row, at, self.players[player].loops, start, stop)
            progress.sent = max(progress.sent, self.phase(row, at, stop + ROUNDING))

    def send_markers(
        self, row: cython.int, at: cython.int, player: cython.int, start: cython.double, stop: cython.double
    ) -> None:
        """Those after the phase last sent, up to the phase at `stop`."""
        index: cython.int
        progress = player_state_at(self.player_states, row, at)
        first: cython.int = self.nodes[progress.node].first_marker if progress.sends_markers else 0
        end: cython.int = self.nodes[progress.node].end_marker if progress.sends_markers else 0
        signal: cython.int = self.players[player].event_id
        reached: cython.double = self.phase(row, at, stop + ROUNDING)
        if first == end and signal < 0:
            return
        lap: cython.double = laps_in(progress.sent)
        while lap == 0 or (lap <= reached and self.players[player].loops):
            for index in range(first, end + (signal >= 0)):
                phase: cython.double = lap + (self.marker_phases[index].phase if index < end else 1)
                if progress.sent < phase <= reached and (lap == 0 or phase >= lap):
                    time: cython.double = min(
                        max(progress.since + (phase - progress.phase) / progress.rate, start), stop
                    )
                    self.queue_event(row, self.marker_phases[index].event_id if index < end else signal, time)
            lap += 1

    def move(
        self, row: cython.int, at: cython.int, loops: cython.bint, start: cython.double, stop: cython.double
    ) -> None:
        progress = player_state_at(self.player_states, row, at)
        node: Node = self.nodes[progress.node]
        before: cython.double = self.phase(row, at, start)
        after: cython.double = self.phase(row, at, stop)
        if loops:
            end: cython.double = node.origin + node.span
            laps: cython.double = laps_in(after) - laps_in(before)
            before, after = before - laps_in(before), after - laps_in(after)
            # Turns must be taken in order. Straight laps simply add up.
            while laps > 0 and self.travel.turns(node.path):
                self.travel.move(row, node.path, node.origin + node.span * before, end, progress.share)
                before, laps = 0, laps - 1
            self.travel.move(row, node.path, node.origin, end, laps * progress.share)
        before, after = node.origin + node.span * min(before, 1), node.origin + node.span * min(after, 1)
        self.travel.move(row, node.path, before, after, progress.share)

    def phase(self, row: cython.int, at: cython.int, time: cython.double) -> cython.double:
        progress = player_state_at(self.player_states, row, at)
        return progress.phase + (time - progress.since) * progress.rate

    def phase_of(
        self, row: cython.int, state: cython.int, number: cython.int, time: cython.double
    ) -> cython.double:
        """Of any of a state's players."""
        at: cython.int = self.state_of(row, state, number)
        if at >= 0:
            return self.phase(row, at, time)
        active = active_state_at(self.active_states, row, state)
        player: Player = self.players[self.leaves[active.leaf].first_player + number]
        return player.start + (time - active.entered) * limited(player.steady_rate)

    def jump_to(
        self, row: cython.int, state: cython.int, number: cython.int, phase: cython.double, now: cython.double
    ) -> None:
        """For a state that has just begun. Its players that are not watched all move together."""
        at: cython.int = self.state_of(row, state, number)
        active = active_state_at(self.active_states, row, state)
        player: Player = self.players[self.leaves[active.leaf].first_player + number]
        if at >= 0:
            self.player_states[at, row].phase = self.player_states[at, row].sent = phase
        elif player.steady_rate > 0:
            active.entered = now - min(max(phase - player.start, 0) / limited(player.steady_rate), OLDEST)

    def clip_time(
        self, row: cython.int, state: cython.int, index: cython.int, time: cython.double
    ) -> cython.double:
        """Where on its own clock the clip node `index` is."""
        node: Node = self.nodes[index]
        if node.player < 0:
            return 0
        active = active_state_at(self.active_states, row, state)
        player: cython.int = self.leaves[active.leaf].first_player + node.player
        phase: cython.double = self.phase_of(row, state, node.player, max(time, active.entered))
        phase = max(phase, min(self.players[player].start, 0))
        if self.players[player].loops:
            phase += node.shift
            phase -= laps_in(phase)
        return node.origin + node.span * min(phase, 1)

    def playing(
        self, row: cython.int, state: cython.int, now: cython.double
    ) -> list[tuple[int, float, float]]:
        """The clip id, time and share of the heaviest clip of each of a state's players."""
        heaviest = {}
        shares = self.shares(row, self.leaves[self.active_states[state, row].leaf].node, 1)
        for share, index in sorted(shares):
            time: cython.double = self.clip_time(row, state, index, now)
            heaviest[self.nodes[index].player] = self.nodes[index].clip_id, time, share
        return [heaviest[player] for player in sorted(heaviest)]

    def shares(self, row: cython.int, index: cython.int, share: cython.double) -> list[tuple[float, int]]:
        """Each clip node at or below `index`, after its share of the pose."""
        at: cython.int
        if index < 0 or share <= 0:
            return []
        node: Node = self.nodes[index]
        if node.kind == CLIP:
            return [(share, index)] if node.player >= 0 else []
        weights = [
            max(value_at(self.calculator.values, row, self.inputs[at].weight), 0)
            for at in range(node.first, node.end)
        ]
        total: cython.double = sum(weights)
        found = []
        for at in range(node.first, node.end):
            weight: cython.double = weights[at - node.first]
            if node.kind == BLEND:
                weight = weight / total if weight > 0 else 0
            elif at == node.first:
                weight = 1
            found += self.shares(row, self.inputs[at].node, share * min(weight, 1))
        return found

    def end_time(self, row: cython.int, state: cython.int) -> cython.double:
        """When the state's clip has played through. A state without one has always ended."""
        active = active_state_at(self.active_states, row, state)
        lead: cython.int = self.leaves[active.leaf].lead
        if lead < 0:
            return -inf
        player: Player = self.players[self.leaves[active.leaf].first_player + lead]
        phase, since, rate = player.start, active.entered, limited(player.steady_rate)
        if player.state >= 0:
            progress = player_state_at(self.player_states, row, active.first_player_state + player.state)
            phase, since, rate = progress.phase, progress.since, progress.rate
        if phase >= 1:
            return -inf
        return since + (1 - phase) / rate if rate > 0 else inf
