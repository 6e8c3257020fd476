// A struct is split, so that only its array with an unknown index stays in memory.
// env: vulkan1.1
// input: 1 5
// expect-output: 13
// expect-count: OpVariable 1
// CHECK-NOT: OpTypeStruct %uint
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
struct Mixed { uint plain; uint table[2]; };
void main() {
    Mixed m;
    m.plain = a[1];
    m.table[0] = 7;
    m.table[1] = 8;
    o[0] = m.plain + m.table[a[0]];
}
