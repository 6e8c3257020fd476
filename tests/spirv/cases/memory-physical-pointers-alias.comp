// Physical pointers may alias, and their accesses keep the alignment.
// env: vulkan1.2
// CHECK: OpLoad %uint {{.*}} Aligned 16
// CHECK: OpStore {{.*}} Aligned 16
// CHECK: OpLoad %uint {{.*}} Aligned 16
#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cell { uint x, y; };
layout(push_constant) uniform Cells { Cell p, q; };
Cell pick(bool first) { for (;;) { if (first) return p; if (q.y > 1) return q; q.y++; } }
void main() {
    q.x = p.x + 1;
    uint again = p.x;
    pick(again > 3).y = again;
}
