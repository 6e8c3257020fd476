// NonUniform stays on the image that is sampled, in each inlined copy.
// env: vulkan1.2
// expect-absent: OpFunctionCall
// expect-decorated: OpAccessChain NonUniform
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D images[];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;
vec4 look(int i) { return texture(images[nonuniformEXT(i)], vec2(0)); }
void main() { color = look(which) + look(which + 1); }
