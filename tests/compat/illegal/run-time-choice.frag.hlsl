// stays-illegal: which resource is used here is only known at run time
Texture2D day : register(t0);
Texture2D night : register(t1);
SamplerState smooth : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    Texture2D image = day;
    if (uv.x > 0)
        image = night;
    return image.Sample(smooth, uv);
}
