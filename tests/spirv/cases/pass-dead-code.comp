// A loop whose result is unused goes. The one that stores stays.
// env: vulkan1.1
// input: 2
// expect-output: 1 1 0
// expect-count: OpLoopMerge 1
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint unused = 1, count = a[0];
    for (uint i = 0; i < count; i++) if (i > 4) unused *= i;
    for (uint i = 0; i < count; i++) o[i] = 1;
}
