// Rules combine: (x + 1) - 1 is x. x - 1 alone stays.
// env: vulkan1.1
// input: 5
// expect-output: 5 4
// CHECK: [[X:%[0-9]+]] = OpLoad
// CHECK: OpStore %{{[0-9]+}} [[X]]
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint x = a[0];
    o[0] = (x + 1) - 1;
    o[1] = x - 1;
}
