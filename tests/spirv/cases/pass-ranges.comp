// Inside a test of a bound, a weaker test is decided; a tighter one, or one with a sign, is not.
// env: vulkan1.1
// input: 5 0x80000000
// expect-output: 1 0 0 1
// expect-count: OpULessThan 2
// expect-count: OpSGreaterThan 1
// expect-absent: OpIEqual
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint x; uint y; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint a = x, b = y;
    if (a < 10u) {
        if (a < 20u) o[0] = 1u;
        if (a == 10u) o[1] = 1u;
        if (a < 5u) o[2] = 1u;
    }
    if (b > 10u) {
        if (int(b) > 10) o[4] = 1u;
        else o[3] = 1u;
    }
}
