// The lane that nothing reads is not computed. The one that is read is.
// env: vulkan1.1
// input: 3 4
// expect-output: 49
// expect-count: OpUDiv 1
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uvec2 v = uvec2(21 / a[0], 20 / a[1]);
    for (uint i = 3; i < a[1]; i++) v *= v;
    o[0] = v.x;
}
