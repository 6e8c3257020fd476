// Each arm keeps its own image and its own sampling.
// env: vulkan1.2
// expect-count: OpImageSampleImplicitLod 2
// expect-absent: OpSelect OpFunctionCall
#version 460
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
vec4 look(sampler2D image) { return texture(image, at); }
void main() { if (at.x < 0) color = look(first); else color = look(second); }
