// A copy of a uniform array is read at its source. A copy of a buffer's, which may change, stays.
// env: vulkan1.2
// expect-count: OpVariable 1
#version 460
layout(binding = 0) uniform Fixed { uvec4 fixed_table[4]; };
layout(binding = 1) buffer Data { uint i; uvec4 table[4]; };
void main() {
    uvec4 first[4] = fixed_table, second[4] = table;
    table[0] = first[i];
    table[1] = second[i];
}
