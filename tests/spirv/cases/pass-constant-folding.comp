// Operations on constants are evaluated.
// env: vulkan1.1
// expect-output: 42
// expect-absent: OpIMul
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint six = 6, seven = 7;
    o[0] = six * seven;
}
