// Appended to a vertex shader whose inputs and main() were renamed: it skins the vertex, places the
// instance, and then runs the original. Only inputs that the shader declares are touched.

#if __VERSION__ >= 130
#define SWORDPLAY_INPUT in
#define SWORDPLAY_OUTPUT out
#define SWORDPLAY_FETCH textureLod
#else
#define SWORDPLAY_INPUT attribute
#define SWORDPLAY_OUTPUT varying
#define SWORDPLAY_FETCH texture2DLod
#endif

// The palette has a row for each figure: its position and heading in degrees, its tint and flash,
// three texels for each bone, and then its morph weights.
uniform vec2 swordplay_size;  // its columns and rows

SWORDPLAY_INPUT vec4 p3d_Vertex;
SWORDPLAY_INPUT vec3 swordplay_extras;  // its share of the tint, its first morph entry, and their number
#ifdef SWORDPLAY_Normal
SWORDPLAY_INPUT vec3 p3d_Normal;
#endif
#ifdef SWORDPLAY_Tangent
SWORDPLAY_INPUT vec4 p3d_Tangent;
#endif
#ifdef SWORDPLAY_Color
SWORDPLAY_INPUT vec4 p3d_Color;
#endif
SWORDPLAY_INPUT float swordplay_row;  // for each instance
#ifdef SWORDPLAY_CUT_OUT
SWORDPLAY_INPUT vec4 swordplay_cut_out;
SWORDPLAY_OUTPUT vec4 swordplay_cut;
#endif
SWORDPLAY_DECLARATIONS

vec4 swordplay_x = vec4(0.0);
vec4 swordplay_y = vec4(0.0);
vec4 swordplay_z = vec4(0.0);

#if __VERSION__ >= 140 && !defined(GL_ES)
uniform samplerBuffer swordplay_buffer;

vec4 swordplay_column(float column) {
    return texelFetch(swordplay_buffer, int(swordplay_row) * int(swordplay_size.x) + int(column));
}
#else
uniform sampler2D swordplay_palette;

vec4 swordplay_column(float column) {
    // Panda3D keeps a 2D texture in memory as BGRA.
    return SWORDPLAY_FETCH(swordplay_palette, (vec2(column, swordplay_row) + 0.5) / swordplay_size, 0.0).bgra;
}
#endif

void swordplay_blend(float bone, float weight) {
    swordplay_x += weight * swordplay_column(3.0 * bone + 2.0);
    swordplay_y += weight * swordplay_column(3.0 * bone + 3.0);
    swordplay_z += weight * swordplay_column(3.0 * bone + 4.0);
}

vec3 swordplay_position_offset = vec3(0.0);
vec3 swordplay_normal_offset = vec3(0.0);

#ifdef SWORDPLAY_MORPHS
uniform sampler2D swordplay_morphs;  // two texels an entry: a position's offset and its target, then a normal's
uniform vec2 swordplay_morph_layout;  // that texture's rows, and the palette's first column of weights

vec4 swordplay_morph_texel(float index) {
    float row = floor(index / SWORDPLAY_TABLE_WIDTH);
    vec2 at = vec2(index - row * SWORDPLAY_TABLE_WIDTH, row) + 0.5;
    return SWORDPLAY_FETCH(swordplay_morphs, at / vec2(SWORDPLAY_TABLE_WIDTH, swordplay_morph_layout.x), 0.0).bgra;
}

void swordplay_morph() {
    for (float entry = swordplay_extras.y; entry < swordplay_extras.y + swordplay_extras.z; entry += 1.0) {
        vec4 offset = swordplay_morph_texel(2.0 * entry);
        float texel = floor(offset.w / 4.0);
        vec4 chosen = vec4(equal(vec4(offset.w - 4.0 * texel), vec4(0.0, 1.0, 2.0, 3.0)));
        float weight = dot(swordplay_column(swordplay_morph_layout.y + texel), chosen);
        swordplay_position_offset += weight * offset.xyz;
        swordplay_normal_offset += weight * swordplay_morph_texel(2.0 * entry + 1.0).xyz;
    }
}
#endif

void main() {
    SWORDPLAY_STATEMENTS
#ifdef SWORDPLAY_MORPHS
    swordplay_morph();
#endif
#ifdef SWORDPLAY_CUT_OUT
    swordplay_cut = swordplay_cut_out;
#endif
    vec4 place = swordplay_column(0.0);
    float cosine = cos(radians(place.w));
    float sine = sin(radians(place.w));
    mat4 skin = mat4(
        cosine * swordplay_x - sine * swordplay_y + vec4(0.0, 0.0, 0.0, place.x),
        sine * swordplay_x + cosine * swordplay_y + vec4(0.0, 0.0, 0.0, place.y),
        swordplay_z + vec4(0.0, 0.0, 0.0, place.z),
        vec4(0.0, 0.0, 0.0, 1.0));
    swordplay_Vertex = SWORDPLAY_Vertex((p3d_Vertex + vec4(swordplay_position_offset, 0.0)) * skin);
#ifdef SWORDPLAY_Normal
    vec3 normal = (vec4(p3d_Normal + swordplay_normal_offset, 0.0) * skin).xyz;
    swordplay_Normal = SWORDPLAY_Normal(vec4(normalize(normal), 1.0));
#endif
#ifdef SWORDPLAY_Tangent
    swordplay_Tangent = SWORDPLAY_Tangent(vec4((vec4(p3d_Tangent.xyz, 0.0) * skin).xyz, p3d_Tangent.w));
#endif
#ifdef SWORDPLAY_Color
    vec4 tint = swordplay_column(1.0);
    vec3 tinted = p3d_Color.rgb * mix(vec3(1.0), tint.rgb, swordplay_extras.x);
    swordplay_Color = SWORDPLAY_Color(vec4(mix(tinted, vec3(SWORDPLAY_FLASH), tint.a), p3d_Color.a));
#endif
    swordplay_main();
}
