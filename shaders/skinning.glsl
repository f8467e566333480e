// Appended to a vertex shader whose inputs and main() were renamed: it skins the vertex, places the
// instance, and then runs the original. Only inputs that the shader declares are touched.

#if __VERSION__ >= 130
#define SWORDPLAY_INPUT in
#define SWORDPLAY_FETCH textureLod
#else
#define SWORDPLAY_INPUT attribute
#define SWORDPLAY_FETCH texture2DLod
#endif

uniform sampler2D swordplay_palette;  // a row for each figure, three texels for each bone
uniform vec2 swordplay_texel;

SWORDPLAY_INPUT vec4 p3d_Vertex;
#ifdef SWORDPLAY_Normal
SWORDPLAY_INPUT vec3 p3d_Normal;
#endif
#ifdef SWORDPLAY_Tangent
SWORDPLAY_INPUT vec4 p3d_Tangent;
#endif
#ifdef SWORDPLAY_Color
SWORDPLAY_INPUT vec4 p3d_Color;
SWORDPLAY_INPUT float swordplay_dye;
SWORDPLAY_INPUT vec4 swordplay_tint;  // for each instance: the colour, and how bright its flash is
#endif
SWORDPLAY_INPUT vec4 swordplay_place;  // for each instance: position, and heading in degrees
SWORDPLAY_INPUT float swordplay_row;  // for each instance
SWORDPLAY_WEIGHT_SETS

vec4 swordplay_x = vec4(0.0);
vec4 swordplay_y = vec4(0.0);
vec4 swordplay_z = vec4(0.0);

vec4 swordplay_column(float column) {
    // Panda3D keeps a texture in memory as BGRA.
    return SWORDPLAY_FETCH(swordplay_palette, (vec2(column, swordplay_row) + 0.5) * swordplay_texel, 0.0).bgra;
}

void swordplay_blend(float bone, float weight) {
    swordplay_x += weight * swordplay_column(3.0 * bone);
    swordplay_y += weight * swordplay_column(3.0 * bone + 1.0);
    swordplay_z += weight * swordplay_column(3.0 * bone + 2.0);
}

void main() {
    SWORDPLAY_BLENDS
    float cosine = cos(radians(swordplay_place.w));
    float sine = sin(radians(swordplay_place.w));
    mat4 skin = mat4(
        cosine * swordplay_x - sine * swordplay_y + vec4(0.0, 0.0, 0.0, swordplay_place.x),
        sine * swordplay_x + cosine * swordplay_y + vec4(0.0, 0.0, 0.0, swordplay_place.y),
        swordplay_z + vec4(0.0, 0.0, 0.0, swordplay_place.z),
        vec4(0.0, 0.0, 0.0, 1.0));
    swordplay_Vertex = SWORDPLAY_Vertex(p3d_Vertex * skin);
#ifdef SWORDPLAY_Normal
    swordplay_Normal = SWORDPLAY_Normal(vec4(normalize((vec4(p3d_Normal, 0.0) * skin).xyz), 1.0));
#endif
#ifdef SWORDPLAY_Tangent
    swordplay_Tangent = SWORDPLAY_Tangent(vec4((vec4(p3d_Tangent.xyz, 0.0) * skin).xyz, p3d_Tangent.w));
#endif
#ifdef SWORDPLAY_Color
    vec3 dyed = p3d_Color.rgb * mix(vec3(1.0), swordplay_tint.rgb, swordplay_dye);
    swordplay_Color = SWORDPLAY_Color(vec4(mix(dyed, vec3(SWORDPLAY_FLASH), swordplay_tint.a), p3d_Color.a));
#endif
    swordplay_main();
}
