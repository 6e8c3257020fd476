// Each inlined and unrolled copy has the decorations of its original.
// env: vulkan1.1
// expect-count: OpFMul 4
// expect-decorated: OpFMul NoContraction
// expect-decorated: OpFMul RelaxedPrecision
#version 460
#extension GL_EXT_control_flow_attributes : require
precision mediump float;
layout(location = 0) in float x;
layout(location = 0) out float color;
float square(float v) { precise float product = v * v; return product; }
void main() {
    float v = x;
    [[unroll]] for (int i = 0; i < 2; i++) v = square(square(v));
    color = v;
}
