// A small branch becomes a select, unless it divides, loads or asks not to be flattened.
// env: vulkan1.1
// input: 3 0
// expect-output: 9
// expect-count: OpSelect 1
// expect-count: OpSelectionMerge 3
// CHECK: DontFlatten
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint x = a[0], y = a[1];
    if (x > 2) x *= 3;
    if (y != 0) x /= y;
    if (y > 9) x = a[y];
    [[dont_flatten]] if (y > 8) x++;
    o[0] = x;
}
