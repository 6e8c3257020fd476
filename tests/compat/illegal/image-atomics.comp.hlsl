// Atomics on images that are reached through a parameter, a struct and a choice of element.
// CHECK: OpImageTexelPointer {{.*}} %counts
// CHECK: OpImageTexelPointer {{.*}} %counts
// CHECK: [[BIN:%[0-9]+]] = OpAccessChain {{.*}} %bins
// CHECK: OpImageTexelPointer {{.*}} [[BIN]]
RWTexture2D<uint> counts : register(u0);
RWBuffer<uint> bins[4] : register(u1);

struct Tally { RWTexture2D<uint> image; uint step; };

void count(RWTexture2D<uint> image, uint2 place) { InterlockedAdd(image[place], 1); }

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID)
{
    count(counts, id.xy);
    Tally tally;
    tally.image = counts;
    tally.step = 2;
    InterlockedMax(tally.image[id.yz], tally.step);
    RWBuffer<uint> bin = bins[0];
    if (group.x > 7)
        bin = bins[group.y];
    InterlockedAdd(bin[id.x], 1);
}
