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


def four_clip_stage(fighters=FIGHTERS):
    """Legs between a walk and a run. The upper body, in mesh space, between two attacks."""
    rig = load_character(sample("characters/Knight.glb")).rig
    slow_fade = {"acting": State(Clock("action", fade=3600), parent="action")}
    graph = Graph(slow_fade, extends=load_graph("biped"))
    stage, rng, performers = AnimationSystem(lambda event: None), random.Random(0), []
    for slot in range(fighters):
        performers.append(performer := stage.add(rig, graph, slot=slot, owner=None))
        performer.parameters["forward"] = rng.uniform(1, 3)
        performer.request("act")
    for clip in TORSO:
        for performer in performers:
            performer.show("action", clip, rng.uniform(0, 0.5), at=stage.time, rate=0.01, until=FOREVER)
        stage.advance(2)
    return stage, performers


def rows():
    stage, performers = four_clip_stage()
    assert all(_clips_sampled(stage, performer) == 4 for performer in performers[:20])

    def pose():
        for _ in range(FRAMES):
            stage.advance(1 / 60)
            stage.update_poses()

    microseconds = 1e6 * best_of(pose, repeat=40) / (FRAMES * FIGHTERS)
    work = "A Knight's pose from four clips, graph included"
    return [Row(work, microseconds, 1e6 * actor_pose_seconds(), "µs", "Actor", target=20)]


def _clips_sampled(stage, performer):
    stage.update_poses()
    memory, row = performer.batch.memory, performer.row
    return int((memory.recipes["code"][row, : memory.lengths[row]] == tables.SAMPLE).sum())
