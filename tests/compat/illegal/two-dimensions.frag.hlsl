// CHECK: OpTypeArray %{{[0-9]+}} %uint_6
// CHECK: OpAccessChain {{.*}} %tiles %{{u?}}int_5
Texture2D tiles[2][3] : register(t0);
SamplerState smooth : register(s6);
cbuffer Settings : register(b7) { int row; }

float4 look_up(Texture2D image, float2 uv) { Texture2D copy = image; return copy.Sample(smooth, uv); }

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return look_up(tiles[1][2], uv) + look_up(tiles[row][1], uv);
}
