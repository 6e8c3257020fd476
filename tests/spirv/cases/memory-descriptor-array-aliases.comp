// Two elements of an array of bindings may be one buffer, so the second load must stay.
// env: vulkan1.1
// expect-count: OpLoad 2
#version 460
layout(binding = 0) buffer Data { uint x, y; } data[2];
void main() {
    data[1].x = data[0].x + 1;
    data[1].y = data[0].x;
}
