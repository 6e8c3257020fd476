// `i` is dynamically uniform in each trip, but not after the loop, so the copy stays.
// env: vulkan1.2
// CHECK: OpAccessChain {{.*}} %blocks
// CHECK: OpLoopMerge
// CHECK-NOT: %blocks
#version 460
layout(binding = 0) uniform Block { vec4 table[4]; } blocks[4];
layout(location = 0) flat in int last;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 color;
void main() {
    vec4 copy[4];
    int i = 0;
    do { copy = blocks[i].table; } while (i++ < last);
    color = copy[which];
}
