"""The peer of the pose rows: Panda3D's own `Actor`, with the Knight as panda3d-gltf loads it."""

import builtins

import gltf
import panda3d.core as p3d
from direct.actor.Actor import Actor

from benchmarks.harness import best_of, sample

LEGS = ("Walking_A", "Running_A")
TORSO = ("1H_Melee_Attack_Chop", "1H_Melee_Attack_Slice_Diagonal")
ACTORS, FRAMES = 50, 7


def actor_pose_seconds():
    """For one fighter for one frame: two clips blended on the legs, and two on the upper body."""
    vars(builtins).setdefault("__dev__", False)  # Actor expects a ShowBase to have set it
    model = p3d.NodePath(gltf.load_model(p3d.Filename.from_os_specific(str(sample("characters/Knight.glb")))))
    actors = [_actor(model, index) for index in range(ACTORS)]
    characters = [actor.find("**/+Character").node() for actor in actors]
    clock = p3d.ClockObject.get_global_clock()
    mode = clock.mode
    clock.mode = p3d.ClockObject.M_slave

    def pose():
        for _ in range(FRAMES):
            clock.frame_time += 1 / 60
            for character in characters:
                character.update()

    hand = characters[0].find_joint("hand.r")
    pose()
    before = p3d.LMatrix4()
    hand.get_net_transform(before)
    seconds = best_of(pose, repeat=40) / (FRAMES * ACTORS)
    after = p3d.LMatrix4()
    hand.get_net_transform(after)
    clock.mode = mode
    if before.almost_equal(after):
        raise RuntimeError("the Actor did not move, so its time means nothing")
    return seconds


def _actor(model, index):
    actor = Actor(model, copy=True)
    actor.make_subpart("legs", ["root"], ["spine"])
    actor.make_subpart("torso", ["spine"])
    actor.set_blend(animBlend=True, frameBlend=True)
    for part, clips in (("legs", LEGS), ("torso", TORSO)):
        for clip in clips:
            actor.set_control_effect(clip, 0.5, partName=part)
            actor.pose(clip, index % 20, partName=part)
            actor.loop(clip, restart=0, partName=part)
    return actor
