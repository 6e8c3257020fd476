// A storage image is read again after a write. A texel of a sampled one is fetched once.
// env: vulkan1.1
// expect-count: OpImageRead 2
// expect-count: OpImageFetch 1
#version 460
layout(binding = 0, r32f) uniform image1D canvas;
layout(binding = 1) uniform sampler1D table;
void main() {
    imageStore(canvas, 0, imageLoad(canvas, 0) + texelFetch(table, 0, 0) * texelFetch(table, 0, 0));
    imageStore(canvas, 1, imageLoad(canvas, 0));
}
