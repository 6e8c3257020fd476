// A branch and a switch on constants are followed, fall-through included. An unknown one stays.
// env: vulkan1.1
// input: 1
// expect-output: 0 2 3 4
// expect-count: OpStore 3
// expect-count: OpBranchConditional 1
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint two = 2;
    if (two > 2) o[0] = 1;
    switch (two) {
    case 1: o[0] = 5;
    case 2: o[1] = 2;
    case 3: o[2] = 3; break;
    default: o[0] = 6;
    }
    if (a[0] == 1) o[3] = 4;
}
