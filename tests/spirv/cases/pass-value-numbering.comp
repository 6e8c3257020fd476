// A product is reused where it dominates, in either order. One in another arm is not.
// env: vulkan1.1
// input: 3 4
// expect-output: 12 12 0 9
// expect-count: OpIMul 3
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint x = a[0], y = a[1];
    o[0] = x * y;
    if (x < y) o[1] = y * x; else o[2] = x * x;
    o[3] = x * x;
}
