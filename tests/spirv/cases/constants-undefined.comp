// Undefined operations on constants are left alone, and do not stop the rest from folding.
// env: vulkan1.1
// expect-count: OpSDiv 2
// expect-count: OpShiftLeftLogical 1
// expect-count: OpConvertFToS 1
// expect-absent: OpIMul
// expect-output: 49
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    int seven = 7, lowest = -2147483647 - 1;
    float huge = 1e20;
    o[0] = seven * seven;
    if (a[0] != 0) {
        o[1] = seven / (seven - 7);
        o[2] = lowest / (seven - 8);
        o[3] = seven << (seven + 26);
        o[4] = int(huge);
    }
}
