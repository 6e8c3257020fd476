// Calls go, early returns from nested loops and a switch included.
// env: vulkan1.1
// input: 5 2
// expect-output: 23 1 9
// expect-absent: OpFunctionCall
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
uint search(uint wanted) {
    switch (wanted) { case 2: return 1; }
    for (uint i = 0; i < 3; i++)
        for (uint j = 0; j < 4; j++)
            if (i + j == wanted) return 10 * i + j;
    return 9;
}
void main() {
    o[0] = search(a[0]);
    o[1] = search(a[1]);
    o[2] = search(a[0] + a[1]);
}
