// A function goes once nothing calls it.
// env: vulkan1.1
// expect-output: 4
// expect-count: OpFunction 1
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
uint four() { return 4; }
void main() { o[0] = four(); }
