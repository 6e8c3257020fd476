// Scalars and vectors become values and phis. An array with an unknown index stays in memory.
// env: vulkan1.1
// input: 3 1
// expect-output: 3 8
// expect-count: OpVariable 1
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uvec2 sums = uvec2(0);
    for (uint i = 0; i < a[0]; i++) sums[a[1]] += i;
    uint table[2] = {7, 8};
    o[0] = sums.y;
    o[1] = table[a[1]];
}
