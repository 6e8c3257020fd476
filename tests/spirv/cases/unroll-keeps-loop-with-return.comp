// A loop that may return keeps its hint for the driver; the one beside it is unrolled.
// env: vulkan1.1
// input: 3 1 1 1
// expect-output: 6 1 1 1 0
// expect-count: OpLoopMerge 1
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint sum = 0;
    [[unroll]] for (int i = 0; i < 4; i++) sum += a[i];
    o[0] = sum;
    [[unroll]] for (uint i = 1; i < 256; i++) {
        if (i > a[0]) return;
        o[i] = 1;
    }
}
