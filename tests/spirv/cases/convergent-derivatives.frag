// A derivative is neither speculated nor merged across blocks, but is merged within one.
// env: vulkan1.1
// expect-count: OpDPdx 2
// expect-count: OpSelectionMerge 1
#version 460
layout(location = 0) in float x;
layout(location = 0) out float color;
void main() {
    float slope = dFdx(x) * dFdx(x);
    if (x > 0) slope += dFdx(x);
    color = slope;
}
