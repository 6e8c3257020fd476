// Debug information may mention a parameter that is dropped or becomes a value.
// env: vulkan1.1
// compile: -gV
// flags: -fno-inline
// input: 3 4
// expect-output: 25
// expect-count: OpFunctionParameter 1
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
uint square(uint x, uint unused, const uint one) { return x * x * one; }
void main() { o[0] = square(a[0], a[2], 1) + square(a[1], a[3], 1); }
