// Beside an invariant output, only the other output's products are merged.
// env: vulkan1.1
// expect-count: OpFMul 3
#version 460
layout(location = 0) in vec2 x;
layout(location = 0) invariant out float exact;
layout(location = 1) out float free;
void main() {
    exact = (x.x * 3) * 7;
    free = (x.y * 3) * 5;
}
