// Constants fold through the integer and packing operations of GLSL.std.450.
// env: vulkan1.1
// expect-absent: OpExtInst
// expect-output: 12 -1 -12 3 -5 3 -12 5 2 3 31 -1 0xffff0000 0x80017fff 0xff0000ff 0x7f81007f
// expect-output: 0xc0003c00 1.0 -1.0 1.0 -1.0 -2.0
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    int s = -12, zero = 0;
    uint u = uint(s), word = 0xffff0000u, lowest = 0x80008080u, halves = 0xc0003c00u;
    float one = 1;
    o[0] = abs(s);
    o[1] = sign(s);
    o[2] = min(s, 3);
    o[3] = max(s, 3);
    o[4] = clamp(s, -5, 5);
    o[5] = min(u, 3u);
    o[6] = max(u, 3u);
    o[7] = clamp(u, 1u, 5u);
    o[8] = findLSB(s);
    o[9] = findMSB(s);
    o[10] = findMSB(u);
    o[11] = findLSB(zero);
    o[12] = packUnorm2x16(vec2(-one, 2));
    o[13] = packSnorm2x16(vec2(one, -2));
    o[14] = packUnorm4x8(vec4(one, 0, -1, 2));
    o[15] = packSnorm4x8(vec4(one, 0, -1, 2));
    o[16] = packHalf2x16(vec2(one, -2));
    o[17] = floatBitsToUint(unpackUnorm2x16(word).y);
    o[18] = floatBitsToUint(unpackSnorm2x16(lowest).y);
    o[19] = floatBitsToUint(unpackUnorm4x8(word).w);
    o[20] = floatBitsToUint(unpackSnorm4x8(lowest).x);
    o[21] = floatBitsToUint(unpackHalf2x16(halves).y);
}
