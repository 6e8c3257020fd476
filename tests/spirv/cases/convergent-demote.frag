// Demotion is an effect, and whether this is a helper is asked again after it.
// env: vulkan1.3
// expect-count: OpDemoteToHelperInvocation 1
// expect-count: OpIsHelperInvocationEXT 2
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in float x;
layout(location = 0) out float color;
void main() {
    bool before = helperInvocationEXT();
    if (x < 0) demote;
    color = float(before != helperInvocationEXT());
}
