// From SPIR-V 1.4 a struct and a vector are each selected by one condition.
// env: vulkan1.2
// expect-count: OpSelect 2
// expect-absent: OpPhi OpCompositeConstruct
#version 460
struct Pair { uint x, y; };
shared Pair pairs[2];
shared uvec2 vectors[2];
void main() {
    Pair p = pairs[0], q = pairs[1];
    uvec2 u = vectors[0], v = vectors[1];
    if (gl_LocalInvocationIndex > 1) p = q;
    if (gl_LocalInvocationIndex > 2) u = v;
    pairs[0] = p;
    vectors[0] = u;
}
