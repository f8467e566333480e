"""What a figure's materials and morph targets look like, from its front."""

from pathlib import Path

import numpy as np
import panda3d.core as p3d
import pytest

import swordplay
from support.placard import Placard
from support.window import in_own_process, open_window, photograph

LEFT, RIGHT = (-0.5, 1), (0.5, 1)  # as the camera sees them, in metres
BACKGROUND = [0, 0, 0]


def lit_scene(shading):
    base = open_window(f"window-type offscreen\n{'gl-version 3 2' * ('3.2' in shading)}")
    base.set_background_color(0, 0, 0, 1)
    lens = p3d.OrthographicLens()
    lens.set_film_size(6, 4)
    base.cam.node().set_lens(lens)
    base.cam.set_pos_hpr(0, 10, 2, 180, 0, 0)
    sun = base.render.attach_new_node(p3d.DirectionalLight("sun"))
    sun.set_h(135)  # it shines from the camera's left
    base.render.set_light(sun)
    if "simplepbr" in shading:
        import simplepbr

        simplepbr.init(max_lights=1, msaa_samples=0, use_normal_maps=True)
    return base


def colors_at(base, *points):
    picture = photograph(base, frames=4)
    return [picture[round(160 - 40 * z), round(120 + 40 * x)].tolist() for x, z in points]


def seen(base, placard, path, *points, instanced=False):
    world = swordplay.init(base, instanced=instanced)
    world.spawn(placard.write(path), (0, 0, 0))
    colors = colors_at(base, *points)
    world.destroy()
    return colors


@pytest.mark.parametrize("shading", ["none 3.2", "simplepbr", "simplepbr 3.2"])
@in_own_process
def test_cut_outs_maps_and_morph_targets_are_drawn(shading, tmp_path):
    base, path = lit_scene(shading), Path(tmp_path, "placard.glb")

    cut = Placard()
    cut.material["alphaMode"] = "MASK"
    cut.material["pbrMetallicRoughness"]["baseColorTexture"] = cut.halves((255, 255, 255, 0), (255,) * 4)
    left, right = seen(base, cut, path, LEFT, RIGHT, instanced=True)
    assert left == BACKGROUND
    assert min(right) > 60

    glowing = Placard()
    glowing.material["pbrMetallicRoughness"]["baseColorTexture"] = glowing.halves((0, 0, 0), (0, 0, 0))
    glowing.material["emissiveFactor"] = [1, 1, 1]
    glowing.material["emissiveTexture"] = glowing.halves((255, 0, 0), (0, 0, 255), texCoord=1)
    assert np.argmax(seen(base, glowing, path, LEFT, RIGHT), axis=1).tolist() == [2, 0]

    # Mirrored, u grows to the left. So the right half, which leans along u, faces the sun.
    bumpy = Placard()
    bumpy.material["pbrMetallicRoughness"]["baseColorTexture"] = bumpy.halves((255,) * 3, (255,) * 3)
    bumpy.material["normalTexture"] = bumpy.halves((218, 128, 218), (37, 128, 218), texCoord=1)
    left, right = seen(base, bumpy, path, LEFT, RIGHT)
    assert right[0] > left[0] + 60

    for instanced in False, True:
        world = swordplay.init(base, instanced=instanced)
        tall, other = (world.spawn(Placard().write(path), (x, 0, 0)) for x in (1.5, -1.5))
        tall.morphs["taller"] = 1
        other.morphs["taller"] = 0.25
        above_tall, above_other = colors_at(base, (-1.5, 2.8), (1.5, 2.4))
        assert min(above_tall) > 60
        assert above_other == BACKGROUND
        world.destroy()
