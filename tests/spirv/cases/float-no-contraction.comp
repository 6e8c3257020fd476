// `precise` stops regrouping. The same product without it is merged.
// env: vulkan1.1
// expect-count: OpFMul 3
// CHECK-COUNT-2: NoContraction
// CHECK: %float_15
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { float a[]; };
layout(binding = 1) buffer Out { float o[]; };
void main() {
    precise float kept = (a[0] * 3) * 7;
    o[0] = kept;
    o[1] = (a[1] * 3) * 5;
}
