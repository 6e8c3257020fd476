// A struct that is already passed by value, and differs between calls, stays as it is.
// env: vulkan1.1
// flags: -fno-inline
// input: 3 4
// expect-output: 11
// expect-count: OpFunctionParameter 1
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
struct Pair { uint x, y; };
uint total(const Pair p) { return p.x + p.y; }
void main() { o[0] = total(Pair(a[0], 1)) + total(Pair(a[1], 3)); }
