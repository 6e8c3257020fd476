// An unused binding goes with its types. The used one stays.
// env: vulkan1.1
// expect-output: 1
// CHECK-NOT: Binding 0
// CHECK: Binding 1
// CHECK-NOT: Binding 0
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() { o[0] = 1; }
