// A specialization constant is unknown as a value, an array length and a workgroup size.
// env: vulkan1.1
// expect-count: OpIMul 1
// expect-count: OpSelectionMerge 1
// expect-count: OpLoopMerge 1
// CHECK-DAG: OpDecorate %count SpecId 1
// CHECK-DAG: OpDecorate %enabled SpecId 2
// CHECK-DAG: SpecId 1000
// CHECK-DAG: BuiltIn WorkgroupSize
// CHECK: OpTypeArray %uint %count
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
layout(constant_id = 1) const uint count = 1;
layout(constant_id = 2) const bool enabled = false;
void main() {
    uint cells[count];
    [[unroll]] for (uint i = 0; i < count; i++) cells[i] = a[i];
    if (enabled) o[0] = cells[0] * count;
    o[1] = gl_WorkGroupSize.x;
}
