// glslang converts such an argument one element at a time, with stores of the wrong type.
// stays-illegal: only known at run time
[[spv::format_rgba8]] RWTexture2D<float4> layers[2] : register(u0);
cbuffer Settings : register(b2) { int layer; }

void clear_one(RWTexture2D<float4> images[2]) { images[layer][int2(0, 0)] = 0; }

[numthreads(1, 1, 1)]
void main() { clear_one(layers); }
