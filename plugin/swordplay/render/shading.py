"""Finds out how the game shades a node, so that a figure under it can be shaded alike."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar, cast

import panda3d.core as p3d

from swordplay.render.materials import MaterialMode
from swordplay.render.shaders import Features, Lighting, can_skin, is_pbr, plain_shader, with_skinning

MOST_LIGHTS = 8  # as in the fixed-function pipeline

_Attrib = TypeVar("_Attrib", bound=p3d.RenderAttrib)

_TAG_KEY = "swordplay"
_OUTRANK = (
    100  # enough for a shader that is forced after we have looked, as simplepbr's is in its first frames
)
_FOG_MODES = {p3d.Fog.M_linear: 1, p3d.Fog.M_exponential: 2, p3d.Fog.M_exponential_squared: 3}

# The tag for each kind of figure that has been drawn. None is for those that Panda3D skins.
_tag_values: dict[Features | None, str] = {None: "swordplay-0"}


@dataclass(frozen=True)
class Graphics:
    """What is open for drawing at this moment."""

    glsl: int = 0  # the version that our shaders use; 0 where they cannot run
    cg: bool = False
    srgb: bool = False
    tag_keys: frozenset[str] = frozenset()  # of the cameras that have a state of their own for figures
    cameras: tuple[Any, ...] = field(default=(), compare=False)  # their NodePaths

    @property
    def untagged(self) -> bool:
        """Whether the cameras have lost their tag states since, as they do when any world is destroyed."""
        first = _tag_values[None]
        return bool(self.tag_keys) and not any(camera.node().has_tag_state(first) for camera in self.cameras)

    @property
    def scene(self) -> p3d.NodePath | None:
        """ShowBase's `render`, if a camera looks at it."""
        return next((top for camera in self.cameras if (top := camera.get_top()).name == "render"), None)


@dataclass(frozen=True)
class Shading:
    material_mode: MaterialMode
    shader: p3d.Shader | None = None  # to add skinning to; None leaves skinning to Panda3D
    priority: int = 0
    override: int = 0
    generated: bool = False  # by Panda3D's shader generator, which can then skin
    tag_keys: frozenset[str] = frozenset()

    def tag(self, node: p3d.PandaNode, features: Features | None) -> None:
        if features not in _tag_values:
            _tag_values[features] = f"swordplay-{len(_tag_values)}"
            current_graphics()
        for key in self.tag_keys:
            node.set_tag(key, _tag_values[features])


def current_graphics() -> Graphics:
    """Look over the windows, and give any camera that forces a shader its own states for figures."""
    outputs = p3d.GraphicsEngine.get_global_ptr().windows
    screen = next((output for output in outputs if output.is_valid() and output.get_host() == output), None)
    if screen is None:
        return Graphics()
    glsl = _glsl_version(screen.gsg)
    regions = (region for output in outputs for region in output.get_active_display_regions())
    cameras: tuple[Any, ...] = tuple(camera for region in regions if (camera := region.camera))
    tag_keys = frozenset(key for camera in cameras if glsl and (key := _tag_camera(camera.node(), glsl)))
    cg = screen.gsg.supports_basic_shaders
    return Graphics(glsl, cg, screen.get_fb_properties().srgb_color, tag_keys, cameras)


def untag_cameras() -> None:
    """Undo `current_graphics`. Figures that remain repeat it when they are next posed."""
    for path in current_graphics().cameras:
        camera = path.node()
        for value in _tag_values.values():
            camera.clear_tag_state(value)
        if camera.tag_state_key == _TAG_KEY:
            camera.tag_state_key = ""


def shading_of(node: p3d.NodePath, graphics: Graphics, *, instanced: bool = False) -> Shading:
    state = node.get_net_state()
    attrib = attrib_of(state, p3d.ShaderAttrib)
    shader = attrib.get_shader() if attrib else None
    generated = bool(attrib and attrib.auto_shader() and graphics.cg)
    pbr = shader is not None and is_pbr(shader)
    material_mode = MaterialMode(pbr, linear=pbr or graphics.srgb)
    foreign = generated or (shader is not None and not can_skin(shader))
    if not graphics.glsl or (foreign and not instanced):
        return Shading(material_mode, generated=generated, tag_keys=graphics.tag_keys)
    if foreign or shader is None:
        shader = plain_shader(graphics.glsl, _lighting(state, shadows=foreign))
    priority = attrib.get_shader_priority() if attrib else 0
    override = state.get_override(p3d.ShaderAttrib)
    return Shading(material_mode, shader, priority, override, tag_keys=graphics.tag_keys)


def attrib_of(state: p3d.RenderState, kind: type[_Attrib]) -> _Attrib | None:
    return cast("_Attrib | None", state.get_attrib(kind))


def _glsl_version(gsg: p3d.GraphicsStateGuardian) -> int:
    if not (gsg.supports_glsl and gsg.supports_geometry_instancing):
        return 0
    return 150 if (gsg.driver_shader_version_major, gsg.driver_shader_version_minor) >= (1, 50) else 120


def _lighting(state: p3d.RenderState, shadows: bool) -> Lighting:
    attrib, fog = attrib_of(state, p3d.LightAttrib), attrib_of(state, p3d.FogAttrib)
    lights: list[Any] = [light.node() for light in attrib.on_lights] if attrib else []
    direct = [light for light in lights if not light.is_ambient_light()]  # in the order that shaders get them
    # A point light's cube map cannot be in one array with flat shadow maps.
    shadows &= not any(isinstance(light, p3d.PointLight) and light.is_shadow_caster() for light in direct)
    casts = tuple(shadows and light.is_shadow_caster() for light in direct)
    mode = _FOG_MODES[fog.fog.mode] if fog and fog.fog else 0
    return Lighting(bool(lights), casts[:MOST_LIGHTS], mode)


def _tag_camera(camera: p3d.Camera, glsl: int) -> str | None:
    """Give a camera that needs them states of its own for figures, and return the key of their tags."""
    attrib, override = _forced_shader(camera)
    if attrib is None and not isinstance(camera, p3d.LightLensNode):
        return None
    camera.tag_state_key = camera.tag_state_key or _TAG_KEY
    state = camera.initial_state
    culling = attrib_of(state, p3d.CullFaceAttrib)
    # A light with no bias draws back faces instead. Two-sided materials would shadow themselves.
    for features, value in _tag_values.items():
        camera.set_tag_state(
            value, _tag_state(attrib, override, bool(culling and culling.reverse), glsl, features)
        )
    return camera.tag_state_key


def _forced_shader(camera: p3d.Camera) -> tuple[p3d.ShaderAttrib | None, int]:
    """What a camera puts on all that it sees, as simplepbr's lights do, and the override that it uses."""
    state = camera.initial_state
    attrib, override = attrib_of(state, p3d.ShaderAttrib), state.get_override(p3d.ShaderAttrib)
    if attrib and attrib.has_shader() and (override > 0 or attrib.get_shader_priority() > 0):
        return attrib, override
    return None, 0


@lru_cache(maxsize=256)
def _tag_state(
    forced: p3d.ShaderAttrib | None, override: int, back_faces: bool, glsl: int, features: Features | None
) -> p3d.RenderState:
    """It outranks the camera's own shader with a copy that skins."""
    state = p3d.RenderState.make_empty()
    if back_faces:
        state = state.add_attrib(p3d.CullFaceAttrib.make(p3d.CullFaceAttrib.M_cull_clockwise), 1)
    if features is None:
        return state
    attrib = forced or p3d.ShaderAttrib.make()
    shader = attrib.get_shader()
    if shader is None or not can_skin(shader):
        shader = plain_shader(glsl, Lighting())
    skinning = attrib.set_shader(with_skinning(shader, features), attrib.get_shader_priority() + _OUTRANK)
    return state.add_attrib(skinning, override + _OUTRANK)
