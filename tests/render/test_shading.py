"""A figure must look like a still mesh, skinned by the specification, under the same shading."""

import numpy as np
import panda3d.core as p3d
import pytest

from support.skinning import posed_mesh
from support.window import differing, in_own_process, open_window, photograph
from support.worm import write_worm
from swordplay import load_character
from swordplay.anim.pose.sampler import Sampler
from swordplay.render.figure import Figure
from swordplay.render.figure_batch import FigureBatch
from swordplay.render.instancing import InstancedFigures
from swordplay.render.merged_meshes import make_submesh
from swordplay.render.props import make_prop
from swordplay.render.shaders import can_skin
from swordplay.render.shading import current_graphics, shading_of

CONFIGS = {"simplepbr 3.2": "gl-version 3 2", "software": "load-display p3tinydisplay"}
VERTEX = """#version 330
uniform mat4 p3d_ModelViewProjectionMatrix;
layout(location = 0) in highp vec4 p3d_Vertex;  // a comment that says void main and p3d_Color
in vec3 p3d_Normal;
out vec3 normal;
void main() { normal = normalize(p3d_Normal); gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex; }"""
FRAGMENT = "#version 330\nin vec3 normal; out vec4 color; void main() { color = vec4(abs(normal), 1); }"


def shaded_scene(shading):
    base = open_window(f"window-type offscreen\n{CONFIGS.get(shading, '')}")
    base.cam.set_pos(0, 7, 4)
    base.cam.look_at(0, 0, 0.6)
    sun, ambient = p3d.DirectionalLight("sun"), p3d.AmbientLight("ambient")
    ambient.color = (0.2, 0.2, 0.2, 1)
    if "simplepbr" in shading or shading == "generator":
        sun.set_shadow_caster(True, 256, 256)
        sun.get_lens().set_film_size(8, 8)
        sun.get_lens().set_near_far(-10, 10)
    for light in sun, ambient:
        path = base.render.attach_new_node(light)
        path.set_hpr(150, -40, 0)
        base.render.set_light(path)
    floor = p3d.CardMaker("floor")
    floor.set_frame(-4, 4, -4, 4)
    base.render.attach_new_node(floor.generate()).set_p(-90)
    if "simplepbr" in shading:
        import simplepbr

        simplepbr.init(max_lights=1, msaa_samples=0)
    elif shading == "generator":
        base.render.set_shader_auto()
    elif shading == "own GLSL":
        base.render.set_shader(p3d.Shader.make(p3d.Shader.SL_GLSL, VERTEX, FRAGMENT))
    elif shading == "fog":
        fog = p3d.Fog("fog")
        fog.color, fog.exp_density = (0, 0, 1, 1), 0.1
        base.render.set_fog(fog)
    return base


def still_picture(base, character, pose):
    parts = [make_submesh(posed_mesh(mesh, pose)) for mesh in character.model.meshes]
    still = base.render.attach_new_node(
        make_prop("still", parts, shading_of(base.render, current_graphics()).material_mode)
    )
    picture = photograph(base)
    still.remove_node()
    return picture


def figure_picture(base, character, pose):
    figure = Figure(character)
    figure.pose(pose)
    figure.node.reparent_to(base.render)
    picture = photograph(base)
    figure.remove()
    return picture


def instanced_picture(base, character, pose):
    batch, rows = FigureBatch(character), np.arange(4, dtype=np.int32)
    shading, crowd = (
        shading_of(base.render, current_graphics(), instanced=True),
        InstancedFigures(batch, base.render),
    )
    for _ in rows:
        Figure(character, batch, instanced=True).shade(shading)
    for row, each in enumerate([batch.mesh_set.rest] * 3 + [pose]):
        batch.set_pose(row, each)
    crowd.draw(np.array([[0.0, 50, 0, 0]] * 3 + [[0, 0, 0, 0]]), rows, shading)  # only the last is in view
    picture = photograph(base)
    crowd.clear()
    return picture


@pytest.mark.parametrize(
    "shading", ["none", "fog", "generator", "simplepbr", "simplepbr 3.2", "own GLSL", "software"]
)
@in_own_process
def test_a_figure_and_a_crowd_look_like_the_posed_mesh_with_its_shadow(shading, tmp_path):
    base = shaded_scene(shading)
    empty = photograph(base, frames=4)
    worm = load_character(write_worm(tmp_path, joints=150, influences=8))
    for character, clip in (load_character("soldier"), "one-handed-chop"), (worm, "bend"):
        pose = Sampler(character.rig).matrices(clip, [0.6 * character.clips[clip].duration])[0]
        expected = still_picture(base, character, pose)
        covered = differing(expected, empty)
        assert covered > 300
        assert differing(figure_picture(base, character, pose), expected) < 0.05 * covered
        if shading != "software":
            assert differing(instanced_picture(base, character, pose), expected) < 0.05 * covered


@in_own_process
def test_a_limb_is_drawn_when_the_rest_pose_is_out_of_view(tmp_path):
    """Pitfall: a limb swings outside the rest pose's bounds at the screen's edge."""
    base, worm = open_window(), load_character(write_worm(tmp_path))
    pose = Sampler(worm.rig).matrices("stretch", [1])[0]
    tip = p3d.LPoint3(*pose[worm.model.skeleton.names.index("j7"), 3, :3].tolist())
    base.cam.set_pos(tip + p3d.LVector3(0, 0.1, 2))
    base.cam.look_at(tip)
    empty = photograph(base)
    assert differing(figure_picture(base, worm, Sampler(worm.rig).matrices(None, [0])[0]), empty) == 0
    assert differing(figure_picture(base, worm, pose), empty) > 300
    assert differing(instanced_picture(base, worm, pose), empty) > 300


@pytest.mark.parametrize(
    "vertex",
    [
        "#version 120\nvoid main() { gl_Position = ftransform(); }",
        "#version 120\nattribute vec4 p3d_Vertex, p3d_Color; void main() { gl_Position = p3d_Vertex; }",
    ],
)
def test_a_shader_whose_inputs_we_cannot_follow_is_left_alone(vertex):
    assert not can_skin(p3d.Shader.make(p3d.Shader.SL_GLSL, vertex, FRAGMENT))
