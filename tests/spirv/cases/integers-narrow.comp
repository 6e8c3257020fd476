// Narrow integers wrap, are extended by their own sign, and take a shift count of another width.
// env: vulkan1.2
// expect-output: -32768 32768 -4 252 1
// expect-absent: OpIAdd OpShiftRightArithmetic OpSConvert OpUConvert
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    int16_t top = 32767s;
    int8_t minus = int8_t(-16);
    uint64_t two = 2;
    o[0] = int(top + 1s);
    o[1] = uint(uint16_t(top + 1s));
    o[2] = int(minus >> two);
    o[3] = uint(uint8_t(minus >> two));
    switch (int(minus)) { case -16: o[4] = 1; }
}
