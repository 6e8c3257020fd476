// An access marked NonUniform is not replaced by an equal one that is not.
// env: vulkan1.2
// CHECK: OpDecorate [[POINTER:%[0-9]+]] NonUniform
// expect-count: OpAccessChain 2
// expect-count: OpImageSampleImplicitLod 2
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D images[];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;
void main() {
    color = texture(images[which], vec2(0)) + texture(images[nonuniformEXT(which)], vec2(0));
}
