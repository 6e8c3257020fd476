// The same holds for OpTerminateInvocation, in a function that never returns.
// env: vulkan1.3
// expect-count: OpFunctionCall 1
// expect-count: OpTerminateInvocation 2
#version 460
#extension GL_EXT_terminate_invocation : require
layout(location = 0) in float x;
layout(location = 0) out float color;
float stop() { terminateInvocation; return 0; }
void main() {
    for (float v = 0; v < x; v += v > 5 ? stop() : 1) color += v;
    if (x > 7) color = stop();
}
