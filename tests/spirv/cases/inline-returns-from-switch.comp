// A function that returns from each case needs no construct around its switch once it is inlined.
// env: vulkan1.1
// input: 2 9 5
// expect-output: 25 1 6
// expect-absent: OpFunctionCall OpLoopMerge
// expect-count: OpSwitch 2
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
uint pick(uint which, uint x) {
    switch (which) {
    case 1: return x + 1;
    case 2: return x * x;
    }
    o[2] = x + 1;
    return x / 3;
}
void main() {
    o[0] = pick(a[0], a[2]);
    o[1] = pick(a[1], a[2]);
}
