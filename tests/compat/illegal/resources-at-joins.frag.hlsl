// Every path gives the same texture, but only after branches, loops and early returns meet.
// CHECK: OpLoad {{.*}} %albedo
Texture2D albedo : register(t0);
SamplerState smooth : register(s1);

struct Map { Texture2D image; float scale; };

Map choose(float x)
{
    Map map;
    map.image = albedo;
    map.scale = 2;
    if (x > 0.5)
        return map;
    map.scale = x;
    return map;
}

float4 main(float2 uv : TEXCOORD0, nointerpolation int count : COUNT) : SV_Target
{
    Texture2D image;
    if (uv.x > 0)
        image = albedo;
    else
        image = choose(uv.y).image;
    Map map = choose(uv.x);
    float4 sum = image.Sample(smooth, uv);
    for (int i = 0; i < count; i++) {
        sum += map.image.SampleLevel(smooth, uv * map.scale, 0);
        if (sum.x > 1)
            map = choose(sum.y);
    }
    return sum;
}
