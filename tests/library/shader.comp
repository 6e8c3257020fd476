#version 450
// A chance for the test's own rule, and one that `precise` holds back.
layout(binding = 0) buffer Data { uint u[4]; float f[2]; };

void main()
{
    uint x = u[0], y = u[1];
    u[2] = (x + y) - (x & y);
    precise float product = f[0] * 3.0 * 5.0;
    f[1] = product;
}
