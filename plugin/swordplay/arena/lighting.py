"""The sun, its shadows and the sky."""

from functools import cache
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
import panda3d.core as p3d
from direct.showbase.ShowBase import ShowBase

from swordplay.arena.window import Quality
from swordplay.core.bodies import Bodies
from swordplay.core.files import shader_source
from swordplay.kit.drawing.sketch import SHADOW_PASS, Sketch, circle

Surface: TypeAlias = Literal["TEXTURED", "PLAIN", "CHECKERED", "WATER"]

HORIZON = (0.80, 0.87, 0.93)
BACKDROP_BIN = "swordplay backdrop"  # drawn after all else that is opaque, so its hidden pixels cost nothing

_SKY = {2: HORIZON, 14: (0.56, 0.74, 0.92), 40: (0.33, 0.56, 0.87), 90: (0.25, 0.46, 0.82)}
_SUN_COLOR = (0.49, 0.40, 0.24, 1)
_SUN_HPR = (-52, -46, 0)
_AMBIENT = (0.58, 0.6, 0.66, 1)  # stands in for the sky's light where there are no shaders
_HAZE = 130.0  # metres
_SHADOW_DEPTH = 80.0  # metres towards and away from the sun

_DEPTH_ONLY = (
    "#version 120\nuniform mat4 p3d_ModelViewProjectionMatrix;\nattribute vec4 p3d_Vertex;\n"
    "void main() { gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex; }",
    "#version 120\nvoid main() { gl_FragColor = vec4(1.0); }",
)


class Lighting:
    def __init__(self, base: ShowBase, quality: Quality) -> None:
        self.quality = quality
        self._has_shaders = base.win.gsg.supports_glsl and base.win.gsg.supports_shadow_filter
        render, sun, ambient = base.render, p3d.DirectionalLight("sun"), p3d.AmbientLight("sky")
        sun.set_color(_SUN_COLOR)
        ambient.set_color(_AMBIENT)
        self._sun = render.attach_new_node(sun)
        self._sun.set_hpr(_SUN_HPR)
        render.set_light(self._sun)
        render.set_light(render.attach_new_node(ambient))
        if quality.samples:
            render.set_antialias(p3d.AntialiasAttrib.M_multisample)
        if self._has_shaders:
            _cast_shadows(sun, quality)
            render.set_shader_input("horizon", (*HORIZON, _HAZE))
        self.shade(render, "TEXTURED")
        base.cam.node().camera_mask &= ~SHADOW_PASS
        base.set_background_color(*HORIZON)
        p3d.CullBinManager.get_global_ptr().add_bin(BACKDROP_BIN, p3d.CullBinManager.BT_fixed, 25)
        _add_sky(base.camera)

    def shade(self, node: p3d.NodePath, surface: Surface) -> None:
        if self._has_shaders:
            node.set_shader(_shader(surface, self.quality))

    @property
    def towards_sun(self) -> p3d.LVector3:
        return -self._sun.get_quat().get_forward()

    def cast_from(self, casters: p3d.NodePath) -> None:
        """Let only what is under this node cast shadows."""
        self._sun.node().scene = casters

    def centre_on(self, point: p3d.LPoint3) -> None:
        """Move the shadow map there, by whole texels so that the edges of shadows do not crawl."""
        turn, texel = self._sun.get_quat(), self.quality.shadow_range / self.quality.shadow_map
        snapped = (round(metres / texel) * texel for metres in turn.conjugate().xform(point))
        self._sun.set_pos(turn.xform(p3d.LVector3(*snapped)))


def draw_blob_shadows(sketch: Sketch, bodies: Bodies) -> None:
    """A dark patch under each body, for a crowd that is too large to draw a second time from the sun."""
    rim = circle((0, 0, 0), 2.0, sides=6)
    fan = np.stack([0 * rim[1:], rim[:-1], rim[1:]], axis=1).reshape(-1, 3)
    living = np.flatnonzero(bodies.alive)
    corners = bodies.position[living, None] + fan * bodies.radius[living, None, None] + (0, 0, 0.06)
    sketch.triangles(
        corners, np.tile([(0, 0, 0.1, 0.5), (0, 0, 0.1, 0), (0, 0, 0.1, 0)], (6 * len(living), 1))
    )


def _cast_shadows(sun: p3d.DirectionalLight, quality: Quality) -> None:
    sun.set_shadow_caster(True, quality.shadow_map, quality.shadow_map)
    sun.camera_mask = SHADOW_PASS
    sun.get_lens().set_film_size(quality.shadow_range)
    sun.get_lens().set_near_far(-_SHADOW_DEPTH, _SHADOW_DEPTH)
    depth_only = p3d.ShaderAttrib.make(p3d.Shader.make(p3d.Shader.SL_GLSL, *_DEPTH_ONLY), 1)
    sun.initial_state = sun.initial_state.add_attrib(depth_only, 1)


@cache
def _shader(surface: Surface, quality: Quality) -> p3d.Shader:
    source = shader_source("sunlight.glsl")
    defines = {surface: 1, "SOFT": int(quality.soft_shadows), "TEXEL": 1 / quality.shadow_map}
    body = "".join(f"#define {name} {value}\n" for name, value in defines.items()) + source
    vertex, fragment = (f"#version 120\n#define VERTEX {is_vertex}\n{body}" for is_vertex in (1, 0))
    return p3d.Shader.make(p3d.Shader.SL_GLSL, vertex, fragment)


def _add_sky(camera: p3d.NodePath) -> None:
    """A dome that travels with the camera. Below its lowest band the background colour shows."""
    dome, radius = Sketch(camera, "sky"), 900.0
    bands = [
        (circle((0, 0, radius * np.sin(angle)), radius * np.cos(angle), sides=16), (*color, 1))
        for angle, color in zip(np.radians(list(_SKY)), _SKY.values(), strict=True)
    ]
    for (low, low_color), (high, high_color) in pairwise(bands):
        dome.ribbon(low, high, low_color, high_color)
    dome.flush()
    dome.node.set_compass()
    dome.node.set_transparency(p3d.TransparencyAttrib.M_none)
    dome.node.set_bin(BACKDROP_BIN, 100)
