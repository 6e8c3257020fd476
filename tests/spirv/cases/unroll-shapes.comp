// Unrolling a test with an effect, a do-while, no trips, a nest and swapped variables.
// env: vulkan1.1
// input: 10
// expect-output: 0 1 2 3 13 0 3 10
// expect-absent: OpLoopMerge
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint x = a[0], i = 0;
    [[unroll]] while (i++ < 2) o[i] = i;
    o[3] = i;
    [[unroll]] do x++; while (--i > 0);
    o[4] = x;
    [[unroll]] for (i = 5; i < 5; i++) o[5] = 1;
    uint count = 0, y = a[0];
    [[unroll]] for (i = 0; i < 3; i++) {
        [[unroll]] for (uint j = 0; j < 1; j++) count++;
        uint old = x;
        x = y;
        y = old;
    }
    o[6] = count;
    o[7] = x;
}
