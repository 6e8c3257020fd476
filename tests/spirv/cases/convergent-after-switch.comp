// Invocations meet after a switch, so a subgroup operation there does not become its default case.
// The same function without one needs no loop to break out of.
// env: vulkan1.1
// expect-count: OpLoopMerge 1
// CHECK: OpLoopMerge
// CHECK: OpSelectionMerge [[REST:%[0-9]+]]
// CHECK: [[REST]] = OpLabel
// CHECK-NEXT: OpGroupNonUniformIAdd
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
uint together(uint x) {
    switch (x) {
    case 1: o[70] = 1; return 5;
    case 2: o[71] = 2; return 7;
    }
    return subgroupAdd(1u);
}
uint alone(uint x) {
    switch (x) {
    case 3: o[72] = 1; return 5;
    case 4: o[73] = 2; return 7;
    }
    return a[x];
}
void main() [[maximally_reconverges]] {
    uint x = together(gl_LocalInvocationIndex);
    o[gl_LocalInvocationIndex] = x + alone(a[gl_LocalInvocationIndex]);
}
