// A load is reused until a store may have changed it.
// env: vulkan1.1
// input: 3
// expect-output: 9 3
// expect-count: OpLoad 2
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    o[0] = a[0] * a[0];
    o[1] = a[0];
}
