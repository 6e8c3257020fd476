// A loop's body and continue target become one block.
// env: vulkan1.1
// input: 2
// expect-output: 1 1 0
// expect-count: OpLabel 4
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    for (uint i = 0; i < a[0]; i++) o[i] = 1;
}
