// One sun with a shadow map, light from the sky and the ground, and haze. All but the shadow is worked out
// for each vertex, which is what lets a software renderer keep up.
// Both stages are here. Defined above: VERTEX, SOFT, TEXEL, and one of the surfaces.

varying vec4 shaded;  // the colour out of the sun
varying vec3 sunlit;  // what the sun adds
varying vec4 in_shadow_map;
#if defined(TEXTURED) || defined(WATER) || defined(CHECKERED)
varying vec2 uv;
#endif
#ifdef TEXTURED
varying vec3 haze;
#endif
#ifdef SWORDPLAY_MAPS  // defined for a figure that has a normal map or an emission map
varying vec3 towards_sun;  // along the tangent, the bitangent and the normal
#endif

uniform struct {
    vec4 color;
    vec4 position;
    sampler2DShadow shadowMap;
    mat4 shadowViewMatrix;
} p3d_LightSource[1];

#if VERTEX

const vec3 SKY_LIGHT = vec3(0.67, 0.71, 0.82);
const vec3 GROUND_LIGHT = vec3(0.63, 0.58, 0.55);
const vec3 FILL = vec3(0.09, 0.02, 0.0);  // keeps walls apart where the sun does not reach
const float PALEST = 0.62;  // a level with no colours of its own is white, which would glare
const float RIM = 0.3;
const float THICKEST_HAZE = 0.8;

uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform mat4 p3d_ViewMatrixInverse;
uniform mat3 p3d_NormalMatrix;
uniform vec4 p3d_ColorScale;
uniform vec4 horizon;  // its colour, and the metres at which haze hides most of a surface

attribute vec4 p3d_Vertex;
attribute vec3 p3d_Normal;
attribute vec4 p3d_Color;
#ifdef SWORDPLAY_MAPS
attribute vec4 p3d_Tangent;
#endif
attribute vec2 p3d_MultiTexCoord0;

void main() {
    vec4 position = p3d_ModelViewMatrix * p3d_Vertex;
    vec3 normal = normalize(p3d_NormalMatrix * p3d_Normal);
    vec4 color = p3d_Color * p3d_ColorScale;
#ifdef CHECKERED
    color.rgb *= min(PALEST / max(max(color.r, color.g), max(color.b, 0.01)), 1.0);
#endif
    float range = length(position.xyz) / horizon.a;
    float hazy = THICKEST_HAZE * (1.0 - exp(-range * range));

    vec3 facing = (p3d_ViewMatrixInverse * vec4(normal, 0.0)).xyz;
    vec3 ambient = mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * facing.z) + dot(facing, FILL);
    float sun = max(dot(normal, normalize(p3d_LightSource[0].position.xyz)), 0.0);
#ifdef SWORDPLAY_MAPS
    vec3 tangent = normalize(mat3(p3d_ModelViewMatrix) * p3d_Tangent.xyz);
    towards_sun = p3d_LightSource[0].position.xyz * mat3(tangent, cross(normal, tangent) * p3d_Tangent.w, normal);
    sun = 1.0;  // left to each fragment
#endif
    sunlit = color.rgb * p3d_LightSource[0].color.rgb * sqrt(sun) * (1.0 - hazy);
#ifdef TEXTURED
    float edge = 1.0 - abs(dot(normal, normalize(position.xyz)));
    shaded = vec4(color.rgb * (ambient + RIM * edge * edge) * (1.0 - hazy), color.a);
    haze = horizon.rgb * hazy;
    uv = p3d_MultiTexCoord0;
#else
    shaded = vec4(mix(color.rgb * ambient, horizon.rgb, hazy), color.a);
#endif
#if defined(WATER) || defined(CHECKERED)
    uv = (p3d_ViewMatrixInverse * position).xy;
#endif

    // Looking the shadow up a little off the surface keeps it from shadowing itself.
    in_shadow_map = p3d_LightSource[0].shadowViewMatrix * vec4(position.xyz + 0.03 * normal, 1.0);
    gl_Position = p3d_ProjectionMatrix * position;
}

#else

uniform sampler2D p3d_Texture0;
uniform float osg_FrameTime;
#ifdef SWORDPLAY_MAPS
uniform sampler2D p3d_TextureNormal;
uniform sampler2D p3d_TextureEmission;
uniform struct { vec4 emission; } p3d_Material;
#endif

float sunshine(vec2 offset) {
    return shadow2D(p3d_LightSource[0].shadowMap, in_shadow_map.xyz + vec3(offset * TEXEL, 0.0)).r;
}

void main() {
#if SOFT
    float sun = 0.25 * (sunshine(vec2(-1.2, -0.4)) + sunshine(vec2(0.4, -1.2))
                      + sunshine(vec2(1.2, 0.4)) + sunshine(vec2(-0.4, 1.2)));
#else
    float sun = sunshine(vec2(0.0));
#endif
#ifdef SWORDPLAY_MAPS
    vec3 bump = 2.0 * texture2D(p3d_TextureNormal, uv).rgb - 1.0;
    sun *= sqrt(max(dot(normalize(bump), normalize(towards_sun)), 0.0));
#endif
    vec4 color = vec4(shaded.rgb + sun * sunlit, shaded.a);
#if defined(TEXTURED)
    color *= texture2D(p3d_Texture0, uv);
    color.rgb += haze;
#ifdef SWORDPLAY_MAPS
    color.rgb += p3d_Material.emission.rgb * texture2D(p3d_TextureEmission, uv).rgb;
#endif
#elif defined(WATER)
    float wave = sin(3.1 * uv.x + 1.1 * osg_FrameTime + 1.2 * sin(2.3 * uv.y + 0.7 * osg_FrameTime))
               + sin(3.7 * uv.y - 0.9 * osg_FrameTime + 1.2 * sin(1.9 * uv.x));
    color += vec4(0.012 * wave + (0.025 + 0.05 * sun) * (1.0 - smoothstep(0.0, 0.22, abs(wave - 0.5))));
#elif defined(CHECKERED)
    vec2 square = floor(0.5 * uv + 0.013);  // off the whole metres, where walls tend to stand
    float nearness = min(15.0 * gl_FragCoord.w, 1.0);  // far squares would shimmer
    color.rgb *= 0.97 + 0.06 * nearness * nearness * (mod(square.x + square.y, 2.0) - 0.5);
#endif
    gl_FragColor = color;
}

#endif
