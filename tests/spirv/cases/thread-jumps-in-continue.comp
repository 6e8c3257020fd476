// A constant edge in a loop's test may not leave the continue construct before its back edge.
// env: vulkan1.1
// input: 3 1 1 1 1
// expect-output: 3
// expect-count: OpLoopMerge 1
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint i = 0;
    do {
        if (a[i] == 7) break;
        o[0] = ++i;
    } while (i < a[0] ? a[i + 1] > 0 : false);
}
