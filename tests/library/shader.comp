#version 450
// A chance for the test's own rule, and one that `precise` holds back.
layout(binding = 0) buffer Data { uint u[4]; float f[5]; };

void main()
{
    uint x = u[0], y = u[1];
    u[2] = (x + y) - (x & y);
    precise float product = f[0] * 3.0 * 5.0;
    f[1] = product;

    // What the host's float modes would change: a rounding, a denormal and an overflow.
    float one = 1.0, tiny = uintBitsToFloat(5u), huge = 1e30;
    f[2] = one / 3.0;
    f[3] = tiny > 0.0 ? 1.5 : 2.5;
    f[4] = huge * huge;
}
