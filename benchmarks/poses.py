"""The pose alone: 1,000 Knights in the built-in graph, each out of step with the rest."""

import random

from benchmarks.actor import TORSO, actor_pose_seconds
from benchmarks.harness import Row, best_of, sample
from swordplay import load_character
from swordplay.anim import Clock, Graph, State, load_graph
from swordplay.anim.compile import tables
from swordplay.anim.runtime.system import AnimationSystem

FIGHTERS, FRAMES = 1000, 10
FOREVER = 1e6  # seconds


def four_clip_system(fighters=FIGHTERS):
    """Legs between a walk and a run. The upper body, in mesh space, between two attacks."""
    rig = load_character(sample("characters/Knight.glb")).rig
    slow_fade = {"acting": State(Clock("action", fade=3600), parent="action")}
    graph = Graph(slow_fade, extends=load_graph("biped"))
    system, rng, instances = AnimationSystem(lambda event: None), random.Random(0), []
    for slot in range(fighters):
        instances.append(instance := system.add(rig, graph, slot=slot, owner=None))
        instance.parameters["forward"] = rng.uniform(1, 3)
        instance.request("act")
    for clip in TORSO:
        for instance in instances:
            instance.show("action", clip, rng.uniform(0, 0.5), at=system.time, rate=0.01, until=FOREVER)
        system.advance(2)
    return system, instances


def rows():
    system, instances = four_clip_system()
    assert all(_clips_sampled(system, instance) == 4 for instance in instances[:20])

    def pose():
        for _ in range(FRAMES):
            system.advance(1 / 60)
            system.update_poses()

    microseconds = 1e6 * best_of(pose, repeat=40) / (FRAMES * FIGHTERS)
    work = "A Knight's pose from four clips, graph included"
    return [Row(work, microseconds, 1e6 * actor_pose_seconds(), "µs", "Actor", target=20)]


def _clips_sampled(system, instance):
    system.update_poses()
    poses, row = instance.batch.poses, instance.row
    return int((poses.plans["code"][row, : poses.plan_lengths[row]] == tables.SAMPLE).sum())
