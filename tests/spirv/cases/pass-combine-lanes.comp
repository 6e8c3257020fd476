// A vector that is taken apart and put together again is one shuffle.
// env: vulkan1.1
// expect-count: OpVectorShuffle 1
// expect-absent: OpCompositeExtract OpCompositeConstruct
#version 460
layout(binding = 0) buffer Data { uvec4 given, turned; };
void main() {
    uvec4 v = given;
    turned = uvec4(v.w, v.z, v.y, v.x);
}
