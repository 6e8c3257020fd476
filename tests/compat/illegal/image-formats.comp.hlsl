// An image keeps its format through a parameter, a result, an unrolled loop and a choice of index.
// CHECK-NOT: Rgba32f
// CHECK-DAG: [[BYTES:%[0-9]+]] = OpTypeImage {{.*}} Rgba8
// CHECK-DAG: [[FLOATS:%[0-9]+]] = OpTypeImage {{.*}} R32f
// CHECK-NOT: Rgba32f
// CHECK: OpLoad [[BYTES]] %colors
// CHECK: OpLoad [[FLOATS]] %depths
// CHECK: OpAccessChain {{.*}} %layers %{{[0-9]+$}}
[[spv::format_rgba8]] RWTexture2D<float4> colors : register(u0);
[[spv::format_r32f]] RWTexture2D<float4> depths : register(u1);
[[spv::format_rgba8]] RWTexture2D<float4> layers[2] : register(u2);
cbuffer Settings : register(b4) { int layer; }

void clear(RWTexture2D<float4> image, int x) { image[int2(x, 0)] = 0; }
RWTexture2D<float4> find_depths() { return depths; }

[numthreads(1, 1, 1)]
void main()
{
    RWTexture2D<float4> both[2];
    both[0] = colors;
    both[1] = find_depths();
    [unroll] for (int i = 0; i < 2; i++)
        clear(both[i], i);
    RWTexture2D<float4> chosen = layers[0];
    if (layer > 0)
        chosen = layers[1];
    clear(chosen, 2);
}
