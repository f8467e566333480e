// Diffuse lighting as the fixed-function pipeline does it, for games with no GLSL shader of their own.
// Both stages are here. Defined above: VERTEX, LIT, LIGHTS, SHADOWS and FOG (0 none, 1 linear, 2 exp, 3 exp2).
// SWORDPLAY_MAPS is defined too for a figure that has a normal map or an emission map.

#if __VERSION__ >= 130
#define SHADOW(map, at) textureProj(map, at)
#define texture2D texture
#if VERTEX
#define attribute in
#define varying out
#else
#define varying in
#endif
#else
#define SHADOW(map, at) shadow2DProj(map, at).r
#endif

varying vec4 color;
varying vec2 uv;
varying vec3 view_position;
varying vec3 view_normal;

#ifdef SWORDPLAY_MAPS
varying vec4 view_tangent;
#define PER_FRAGMENT 1
#else
#define PER_FRAGMENT SHADOWS
#endif

// Light falls on each vertex, or where there are shadows or maps to look up, on each fragment.
#if LIT && VERTEX != PER_FRAGMENT
uniform struct { vec4 emission; } p3d_Material;
uniform struct { vec4 ambient; } p3d_LightModel;

#if LIGHTS
uniform struct p3d_LightSourceParameters {
    vec4 color;
    vec4 position;
    vec3 attenuation;
    vec3 spotDirection;
    float spotExponent;
    float spotCosCutoff;
#if SHADOWS
    sampler2DShadow shadowMap;
    mat4 shadowViewMatrix;
#endif
} p3d_LightSource[LIGHTS];

vec3 diffuse(vec3 at, vec3 normal, vec4 position, vec3 attenuation, vec3 spot, float exponent, float cutoff, vec3 light) {
    vec3 towards = position.xyz - at * position.w;
    float range = length(towards);
    towards /= range;
    float amount = max(dot(normal, towards), 0.0);
    if (position.w > 0.0) {
        amount /= dot(attenuation, vec3(1.0, range, range * range));
        float centred = dot(normalize(spot), -towards);
        if (cutoff > 0.0) amount *= centred > cutoff ? pow(centred, exponent) : 0.0;
    }
    return light * amount;
}

// A macro, since an array that holds samplers can only be indexed by constants.
#define L(i) p3d_LightSource[i]
#define LIGHT(i) diffuse(at, normal, L(i).position, L(i).attenuation, L(i).spotDirection, L(i).spotExponent, L(i).spotCosCutoff, L(i).color.rgb)
#define UNSHADOWED(i) SHADOW(L(i).shadowMap, L(i).shadowViewMatrix * vec4(at, 1.0))
#endif

vec4 lit(vec4 surface, vec3 at, vec3 normal) {
    vec3 light = p3d_LightModel.ambient.rgb LIGHT_TERMS;
#ifndef SWORDPLAY_MAPS
    return vec4(min(surface.rgb * light + p3d_Material.emission.rgb, 1.0), surface.a);
#else
    return vec4(min(surface.rgb * light, 1.0), surface.a);
#endif
}
#else
#define lit(surface, at, normal) (surface)
#endif

#if VERTEX

uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform mat3 p3d_NormalMatrix;
uniform vec4 p3d_ColorScale;

attribute vec4 p3d_Vertex;
attribute vec3 p3d_Normal;
attribute vec4 p3d_Color;
#ifdef SWORDPLAY_MAPS
attribute vec4 p3d_Tangent;
#endif
attribute vec2 p3d_MultiTexCoord0;

void main() {
    vec4 position = p3d_ModelViewMatrix * p3d_Vertex;
    uv = p3d_MultiTexCoord0;
    view_position = position.xyz;
    vec3 normal = normalize(p3d_NormalMatrix * p3d_Normal);
    view_normal = normal;
#ifdef SWORDPLAY_MAPS
    view_tangent = vec4(normalize(mat3(p3d_ModelViewMatrix) * p3d_Tangent.xyz), p3d_Tangent.w);
#endif
    color = lit(p3d_Color * p3d_ColorScale, position.xyz, normal);
    gl_Position = p3d_ProjectionMatrix * position;
}

#else

#if __VERSION__ >= 130
out vec4 fragment;
#else
#define fragment gl_FragColor
#endif

uniform sampler2D p3d_Texture0;
uniform vec4 p3d_TexAlphaOnly;
uniform struct { vec4 color; float density; float end; float scale; } p3d_Fog;

#ifdef SWORDPLAY_MAPS
uniform sampler2D p3d_TextureNormal;
uniform sampler2D p3d_TextureEmission;
#endif

void main() {
    vec3 normal = normalize(view_normal);
#ifdef SWORDPLAY_MAPS
    mat3 frame = mat3(view_tangent.xyz, cross(normal, view_tangent.xyz) * view_tangent.w, normal);
    normal = normalize(frame * (2.0 * texture2D(p3d_TextureNormal, uv).rgb - 1.0));
#endif
    fragment = lit(color, view_position, normal) * (texture2D(p3d_Texture0, uv) + p3d_TexAlphaOnly);
#if defined(SWORDPLAY_MAPS) && LIT
    fragment.rgb += p3d_Material.emission.rgb * texture2D(p3d_TextureEmission, uv).rgb;
#endif
#if FOG
    float depth = -view_position.z;
    float clear = FOG == 1 ? (p3d_Fog.end - depth) * p3d_Fog.scale : exp(-pow(p3d_Fog.density * depth, float(FOG - 1)));
    fragment.rgb = mix(p3d_Fog.color.rgb, fragment.rgb, clamp(clear, 0.0, 1.0));
#endif
}

#endif
