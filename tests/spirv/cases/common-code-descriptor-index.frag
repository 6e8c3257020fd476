// `which` is 0 or 1, so it is dynamically uniform in each arm, but not before the branch. The
// accesses through it stay where they are.
// env: vulkan1.1
// CHECK: OpSelectionMerge
// CHECK-COUNT-2: OpAccessChain {{.*}} %blocks
#version 460
layout(binding = 0) uniform Block { float weight; } blocks[2];
layout(location = 0) flat in int given;
layout(location = 0) out float color;
void main() {
    int which = given & 1;
    if (which == 0) color = sin(blocks[which].weight); else color = cos(blocks[which].weight);
}
