// CHECK-NOT: %unused
// CHECK: OpLoad {{.*}} %used
Texture2D used : register(t0);
Texture2D unused : register(t1);
SamplerState smooth : register(s2);

float4 look_up(int which, float2 uv)
{
    Texture2D image = unused;
    if (which * 2 == 4)
        image = used;
    return image.Sample(smooth, uv);
}

float4 main(float2 uv : TEXCOORD0) : SV_Target { return look_up(2, uv); }
