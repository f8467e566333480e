"""One character in a system of its own, and clips whose poses tell what the graph did."""

import numpy as np

from support.poses import HIPS, holding, rig_of
from swordplay.anim import Clip, Graph, State
from swordplay.anim.runtime.system import AnimationSystem

# Each holds the hips at its own distance to the right.
LETTERS = tuple(holding(name, x) for x, name in enumerate("abcde"))


class Solo:
    def __init__(self, graph, *clips, rig=None, **more):
        self.events = []
        self.system = AnimationSystem(self.events.append)
        self.rig = rig or rig_of(*(clips or LETTERS), **more)
        self.instance = self.system.add(self.rig, graph, slot=0, owner=self)
        self.request, self.parameters = self.instance.request, self.instance.parameters

    @property
    def states(self):
        return self.instance.states

    @property
    def matrices(self):
        self.system.update_poses()
        return self.instance.batch.whole_pose(self.instance.row).copy()

    @property
    def x(self):
        return float(self.matrices[HIPS, 3, 0])

    @property
    def y(self):
        return float(self.matrices[HIPS, 3, 1])

    def run(self, *steps):
        """The events of these steps."""
        before = len(self.events)
        for dt in steps:
            self.system.advance(dt)
        return self.events[before:]

    def show(self, clip, time=0.0, rate=0.0, until=1e9):
        self.instance.show("outside", clip, time, at=self.system.time, rate=rate, until=until)

    def travel(self):
        moved = np.zeros((1, 3))
        self.system.collect_travel(moved)
        return moved[0, :2].tolist()

    def yaw(self, node):
        right = self.matrices[node, 0]
        return float(np.degrees(np.arctan2(right[1], right[0])))


def playing(block, *clips, parameters=None, masks=None, **more):
    return Solo(Graph({"only": State(block)}, parameters=parameters, masks=masks), *clips, **more)


def lettered(names, *transitions, **more):
    """States that play the clips of their own names, once."""
    return Solo(Graph({name: State(Clip(name, loop=False)) for name in names}, transitions, **more))


def heard(events, kind="marker"):
    return [(event.name, round(event.time, 6)) for event in events if event.kind == kind]


def entered(events):
    starts = [event for event in events if event.kind == "transition" and event.phase == "start"]
    return [(event.target, round(event.time, 6)) for event in starts]
