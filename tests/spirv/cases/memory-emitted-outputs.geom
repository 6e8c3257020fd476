// EmitVertex reads the outputs, so only the store that is overwritten before it goes.
// env: vulkan1.1
// expect-count: OpStore 2
#version 460
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0) out float value;
void main() {
    value = 1;
    EmitVertex();
    value = 2;
    value = 3;
    EmitVertex();
}
