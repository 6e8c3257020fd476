// Inlining splits the block between making a sampled image and using it, so it is made again.
// env: vulkan1.1
// expect-absent: OpFunctionCall
// CHECK: OpKill
// CHECK: OpSampledImage
// CHECK-NOT: OpLabel
// CHECK: OpImageSampleImplicitLod
#version 460
layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform sampler filtering;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
vec2 checked(vec2 p) { if (p.x < 0) discard; return p; }
void main() { color = texture(sampler2D(image, filtering), checked(at)); }
