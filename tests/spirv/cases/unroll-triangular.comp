// The inner loop's trip count is known only once the outer loop is unrolled.
// env: vulkan1.1
// input: 10
// expect-output: 30
// expect-absent: OpLoopMerge
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint sum = 0;
    [[unroll]] for (uint i = 0; i < 3; i++)
        [[unroll]] for (uint j = 0; j < i; j++) sum += a[0];
    o[0] = sum;
}
