// Inlining adds DebugInlinedAt, and a promoted variable's DebugDeclare becomes DebugValue.
// env: vulkan1.1
// compile: -gV
// input: 3 4
// expect-output: 12
// expect-absent: OpFunctionCall OpVariable
// CHECK: [[NAME:%[0-9]+]] = OpString "product"
// CHECK-DAG: [[VARIABLE:%[0-9]+]] = OpExtInst {{.*}} DebugLocalVariable [[NAME]]
// CHECK-DAG: [[AT:%[0-9]+]] = OpExtInst {{.*}} DebugInlinedAt
// CHECK: %main = OpFunction
// CHECK: DebugFunctionDefinition
// CHECK-NOT: DebugDeclare
// CHECK: DebugScope %{{[0-9]+}} [[AT]]
// CHECK: [[VALUE:%[0-9]+]] = OpIMul
// CHECK: DebugValue [[VARIABLE]] [[VALUE]]
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
uint times(uint x, uint y) {
    uint product = x * y;
    return product;
}
void main() { o[0] = times(a[0], a[1]); }
