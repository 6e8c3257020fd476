// Other invocations write a control shader's outputs, so a stored one is still loaded.
// env: vulkan1.1
// CHECK: OpStore %level
// CHECK: OpControlBarrier
// CHECK: OpLoad %float %level
#version 460
layout(vertices = 3) out;
layout(location = 0) patch out float level;
void main() {
    level = gl_InvocationID;
    barrier();
    gl_TessLevelOuter[0] = level;
}
