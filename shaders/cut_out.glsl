// Appended to a fragment shader whose main() was renamed: it discards what a material cuts out.

#if __VERSION__ >= 130
in vec4 swordplay_cut;
#define SWORDPLAY_SAMPLE texture
#else
varying vec4 swordplay_cut;  // texture coordinates, the vertex's alpha, and the least alpha that is drawn
#define SWORDPLAY_SAMPLE texture2D
#endif

uniform sampler2D p3d_Texture00;  // Panda3D reads this as stage 0, and the shader will not have declared it

void main() {
    if (SWORDPLAY_SAMPLE(p3d_Texture00, swordplay_cut.xy).a * swordplay_cut.z < swordplay_cut.w) discard;
    swordplay_main();
}
