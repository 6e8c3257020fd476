// Textures and samplers pass through structs, parameters, return values and statics.
// CHECK-DAG: OpLoad {{.*}} %albedo
// CHECK-DAG: OpLoad {{.*}} %normals
// CHECK-DAG: OpLoad {{.*}} %smooth
Texture2D albedo : register(t0);
Texture2D normals : register(t1);
SamplerState smooth : register(s2);

struct Map { Texture2D image; SamplerState state; float scale; };
struct Material { Map maps[2]; float4 tint; };
static Texture2D current;

Map make_map(Texture2D image, float scale)
{
    Map map;
    map.image = image;
    map.state = smooth;
    map.scale = scale;
    return map;
}

float4 look_up(Map map, float2 uv) { return map.image.Sample(map.state, uv * map.scale); }

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    current = normals;
    Material material;
    material.maps[0] = make_map(albedo, 1.0);
    material.maps[1] = make_map(current, uv.x);
    material.tint = uv.xyxy;
    float4 sum = 0;
    [unroll] for (int i = 0; i < 2; i++)
        sum += look_up(material.maps[i], uv);
    return sum * material.tint;
}
