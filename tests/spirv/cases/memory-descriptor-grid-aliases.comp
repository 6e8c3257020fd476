// In an array of arrays of bindings, either index may lead to the same buffer.
// Vulkan has no such arrays, but OpenGL does.
// env: vulkan1.1
// validate: --target-env spv1.3
// expect-count: OpLoad 2
#version 460
layout(binding = 0) buffer Data { uint x, y; } data[2][2];
void main() {
    data[0][1].x = data[0][0].x + 1;
    data[0][1].y = data[0][0].x;
}
