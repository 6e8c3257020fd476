// A private variable becomes a value. A shared one stays in memory.
// env: vulkan1.1
// input: 3
// expect-output: 4
// CHECK-NOT: OpVariable {{.*}} Private
// CHECK: OpVariable {{.*}} Workgroup
// CHECK-NOT: OpVariable {{.*}} Private
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
uint count;
shared uint result;
void bump() { count++; }
void main() {
    count = 1;
    for (uint i = 0; i < a[0]; i++) bump();
    result = count;
    o[0] = result;
}
