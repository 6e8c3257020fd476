// A store to one binding may change another, but not another member of the same block.
// env: vulkan1.1
// expect-count: OpLoad 3
#version 460
layout(binding = 0) buffer First { uint x, y, z; } first;
layout(binding = 1) buffer Second { uint x, y, z; } second;
void main() {
    second.x = first.x;
    second.y = first.x;
    first.z = first.y;
    second.z = first.y;
}
