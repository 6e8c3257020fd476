// stays-illegal: a texel offset is not a constant
Texture2D picture : register(t0);
SamplerState smooth : register(s1);
cbuffer Settings : register(b2) { int2 shift; }

float4 main(float2 uv : TEXCOORD0) : SV_Target { return picture.Sample(smooth, uv, shift); }
