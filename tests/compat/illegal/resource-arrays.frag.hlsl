// An array is passed whole and indexed at run time, and an element is chosen by a branch.
// CHECK: OpAccessChain {{.*}} %layers %{{[0-9]+$}}
// CHECK: [[INDEX:%[0-9]+]] = {{OpPhi|OpSelect}}
// CHECK: OpAccessChain {{.*}} %layers [[INDEX]]
Texture2D layers[4] : register(t0);
SamplerState smooth : register(s4);
cbuffer Settings : register(b5) { int layer; }

float4 look_up(Texture2D images[4], int i, float2 uv) { return images[i].Sample(smooth, uv); }

struct Stack { float weights[2]; Texture2D images[4]; };

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    float4 first = look_up(layers, layer, uv);
    Stack stack;
    stack.images = layers;
    stack.weights[0] = uv.x;
    stack.weights[1] = uv.y;
    Texture2D chosen = stack.images[layer + 1];
    first += chosen.Sample(smooth, uv) * stack.weights[layer];
    Texture2D image = layers[1];
    if (layer > 2)
        image = layers[3];
    return first + image.Sample(smooth, uv);
}
