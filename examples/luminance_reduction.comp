#version 450
#extension GL_EXT_control_flow_attributes : require
// Reduces each tile of an image to its luminance statistics, for automatic exposure. The index
// arithmetic folds to shifts and masks, while no shared access may move across a barrier.

const uint GROUP_SIZE = 256;
const uint TREE_LEVELS = 8; // log2(GROUP_SIZE)
const uint PIXELS_PER_THREAD = 4;
const uint TILE_SIDE = 32; // sqrt(GROUP_SIZE * PIXELS_PER_THREAD)

layout(local_size_x = GROUP_SIZE) in;

struct Statistics {
    float logSum;
    float darkest;
    float brightest;
    uint pixels;
};

const Statistics NO_PIXELS = Statistics(0.0, 3.0e38, 0.0, 0u);

layout(set = 0, binding = 0, rgba16f) readonly uniform image2D frame;
layout(set = 0, binding = 1) writeonly buffer Tiles {
    Statistics tiles[];
};

shared Statistics partial[GROUP_SIZE];

Statistics combine(Statistics a, Statistics b) {
    return Statistics(a.logSum + b.logSum, min(a.darkest, b.darkest),
                      max(a.brightest, b.brightest), a.pixels + b.pixels);
}

Statistics measurePixel(uint indexInTile) {
    uvec2 inTile = uvec2(indexInTile % TILE_SIDE, indexInTile / TILE_SIDE);
    ivec2 pixel = ivec2(gl_WorkGroupID.xy * TILE_SIDE + inTile);
    if (any(greaterThanEqual(pixel, imageSize(frame))))
        return NO_PIXELS;
    float luminance = dot(imageLoad(frame, pixel).rgb, vec3(0.2126, 0.7152, 0.0722));
    return Statistics(log2(max(luminance, 1e-6)), luminance, luminance, 1u);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    Statistics own = NO_PIXELS;
    [[unroll]] for (uint i = 0; i < PIXELS_PER_THREAD; i++)
        own = combine(own, measurePixel(i * GROUP_SIZE + thread));
    partial[thread] = own;

    [[unroll]] for (uint level = 1; level <= TREE_LEVELS; level++) {
        barrier();
        uint stride = GROUP_SIZE >> level;
        if (thread < stride)
            partial[thread] = combine(partial[thread], partial[thread + stride]);
    }

    if (thread == 0)
        tiles[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = partial[0];
}
