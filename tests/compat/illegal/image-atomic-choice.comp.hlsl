// stays-illegal: which resource is used here is only known at run time
RWBuffer<uint> even : register(u0);
RWBuffer<uint> odd : register(u1);

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID)
{
    RWBuffer<uint> counts = even;
    if (group.x & 1)
        counts = odd;
    InterlockedAdd(counts[0], 1);
}
