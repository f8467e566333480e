"""Adds skinning and instancing to any GLSL shader, by rewriting the text of its vertex stage.

The game's own shader then lights fighters exactly as it lights everything else, whether or not it
knows of skinning, and with no limit on joints.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Final

import panda3d.core as p3d

from swordplay.core.files import shader_source
from swordplay.render.mesh_set import WEIGHTS_IN_A_SET

FLASH_BRIGHTNESS = 3.0

_INPUTS = "Vertex|Normal|Tangent|Color"
_DECLARATION = re.compile(
    rf"(?:layout\s*\([^)]*\)\s*)?\b(?:attribute|in)\s+((?:\w+p\s+)?(vec[34]))\s+p3d_({_INPUTS})\s*;"
)
_USE = re.compile(rf"\bp3d_({_INPUTS})\b")
_MAIN = re.compile(r"\bvoid\s+main\b")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_SIMPLEPBR_SKINNING = re.compile(r"#define ENABLE_SKINNING\b")
_LATER_STAGES: Final = (
    p3d.Shader.ST_fragment,
    p3d.Shader.ST_geometry,
    p3d.Shader.ST_tess_control,
    p3d.Shader.ST_tess_evaluation,
)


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
def with_skinning(shader: p3d.Shader, influences: int) -> p3d.Shader:
    """A copy of a shader that `can_skin`, which reads its vertices through the palette."""
    # Each input becomes a global, with a macro that says, past any #if, that it exists and its type.
    text = _DECLARATION.sub(r"\1 swordplay_\3 = \2(0.0);\n#define SWORDPLAY_\3 \2\n", _vertex_text(shader))
    text = _MAIN.sub("void swordplay_main", _USE.sub(r"swordplay_\1", text))
    later = (shader.get_text(stage) for stage in _LATER_STAGES)
    return p3d.Shader.make(p3d.Shader.SL_GLSL, f"{text}\n{_skinning(influences)}", *later)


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


def _skinning(influences: int) -> str:
    places = [divmod(influence, WEIGHTS_IN_A_SET) for influence in range(influences)]
    inputs = (
        f"SWORDPLAY_INPUT vec4 swordplay_bones{group}; SWORDPLAY_INPUT vec4 swordplay_weights{group};"
        for group in range(places[-1][0] + 1)
    )
    blends = (
        f"swordplay_blend(swordplay_bones{group}[{index}], swordplay_weights{group}[{index}]);"
        for group, index in places
    )
    return (
        _source("skinning.glsl")
        .replace("SWORDPLAY_WEIGHT_SETS", "\n".join(inputs))
        .replace("SWORDPLAY_BLENDS", "\n".join(blends))
        .replace("SWORDPLAY_FLASH", str(FLASH_BRIGHTNESS))
    )


@cache
def _source(name: str) -> str:
    return shader_source(name)
