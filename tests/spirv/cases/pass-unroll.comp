// A marked loop with a known trip count is unrolled. The others stay, with their hints.
// env: vulkan1.1
// input: 2
// expect-output: 19
// expect-count: OpLoopMerge 3
// CHECK: OpLoopMerge {{.*}} None
// CHECK: OpLoopMerge {{.*}} DontUnroll
// CHECK: OpLoopMerge {{.*}} Unroll
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint sum = 0;
    [[unroll]] for (uint i = 0; i < 3; i++) sum += a[0] * i;
    for (uint i = 0; i < 3; i++) sum += a[0];
    [[dont_unroll]] for (uint i = 0; i < 3; i++) sum += a[0];
    [[unroll]] for (uint i = 0; i < a[0]; i++) sum += i;
    o[0] = sum;
}
