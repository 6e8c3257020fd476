// Inlined code keeps its OpLine, and the caller's line is stated again after it.
// env: vulkan1.1
// compile: -g
// expect-absent: OpFunctionCall
// CHECK: {{^ +}}%main = OpFunction
// CHECK: OpLine %{{.*}} 101
// CHECK-NEXT: OpIMul
// CHECK: OpLine %{{.*}} 201
// CHECK-NOT: OpLine
// CHECK: OpBitwiseXor
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
#line 100
uint square(uint v) {
    return v * v;
}
#line 200
void main() {
    o[0] = square(a[0]) ^ 5;
}
