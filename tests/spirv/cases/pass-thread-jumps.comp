// A condition is not tested again where it is known, but is after the arms have met.
// env: vulkan1.1
// input: 3
// expect-output: 1 2 3
// expect-count: OpBranchConditional 2
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    bool large = a[0] > 2;
    if (large) {
        o[0] = 1;
        if (large) o[1] = 2;
    }
    if (large) o[2] = 3;
}
