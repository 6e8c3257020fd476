// Before SPIR-V 1.4 a struct keeps its branch, and a vector's select gets a vector condition.
// env: vulkan1.1
// expect-count: OpSelect 1
// expect-count: OpPhi 1
// CHECK: OpCompositeConstruct %v2bool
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
