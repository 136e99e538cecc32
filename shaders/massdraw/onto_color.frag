#version 460
// Hands a view's picture to premultiplied blending.
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 9) uniform texture2D picture;
layout(location = 0) out vec4 outColor;

void main() {
    outColor = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    if (outColor == vec4(0.0)) discard;
}
