// An unused input stays if it, or a member of it, makes the shader run for each sample.
// env: vulkan1.2
// CHECK: OpTypeVoid
// CHECK-NOT: %per_pixel = OpVariable
// CHECK: %alone = OpVariable
// CHECK: %block = OpVariable
// CHECK-NOT: %per_pixel = OpVariable
#version 460
layout(location = 0) sample in float alone;
layout(location = 1) in Block { float plain; sample float member; } block;
layout(location = 3) in Other { float plain; } per_pixel;
layout(location = 0) out float color;
void main() { color = 1; }
