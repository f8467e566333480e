"""Checks the add-on against Blender's exporter. `bpy` pins an old numpy, so give it its own environment:

python3.11 -m venv build/bpy && build/bpy/bin/pip install bpy==5.0.1
build/bpy/bin/python tools/blender/check.py
"""

import json
import struct
import tempfile
import unittest
from itertools import product
from logging import Logger
from pathlib import Path
from unittest import mock

import bpy  # first, since it puts addon_utils on the path

import addon_utils  # isort: skip

PEAK = 3.0  # metres that the bone has moved at the marker `hit`, and at no other frame


def make_rig(first_frame, markers=None, name="Chop"):
    armature = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.collection.objects.link(armature)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    armature.data.edit_bones.new("arm").tail = (0, 0, 1)
    bpy.ops.object.mode_set(mode="OBJECT")
    bone = armature.pose.bones["arm"]
    for frame, x in ((0, 0), (14, PEAK), (24, 0)):
        bone.location.x = x
        bone.keyframe_insert("location", frame=first_frame + frame)
    action = armature.animation_data.action
    action.name = name
    for marker, frame in ({"hit": 14, "stop": 24} if markers is None else markers).items():
        action.pose_markers.new(marker).frame = first_frame + frame
    return armature


def export(**options):
    """The glTF's JSON, its binary chunk and the add-on's warnings."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(Logger, "warning") as warning:
        file = Path(folder, "rig.glb")
        bpy.ops.export_scene.gltf(filepath=str(file), **options)
        data = file.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    said = " ".join(call.args[0] for call in warning.call_args_list if "swordplay" in call.args[0])
    return json.loads(data[20 : 20 + length]), data[28 + length :], said


def floats(gltf, binary, accessor):
    view = gltf["bufferViews"][gltf["accessors"][accessor]["bufferView"]]
    return struct.unpack_from(f"<{view['byteLength'] // 4}f", binary, view.get("byteOffset", 0))


def time_of_peak(gltf, binary):
    animation = gltf["animations"][0]
    channel = next(each for each in animation["channels"] if each["target"]["path"] == "translation")
    sampler = animation["samplers"][channel["sampler"]]
    xs = floats(gltf, binary, sampler["output"])[::3]
    xs = xs[1::3] if sampler["interpolation"] == "CUBICSPLINE" else xs
    return floats(gltf, binary, sampler["input"])[max(range(len(xs)), key=lambda key: abs(xs[key]))]


def markers_of(gltf):
    return {each["name"]: each["time"] for each in gltf["animations"][0].get("extras", {}).get("markers", [])}


class AddOn(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        addon_utils.enable("swordplay_markers", default_set=True)

    def test_a_marker_stays_on_its_pose_whatever_the_timing_options(self):
        for first, fps, base, slide, sampled in product(
            (1, 20, -5), (24, 30), (1, 1.001), *[(False, True)] * 2
        ):
            with self.subTest(first=first, fps=fps, base=base, slide=slide, sampled=sampled):
                self.setUp()
                make_rig(first)
                bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = fps, base
                gltf, binary, said = export(export_anim_slide_to_zero=slide, export_force_sampling=sampled)
                markers = markers_of(gltf)
                assert abs(markers["hit"] - time_of_peak(gltf, binary)) < 1e-5
                assert list(markers) == ["hit", "stop"]
                assert not said

    def test_every_mode_that_exports_actions_carries_markers(self):
        for mode in ("ACTIONS", "ACTIVE_ACTIONS", "BROADCAST"):
            with self.subTest(mode=mode):
                self.setUp()
                make_rig(1)
                gltf, binary, _ = export(export_animation_mode=mode)
                assert abs(markers_of(gltf)["hit"] - time_of_peak(gltf, binary)) < 1e-5

    def test_custom_properties_stay_beside_the_markers(self):
        make_rig(1).animation_data.action["damage"] = 7
        extras = export(export_extras=True)[0]["animations"][0]["extras"]
        assert extras["damage"] == 7
        assert len(extras["markers"]) == 2

    def test_it_warns_of_modes_that_cannot_carry_markers(self):
        make_rig(1)
        for mode in ("NLA_TRACKS", "SCENE"):
            assert "mode Actions" in export(export_animation_mode=mode)[2]

    def test_it_warns_of_a_marker_outside_the_action(self):
        make_rig(1, {"hit": 14, "late": 90})
        gltf, _, said = export()
        assert list(markers_of(gltf)) == ["hit"]
        assert "'late'" in said

    def test_it_warns_of_markers_lost_in_a_merge(self):
        make_rig(1, {"hit": 14})
        make_rig(1, {"parry": 3}, name="Parry")
        assert "were lost" in export(export_animation_mode="ACTIVE_ACTIONS")[2]

    def test_it_warns_that_timeline_markers_are_not_pose_markers(self):
        make_rig(1, {})
        bpy.context.scene.timeline_markers.new("hit", frame=15)
        assert "Make Markers Local" in export()[2]


if __name__ == "__main__":
    unittest.main(buffer=True)
