"""The pose alone: 1,000 Knights in the built-in graph, each out of step with the rest."""

import random
from functools import partial

import numpy as np

from benchmarks.actor import TORSO, actor_pose_seconds
from benchmarks.harness import Row, best_of, sample
from swordplay import load_character
from swordplay.anim import Clock, Graph, State, load_graph
from swordplay.anim.compile import tables
from swordplay.anim.ik.goals import Surroundings
from swordplay.anim.runtime.system import AnimationSystem
from swordplay.nav.query.floor_grid_kernel import FloorGrid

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
    yield Row(work, microseconds, 1e6 * actor_pose_seconds(), "µs", "Actor", target=20)
    plain, with_ik = pose_with_and_without_ik()
    yield Row("What IK adds to a walking Knight's pose", with_ik - plain, plain, "µs", "The pose", target=2)


def pose_with_and_without_ik():
    """Microseconds. Every Knight walks up a slope, in the middle of an attack, and looks to one side."""
    system, instances = four_clip_system()
    corners = np.array([[-999, -999, -100], [999, -999, -100], [999, 999, 100], [-999, 999, 100]], float)
    places, ones = np.zeros((FIGHTERS, 4)), np.ones(FIGHTERS, np.uint8)
    places[:, 0] = np.arange(FIGHTERS) / 2
    targets = np.roll(np.arange(FIGHTERS, dtype=np.int32), 1)
    floors = FloorGrid(corners[[[0, 1, 2], [0, 2, 3]]])
    surroundings = Surroundings(
        places[:, :3], places[:, 3], 1.8 * ones, ones, 0 * ones, 0 * ones, targets, floors, places
    )
    steps = np.outer([each.parameters["forward"] for each in instances], [0, 1, 0.1, 0]) / 60

    def pose(drawn):
        for _ in range(FRAMES):
            places[:] += steps
            system.advance(1 / 60)
            system.update_poses(surroundings=surroundings, drawn=drawn)

    rounds = [[best_of(partial(pose, drawn), repeat=3) for drawn in (False, True)] for _ in range(12)]
    return 1e6 * np.min(rounds, axis=0) / (FRAMES * FIGHTERS)


def _clips_sampled(system, instance):
    system.update_poses()
    poses, row = instance.batch.poses, instance.row
    return int((poses.plans["code"][row, : poses.plan_lengths[row]] == tables.SAMPLE).sum())
