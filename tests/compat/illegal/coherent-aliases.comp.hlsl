// The qualifier of a parameter, a local or a static does not keep a resource there.
// CHECK: OpDecorate %picture Coherent
// CHECK-COUNT-3: OpImageWrite
globallycoherent RWTexture2D<float4> picture : register(u0);
static globallycoherent RWTexture2D<float4> kept;

void paint(globallycoherent RWTexture2D<float4> target) { target[int2(0, 0)] = 1; }

[numthreads(1, 1, 1)]
void main()
{
    paint(picture);
    globallycoherent RWTexture2D<float4> alias = picture;
    alias[int2(1, 0)] = 2;
    kept = picture;
    kept[int2(2, 0)] = 3;
}
