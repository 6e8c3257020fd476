// What both arms compute is computed once, before them. What only one does stays in it.
// env: vulkan1.1
// input: 12 4
// expect-output: 3 0 0
// expect-count: OpUDiv 1
// CHECK: OpUDiv
// CHECK: OpSelectionMerge
// CHECK: OpUMod
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint x = a[0], y = a[1];
    if (x > 5) {
        o[0] = x / y;
    } else {
        o[1] = x / y;
        o[2] = y % x;
    }
}
