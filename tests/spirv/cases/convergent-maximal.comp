// With maximal reconvergence, an operation before a break stays inside its loop.
// env: vulkan1.1
// CHECK: OpLoopMerge [[MERGE:%[0-9]+]]
// CHECK: OpGroupNonUniformIAdd
// CHECK: [[MERGE]] = OpLabel
// CHECK: OpGroupNonUniformIAdd
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
uint turn() {
    for (uint i = 0;; i++)
        if (i == gl_LocalInvocationIndex) return subgroupAdd(1u);
}
void main() [[maximally_reconverges]] {
    uint alone = turn();
    o[gl_LocalInvocationIndex] = alone + subgroupAdd(1u);
}
