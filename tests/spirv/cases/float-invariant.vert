// What feeds an invariant output is not regrouped, even through a call. What does not, is.
// env: vulkan1.1
// expect-count: OpFMul 3
// CHECK-NOT: %float_21
// CHECK: %float_15
// CHECK-NOT: %float_21
#version 460
invariant gl_Position;
layout(location = 0) in float x;
layout(location = 1) in float y;
layout(location = 0) out float other;
float triple(float v) { return v * 3; }
void main() {
    gl_Position = vec4(triple(x) * 7);
    other = triple(y) * 5;
}
