// enough: -O --interpolate-fixup
// CHECK: InterpolateAtSample %input_color
// CHECK: InterpolateAtOffset %input_uv
struct Input { float4 color : COLOR; float2 uv : TEXCOORD0; };

float4 main(Input input) : SV_Target
{
    return EvaluateAttributeAtSample(input.color, 2) + EvaluateAttributeSnapped(input.uv, int2(1, 2)).xyxy;
}
