// A subgroup operation under a branch sees other invocations than the same one before it.
// env: vulkan1.1
// expect-count: OpGroupNonUniformIAdd 2
// expect-same-output
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint sum = subgroupAdd(1u);
    if (gl_LocalInvocationIndex < 2) sum += 100 * subgroupAdd(1u);
    o[gl_LocalInvocationIndex] = sum;
}
