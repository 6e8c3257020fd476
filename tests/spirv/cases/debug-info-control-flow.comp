// Debug information survives early returns, unrolling, split structs and a promoted global.
// env: vulkan1.1
// compile: -gV
// input: 3 4 9
// expect-same-output
// expect-absent: OpFunctionCall OpVariable
// CHECK: DebugInfoNone
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
struct Pair { uint x, y; };
uint total = 1;
uint find(uint wanted) {
    for (uint i = 0; i < 3; i++)
        if (a[i] == wanted) return i;
    return 7;
}
void main() {
    Pair p = Pair(a[0], 2);
    [[unroll]] for (uint i = 0; i < 2; i++) {
        if (p.x > i) p.y += find(p.x + i);
        total += p.y;
    }
    o[0] = total;
}
