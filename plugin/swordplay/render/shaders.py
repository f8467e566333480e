"""Adds skinning and instancing to any GLSL shader, by rewriting the text of its vertex stage.

The game's own shader then lights fighters exactly as it lights everything else, whether or not it
knows of skinning, and with no limit on joints.
"""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Final

import panda3d.core as p3d

from swordplay.core.files import shader_source
from swordplay.formats.model import TextureMap
from swordplay.render.mesh_set import WEIGHTS_IN_A_SET
from swordplay.render.morphs import TABLE_WIDTH

FLASH_BRIGHTNESS = 3.0

_INPUTS = "Vertex|Normal|Tangent|Color"
_DECLARATION = re.compile(
    rf"(?:layout\s*\([^)]*\)\s*)?\b(?:attribute|in)\s+((?:\w+p\s+)?(vec[34]))\s+p3d_({_INPUTS})\s*;"
)
_USE = re.compile(rf"\bp3d_({_INPUTS})\b")
_MAIN = re.compile(r"\bvoid\s+main\b")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_SIMPLEPBR_SKINNING = re.compile(r"#define ENABLE_SKINNING\b")
_VERSION = re.compile(r"#\s*version[^\n]*\n")
_OTHER_STAGES: Final = (p3d.Shader.ST_geometry, p3d.Shader.ST_tess_control, p3d.Shader.ST_tess_evaluation)
_SAMPLERS: dict[TextureMap, str] = {
    "metallic_roughness": "p3d_Texture(?:MetalRoughness|Selector)",
    "normal": "p3d_TextureNormal",
    "emission": "p3d_TextureEmission",
}
_FRAGMENT_INPUT = "\n#if __VERSION__ >= 130\nin {0};\n#else\nvarying {0};\n#endif\n"


@dataclass(frozen=True)
class Features:
    """What a figure's meshes need of a shader. Each costs only the figures that have it."""

    influences: int  # bones for each vertex
    morphs: bool = False
    cut_out: bool = False  # by a material's alpha, which a core profile no longer tests
    maps: bool = False  # for normals or emission
    own_uvs: tuple[TextureMap, ...] = ()  # the maps that do not share the base colour's coordinates


@dataclass(frozen=True)
class Lighting:
    """What our plain shader has to do, where the game has no GLSL shader."""

    lit: bool = False
    shadows: tuple[bool, ...] = ()  # for each light that is not ambient, whether it casts them
    fog: int = 0


@lru_cache(maxsize=64)
def can_skin(shader: p3d.Shader) -> bool:
    """Whether it is GLSL, and we can find the declaration of each input that it uses."""
    if shader.get_language() != p3d.Shader.SL_GLSL:
        return False
    text = _vertex_text(shader)
    declared = {match[3] for match in _DECLARATION.finditer(text)}
    return "Vertex" in declared and declared == set(_USE.findall(text))


@lru_cache(maxsize=64)
def is_pbr(shader: p3d.Shader) -> bool:
    return shader.get_language() == p3d.Shader.SL_GLSL and "metallic" in shader.get_text(shader.ST_fragment)


@lru_cache(maxsize=64)
def reads_maps(shader: p3d.Shader) -> bool:
    return all(_SAMPLERS[name] in shader.get_text(shader.ST_fragment) for name in ("normal", "emission"))


@lru_cache(maxsize=256)
def with_skinning(shader: p3d.Shader, features: Features) -> p3d.Shader:
    """A copy of a shader that `can_skin`, which reads its vertices through the palette."""
    # Each input becomes a global, with a macro that says, past any #if, that it exists and its type.
    vertex = _DECLARATION.sub(r"\1 swordplay_\3 = \2(0.0);\n#define SWORDPLAY_\3 \2\n", _vertex_text(shader))
    vertex = _MAIN.sub("void swordplay_main", _USE.sub(r"swordplay_\1", vertex))
    fragment, others = (
        shader.get_text(shader.ST_fragment),
        [shader.get_text(stage) for stage in _OTHER_STAGES],
    )
    if any(others) or not fragment:  # our outputs would not reach a fragment stage
        features = replace(features, cut_out=False, own_uvs=())
    stages = f"{vertex}\n{_skinning(features)}", _fragment_text(fragment, features)
    switches = {"MORPHS": features.morphs, "CUT_OUT": features.cut_out, "MAPS": features.maps}
    defines = "".join(f"#define SWORDPLAY_{name}\n" for name, on in switches.items() if on)
    vertex, fragment = (_after_version(text, defines) for text in stages)
    return p3d.Shader.make(p3d.Shader.SL_GLSL, vertex, fragment, *others)


@cache
def plain_shader(version: int, lighting: Lighting) -> p3d.Shader:
    terms = (
        f"+ LIGHT({index})" + (f" * UNSHADOWED({index})" if casts else "")
        for index, casts in enumerate(lighting.shadows)
    )
    defines = {
        "LIT": int(lighting.lit),
        "LIGHTS": len(lighting.shadows),
        "SHADOWS": int(any(lighting.shadows)),
        "LIGHT_TERMS": " ".join(terms),
        "FOG": lighting.fog,
    }
    body = "".join(f"#define {name} {value}\n" for name, value in defines.items()) + _source("plain.glsl")
    vertex, fragment = (f"#version {version}\n#define VERTEX {is_vertex}\n{body}" for is_vertex in (1, 0))
    return p3d.Shader.make(p3d.Shader.SL_GLSL, vertex, fragment)


def _vertex_text(shader: p3d.Shader) -> str:
    return _SIMPLEPBR_SKINNING.sub("", _COMMENT.sub(" ", shader.get_text(p3d.Shader.ST_vertex)))


def _fragment_text(text: str, features: Features) -> str:
    for name in features.own_uvs:
        declaration = _FRAGMENT_INPUT.format(f"vec2 swordplay_{name}_at")
        text, found = re.subn(rf"\bsampler2D\s+{_SAMPLERS[name]}\s*;", rf"\g<0>{declaration}", text)
        if found:
            text = re.sub(
                rf"(\btexture(?:2D)?\s*\(\s*{_SAMPLERS[name]}\s*,)[^()]+\)", rf"\1 swordplay_{name}_at)", text
            )
    if features.cut_out:
        text = f"{_MAIN.sub('void swordplay_main', text)}\n{_source('cut_out.glsl')}"
    return text


def _after_version(text: str, lines: str) -> str:
    start = found.end() if (found := _VERSION.search(text)) else 0
    return text and text[:start] + lines + text[start:]


def _skinning(features: Features) -> str:
    places = [divmod(influence, WEIGHTS_IN_A_SET) for influence in range(features.influences)]
    inputs = (
        f"SWORDPLAY_INPUT vec4 swordplay_bones{group}; SWORDPLAY_INPUT vec4 swordplay_weights{group};"
        for group in range(places[-1][0] + 1)
    )
    blends = (
        f"swordplay_blend(swordplay_bones{group}[{index}], swordplay_weights{group}[{index}]);"
        for group, index in places
    )
    uvs = (
        f"SWORDPLAY_INPUT vec2 swordplay_{name}_uv; SWORDPLAY_OUTPUT vec2 swordplay_{name}_at;"
        for name in features.own_uvs
    )
    copies = (f"swordplay_{name}_at = swordplay_{name}_uv;" for name in features.own_uvs)
    return (
        _source("skinning.glsl")
        .replace("SWORDPLAY_DECLARATIONS", "\n".join([*inputs, *uvs]))
        .replace("SWORDPLAY_TABLE_WIDTH", str(float(TABLE_WIDTH)))
        .replace("SWORDPLAY_STATEMENTS", "\n".join([*blends, *copies]))
        .replace("SWORDPLAY_FLASH", str(FLASH_BRIGHTNESS))
    )


@cache
def _source(name: str) -> str:
    return shader_source(name)
